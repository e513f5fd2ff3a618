/* Wait states, their causes, the critical path, the efficiencies and logical time. */
#include "config.h"

#include "analysis/diagnosis/clocks.h"
#include "analysis/diagnosis/diagnosis.h"
#include "support/script.h"

#include <math.h>

#define assert_near(a, b) g_assert_cmpfloat(fabs((a) - (b)), <=, 1e-5 * (b))

enum {
    N_RANKS = 5,
    N_OPERATIONS = 200,
    N_SEEDS = 12,
    LATENCY = 10,
};

typedef struct {
    const char *name;
    guint32 n_ranks;
    const char *script;
    double waits[WEFT_N_WAIT_KINDS];
    double wrong_order;
} Case;

static const Case cases[] = {
    {"late-sender",
     2,
     "0: 0 enter main; 400 enter MPI_Send; 400 send 1 1 0 8; 410 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 100 enter MPI_Recv; 450 recv 0 1 0 8; 450 leave MPI_Recv; 1000 leave main\n",
     {[WEFT_WAIT_LATE_SENDER] = 300}},
    {"late-receiver",
     2,
     "0: 0 enter main; 100 enter MPI_Send; 100 send 1 1 0 8; 450 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 400 enter MPI_Recv; 450 recv 0 1 0 8; 450 leave MPI_Recv; 1000 leave main\n",
     {[WEFT_WAIT_LATE_RECEIVER] = 300}},
    {"buffered",
     2,
     "0: 0 enter main; 100 enter MPI_Send; 100 send 1 1 0 8; 110 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 400 enter MPI_Recv; 450 recv 0 1 0 8; 450 leave MPI_Recv; 1000 leave main\n",
     {0}},
    {"non-blocking",
     2,
     "0: 0 enter main; 400 enter MPI_Send; 400 send 1 1 0 8; 410 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 50 enter MPI_Irecv; 50 post 1; 60 leave MPI_Irecv; 250 enter MPI_Wait; 450 "
     "irecv 0 1 0 8 1; 450 leave MPI_Wait; 1000 leave main\n",
     {[WEFT_WAIT_LATE_SENDER] = 150}},
    {"waitall",
     3,
     "0: 0 enter main; 400 enter MPI_Send; 400 send 2 1 0 8; 410 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 600 enter MPI_Send; 600 send 2 1 0 8; 610 leave MPI_Send; 1000 leave main\n"
     "2: 0 enter main; 50 enter MPI_Irecv; 50 post 1; 50 post 2; 60 leave MPI_Irecv; 100 enter "
     "MPI_Waitall; 650 irecv 0 1 0 8 1; 650 irecv 1 1 0 8 2; 650 leave MPI_Waitall; 1000 leave "
     "main\n",
     {[WEFT_WAIT_LATE_SENDER] = 500}},
    {"probe",
     2,
     "0: 0 enter main; 400 enter MPI_Send; 400 send 1 1 0 8; 410 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 100 enter MPI_Probe; 420 leave MPI_Probe; 430 enter MPI_Recv; 450 recv 0 1 "
     "0 8; 450 leave MPI_Recv; 1000 leave main\n",
     {[WEFT_WAIT_LATE_SENDER] = 300}},
    {"wrong-order",
     2,
     "0: 0 enter main; 50 enter MPI_Send; 50 send 1 1 1 8; 60 leave MPI_Send; 400 enter MPI_Send; "
     "400 send 1 1 2 8; 410 leave MPI_Send; 1000 leave main\n"
     "1: 0 enter main; 100 enter MPI_Recv; 450 recv 0 1 2 8; 450 leave MPI_Recv; 460 enter "
     "MPI_Recv; 470 recv 0 1 1 8; 470 leave MPI_Recv; 1000 leave main\n",
     {[WEFT_WAIT_LATE_SENDER] = 300},
     300},
    {"progress",
     2,
     "0: 0 enter main; 100 enter MPI_Isend; 100 isend 1 1 0 8 1; 110 leave MPI_Isend; 900000 enter "
     "MPI_Wait; 901000 sent 1; 901000 leave MPI_Wait; 999000 leave main\n"
     "1: 0 enter main; 200000 enter MPI_Recv; 902000 recv 0 1 0 8; 902000 leave MPI_Recv; 999000 "
     "leave main",
     {[WEFT_WAIT_PROGRESS] = 700000}},
    {"long-transfer",
     2,
     "0: 0 enter main; 100 enter MPI_Isend; 100 isend 1 1 0 8 1; 110 leave MPI_Isend; 400000 enter "
     "MPI_Wait; 901000 sent 1; 901000 leave MPI_Wait; 999000 leave main\n"
     "1: 0 enter main; 200000 enter MPI_Recv; 902000 recv 0 1 0 8; 902000 leave MPI_Recv; 999000 "
     "leave main",
     {0}},
    {"barrier",
     3,
     "0: 0 enter main; 100 enter MPI_Barrier; 100 begin; 600 end 0 1 -1 8 8; 600 leave "
     "MPI_Barrier; 1000 leave main\n"
     "1: 0 enter main; 300 enter MPI_Barrier; 300 begin; 600 end 0 1 -1 8 8; 600 leave "
     "MPI_Barrier; 1000 leave main\n"
     "2: 0 enter main; 500 enter MPI_Barrier; 500 begin; 600 end 0 1 -1 8 8; 600 leave "
     "MPI_Barrier; 1000 leave main\n",
     {[WEFT_WAIT_BARRIER] = 600}},
    {"allreduce",
     3,
     "0: 0 enter main; 100 enter MPI_Allreduce; 100 begin; 600 end 11 1 -1 8 8; 600 leave "
     "MPI_Allreduce; 1000 leave main\n"
     "1: 0 enter main; 300 enter MPI_Allreduce; 300 begin; 600 end 11 1 -1 8 8; 600 leave "
     "MPI_Allreduce; 1000 leave main\n"
     "2: 0 enter main; 500 enter MPI_Allreduce; 500 begin; 600 end 11 1 -1 8 8; 600 leave "
     "MPI_Allreduce; 1000 leave main\n",
     {[WEFT_WAIT_ALL_TO_ALL] = 600}},
    {"broadcast",
     3,
     "0: 0 enter main; 100 enter MPI_Bcast; 100 begin; 600 end 1 1 1 8 8; 600 leave MPI_Bcast; "
     "1000 leave main\n"
     "1: 0 enter main; 300 enter MPI_Bcast; 300 begin; 600 end 1 1 1 8 8; 600 leave MPI_Bcast; "
     "1000 leave main\n"
     "2: 0 enter main; 500 enter MPI_Bcast; 500 begin; 600 end 1 1 1 8 8; 600 leave MPI_Bcast; "
     "1000 leave main\n",
     {[WEFT_WAIT_LATE_BROADCAST] = 200}},
    {"reduce",
     3,
     "0: 0 enter main; 100 enter MPI_Reduce; 100 begin; 600 end 12 1 1 8 8; 600 leave MPI_Reduce; "
     "1000 leave main\n"
     "1: 0 enter main; 300 enter MPI_Reduce; 300 begin; 600 end 12 1 1 8 8; 600 leave MPI_Reduce; "
     "1000 leave main\n"
     "2: 0 enter main; 500 enter MPI_Reduce; 500 begin; 600 end 12 1 1 8 8; 600 leave MPI_Reduce; "
     "1000 leave main\n",
     {[WEFT_WAIT_EARLY_REDUCE] = 200}},
    {"scan",
     3,
     "0: 0 enter main; 300 enter MPI_Scan; 300 begin; 600 end 14 1 -1 8 8; 600 leave MPI_Scan; "
     "1000 leave main\n"
     "1: 0 enter main; 100 enter MPI_Scan; 100 begin; 600 end 14 1 -1 8 8; 600 leave MPI_Scan; "
     "1000 leave main\n"
     "2: 0 enter main; 500 enter MPI_Scan; 500 begin; 600 end 14 1 -1 8 8; 600 leave MPI_Scan; "
     "1000 leave main\n",
     {[WEFT_WAIT_EARLY_SCAN] = 200}},
};

static void
test_case(gconstpointer data)
{
    const Case *one = data;
    g_autoptr(WeftModel) model = weft_script_load(one->n_ranks, one->script);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);

    for (WeftWaitKind kind = 0; kind < WEFT_N_WAIT_KINDS; kind++)
        g_assert_cmpfloat(diagnosis->waits.totals[kind], ==, one->waits[kind]);
    g_assert_cmpfloat(diagnosis->waits.wrong_order, ==, one->wrong_order);
}

/* Rank 1 only passes on to rank 2 what it waits for rank 0. */
static void
test_passed_on(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        3, "0: 0 enter main; 0 enter solve; 500 leave solve; 500 enter MPI_Send; 500 send 1 1 0 8; "
           "500 leave MPI_Send; 1000 leave main\n"
           "1: 0 enter main; 0 enter MPI_Recv; 500 recv 0 1 0 8; 500 leave MPI_Recv; 500 enter "
           "MPI_Send; 500 send 2 1 0 8; 500 leave MPI_Send; 1000 leave main\n"
           "2: 0 enter main; 0 enter MPI_Recv; 500 recv 1 1 0 8; 500 leave MPI_Recv; 1000 leave "
           "main\n");
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    const WeftCause *cause = &g_array_index(diagnosis->causes, WeftCause, 0);

    g_assert_cmpuint(diagnosis->causes->len, ==, 1);
    assert_near(cause->cost, 1000);
    assert_near(cause->passed_on, 500);
    g_assert_cmpuint(cause->culprits.entries[0].key, ==, 0);
    g_assert_cmpstr(
        weft_model_get_region_name(
            model, weft_instance_get_path(model, cause->culprits.entries[0].worst)->region),
        ==, "solve");
}

/* Each receives before it sends, and gets what the other sends later. */
static void
test_cyclic(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 enter main; 100 enter MPI_Recv; 200 recv 1 1 0 8; 200 leave MPI_Recv; 300 enter "
           "MPI_Send; 300 send 1 1 0 8; 310 leave MPI_Send; 1000 leave main\n"
           "1: 0 enter main; 100 enter MPI_Recv; 200 recv 0 1 0 8; 200 leave MPI_Recv; 300 enter "
           "MPI_Send; 300 send 0 1 0 8; 310 leave MPI_Send; 1000 leave main\n");
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    g_autoptr(WeftModel) mended = weft_clocks_fix(model, NULL);

    g_assert_cmpuint(weft_diagnosis_count_impossible(diagnosis), ==, 2);
    g_assert_true(diagnosis->logical.has_cycles);
    g_assert_null(diagnosis->unsafe_cycle);
    g_assert_cmpuint(mended->totals.messages, ==, 2);
}

/* The twin plays a random program forwards, and keeps each figure as it goes. */
typedef struct {
    WeftTicks clock;
    WeftTicks useful;
    WeftTicks ideal;
    guint32 step;
    WeftTicks path[N_RANKS]; /* Of the critical path that ends here. */
} Player;

typedef struct {
    GRand *random;
    GString *script;
    Player players[N_RANKS];
    WeftTicks skews[N_RANKS];
    double waits[WEFT_N_WAIT_KINDS];
} Twin;

static void
work(Twin *twin, guint rank)
{
    Player *player = &twin->players[rank];
    const WeftTicks ticks = g_rand_int_range(twin->random, 1, 1000000);

    player->clock += ticks;
    player->useful += ticks;
    player->ideal += ticks;
    player->path[rank] += ticks;
    player->step++;
}

/* @needed is how the one that it needs entered, or NULL. It leaves after that. */
static void
play_call(Twin *twin, guint rank, const Player *needed, WeftWaitKind kind, const char *name,
          const char *opening, const char *closing)
{
    Player *player = &twin->players[rank];
    const gint64 enter = player->clock + twin->skews[rank];

    if (needed && needed->clock > player->clock) {
        twin->waits[kind] += (double)(needed->clock - player->clock);
        player->clock = needed->clock;
        memcpy(player->path, needed->path, sizeof player->path);
    }
    player->ideal = needed ? MAX(player->ideal, needed->ideal) : player->ideal;
    player->clock += LATENCY;
    player->path[rank] += LATENCY;

    const gint64 leave = player->clock + twin->skews[rank];
    g_string_append_printf(twin->script, "\n%u: %ld enter %s", rank, enter, name);
    if (opening)
        g_string_append_printf(twin->script, "; %ld %s", enter, opening);
    if (closing)
        g_string_append_printf(twin->script, "; %ld %s", leave, closing);
    g_string_append_printf(twin->script, "; %ld leave %s", leave, name);
}

static void
play_message(Twin *twin)
{
    const guint from = (guint)g_rand_int_range(twin->random, 0, N_RANKS);
    const guint to = (from + (guint)g_rand_int_range(twin->random, 1, N_RANKS)) % N_RANKS;
    g_autofree char *send = g_strdup_printf("send %u 1 0 8", to);
    g_autofree char *receive = g_strdup_printf("recv %u 1 0 8", from);

    work(twin, from);
    work(twin, to);

    const Player sender = twin->players[from];
    const Player receiver = twin->players[to];
    const gboolean is_held =
        receiver.clock > sender.clock &&
        (g_rand_boolean(twin->random) || receiver.clock <= sender.clock + LATENCY);
    play_call(twin, from, is_held ? &receiver : NULL, WEFT_WAIT_LATE_RECEIVER, "MPI_Send", send,
              NULL);
    play_call(twin, to, &sender, WEFT_WAIT_LATE_SENDER, "MPI_Recv", NULL, receive);
    twin->players[to].step = MAX(receiver.step, sender.step + 1);
}

static void
play_barrier(Twin *twin)
{
    Player last = {0};

    for (guint rank = 0; rank < N_RANKS; rank++) {
        const Player before = last;

        work(twin, rank);
        last = twin->players[rank].clock > last.clock ? twin->players[rank] : last;
        last.ideal = MAX(before.ideal, twin->players[rank].ideal);
        last.step = MAX(before.step, twin->players[rank].step);
    }
    for (guint rank = 0; rank < N_RANKS; rank++) {
        play_call(twin, rank, &last, WEFT_WAIT_BARRIER, "MPI_Barrier", "begin", "end 0 1 -1 0");
        twin->players[rank].step = last.step;
    }
}

static WeftModel *
play(Twin *twin, guint32 seed)
{
    g_autoptr(GRand) random = twin->random = g_rand_new_with_seed(seed);
    g_autoptr(GString) script = twin->script = g_string_new(NULL);

    for (guint rank = 0; rank < N_RANKS; rank++)
        g_string_append_printf(script, "%s%u: %ld enter main", rank ? "\n" : "", rank,
                               twin->skews[rank]);
    for (guint i = 0; i < N_OPERATIONS; i++)
        (g_rand_int_range(random, 0, 10) == 0 ? play_barrier : play_message)(twin);
    for (guint rank = 0; rank < N_RANKS; rank++) {
        work(twin, rank);
        g_string_append_printf(script, "\n%u: %ld leave main", rank,
                               twin->players[rank].clock + twin->skews[rank]);
    }
    return weft_script_load(N_RANKS, script->str);
}

static void
compare_with_twin(guint32 seed)
{
    Twin twin = {0};
    g_autoptr(WeftModel) model = play(&twin, seed);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    const Player *last = twin.players;
    double mean = 0;
    double most = 0;
    double ideal = 0;
    double uncharged = 0;

    for (const Player *player = twin.players; player < twin.players + N_RANKS; player++) {
        last = player->clock > last->clock ? player : last;
        mean += (double)player->useful / N_RANKS;
        most = MAX(most, (double)player->useful);
        ideal = MAX(ideal, (double)player->ideal);
    }
    for (guint rank = 0; rank < N_RANKS; rank++) {
        twin.waits[WEFT_WAIT_AT_END] += (double)(last->clock - twin.players[rank].clock);
        g_assert_cmpint(diagnosis->path.by_process[rank], ==, last->path[rank]);
        g_assert_cmpuint(diagnosis->logical.steps[rank][diagnosis->turns.lists[rank].n_turns - 1],
                         ==, twin.players[rank].step - 1);
    }
    for (WeftWaitKind kind = 0; kind < WEFT_N_WAIT_KINDS; kind++) {
        g_assert_cmpfloat(diagnosis->waits.totals[kind], ==, twin.waits[kind]);
        uncharged += twin.waits[kind];
    }
    for (guint i = 0; i < diagnosis->causes->len; i++)
        uncharged -= g_array_index(diagnosis->causes, WeftCause, i).cost;
    g_assert_cmpfloat(fabs(uncharged), <, 1e-6 * (double)last->clock);
    g_assert_cmpint(diagnosis->path.length, ==, last->clock);
    assert_near(diagnosis->efficiency.parallel, mean / (double)last->clock);
    assert_near(diagnosis->efficiency.load_balance, mean / most);
    assert_near(diagnosis->efficiency.serialisation, most / ideal);
    assert_near(diagnosis->efficiency.transfer, ideal / (double)last->clock);
    g_assert_null(diagnosis->unsafe_cycle);
}

static void
test_against_twin(void)
{
    for (guint32 seed = 1; seed <= N_SEEDS; seed++)
        compare_with_twin(seed);
}

/* The ranks share no origin. The barriers pin each offset to within their latency. */
static void
test_clocks(void)
{
    Twin twin = {.skews = {700000000000, 0, 12345678, 900000000000, 5000}};
    g_autoptr(WeftModel) model = play(&twin, 1);
    const guint64 n_backward = model->totals.backward_messages;
    g_autoptr(WeftModel) mended = weft_clocks_fix(model, NULL);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(mended, WEFT_DIAGNOSE_WAITS, NULL);

    g_assert_cmpuint(n_backward, >, 0);
    g_assert_cmpuint(model->totals.backward_messages, ==, n_backward);
    g_assert_cmpuint(weft_diagnosis_count_impossible(diagnosis), ==, 0);
    for (guint rank = 0; rank < N_RANKS; rank++) {
        const WeftSpan span = mended->locations[rank].calls.span;

        g_assert_cmpint(span.start, <=, (WeftTicks)2 * LATENCY);
        g_assert_cmpint(span.end - span.start, ==, twin.players[rank].clock);
    }
}

/* Rank 1's clock is slow, so no one offset serves. */
static void
test_drift(void)
{
    g_autoptr(WeftModel) model = weft_script_load(
        2, "0: 0 enter main; 50 enter MPI_Recv; 110 recv 1 1 0 8; 110 leave MPI_Recv; 800 enter "
           "MPI_Send; 800 send 1 1 0 8; 810 leave MPI_Send; 1000 leave main\n"
           "1: 0 enter main; 100 enter MPI_Send; 100 send 0 1 0 8; 110 leave MPI_Send; 300 enter "
           "MPI_Recv; 400 recv 0 1 0 8; 400 leave MPI_Recv; 1000 leave main\n");
    g_autoptr(WeftModel) crossed = weft_script_load(
        2, "0: 0 enter main; 100 enter MPI_Send; 100 send 1 1 0 8; 110 leave MPI_Send; 120 enter "
           "MPI_Recv; 150 recv 1 1 0 8; 150 leave MPI_Recv; 800 enter MPI_Send; 800 send 1 1 0 8; "
           "810 leave MPI_Send; 1000 leave main\n"
           "1: 0 enter main; 90 enter MPI_Recv; 110 recv 0 1 0 8; 110 leave MPI_Recv; 140 enter "
           "MPI_Send; 140 send 0 1 0 8; 145 leave MPI_Send; 300 enter MPI_Recv; 400 recv 0 1 0 8; "
           "400 leave MPI_Recv; 1000 leave main\n");
    const WeftModel *const both[] = {model, crossed};

    for (guint i = 0; i < G_N_ELEMENTS(both); i++) {
        g_autoptr(WeftModel) mended = weft_clocks_fix(both[i], NULL);

        g_assert_cmpuint(both[i]->totals.backward_messages, ==, 1);
        g_assert_cmpuint(mended->totals.backward_messages, ==, 0);
    }
}

/* Rank 1 comes 10 after the others have left, and could be moved by up to 910. */
static void
test_small_skew(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 0 enter main; 0 enter MPI_Barrier; 0 begin; 900 end 0 1 -1 0; 900 "
                            "leave MPI_Barrier; 1000 leave main\n"
                            "1: 0 enter main; 910 enter MPI_Barrier; 910 begin; 920 end 0 1 -1 0; "
                            "920 leave MPI_Barrier; 1000 leave main");
    g_autoptr(WeftModel) mended = weft_clocks_fix(model, NULL);

    g_assert_cmpint(mended->duration, ==, 1010);
}

/* Each pass takes 100, though the rank works for 10 or for 90 of it. Between the inner loops it
 * sends. */
static char *
dup_loop_counts(guint n_outer, guint n_inner)
{
    g_autoptr(GString) script = g_string_new("1: 0 enter main; 1 leave main\n0: 0 enter main");
    guint at = 0;

    for (guint i = 0; i < n_outer * n_inner; i++) {
        const guint enter = at + (i % 3 ? 10 : 90);

        at += 100;
        g_string_append_printf(
            script, "; %u enter MPI_Barrier; %u begin; %u end 0 2 -1 0; %u leave MPI_Barrier",
            enter, enter, at, at);
        if ((i + 1) % n_inner == 0)
            g_string_append_printf(script, "; %u enter MPI_Send; %u leave MPI_Send", at, at);
    }
    g_string_append_printf(script, "; %u leave main", at);

    g_autoptr(WeftModel) model = weft_script_load(2, script->str);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_LOOPS, NULL);
    GString *counts = g_string_new(NULL);
    for (guint i = 0; i < diagnosis->loops->len; i++) {
        const WeftProgramLoop *loop = &g_array_index(diagnosis->loops, WeftProgramLoop, i);

        g_string_append_printf(counts, "%ux%ld ", loop->iterations->len, loop->median);
        g_assert_cmpuint(loop->n_odd, ==, 0);
    }
    return g_string_free(counts, FALSE);
}

static void
test_loops(void)
{
    g_autofree char *short_inner = dup_loop_counts(6, 4);
    g_autofree char *long_inner = dup_loop_counts(5, 10);

    g_assert_cmpstr(short_inner, ==, "6x400 ");
    g_assert_cmpstr(long_inner, ==, "50x100 5x1000 ");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    for (const Case *one = cases; one < cases + G_N_ELEMENTS(cases); one++) {
        g_autofree char *path = g_strconcat("/waits/state/", one->name, NULL);

        g_test_add_data_func(path, one, test_case);
    }
    g_test_add_func("/waits/passed-on", test_passed_on);
    g_test_add_func("/waits/cyclic", test_cyclic);
    g_test_add_func("/waits/against-twin", test_against_twin);
    g_test_add_func("/waits/clocks", test_clocks);
    g_test_add_func("/waits/small-skew", test_small_skew);
    g_test_add_func("/waits/loops", test_loops);
    g_test_add_func("/waits/drift", test_drift);
    return weft_test_finish();
}
