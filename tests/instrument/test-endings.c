/* Runs that die, hang or outgrow their disk, and hosts with other clocks. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "trace/message-table.h"

/* Each rank of `ending` writes its process id to its ledger once the ring is done. */
#define AWAIT_HANG "until test -s ledger.0 -a -s ledger.1; do sleep 0.1; done; sleep 0.7"

static void
assert_died(const WeftModel *model, const char *open_calls)
{
    g_assert_cmpuint(model->totals.messages, ==, 2 * 20);
    if (open_calls)
        weft_test_assert_rows("calls", "$6 == \"\" { printf \"%s %s; \", $1, $4 }", open_calls);

    /* Rank 1 waited at least while rank 0 slept. */
    WeftCall call;
    g_assert_true(weft_call_table_find_call(&model->locations[1].calls, 1, model->duration, &call));
    g_assert_cmpfloat(weft_model_to_seconds(model, call.span.end - call.span.start), >, 0.1);
}

static void
test_deaths(const WeftTestMpi *mpi)
{
    static const char *const cases[][2] = {{"abort", "0 MPI_Abort; 1 MPI_Recv; "},
                                           {"crash", "1 MPI_Recv; "}};

    weft_test_compile(mpi, "ending", "");
    for (guint i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run =
            weft_test_run(i % 2 ? "'%s' -n 2 weft record -f -o trace -- ./ending %s 20"
                                : "weft record -f -o trace -- '%s' -n 2 ./ending %s 20",
                          mpi->launcher, cases[i / 2][0]);

        g_assert_cmpint(run->status, !=, 0);
        weft_test_do(
            "while test -e trace/journals -o -e trace/journals.spent; do sleep 0.05; done");

        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
        g_autofree char *returned =
            weft_test_dup_rows("calls", "$4 == \"MPI_Abort\" && $6 != \"\"");

        /* In MPICH 5 it may return before the launcher has acted. */
        assert_died(model, *returned ? NULL : cases[i / 2][1]);
    }
}

static void
test_failing_status(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");

    g_autoptr(WeftTestRun) run =
        weft_test_run("'%s' -n 3 weft record -o trace -- ./ending fail 20", mpi->launcher);
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");

    g_assert_cmpint(run->status, ==, 3);
    g_assert_cmpuint(weft_test_count_calls(model, "MPI_Finalize"), ==, 3);
}

static void
test_timeout(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");

    g_autoptr(WeftTestRun) run = weft_test_run(
        "weft record --timeout 4s -o trace -- sh -c '\"$0\" -n 2 ./ending hang 20; true' '%s'",
        mpi->launcher);
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    g_autofree char *events = weft_test_dup_output("otf2-print trace/traces.otf2 | tail -n 12");

    g_assert_cmpint(run->status, ==, 124);
    assert_died(model, "0 MPI_Barrier; 1 MPI_Recv; ");
    weft_assert_contains(events, "INT32; 42)");
    weft_test_do(
        "for id in $(cat ledger.*); do ! grep -qs '(ending) [RS]' /proc/$id/stat || exit; done");
}

static void
test_live_and_killed(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");
    weft_test_do("weft record -o trace -- '%s' -n 2 ./ending hang 20 >log 2>&1 & echo $! "
                 ">recorder; " AWAIT_HANG,
                 mpi->launcher);

    g_autoptr(WeftModel) live = weft_test_load("trace");
    g_autofree char *warnings = weft_test_dup_warnings(live);
    g_autoptr(WeftTestRun) too_early = weft_test_run("weft recover trace");
    assert_died(live, "0 MPI_Barrier; 1 MPI_Recv; ");
    weft_test_do("kill -KILL $(cat recorder ledger.*)");
    weft_assert_contains(warnings, "has not ended");
    g_assert_cmpint(too_early->status, ==, 1);

    g_autoptr(WeftModel) unfinished = weft_test_load("trace/journals");
    assert_died(unfinished, "0 MPI_Barrier; 1 MPI_Recv; ");
    weft_test_do("cp -r trace damaged && weft recover trace && weft recover trace");

    g_autoptr(WeftModel) recovered = weft_test_load_recorded("trace");
    assert_died(recovered, "0 MPI_Barrier; 1 MPI_Recv; ");

    /* A cut journal loses only its own end. */
    weft_test_do("truncate -s 6000 \"$(ls damaged/journals/*.journal | head -n 1)\"");

    g_autoptr(WeftModel) damaged = weft_test_load("damaged");
    g_autofree char *losses = weft_test_dup_warnings(damaged);
    weft_assert_contains(losses, "was damaged");
    g_assert_cmpuint(weft_test_count_calls(damaged, "MPI_Sendrecv_replace"), ==, 20);
}

/* It takes its records back all the time. */
static void
test_looking_at_a_busy_run(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");
    weft_test_do("weft record --max-size 400MB -o trace -- '%s' -n 1 ./ending well 2000000000 >log "
                 "2>&1 & echo $! >recorder; until test -e ledger.0; do sleep 0.01; done",
                 mpi->launcher);
    for (guint look = 0; look < 3; look++) {
        g_autoptr(WeftModel) model = weft_test_load("trace");
        g_autofree char *warnings = weft_test_dup_warnings(model);

        if (look == 2 || strstr(warnings, "define") || strstr(warnings, "damaged"))
            weft_test_do("kill $(cat recorder); while test -e trace/journals; do sleep 0.05; done");
        g_assert_true(!strstr(warnings, "define") && !strstr(warnings, "damaged"));
        g_assert_cmpuint(model->totals.message_bytes, ==, 4 * model->totals.messages);
    }
}

static void
assert_stopped(const char *output, const char *cause)
{
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");

    g_assert_cmpstr(output, ==, "done\n");
    weft_assert_contains(model->warnings->pdata[0], cause);
    g_assert_true(model->totals.messages > 1000 && model->totals.messages < 400000);
    g_assert_cmpuint(
        weft_call_table_find_path(&model->locations[0].calls, model->duration)->category, ==,
        WEFT_CATEGORY_UNRECORDED);
    weft_test_assert_rows("calls", "$6 == \"\"", "");
}

static void
test_size_limit(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");

    g_autofree char *output = weft_test_dup_output(
        "weft record --max-size 1MB -o trace -- '%s' -n 1 ./ending well 400000", mpi->launcher);
    assert_stopped(output, "size limit");
    weft_test_do("test $(cat trace/traces/* | wc -c) -le 1000000");

    /* The shell counts in blocks of 512 bytes. MPI needs some megabytes for files of its own. */
    g_autofree char *limited = weft_test_dup_output(
        "ulimit -f 16000 && weft record -f -o trace -- '%s' -n 1 ./ending well 400000",
        mpi->launcher);
    assert_stopped(limited, "size limit");
}

static void
test_full_disk(const WeftTestMpi *mpi)
{
    if (!weft_test_require("mkdir small && unshare --mount mount -t tmpfs none small"))
        return;
    weft_test_compile(mpi, "ending", "");

    g_autofree char *output = weft_test_dup_output(
        "unshare --mount sh -c 'mount -t tmpfs -o size=3m none small && weft record -o small/trace "
        "-- \"$0\" -n 1 ./ending well 400000 && cp -r small/trace .' '%s'",
        mpi->launcher);
    assert_stopped(output, "disk was full");

    weft_test_do(
        "unshare --mount sh -c 'mount -t tmpfs -o size=3m none small && weft record -o small/trace "
        "-- \"$0\" -n 1 ./ending well 10 && weft dump small/trace --table calls >earlier && weft "
        "record "
        "-f -o small/trace -- \"$0\" -n 1 ./ending well 400000 2>told && weft dump small/trace "
        "--table calls | cmp - earlier && grep \"weft small/trace/stopped-early\" told && "
        "weft info small/trace/stopped-early 2>&1 | grep \"disk was full\"' '%s'",
        mpi->launcher);
}

static void
assert_clocks_agree(void)
{
    g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
    /* Only a measured offset has a deviation. */
    g_autofree char *offsets = weft_test_dup_output(
        "otf2-print -C trace/traces.otf2 | grep -c 'Offset: -\\(99999\\|100000\\).*StdDev: [1-9]'");
    WeftMessage message;

    g_assert_cmpstr(offsets, ==, "2\n");
    g_assert_cmpfloat(weft_model_to_seconds(model, model->duration), <, 100);
    g_assert_cmpuint(model->n_nodes, ==, 3);
    g_assert_cmpuint(model->totals.messages, ==, 40);
    for (WeftRow row = 0; row < 40; row++) {
        g_assert_true(weft_message_table_get(model, (WeftMessageEnd){row % 2, WEFT_SENDS, row / 2},
                                             &message));
        g_assert_cmpfloat(weft_model_to_seconds(model, message.received - message.sent), >, -0.02);
    }
}

static void
test_other_clock(const WeftTestMpi *mpi)
{
    static const char *const endings[] = {"well", "crash"};

    if (!weft_test_require("unshare --uts --time --monotonic 1000 --fork true"))
        return;
    weft_test_compile(mpi, "ending", "");
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
        weft_test_run_free(weft_test_run(
            "weft record -f -o trace -- '%s' -n 1 ./ending %s 20 : -n 1 unshare --uts --time "
            "--monotonic 1000 --kill-child sh -c 'hostname other; exec ./ending %s 20'",
            mpi->launcher, endings[i], endings[i]));
        assert_clocks_agree();
    }

    /* A rank without the recorder must not be waited for. */
    g_autofree char *output = weft_test_dup_output(
        "weft record -f -o trace -- '%s' -n 1 sh -c 'unset LD_PRELOAD; exec ./ending well 20' : -n "
        "1 unshare --time --monotonic 1000 --fork ./ending well 20",
        mpi->launcher);
    g_autoptr(WeftModel) model = weft_test_load("trace");
    g_assert_cmpuint(model->totals.unmatched[WEFT_SENDS], ==, 20);
}

/* Two of the seven hosts learn the time at second hand. Each clock is 1,000 s ahead of the last. */
static void
test_tree_of_clocks(const WeftTestMpi *mpi)
{
    if (!weft_test_require("unshare --uts --time --monotonic 1000 --fork true"))
        return;
    weft_test_compile(mpi, "ending", "");
    weft_test_do("weft record -o trace -- '%s' -n 7 sh -c 'exec unshare --time --monotonic "
                 "${OMPI_COMM_WORLD_RANK}000 --fork ./ending well 20'",
                 mpi->launcher);

    /* Each measured offset, as its rank and the nearest tenth of a second. */
    g_autofree char *offsets =
        weft_test_dup_output("otf2-print -C trace/traces.otf2 | tr -d , | awk '$1 == "
                             "\"CLOCK_OFFSET\" && $8 > 0 { printf "
                             "\"%%s %%.1f\\n\", $2, $6 / 1e9 }' | uniq -c | xargs");
    g_assert_cmpstr(offsets, ==,
                    "2 1 -1000.0 2 2 -2000.0 2 3 -3000.0 2 4 -4000.0 2 5 -5000.0 2 6 -6000.0\n");
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/endings/deaths", test_deaths);
    weft_test_add_for_each_mpi("/endings/failing-status", test_failing_status);
    weft_test_add_for_each_mpi("/endings/timeout", test_timeout);
    weft_test_add_for_each_mpi("/endings/live-and-killed", test_live_and_killed);
    weft_test_add_for_mpi("/endings/looking-at-a-busy-run", &weft_test_openmpi,
                          test_looking_at_a_busy_run);
    weft_test_add_for_each_mpi("/endings/size-limit", test_size_limit);
    weft_test_add_for_each_mpi("/endings/full-disk", test_full_disk);
    weft_test_add_for_each_mpi("/endings/other-clock", test_other_clock);
    weft_test_add_for_mpi("/endings/tree-of-clocks", &weft_test_openmpi, test_tree_of_clocks);
    return weft_test_finish();
}
