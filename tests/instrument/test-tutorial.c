/* The commands of docs/tutorial.md, taken from that page, find and mend what it says. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"

static void
test_tutorial(const WeftTestMpi *mpi)
{
    g_autofree char *output = weft_test_dup_output(
        "ln -s '%s/examples' . && sed -n '/^```sh$/,/^```$/{/^```/d;p}' '%s/docs/tutorial.md' | "
        "sed 's|^mpicc|%s|; s|-- mpirun|-- %s|; s|&& cd|\\&\\& chmod u+w tutorial/* &|' | sh -e",
        WEFT_SOURCE_FOLDER, WEFT_SOURCE_FOLDER, mpi->compiler, mpi->launcher);
    g_autofree char *before = weft_test_dup_output("weft report tutorial/before --json");
    g_autofree char *after = weft_test_dup_output("weft report tutorial/after --json");
    const char *first = strstr(output, "brightness ");
    g_autofree char *result = g_strndup(first, strcspn(first, "\n") + 1);

    weft_assert_contains(first + 1, result);
    weft_test_assert_text(before, "$.findings[0].kind", "imbalance");
    weft_test_assert_text(before, "$.findings[0].sampled_function", "draw_row");
    g_assert_cmpfloat(weft_test_get_number(before, "$.findings[0].cause_rank"), ==, 0);
    g_assert_cmpfloat(weft_test_get_number(after, "$.efficiency.load_balance"), >,
                      weft_test_get_number(before, "$.efficiency.load_balance"));
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_mpi("/tutorial", &weft_test_openmpi, test_tutorial);
    return weft_test_finish();
}
