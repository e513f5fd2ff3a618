/* Predictions for constructed runs. Each expected time is worked out in the comment beside it. */
#include "config.h"

#include "analysis/prediction/predicted-model.h"
#include "analysis/prediction/prediction.h"
#include "support/script.h"

#include <math.h>

#define NS 1e-9
#define BYTE_A_NS 1e9
#define assert_near(a, b, margin) g_assert_cmpfloat(fabs((a) - (b)), <=, (margin))

#define CALL(name, from, to) #from " enter " #name "; " #to " leave " #name "; "
#define SEND_AS(name, from, to, peer, bytes)                                                       \
#from " enter " #name "; " #from " send " #peer " 1 0 " #bytes "; " #to " leave " #name "; "
#define SEND(from, to, peer, bytes) SEND_AS(MPI_Send, from, to, peer, bytes)
#define RECV(from, to, peer)                                                                       \
#from " enter MPI_Recv; " #to " recv " #peer " 1 0 8; " #to " leave MPI_Recv; "
#define ISEND(from, to, peer, bytes)                                                               \
#from " enter MPI_Isend; " #from " isend " #peer " 1 0 " #bytes " 1; " #to " leave MPI_Isend; "
#define IRECV(from, to) #from " enter MPI_Irecv; " #from " post 2; " #to " leave MPI_Irecv; "
#define FINISH(name, from, to, event)                                                              \
#from " enter " #name "; " #to " " event "; " #to " leave " #name "; "
#define MEET(name, from, to, what)                                                                 \
#from " enter " #name "; " #from " begin; " #to " end " what "; " #to " leave " #name "; "
#define RANK(rank, calls, end) #rank ": 0 enter main; " calls #end " leave main\n"
#define FASTER(pattern, factor) .speed_ups = &(const WeftSpeedUp){pattern, factor}, .n_speed_ups = 1

enum {
    MAX_QUESTIONS = 6,
    N_SEEDS = 20,
    N_RANKS = 4,
    N_ROUNDS = 60,
};

typedef struct {
    WeftTicks expected;
    WeftScenario scenario;
} Question;

typedef struct {
    const char *name;
    guint32 n_ranks;
    const char *script;
    Question questions[MAX_QUESTIONS];
    WeftCaveats caveats;
} Case;

/* clang-format off */

/* Each way takes 50, and a send 10. */
static const char ping_pong[] = RANK(0, SEND(100, 110, 1, 8) RECV(110, 400, 1), 500)
                                RANK(1, RECV(50, 150, 0) SEND(350, 360, 0, 8), 450);

/* 100 for an empty message, and 1 more for each 10 bytes. */
static const char two_sizes[] = RANK(0, SEND(100, 110, 1, 0) SEND(1000, 11100, 1, 100000), 12000)
                                RANK(1, RECV(0, 200, 0) RECV(200, 11100, 0), 12000);

static const Case cases[] = {
    {"ping-pong", 2, ping_pong,
     {{500 + 2 * 1000, {1000 * NS}},
      {500 - 2 * 20, {-20 * NS}},
      {500 - 2 * 30, {20 * NS, .is_latency_absolute = TRUE}},
      {500 - 2 * 50, {-1000 * NS}},
      /* Only the work is left: 100, 200 and 100. */
      {400, {.is_ideal = TRUE}},
      {400 + 2 * 7, {7 * NS, .is_ideal = TRUE}}}},
    /* The message leaves at 100, and is not needed before 700; completing it takes 10. */
    {"overlap", 2,
     RANK(0, ISEND(100, 110, 1, 8) FINISH(MPI_Wait, 110, 120, "sent 1"), 200)
     RANK(1, IRECV(10, 20) FINISH(MPI_Wait, 700, 710, "irecv 0 1 0 8 2"), 1000),
     {{1000, {600 * NS}}, {1200, {800 * NS}}}},
    /* The receiver comes at 500 instead of 1000, and takes the sender along. */
    {"rendezvous", 2,
     RANK(0, SEND(100, 1100, 1, 100000), 1500)
     RANK(1, CALL(solve, 0, 1000) RECV(1000, 1100, 0), 1200),
     {{1000, {FASTER("solve", 2)}},
      /* The data leave at 100, and are there at 200 + 2000. */
      {2300, {2000 * NS}},
      /* Three trips from 100, and the copy. */
      {3300, {1000 * NS, .has_handshake = TRUE}},
      /* The answer leaves at 1000, and reaches the sender 10 later. */
      {1510, {10 * NS, .has_handshake = TRUE}}}},
    /* The receiver was early, but now comes at 200; the copy takes 100. */
    {"rendezvous-that-did-not-wait", 2,
     RANK(0, SEND(100, 200, 1, 100000), 1000)
     RANK(1, CALL(solve, 0, 50) RECV(50, 200, 0), 300),
     {{1100, {FASTER("solve", 0.25)}}}},
    {"synchronous", 2,
     RANK(0, SEND_AS(MPI_Ssend, 100, 200, 1, 8), 1000)
     RANK(1, CALL(solve, 0, 50) RECV(50, 200, 0), 300),
     {{1100, {FASTER("solve", 0.25)}}}},
    /* Its sender does not care when the receiver comes. */
    {"eager", 2,
     RANK(0, SEND(100, 200, 1, 8), 1000)
     RANK(1, CALL(solve, 0, 50) RECV(50, 200, 0), 300),
     {{1000, {FASTER("solve", 0.25)}}, {1000, {100 * NS, .has_handshake = TRUE}}}},
    /* They have left at 1100 and 2100; the latency is 50, and 40 follow. */
    {"one-link-a-rank", 2,
     RANK(0, SEND(100, 110, 1, 1000) SEND(110, 120, 1, 1000), 200)
     RANK(1, RECV(0, 150, 0) RECV(150, 160, 0), 200),
     {{2190, {.bandwidth = BYTE_A_NS}}, {2690, {500 * NS, .bandwidth = BYTE_A_NS}}}},
    /* Both have left at 1100, or the second at 2100; the receive takes 40, and 50 follow. */
    {"shared-link", 2,
     RANK(0, SEND(100, 110, 1, 1000) RECV(110, 150, 1), 200)
     RANK(1, SEND(100, 110, 0, 1000) RECV(110, 150, 0), 200),
     {{1190, {.bandwidth = BYTE_A_NS}}, {2190, {.bandwidth = BYTE_A_NS, .is_link_shared = TRUE}}}},
    /* Rank 1 has the link from 100 to 1100, and rank 0 from then to 2100; 790 follow. */
    {"shared-link-in-order-of-time", 3,
     RANK(0, SEND(200, 210, 2, 1000), 1000)
     RANK(1, SEND(100, 110, 2, 1000), 300)
     RANK(2, RECV(300, 310, 1) RECV(310, 320, 0), 400),
     {{2890, {.bandwidth = BYTE_A_NS, .is_link_shared = TRUE}}}},
    {"other-bandwidths", 2, two_sizes,
     {{12000 - 5000, {.bandwidth = 20 * BYTE_A_NS}},
      {12000, {.bandwidth = 10 * BYTE_A_NS}},
      {12000 + 90000, {.bandwidth = BYTE_A_NS}}}},
    {"to-itself", 1, RANK(0, SEND(100, 110, 0, 1000) RECV(110, 120, 0), 200),
     {{200, {1000 * NS, .bandwidth = 1}}}},
    /* Two levels, of 50 each. A rank moves 2 * 3/4 of its 1000 bytes. */
    {"allreduce", 4,
     RANK(0, MEET(MPI_Allreduce, 100, 500, "11 1 -1 4000 4000"), 600)
     RANK(1, MEET(MPI_Allreduce, 200, 500, "11 1 -1 4000 4000"), 600)
     RANK(2, CALL(other, 0, 300) MEET(MPI_Allreduce, 300, 500, "11 1 -1 4000 4000"), 600)
     RANK(3, CALL(solve, 0, 400) MEET(MPI_Allreduce, 400, 500, "11 1 -1 4000 4000"), 600),
     {{600 + 2 * 1000, {1000 * NS}},
      {600 + 1500, {.bandwidth = BYTE_A_NS}},
      {600 + 4 * 1500, {.bandwidth = BYTE_A_NS, .is_link_shared = TRUE}},
      /* Rank 2 is then the last. */
      {500, {FASTER("sol*", 4)}},
      {500, {.is_ideal = TRUE}}}},
    /* The root is 300 ahead. */
    {"broadcast", 2,
     RANK(0, MEET(MPI_Bcast, 100, 110, "1 1 0 16 8"), 600)
     RANK(1, MEET(MPI_Bcast, 400, 410, "1 1 0 0 8"), 600),
     {{600, {300 * NS}}, {1300, {1000 * NS}}}},
    {"probe", 2,
     RANK(0, CALL(solve, 0, 400) SEND(400, 410, 1, 8), 500)
     RANK(1, CALL(MPI_Probe, 100, 420) RECV(430, 450, 0), 1000),
     {{800, {FASTER("solve", 2)}}, {1100, {100 * NS}}}},
    {"spinning", 2,
     RANK(0, CALL(solve, 0, 400) SEND(400, 410, 1, 8), 500)
     RANK(1, IRECV(0, 10) CALL(MPI_Test, 10, 200) CALL(MPI_Test, 210, 400)
             FINISH(MPI_Test, 410, 450, "irecv 0 1 0 8 2"), 1000),
     {{800, {FASTER("solve", 2)}}, {1100, {100 * NS}}},
     1U << WEFT_CAVEAT_POLLING},
    /* The message moves only once its sender is back in MPI, which hides the latency. */
    {"no-progress", 2,
     RANK(0, ISEND(900, 1000, 1, 100000) CALL(solve, 1000, 101000)
             FINISH(MPI_Wait, 101000, 102000, "sent 1"), 102000)
     RANK(1, RECV(0, 102000, 0), 110000),
     {{60000, {FASTER("solve", 2)}}, {110000, {50000 * NS}}}},
    {"finalize", 2,
     RANK(0, CALL(solve, 0, 1000) CALL(MPI_Finalize, 1000, 1100), 1100)
     RANK(1, CALL(MPI_Finalize, 100, 1100), 1100),
     {{600, {FASTER("solve", 2)}}, {1100, {1000 * NS}}, {1100, {.is_ideal = TRUE}}},
     1U << WEFT_CAVEAT_NO_COMMUNICATION},
    /* Of solve's 800, inner has 400 and MPI 100. */
    {"nested-regions", 1,
     RANK(0, "100 enter solve; " CALL(inner, 200, 600) CALL(MPI_Wtime, 600, 700) "900 leave solve; ", 1000),
     {{650, {FASTER("solve", 2)}},
      {800, {FASTER("inner", 2)}},
      {550, {FASTER("*", 2)}},
      {550, {.speed_ups = (const WeftSpeedUp[]){{"solve", 2}, {"inner", 4}}, .n_speed_ups = 2}}}},
    /* The worker keeps pace with its master. */
    {"threads", 1,
     RANK(0, CALL(solve, 100, 900), 1000) "0.1: 100 enter solve; 900 leave solve\n",
     {{600, {FASTER("solve", 2)}}}},
    {"deadlock", 2,
     "0: 0 enter main; " SEND(100, 110, 1, 8) "900 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
     "1: 0 enter main; " RECV(0, 150, 0) "1000 enter MPI_Recv @source=0 @tag=0 @communicator=1\n",
     {{1500, {500 * NS}}},
     1U << WEFT_CAVEAT_UNFINISHED},
    /* The receive ends before its send by the clocks, but needs it all the same. */
    {"wrong-clocks", 2, RANK(0, SEND(500, 510, 1, 8), 600) RANK(1, RECV(0, 100, 0), 1000),
     {{1500, {500 * NS}}},
     1U << WEFT_CAVEAT_CLOCKS},
    /* Each receives what the other sends only afterwards. */
    {"cycle", 2,
     RANK(0, RECV(0, 100, 1) SEND(200, 210, 1, 8), 300)
     RANK(1, RECV(0, 100, 0) SEND(200, 210, 0, 8), 300),
     {{350, {50 * NS}}},
     1U << WEFT_CAVEAT_CYCLES},
};

/* clang-format on */

typedef struct {
    WeftModel *model;
    WeftTurns turns;
    WeftTimetable *timetable;
    WeftProgress progress;
} Run;

static Run *
open_run(guint32 n_ranks, const char *script)
{
    Run *run = g_new0(Run, 1);

    run->model = weft_script_load(n_ranks, script);
    run->turns = weft_turns_build(run->model, &run->progress);
    run->timetable = weft_timetable_new(&run->turns, WEFT_FITTED_LIMIT, &run->progress);
    return run;
}

static void
close_run(Run *run)
{
    weft_timetable_free(run->timetable);
    weft_turns_clear(&run->turns);
    weft_model_free(run->model);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, close_run)

static WeftPrediction
predict(Run *run, WeftScenario scenario)
{
    return weft_prediction_make(run->timetable, &scenario, &run->progress);
}

/* The timeline must be as long as the figure says, and as much in order as the recorded one. */
static double
check_timeline(Run *run, const WeftScenario *scenario)
{
    const double ticks = predict(run, *scenario).predicted.time_s / NS;
    g_autoptr(WeftModel) model = weft_predicted_model_new(run->timetable, scenario, &run->progress);

    assert_near((double)model->duration, ticks, 1);
    g_assert_cmpuint(model->totals.backward_messages, <=, run->model->totals.backward_messages);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftCallTable *table = &model->locations[id].calls;

        for (WeftRow step = 0; step < table->time.length; step++)
            g_assert_cmpint(weft_call_table_get_step_offset(table, step), <=,
                            weft_call_table_get_step_offset(table, step + 1));
    }
    return ticks;
}

static void
test_case(gconstpointer data)
{
    const Case *one = data;
    g_autoptr(Run) run = open_run(one->n_ranks, one->script);
    const WeftPrediction unchanged = predict(run, (WeftScenario){0});

    g_assert_cmpfloat(unchanged.predicted.time_s, ==, unchanged.recorded_s);
    g_assert_cmphex(unchanged.caveats & one->caveats, ==, one->caveats);
    for (guint i = 0; i < MAX_QUESTIONS && one->questions[i].expected > 0; i++) {
        const double ticks = check_timeline(run, &one->questions[i].scenario);

        if (fabs(ticks - (double)one->questions[i].expected) > 1e-3) {
            g_test_message("Question %u gets %g", i, ticks);
            g_test_fail();
        }
    }
}

/* Its one message takes 10000, which may be latency or bytes. */
static void
test_one_size(void)
{
    g_autoptr(Run) run = open_run(2, RANK(0, SEND(1000, 11000, 1, 100000), 12000)
                                         RANK(1, RECV(200, 11000, 0), 12000));

    g_assert_cmphex(predict(run, (WeftScenario){.bandwidth = 100 * BYTE_A_NS}).caveats, ==,
                    1U << WEFT_CAVEAT_ONE_SIZE);
    g_assert_cmphex(predict(run, (WeftScenario){10 * NS}).caveats, ==,
                    1U << WEFT_CAVEAT_NO_HANDSHAKE);

    /* As if the recorder had added this much. */
    run->model->added_latency_s = 9000 * NS;

    const WeftNetwork network = weft_network_fit(&run->turns);
    assert_near(network.latency, 9000, 1e-6);
    g_assert_cmpfloat(network.per_byte, ==, 0);
}

static void
test_network(void)
{
    g_autoptr(Run) run = open_run(2, two_sizes);
    g_autoptr(Run) small = open_run(2, ping_pong);
    const WeftPrediction prediction = predict(run, (WeftScenario){0});

    assert_near(prediction.latency_s / NS, 100, 1e-6);
    assert_near(prediction.overhead_s / NS, 10, 1e-6);
    assert_near(prediction.bandwidth / BYTE_A_NS, 10, 1e-6);
    g_assert_cmphex(prediction.caveats, ==, 0);
    g_assert_true(isnan(predict(small, (WeftScenario){0}).bandwidth));
}

static void
test_tolerances(void)
{
    g_autoptr(Run) chain = open_run(2, ping_pong);
    g_autoptr(Run) overlap = open_run(2, cases[1].script);
    g_autoptr(Run) alone = open_run(1, RANK(0, "", 100));
    const WeftPrediction of_chain = predict(chain, (WeftScenario){0});
    const WeftPrediction of_overlap = predict(overlap, (WeftScenario){0});
    const WeftPrediction of_alone = predict(alone, (WeftScenario){0});
    const double percents[WEFT_N_TOLERANCES] = {1, 5, 10};

    for (guint i = 0; i < WEFT_N_TOLERANCES; i++) {
        /* Two latencies share 5 for each percent; the other hides 600, and then has 10 for each. */
        assert_near(of_chain.tolerances[i].added_s / NS, 2.5 * percents[i], 0.02);
        assert_near(of_overlap.tolerances[i].added_s / NS, 600 + 10 * percents[i], 0.1);
        g_assert_true(isnan(of_alone.tolerances[i].added_s));
    }
    g_assert_cmpuint(of_chain.n_points, ==, WEFT_MAX_CURVE_POINTS);
    for (guint i = 0; i < of_chain.n_points; i++) {
        assert_near(of_chain.curve[i].added_s / NS, 5.0 * i, 1e-6);
        assert_near(of_chain.curve[i].time_s / NS, 500 + 10.0 * i, 1e-6);
    }
    g_assert_cmpuint(of_alone.n_points, ==, 1);
}

static void
test_timeline(void)
{
    /* Rank 1: main, Recv until the message is there, 200 of work, Send, and the rest. */
    static const WeftTicks expected[] = {50, 1150, 1350, 1360, 1450};
    g_autoptr(Run) run = open_run(2, ping_pong);
    g_autoptr(WeftModel) model =
        weft_predicted_model_new(run->timetable, &(WeftScenario){1000 * NS}, &run->progress);
    const WeftCallTable *table = &model->locations[1].calls;
    WeftMessage message;

    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpint(
            weft_call_table_get_step_offset(table, table->time.length - G_N_ELEMENTS(expected) + i),
            ==, expected[i]);
    g_assert_true(weft_message_table_get(model, (WeftMessageEnd){1, WEFT_SENDS, 0}, &message));
    g_assert_cmpint(message.sent, ==, 1350);
    g_assert_cmpint(message.received, ==, 2400);
}

/* A ring of noisy exchanges of all sizes. */
static char *
dup_noisy_run(GRand *random)
{
    GString *lines[N_RANKS];
    gint32 times[N_RANKS] = {0};

    for (guint rank = 0; rank < N_RANKS; rank++)
        g_string_printf(lines[rank] = g_string_new(NULL), "%u: 0 enter main", rank);
    for (guint round = 0; round < N_ROUNDS; round++) {
        const guint bytes = 1U << g_rand_int_range(random, 0, 18);
        gint32 posted[N_RANKS];

        for (guint rank = 0; rank < N_RANKS; rank++)
            posted[rank] = times[rank] + g_rand_int_range(random, 0, 20000);
        for (guint rank = 0; rank < N_RANKS; rank++) {
            const guint from = (rank + N_RANKS - 1) % N_RANKS;
            const gint32 start = posted[rank];
            const gint32 wait = start + g_rand_int_range(random, 20, 9000);
            const gint32 end = MAX(wait, posted[from]) + g_rand_int_range(random, 1, 12000);

            g_string_append_printf(
                lines[rank],
                "; %d enter MPI_Irecv; %d post 2; %d leave MPI_Irecv; %d enter MPI_Isend; %d isend "
                "%u 1 0 %u 1; %d leave MPI_Isend; %d enter MPI_Waitall; %d sent 1; %d irecv %u 1 0 "
                "%u 2; %d leave MPI_Waitall",
                start, start, start + 5, start + 6, start + 6, (rank + 1) % N_RANKS, bytes,
                start + 15, wait, end + 6, end + 6, from, bytes, end + 6);
            times[rank] = end + 7;
        }
    }
    for (guint rank = 0; rank < N_RANKS; rank++) {
        g_string_append_printf(lines[rank], "; %d leave main\n", times[rank]);
        if (rank > 0) {
            g_string_append(lines[0], lines[rank]->str);
            g_string_free(lines[rank], TRUE);
        }
    }
    return g_string_free(lines[0], FALSE);
}

static void
test_noisy_runs(void)
{
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *script = dup_noisy_run(random);
        g_autoptr(Run) run = open_run(N_RANKS, script);
        const double recorded = (double)run->model->duration;
        const double later = check_timeline(run, &(WeftScenario){1e-3});
        const WeftPrediction prediction = predict(run, (WeftScenario){0});

        assert_near(check_timeline(run, &(WeftScenario){0}), recorded, 1e-3);
        /* No path has more than one latency a round, and one has as many. */
        g_assert_cmpfloat(later, >=, N_ROUNDS * 1e6);
        g_assert_cmpfloat(later, <=, N_ROUNDS * 1e6 + recorded);
        g_assert_cmpfloat(check_timeline(run, &(WeftScenario){.is_ideal = TRUE}), <, recorded);
        g_assert_cmpfloat(check_timeline(run, &(WeftScenario){FASTER("*", 3)}), <, recorded);
        g_assert_cmpfloat(check_timeline(run, &(WeftScenario){.bandwidth = 1e8}), <=,
                          check_timeline(run, &(WeftScenario){.bandwidth = 1e8, TRUE}));
        assert_near(
            predict(run, (WeftScenario){prediction.tolerances[1].added_s}).predicted.time_s /
                prediction.recorded_s,
            1.05, 1e-4);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/prediction/", cases[i].name, NULL);

        g_test_add_data_func(name, &cases[i], test_case);
    }
    g_test_add_func("/prediction/network", test_network);
    g_test_add_func("/prediction/one-size", test_one_size);
    g_test_add_func("/prediction/tolerances", test_tolerances);
    g_test_add_func("/prediction/timeline", test_timeline);
    g_test_add_func("/prediction/noisy-runs", test_noisy_runs);
    return weft_test_finish();
}
