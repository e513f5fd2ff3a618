/* Each input that a fuzzer found a fault with, from tests/data/fuzzed, through every use of what it
 * opens as. The targets assert what must hold, and the sanitizers the rest. */
#include "config.h"

#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "support/support.h"
#include "trace/files.h"

static void
test_seeds(gconstpointer target)
{
    g_autoptr(GPtrArray) seeds = weft_fuzz_list_seeds(target);

    for (guint i = 0; i < seeds->len; i++)
        g_assert_true(weft_fuzz_run(target, seeds->pdata[i], i));
}

/* Its name starts with its target's. */
static void
test_finding(gconstpointer path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GBytes) input = weft_fuzz_read_file(path);

    name[strcspn(name, "-")] = '\0';
    g_assert_true(weft_fuzz_run(weft_fuzz_find_target(name), input, WEFT_FUZZ_EVERYTHING));
}

int
main(int argc, char **argv)
{
    g_autoptr(GPtrArray) paths = weft_files_list(WEFT_SOURCE_FOLDER "/tests/data/fuzzed", "", "");

    weft_test_init(&argc, &argv);
    weft_fuzz_lay_out_samples();
    for (const WeftFuzzTarget *target = weft_fuzz_targets; target->name; target++) {
        g_autofree char *name = g_strconcat("/fuzzing/seeds/", target->name, NULL);

        g_test_add_data_func(name, target, test_seeds);
    }
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_strconcat("/fuzzing", strrchr(paths->pdata[i], '/'), NULL);

        g_test_add_data_func(name, paths->pdata[i], test_finding);
    }
    return weft_test_finish();
}
