/* Samples of call stacks, and placement, from real runs. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"

static double
get_cell(const char *view, const char *row, guint column)
{
    g_autofree char *cell =
        weft_test_dup_output("weft export trace --view %s -o table.csv && tr -d '\"' <table.csv | "
                             "awk -F, '$1 == \"%s\" { print $%u }'",
                             view, row, column);

    g_assert_cmpstr(cell, !=, "");
    return g_ascii_strtod(cell, NULL);
}

/* The program fails if a sleep is interrupted. */
static void
test_shares(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "sampled", "-O2 -g0 -fomit-frame-pointer");
    weft_test_do("weft record -o trace --sample 200Hz -- '%s' -n 2 ./sampled 1.5 uneven",
                 mpi->launcher);

    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autofree char *json = weft_test_dup_output("weft report trace --json");
    g_autoptr(JsonNode) text = weft_test_dup_match(json, "$.findings[0].text");

    weft_test_assert_text(json, "$.findings[0].sampled_function", "surplus");
    weft_assert_contains(json_node_get_string(text), "rank 1 computes longer in surplus (sampled)");
    g_assert_cmpuint(weft_test_count_calls(model, "heavy"), ==, 0);
    weft_test_do("otf2-print trace/traces.otf2 | grep -q ^CALLING_CONTEXT_SAMPLE");
    g_assert_cmpfloat(ABS(get_cell("profile", "heavy", 4) - 1.8), <, 0.3);
    g_assert_cmpfloat(ABS(get_cell("profile", "medium", 4) - 0.9), <, 0.2);
    g_assert_cmpfloat(get_cell("profile", "heavy", 10), ==, 1);
    g_assert_cmpfloat(get_cell("profile", "MPI_Barrier", 10), ==, 0);
    if (!strstr(json, "libunwind"))
        g_assert_cmpfloat(ABS(get_cell("flame", "main;solve", 4) - 2.7), <, 0.4);
}

static void
test_manners(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "manners", "");
    weft_test_do("weft record -o trace --sample 100Hz --scratch scratch --keep-last 1MB "
                 "--hang-after 1h -- '%s' -n 1 ./manners",
                 mpi->launcher);
}

static void
test_facts(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");
    weft_test_do("SECRET=swordfish PBS_JOBID=77.head OMP_SCHEDULE=dynamic,4 weft record -o trace "
                 "-- '%s' -n 1 taskset -c 0 ./random 1 '1 0'"
                 " && ! grep -r swordfish trace",
                 mpi->launcher);

    g_autofree char *json = weft_test_dup_output("weft info trace --json");
    g_autofree char *text = weft_test_dup_output("weft info trace");

    weft_test_assert_text(json, "$.job", "77.head");
    weft_test_assert_text(json, "$.placement[0].cpus", "0");
    weft_assert_contains(json, "\"OMP_SCHEDULE=dynamic,4\"");
    weft_assert_contains(text, "-n 1 taskset -c 0 ./random 1 '1 0'\n");
    weft_assert_contains(text, mpi == &weft_test_mpich ? "MPICH" : "Open MPI v");
    weft_assert_contains(text, "rank 0: CPU 0");
}

static void
test_pinned(const WeftTestMpi *mpi)
{
    if (!weft_test_require("taskset -c 0 true && taskset -c 1 true"))
        return;
    weft_test_compile(mpi, "hybrid", "-fopenmp");
    weft_test_do("OMP_NUM_THREADS=3 weft record -o trace -- '%s' -n 2 taskset -c 0 ./hybrid",
                 mpi->launcher);

    g_autofree char *json = weft_test_dup_output("weft report trace --json");
    weft_assert_contains(json, "\"pinned-threads\"");
    weft_assert_contains(json, "4 threads of ranks 0, 1 are pinned to one core, CPU 0 of ");
    weft_assert_contains(json, "\"unused-cores\"");
    g_assert_null(strstr(json, "imbalance\""));
}

static void
test_newer(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "newer", "");

    g_autoptr(WeftTestRun) run = weft_test_run("./newer skips");
    if (run->status == 77) {
        g_test_skip("this MPI is older than MPI 4");
        return;
    }

    g_autoptr(WeftModel) model = weft_test_record(mpi, 2, "newer", "");
    weft_test_assert_ledgers(model);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Allreduce_init"), ==, 2);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Send_c"), ==, model->totals.messages / 2);
    weft_test_do("weft pack trace --timing exact -o a.weftpack && ! weft report a.weftpack --json "
                 "| grep mixed-collectives");

    g_autoptr(WeftModel) packed = weft_test_load("a.weftpack");
    weft_test_assert_ledgers(packed);
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/sampling/shares", test_shares);
    weft_test_add_for_each_mpi("/sampling/manners", test_manners);
    weft_test_add_for_each_mpi("/placement/facts", test_facts);
    weft_test_add_for_mpi("/placement/pinned", &weft_test_openmpi, test_pinned);
    weft_test_add_for_each_mpi("/newer/calls", test_newer);
    return weft_test_finish();
}
