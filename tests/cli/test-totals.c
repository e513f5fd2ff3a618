/* What the commands make of stored runs that kept only totals.
 *
 * Both are of tests/instrument/programs/ending.c on 2 ranks with 20 rounds, so each rank has sent
 * the other 20 integers. One ended well, and the other was killed as it hung. */
#include "config.h"

#include "support/json.h"
#include "support/support.h"

#define FINISHED "'" WEFT_SOURCE_FOLDER "/tests/data/version-1-totals.weftpack'"
#define KILLED "'" WEFT_SOURCE_FOLDER "/tests/data/version-1-totals-killed.weftpack'"

static void
test_version_1(void)
{
    g_autofree char *info = weft_test_dup_output("weft info " FINISHED " --json");
    g_autofree char *matrix = weft_test_dup_output(
        "weft export " FINISHED " --view matrix -o out.csv && tail -n +2 out.csv | cut -d, -f1-4");
    g_autofree char *regions = weft_test_dup_output("weft dump " FINISHED " --table regions");
    g_autofree char *report = weft_test_dup_output("weft report " KILLED " --json 2>/dev/null");

    weft_assert_contains(info, "\"only_totals\" : true");
    g_assert_cmpfloat(weft_test_get_number(info, "$.messages"), ==, 40);
    g_assert_cmpfloat(weft_test_get_number(info, "$.message_bytes"), ==, 160);
    g_assert_cmpstr(matrix, ==, "0,1,20,80\n1,0,20,80\n");
    weft_assert_contains(regions, "MPI_Sendrecv_replace,40,");
    weft_test_assert_text(report, "$.findings[0].kind", "deadlock");
}

static void
test_refusals(void)
{
    static const char *const commands[] = {"dump --table messages",
                                           "dump --table calls",
                                           "predict",
                                           "report --from 1ms",
                                           "info --ranks 0",
                                           "index --index-dir indexes",
                                           "pack -o again.weftpack",
                                           "export --view animation -o out.png"};

    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("weft %s " FINISHED, commands[i]);

        g_assert_cmpint(run->status, ==, 1);
        g_assert_cmpstr(run->out, ==, "");
        weft_assert_contains(run->err, "only totals");
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/totals/version-1", test_version_1);
    g_test_add_func("/totals/refusals", test_refusals);
    return weft_test_finish();
}
