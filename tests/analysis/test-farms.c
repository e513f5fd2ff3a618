/* Task farms in imagined programs, with the protocols that people write, and their faults. */
#include "config.h"

#include "layout/findings/findings.h"
#include "support/outlines.h"

enum {
    TASK_TICKS = 100000,
    TAG_TASK = 1,
    TAG_RESULT,
    TAG_REQUEST,
    TAG_STOP,
};

typedef enum {
    ANSWER_IS_REQUEST,
    FIRST_REQUEST, /* Workers ask for their first task. */
    EVERY_REQUEST, /* And for each, after its predecessor's result. */
    OWN_SINK,      /* The same, and the results go to rank 1. */
    IN_TURN,
    N_PROTOCOLS,
} Protocol;

typedef struct {
    Protocol protocol;
    guint n_workers;
    guint n_tasks;
    guint64 task_bytes;
    guint64 result_bytes; /* or 0 for any */
    gboolean has_tags;
    WeftTicks preparation; /* The source's work for each task. */
    WeftTicks last_task;   /* or 0 for one like the others */
} Farm;

typedef struct {
    WeftLetter result; /* Without bytes before the first. */
    WeftLetter request;
    gboolean is_stopped;
} Worker;

static guint
get_first_worker(const Farm *farm)
{
    return farm->protocol == OWN_SINK ? 2 : 1;
}

static WeftLetter
make_letter(const Farm *farm, WeftRank source, WeftRank destination, WeftTag tag, guint64 bytes)
{
    return (WeftLetter){source, destination, farm->has_tags ? tag : 0, bytes};
}

static void
ask(WeftPlot *plot, const Farm *farm, Worker *worker, WeftRank rank)
{
    worker->request = make_letter(farm, rank, 0, TAG_REQUEST, 4);
    weft_plot_send(plot, &worker->request);
}

static void
serve(WeftPlot *plot, const Farm *farm, Worker *worker, WeftRank rank, guint task)
{
    if (worker->result.bytes > 0)
        weft_plot_receive(plot, &worker->result);
    if (worker->request.bytes > 0)
        weft_plot_receive(plot, &worker->request);
    *worker = (Worker){.is_stopped = task >= farm->n_tasks};
    if (worker->is_stopped) {
        weft_plot_pass(plot, make_letter(farm, 0, rank, TAG_STOP, weft_plot_draw(plot, 2) ? 0 : 4));
        return;
    }
    weft_plot_work(plot, 0, farm->preparation);
    weft_plot_pass(plot, make_letter(farm, 0, rank, TAG_TASK, farm->task_bytes));
    weft_plot_work(plot, rank,
                   task + 1 == farm->n_tasks && farm->last_task
                       ? farm->last_task
                       : TASK_TICKS / 2 + weft_plot_draw(plot, TASK_TICKS));
    worker->result =
        make_letter(farm, rank, farm->protocol == OWN_SINK, TAG_RESULT,
                    farm->result_bytes ? farm->result_bytes : 64 + weft_plot_draw(plot, 4000));
    weft_plot_send(plot, &worker->result);
    if (farm->protocol == EVERY_REQUEST || farm->protocol == OWN_SINK)
        ask(plot, farm, worker, rank);
}

static void
run_farm(WeftPlot *plot, const Farm *farm)
{
    g_autofree Worker *workers = g_new0(Worker, farm->n_workers);
    const guint first = get_first_worker(farm);

    for (guint i = 0;
         i < farm->n_workers && farm->protocol != ANSWER_IS_REQUEST && farm->protocol != IN_TURN;
         i++)
        ask(plot, farm, &workers[i], first + i);
    for (guint task = 0; task < farm->n_tasks + farm->n_workers; task++) {
        guint next = task % farm->n_workers;

        for (guint i = 0;
             i < farm->n_workers && farm->protocol != IN_TURN && task >= farm->n_workers; i++) {
            if (workers[next].is_stopped ||
                (!workers[i].is_stopped && plot->clocks[first + i] < plot->clocks[first + next]))
                next = i;
        }
        serve(plot, farm, &workers[next], first + next, task);
    }
}

static void
test_seeded(void)
{
    for (guint seed = 0; seed < weft_test_count_seeds(100); seed++) {
        Farm farm = {seed % N_PROTOCOLS, 2 + seed / N_PROTOCOLS % 10};
        g_auto(WeftPlot) plot = weft_plot_begin(get_first_worker(&farm) + farm.n_workers, seed);
        const gboolean is_noisy = weft_plot_draw(&plot, 2) == 1;

        farm.n_tasks = 3 * farm.n_workers + weft_plot_draw(&plot, 60);
        farm.task_bytes = weft_plot_draw(&plot, 2) ? 4 : 800;
        farm.result_bytes = (guint64[]){0, 8, 800}[weft_plot_draw(&plot, 3)];
        farm.has_tags = weft_plot_draw(&plot, 3) > 0;
        weft_plot_shuffle_ranks(&plot);
        if (is_noisy)
            weft_plot_start_up(&plot);
        run_farm(&plot, &farm);
        weft_plot_stray(&plot, is_noisy ? 2 : 0);

        g_autofree char *expected =
            g_strdup_printf("farm %u %u %u %u", plot.ranks[0],
                            plot.ranks[farm.protocol == OWN_SINK], farm.n_workers, farm.n_tasks);
        weft_test_expect_outline(&plot, expected,
                                 "seed %u, protocol %u, noise %d, tags %d, %u and %u bytes", seed,
                                 farm.protocol, is_noisy, farm.has_tags, (guint)farm.task_bytes,
                                 (guint)farm.result_bytes);
    }
}

static void
test_dispatch(void)
{
    for (Protocol protocol = 0; protocol < N_PROTOCOLS; protocol++) {
        const Farm farm = {protocol, 5, 60, 4, 800, TRUE};
        g_auto(WeftPlot) plot = weft_plot_begin(get_first_worker(&farm) + farm.n_workers, protocol);

        run_farm(&plot, &farm);

        g_auto(WeftOutcome) outcome = weft_plot_finish(&plot);
        g_assert_cmpuint(outcome.diagnosis->patterns.list->len, ==, 1);

        const WeftPattern *pattern = weft_patterns_get(&outcome.diagnosis->patterns, 0);
        g_assert_cmpint(pattern->farm.is_in_turn, ==, protocol == IN_TURN);
        g_assert_cmpfloat(pattern->share, ==, 1);
        g_assert_cmpfloat(pattern->byte_share, ==, 1);
    }
}

static void
test_beside_a_grid(void)
{
    for (guint seed = 0; seed < weft_test_count_seeds(10); seed++) {
        const Farm farm = {seed % 3, 5, 40, 4, 800, TRUE};
        const WeftStencil stencil = weft_stencil_parse(seed % 4 < 2 ? "3 2" : "6p");
        g_auto(WeftPlot) plot = weft_plot_begin(6, seed);

        if (seed % 2)
            run_farm(&plot, &farm);
        for (guint step = 0; step < 12; step++) {
            weft_plot_work_all(&plot, TASK_TICKS);
            weft_plot_swap_halos(&plot, &stencil, step);
        }
        if (seed % 2 == 0)
            run_farm(&plot, &farm);
        weft_test_expect_outline(
            &plot, seed % 4 < 2 ? "farm 0 0 5 40; grid 3 2" : "farm 0 0 5 40; grid 6p", "seed %u",
            seed);
    }
}

/* All ranks compute for a second between two runs of it. */
static void
test_pause(void)
{
    const Farm farm = {ANSWER_IS_REQUEST, 4, 200, 4, 800, TRUE};
    g_auto(WeftPlot) plot = weft_plot_begin(5, 1);

    run_farm(&plot, &farm);
    for (WeftRank rank = 0; rank < plot.n_ranks; rank++)
        weft_plot_work(&plot, rank, 1000000000);
    run_farm(&plot, &farm);

    g_auto(WeftOutcome) outcome = weft_plot_finish(&plot);
    g_autoptr(GArray) findings = weft_findings_list(outcome.diagnosis);
    const WeftPattern *pattern = weft_patterns_get(&outcome.diagnosis->patterns, 0);
    g_assert_cmpuint(pattern->pauses->len, ==, 1);
    g_assert_cmpfloat(pattern->farm.source_use, <, 0.1);
    g_assert_cmpuint(findings->len, ==, 0);
}

/* NULL if there is none of that kind. */
static char *
dup_fault(const Farm *farm, WeftFindingKind kind)
{
    g_auto(WeftPlot) plot = weft_plot_begin(1 + farm->n_workers, 1);

    run_farm(&plot, farm);

    g_auto(WeftOutcome) outcome = weft_plot_finish(&plot);
    g_autoptr(GArray) findings = weft_findings_list(outcome.diagnosis);
    for (guint i = 0; i < findings->len; i++) {
        if (g_array_index(findings, WeftFinding, i).kind == kind) {
            g_assert_cmpuint(i, ==, 0);
            g_assert_cmpuint(g_array_index(findings, WeftFinding, i).pattern, ==, 1);
            return g_strdup(g_array_index(findings, WeftFinding, i).text);
        }
    }
    return NULL;
}

static void
test_faults(void)
{
    const Farm healthy = {ANSWER_IS_REQUEST, 6, 600, 4, 800, TRUE};
    Farm saturated = healthy;
    Farm straggling = healthy;

    saturated.preparation = TASK_TICKS / 2;
    straggling.last_task = 80 * (WeftTicks)TASK_TICKS;

    g_autofree char *busy = dup_fault(&saturated, WEFT_FINDING_SATURATED_SOURCE);
    g_autofree char *late = dup_fault(&straggling, WEFT_FINDING_STRAGGLERS);
    weft_assert_contains(busy, "The source is busy 100% of the time; more workers will not help.");
    weft_assert_contains(late, "whose task 600 takes 8.00 ms");
    g_assert_null(dup_fault(&healthy, WEFT_FINDING_SATURATED_SOURCE));
    g_assert_null(dup_fault(&healthy, WEFT_FINDING_STRAGGLERS));
    g_assert_null(dup_fault(&healthy, WEFT_FINDING_IMBALANCE));
    g_assert_null(dup_fault(&straggling, WEFT_FINDING_SATURATED_SOURCE));
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/farms/seeded", test_seeded);
    g_test_add_func("/farms/dispatch", test_dispatch);
    g_test_add_func("/farms/beside-a-grid", test_beside_a_grid);
    g_test_add_func("/farms/pause", test_pause);
    g_test_add_func("/farms/faults", test_faults);
    return weft_test_finish();
}
