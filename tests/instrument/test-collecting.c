/* Real runs, collected through trees of any shape: by their ranks, and in a recovery. */
#include "config.h"

#include "instrument/mpi-support.h"

/* A rank starts its command through this, which puts each two ranks on a host of their own. */
#define WRITE_AWAY                                                                                 \
    "printf '%%s\\n' '#!/bin/sh' 'hostname host$((${OMPI_COMM_WORLD_RANK:-$PMI_RANK} / 2))' "      \
    "'exec \"$@\"' >away && chmod +x away"
#define AWAY "unshare --uts ./away"

static void
assert_whole(guint n_ranks)
{
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autofree char *listing = weft_test_dup_output("ls -A trace | xargs");

    g_assert_cmpuint(model->n_ranks, ==, n_ranks);
    g_assert_cmpstr(listing, ==, "traces traces.def traces.otf2\n");
    weft_test_assert_ledgers(model);
}

static void
test_by_ranks(const WeftTestMpi *mpi)
{
    const guint n_ranks = mpi == &weft_test_openmpi ? 5 : 3;

    weft_test_compile(mpi, "random", "");
    weft_test_do("'%s' -n %u weft record --fan-out 2 -o trace -- ./random 7 30", mpi->launcher,
                 n_ranks);
    assert_whole(n_ranks);
}

/* The seal is there before `weft record` goes on, so the ranks have made it. */
static void
test_on_other_hosts(const WeftTestMpi *mpi)
{
    if (!weft_test_require("unshare --uts true"))
        return;
    weft_test_compile(mpi, "random", "");
    weft_test_do(WRITE_AWAY);
    weft_test_do("weft record --fan-out 2 -o trace -- sh -c '\"$0\" -n 3 " AWAY " ./random 8 30 && "
                 "ls trace/journals/*.tree/merged/seal-1' '%s'",
                 mpi->launcher);
    assert_whole(3);
    weft_test_do("'%s' -n 3 " AWAY " weft record -f --fan-out 2 -o trace -- ./random 9 30",
                 mpi->launcher);
    assert_whole(3);
}

/* The ranks stay to collect, and that must not show. */
static void
test_programs_ending(const WeftTestMpi *mpi)
{
    static const struct {
        const char *variables;
        const char *ending;
        int status;
        const char *is_sealed;
    } cases[] = {{"", "well", 0, "1"}, {"", "fail", 3, "0"}, {"WEFT_COLLECTOR=", "well", 0, "0"}};

    if (!weft_test_require("unshare --uts true"))
        return;
    weft_test_compile(mpi, "ending", "");
    weft_test_do(WRITE_AWAY);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run(
            "%s weft record -f -o trace -- sh -c '\"$0\" -n 3 " AWAY " sh -c \"./ending %s 20 "
            ">>printed; echo \\$? >>statuses\"; find trace -name seal-1 | wc -l' '%s'",
            cases[i].variables, cases[i].ending, mpi->launcher);
        g_autofree char *seen = weft_test_dup_output("cat printed statuses | tr -d '\\n'");
        g_autofree char *expected = g_strdup_printf("donedonedone%d%d%d", cases[i].status,
                                                    cases[i].status, cases[i].status);
        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");

        g_assert_cmpstr(seen, ==, expected);
        g_assert_cmpstr(g_strchomp(run->out), ==, cases[i].is_sealed);
        g_assert_cmpuint(model->totals.messages, ==, 3 * 20);
        weft_test_do("rm printed statuses");
    }
}

/* The others give up, and the trace is whole all the same. */
static void
test_broken_trees(const WeftTestMpi *mpi)
{
    static const char *const commands[] = {
        "weft record -f -o trace -- $run -n 4 " AWAY " ./ending vanish 20",
        "$run -n 2 weft record -f -o trace -- ./ending well 20 : -n 2 weft record -f -o trace "
        "--fan-out 2 -- ./ending well 20"};

    if (!weft_test_require("unshare --uts true"))
        return;
    weft_test_compile(mpi, "ending", "");
    weft_test_do(WRITE_AWAY);
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        weft_test_do("rm -rf trace; run='%s'; %s", mpi->launcher, commands[i]);

        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
        g_assert_cmpuint(model->totals.messages, ==, 4 * 20);
    }
}

static void
test_telling_of_losses(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");

    g_autoptr(WeftTestRun) cut = weft_test_run(
        "weft record --max-size 2MB -o trace -- '%s' -n 1 ./ending well 200000", mpi->launcher);
    g_autoptr(WeftTestRun) summed = weft_test_run(
        "weft record --summary --max-size 2MB -o totals -- '%s' -n 1 ./ending well 200000",
        mpi->launcher);
    g_autoptr(WeftTestRun) partial = weft_test_run(
        "'%s' -n 1 weft record -o partial -- ./ending well 20 : -n 1 ./ending well 20",
        mpi->launcher);
    g_autoptr(WeftModel) totals = weft_test_load("totals");

    weft_assert_contains(cut->err, "Recording stopped before the program did");
    g_assert_null(strstr(summed->err, "stopped"));
    g_assert_cmpuint(totals->totals.messages, ==, 200000);
    weft_assert_contains(partial->err, "Some ranks left no journal");
}

/* Whatever the tree, and whoever runs it, the files are the same but for the archive's id. */
static void
test_recovery(const WeftTestMpi *mpi)
{
    static const char *const packings[] = {"", "exact", "summary", "totals"};

    weft_test_compile(mpi, "random", "");
    for (guint i = 0; i < (mpi == &weft_test_openmpi ? G_N_ELEMENTS(packings) : 1); i++) {
        g_assert_cmpint(weft_test_record_unfinished(mpi, mpi->many_ranks, packings[i], "trace",
                                                    "./random 3 30"),
                        ==, 0);
        weft_test_do("rm -rf wide shared");
        weft_test_do("cp -r trace wide && cp -r trace shared && weft recover trace --fan-out 2 && "
                     "weft recover wide --fan-out 100 && '%s' -n 3 weft recover shared --fan-out 3",
                     mpi->launcher);
        weft_test_do("diff -r -x traces.otf2 trace wide && diff -r -x traces.otf2 trace shared");
        if (i == 0)
            assert_whole(mpi->many_ranks);
    }
}

static void
test_recovery_refusals(const WeftTestMpi *mpi)
{
    g_autoptr(WeftTestRun) narrow = weft_test_run("weft recover nowhere --fan-out 1");
    g_autoptr(WeftTestRun) missing = weft_test_run("'%s' -n 2 weft recover nowhere", mpi->launcher);

    g_assert_cmpint(narrow->status, ==, 2);
    weft_assert_contains(narrow->err, "--fan-out");
    g_assert_cmpint(missing->status, ==, 1);
    weft_assert_contains(missing->err, "nowhere");
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/collecting/by-ranks", test_by_ranks);
    weft_test_add_for_each_mpi("/collecting/on-other-hosts", test_on_other_hosts);
    weft_test_add_for_each_mpi("/collecting/programs-ending", test_programs_ending);
    weft_test_add_for_mpi("/collecting/broken-trees", &weft_test_openmpi, test_broken_trees);
    weft_test_add_for_mpi("/collecting/telling-of-losses", &weft_test_openmpi,
                          test_telling_of_losses);
    weft_test_add_for_each_mpi("/collecting/recovery", test_recovery);
    weft_test_add_for_mpi("/collecting/recovery-refusals", &weft_test_mpich,
                          test_recovery_refusals);
    return weft_test_finish();
}
