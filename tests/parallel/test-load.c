/* What `weft load` says that it did, against what the recorder saw it do. */
#include "config.h"

#include "instrument/mpi-support.h"
#include "support/json.h"

#define BRIEFLY "--size 100 --duration 30ms --compute 90% --json"

static char *
dup_recorded(const WeftTestMpi *mpi, guint n_ranks, const char *options)
{
    return weft_test_dup_output("weft record -f -o trace -- '%s' -n %u weft load %s", mpi->launcher,
                                n_ranks, options);
}

static void
test_messages(const WeftTestMpi *mpi)
{
    /* Each pair once for every message of a round, on four ranks. */
    static const char *const patterns[][2] = {
        {"ping-pong", "02 13 20 31"},
        {"ring", "01 12 23 30"},
        {"halo", "01 01 02 02 10 10 13 13 20 20 23 23 31 31 32 32"},
        {"incast", "10 20 30"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *options = g_strconcat(BRIEFLY " --pattern ", patterns[i][0], NULL);
        g_autofree char *json = dup_recorded(mpi, 4, options);
        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");
        g_autofree char *pairs =
            weft_test_dup_output("weft dump trace --table messages | awk -F, 'NR > 1 { n[$1 $2]++ "
                                 "} END { for (p in n) for "
                                 "(i = 0; i < n[p] / %.0f; i++) print p }' | sort | xargs",
                                 weft_test_get_number(json, "$.rounds"));

        g_assert_cmpstr(g_strchomp(pairs), ==, patterns[i][1]);
        g_assert_cmpfloat(weft_test_get_number(json, "$.messages"), ==,
                          (double)model->totals.messages);
        g_assert_cmpfloat(weft_test_get_number(json, "$.bytes"), ==,
                          (double)model->totals.message_bytes);
        g_assert_cmpuint(model->n_collectives, ==, 0);
    }
}

static void
test_collectives(const WeftTestMpi *mpi)
{
    static const char *const patterns[][2] = {{"all-to-all", "MPI_Alltoall"},
                                              {"allreduce", "MPI_Allreduce"}};

    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *options = g_strconcat(BRIEFLY " --pattern ", patterns[i][0], NULL);
        g_autofree char *json = dup_recorded(mpi, 2, options);
        g_autoptr(WeftModel) model = weft_test_load_recorded("trace");

        g_assert_cmpfloat((double)weft_test_count_calls(model, patterns[i][1]), ==,
                          2 * weft_test_get_number(json, "$.rounds"));
    }
}

static void
test_seed(const WeftTestMpi *mpi)
{
    for (guint i = 0; i < 3; i++)
        weft_test_do(
            "weft record -f -o trace -- '%s' -n 5 weft load --pattern random-pairs --size 1 "
            "--duration 0.3 --seed %u && weft dump trace --table messages | grep ^0, | cut -d, "
            "-f2 | head -n 12 >partners-%u",
            mpi->launcher, i / 2, i);
    weft_test_do("test $(wc -l <partners-0) = 12 && cmp partners-0 partners-1 && ! cmp partners-0 "
                 "partners-2");
}

/* With a latency that is known, nothing can be quicker. */
static void
test_figures(const WeftTestMpi *mpi)
{
    g_autofree char *json = weft_test_dup_output(
        "weft record --add-latency 1ms -o trace -- '%s' -n 2 weft load --pattern ping-pong "
        "--duration 0.5 --intensity 25%% --json",
        mpi->launcher);
    const double seconds = weft_test_get_number(json, "$.time_s");

    g_assert_cmpfloat(seconds, >=, 0.5);
    g_assert_cmpfloat(weft_test_get_number(json, "$.latency.p50_s"), >=, 0.98e-3);
    g_assert_cmpfloat(weft_test_get_number(json, "$.latency.most_s"), <, seconds);
    g_assert_cmpfloat(weft_test_get_number(json, "$.rounds") * 2e-3, <,
                      seconds * weft_test_get_number(json, "$.intensity"));
    g_assert_cmpfloat(weft_test_get_number(json, "$.intensity"), <, 1);
}

static void
test_replay(const WeftTestMpi *mpi)
{
    weft_model_free(weft_test_record(mpi, 2, "ending", "well 10"));

    /* With time to spare, no round is cut. */
    g_autofree char *json = weft_test_dup_output(
        "weft pack trace -o run && : >out || exit; '%s' -n 2 weft load --pattern replay run "
        "--duration 1h --progress --json >out & until grep -qE 'progress .* [0-9]{2,}$' out; do "
        "sleep 0.1; done; kill -USR1 $!; wait $! && grep -v progress out",
        mpi->launcher);
    const double n_rounds = weft_test_get_number(json, "$.rounds");

    g_assert_cmpfloat(n_rounds, >=, 10);
    g_assert_cmpfloat(weft_test_get_number(json, "$.messages"), ==, 20 * n_rounds);

    /* Of 100 rounds that take at least 10 ms each, a fifth of a second has no more than 20. */
    g_autofree char *cut = weft_test_dup_output(
        "weft record --pack --add-latency 10ms -o slow -- '%s' -n 2 ./ending well 100 >&2 && '%s' "
        "-n 2 weft replay slow 2>&1 | grep 'slowed on purpose' >&2 && '%s' -n 2 weft load "
        "--pattern replay slow --duration 0.2 --json",
        mpi->launcher, mpi->launcher, mpi->launcher);
    g_assert_cmpfloat(weft_test_get_number(cut, "$.messages") /
                          weft_test_get_number(cut, "$.rounds"),
                      <=, 2 * 21);
}

/* The signal goes to the ranks, and then to their launcher. */
static void
test_signals(const WeftTestMpi *mpi)
{
    static const char *const kills[] = {"kill -TERM $(head -n 1 ranks)", "kill -USR1 $!"};

    for (guint i = 0; i < G_N_ELEMENTS(kills); i++)
        weft_test_do(
            "rm -f ranks; : >out; '%s' -n 2 sh -c 'echo $$ >>ranks; exec weft load --pattern ring "
            "--duration 60 --progress' >out & until grep -q progress out; do sleep 0.1; done; "
            "%s; wait $! && grep 'Stopped after' out",
            mpi->launcher, kills[i]);
}

static void
test_usage(const WeftTestMpi *mpi)
{
    static const char *const cases[][2] = {
        {"", "--pattern"},
        {"--pattern star", "random-pairs"},
        {"--pattern ring --intensity 0", "“0”"},
        {"--pattern ring --compute 100%", "“100%”"},
        {"--pattern ring --size 3GB", "1GiB"},
        {"--pattern replay", "packed run"},
        {"--pattern replay nothing", "“nothing”"},
        {"--pattern ring", "two ranks"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTestRun) run =
            weft_test_run("'%s' -n 1 weft load %s", mpi->launcher, cases[i][0]);

        g_assert_cmpint(run->status, ==, i < 6 ? 2 : 1);
        weft_assert_contains(run->err, cases[i][1]);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init_mpi(&argc, &argv);
    weft_test_add_for_each_mpi("/load/messages", test_messages);
    weft_test_add_for_each_mpi("/load/collectives", test_collectives);
    weft_test_add_for_mpi("/load/seed", &weft_test_openmpi, test_seed);
    weft_test_add_for_each_mpi("/load/figures", test_figures);
    weft_test_add_for_each_mpi("/load/replay", test_replay);
    weft_test_add_for_each_mpi("/load/signals", test_signals);
    weft_test_add_for_mpi("/load/usage", &weft_test_mpich, test_usage);
    return weft_test_finish();
}
