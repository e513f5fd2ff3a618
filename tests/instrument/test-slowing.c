/* The slower network of --add-latency and --limit-bandwidth. */
#include "config.h"

#include "instrument/mpi-support.h"

#define SLOWLY "--add-latency 5ms --limit-bandwidth 400Mbit/s"
#define SLOWED "./slowed 5000000 50000000"

static void
assert_warning(const char *part)
{
    g_autoptr(WeftModel) model = weft_test_load("trace");
    g_autofree char *warnings = weft_test_dup_warnings(model);

    weft_assert_contains(warnings, part);
}

static void
test_delays(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "slowed", "");
    weft_test_do("! weft record -o plain -- '%s' -n 2 " SLOWED, mpi->launcher);
    weft_test_do("weft record " SLOWLY " -o trace -- '%s' -n 2 " SLOWED, mpi->launcher);
    assert_warning("by a latency of 5000 µs and a limit of 50.0");
    weft_test_do("'%s' -n 2 weft record " SLOWLY " -f -o trace -- " SLOWED, mpi->launcher);
}

/* One rank's recording stops before the first message. */
static void
test_after_the_recording(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "slowed", "");
    weft_test_do("weft record " SLOWLY " --max-size 1MB -o trace -- '%s' -n 2 " SLOWED " 100000",
                 mpi->launcher);
    assert_warning("Recording stopped early on 1 rank");
}

static void
test_rank_without_recorder(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "ending", "");
    weft_test_do("weft record " SLOWLY " -o trace -- '%s' -n 1 ./ending well 5 : -n 1 env -u "
                 "LD_PRELOAD ./ending well 5",
                 mpi->launcher);
    assert_warning("The network was not slowed");
}

static void
test_random_programs(const WeftTestMpi *mpi)
{
    weft_test_compile(mpi, "random", "");
    for (guint seed = 1; seed <= 2; seed++) {
        weft_test_do("weft record --add-latency 30us --limit-bandwidth 100MB/s -f -o trace -- '%s' "
                     "-n %u ./random %u 200",
                     mpi->launcher, mpi->many_ranks, seed);

        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
        g_assert_cmpuint(model->warnings->len, ==, 1);
        g_ptr_array_set_size(model->warnings, 0);
        weft_test_assert_ledgers(model);
    }
}

static void
test_odd_programs(const WeftTestMpi *mpi)
{
    static const char *const programs[] = {"corners", "structure", "one-sided", "files", "threads"};

    for (guint i = 0; i < G_N_ELEMENTS(programs); i++) {
        const guint n_ranks = i == 0 ? mpi->many_ranks : 2;
        g_autoptr(WeftModel) plain = weft_test_record(mpi, n_ranks, programs[i], "");

        weft_test_do("weft record --add-latency 20us -f -o slow -- '%s' -n %u ./%s", mpi->launcher,
                     n_ranks, programs[i]);

        g_autoptr(WeftModel) slow = weft_test_load("slow");
        g_assert_cmpuint(slow->totals.messages, ==, plain->totals.messages);
        g_assert_cmpuint(slow->totals.message_bytes, ==, plain->totals.message_bytes);
        g_assert_cmpuint(slow->totals.collectives, ==, plain->totals.collectives);
    }
}

static void
test_usage(void)
{
    static const char *const options[] = {"--add-latency soon",      "--add-latency 20",
                                          "--add-latency 2h",        "--limit-bandwidth 1GB",
                                          "--limit-bandwidth 1Gb/s", "--limit-bandwidth 0B/s"};

    for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(WeftTestRun) run = weft_test_run("weft record %s -- true", options[i]);

        g_assert_cmpint(run->status, ==, 2);
        weft_assert_contains(run->err, strchr(options[i], ' ') + 1);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/slowing/delays", test_delays);
    weft_test_add_for_each_mpi("/slowing/after-the-recording", test_after_the_recording);
    weft_test_add_for_each_mpi("/slowing/rank-without-recorder", test_rank_without_recorder);
    weft_test_add_for_each_mpi("/slowing/random-programs", test_random_programs);
    weft_test_add_for_each_mpi("/slowing/odd-programs", test_odd_programs);
    g_test_add_func("/slowing/usage", test_usage);
    return weft_test_finish();
}
