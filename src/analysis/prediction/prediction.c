#include "config.h"

#include "analysis/prediction/prediction.h"

#include "analysis/diagnosis/hang.h"
#include "analysis/main-phase.h"
#include "analysis/prediction/simulation.h"
#include "trace/workers.h"

#include <math.h>

/* A tolerance costs its share to within this part of that. */
#define PRECISION 1e-3

enum {
    MAX_TRIES = 24,
    /* The curve reaches this many times as far as the greatest tolerance. */
    CURVE_REACH = 2,
    /* Only for the progress: about how many simulations it takes. */
    USUAL_RUNS = 20,
};

static const double shares[WEFT_N_TOLERANCES] = {0.01, 0.05, 0.1};

/* Both are in ticks. */
typedef struct {
    double added;
    double length;
} Trial;

/* Runs one scenario at many latencies, and keeps what it learns. */
typedef struct {
    const WeftPacing *pacing;
    const WeftScenario *scenario;
    WeftProgress *progress;
    GArray *trials;    /* The first adds nothing. */
    guint n_done;      /* The rest are yet to be run. */
    GAsyncQueue *idle; /* Simulations, whose memory is dear to set up. */
    atomic_bool has_cycles;
} Study;

static Trial
get_trial(const Study *study, guint position)
{
    return g_array_index(study->trials, Trial, position);
}

/* Returns its position. */
static guint
plan_trial(Study *study, double added)
{
    return g_array_append_vals(study->trials, &(Trial){added}, 1)->len - 1;
}

static void
take_trials(WeftTasks *tasks, gpointer shared)
{
    Study *study = shared;

    for (gsize i; weft_tasks_take(tasks, &i) && !weft_progress_is_cancelled(study->progress);) {
        Trial *trial = &g_array_index(study->trials, Trial, study->n_done + i);
        WeftSimulation *simulation = g_async_queue_try_pop(study->idle);

        if (!simulation)
            simulation = weft_simulation_new(study->pacing, study->scenario, study->progress);
        trial->length = weft_simulation_run(simulation, trial->added);
        if (weft_simulation_count_cycles(simulation) > 0)
            study->has_cycles = TRUE;
        g_async_queue_push(study->idle, simulation);
        weft_progress_add(study->progress, 1.0 / USUAL_RUNS);
    }
}

static void
run_trials(Study *study)
{
    weft_workers_run(study->trials->len - study->n_done, take_trials, study);
    study->n_done = study->trials->len;
}

static double
interpolate(Trial a, Trial b, double length)
{
    return a.added + (length - a.length) * (b.added - a.added) / (b.length - a.length);
}

/* The length is a maximum of lines, so the secant through the two nearest trials above the goal
 * never falls short of it, and hits it once they are on the last line. A shared link can bend the
 * curve the other way; then it takes the chord between both sides. */
static double
guess(const GArray *trials, double goal)
{
    Trial below = g_array_index(trials, Trial, 0);
    Trial above[2] = {{INFINITY}, {INFINITY}};

    for (guint i = 0; i < trials->len; i++) {
        const Trial trial = g_array_index(trials, Trial, i);

        if (trial.length < goal) {
            below = trial.added > below.added ? trial : below;
        } else if (trial.added < above[0].added) {
            above[1] = above[0];
            above[0] = trial;
        } else if (trial.added < above[1].added) {
            above[1] = trial;
        }
    }

    const double secant = interpolate(above[0], above[1], goal);
    return secant > below.added && secant < above[0].added ? secant
                                                           : interpolate(below, above[0], goal);
}

/* In seconds. It needs two trials beyond the goal, if any latency reaches that. */
static double
find_tolerance(Study *study, guint far, double share)
{
    const double base = get_trial(study, 0).length;
    const double goal = base * (1 + share);
    Trial trial = {0};

    if (!(base > 0 && get_trial(study, far).length > goal))
        return NAN;
    for (guint i = 0; i < MAX_TRIES && fabs(trial.length - goal) > PRECISION * share * base &&
                      !weft_progress_is_cancelled(study->progress);
         i++) {
        const guint position = plan_trial(study, guess(study->trials, goal));

        run_trials(study);
        trial = get_trial(study, position);
    }
    return trial.added / (double)study->pacing->timetable->model->ticks_per_second;
}

double
weft_round_up_to_step(double number)
{
    const double power = pow(10, floor(log10(number)));
    const double digit = number / power * (1 - PRECISION);

    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void
draw_curve(WeftPrediction *prediction, Study *study, double reach_s)
{
    const double per_second = (double)study->pacing->timetable->model->ticks_per_second;
    const guint first = study->trials->len;

    prediction->curve[prediction->n_points++].time_s = get_trial(study, 0).length / per_second;
    if (!(reach_s > 0))
        return;

    const double step_s = weft_round_up_to_step(reach_s / (WEFT_MAX_CURVE_POINTS - 1));
    const guint n_steps =
        MIN((guint)ceil(reach_s / step_s * (1 - PRECISION)), WEFT_MAX_CURVE_POINTS - 1);
    for (guint i = 1; i <= n_steps; i++)
        plan_trial(study, i * step_s * per_second);
    run_trials(study);
    for (guint i = 1; i <= n_steps; i++)
        prediction->curve[prediction->n_points++] =
            (WeftCurvePoint){i * step_s, get_trial(study, first + i - 1).length / per_second};
}

static void
carry_out(Study *study, WeftPrediction *prediction)
{
    const WeftTimetable *timetable = study->pacing->timetable;
    const double per_second = (double)timetable->model->ticks_per_second;
    const double added = weft_timetable_get_added_latency(timetable, study->scenario);
    const guint base = plan_trial(study, 0);
    const guint asked = added != 0 ? plan_trial(study, added) : base;

    run_trials(study);
    prediction->predicted = (WeftCurvePoint){added != 0 ? added / per_second : 0,
                                             get_trial(study, asked).length / per_second};

    /* If any path has even one latency, each of these makes the run at least twice as long. */
    const double scale = MAX(get_trial(study, base).length, (double)timetable->model->duration);
    const guint far = plan_trial(study, 3 * scale);
    plan_trial(study, 4 * scale);
    run_trials(study);

    /* The greatest sets the curve's range, and the curve's points then nearly give the others. */
    for (guint i = WEFT_N_TOLERANCES; i-- > 0;) {
        prediction->tolerances[i] =
            (WeftTolerance){shares[i], find_tolerance(study, far, shares[i])};
        if (prediction->n_points == 0)
            draw_curve(prediction, study,
                       fmax(CURVE_REACH * prediction->tolerances[i].added_s, added / per_second));
    }
}

WeftPrediction
weft_prediction_make(const WeftTimetable *timetable, const WeftScenario *scenario,
                     WeftProgress *progress)
{
    const WeftModel *model = timetable->model;
    const WeftNetwork *network = &timetable->network;
    const double per_second = (double)model->ticks_per_second;
    const WeftSpan phase = weft_main_phase_find(model);
    g_auto(WeftPacing) pacing = weft_pacing_find(timetable, scenario);
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    g_autoptr(GAsyncQueue) idle = g_async_queue_new_full((GDestroyNotify)weft_simulation_free);
    Study study = {&pacing, scenario, progress, trials, .idle = idle};
    WeftPrediction prediction = {
        .scenario = *scenario,
        .recorded_s = weft_model_to_seconds(model, model->duration),
        .start_up_s = weft_model_to_seconds(model, model->duration - (phase.end - phase.start)),
        .caveats = weft_caveats_find(timetable, scenario),
        .latency_s = network->has_latency ? network->latency / per_second : NAN,
        .overhead_s = network->has_overhead ? network->overhead / per_second : NAN,
        .bandwidth = network->per_byte > 0 ? per_second / network->per_byte : NAN,
        .eager_limit = network->eager_limit,
        .is_eager_limit_seen = network->eager_limit == network->largest_eager,
        .n_samples = network->n_samples};

    carry_out(&study, &prediction);
    if (study.has_cycles)
        prediction.caveats |= 1U << WEFT_CAVEAT_CYCLES;
    return prediction;
}

static gboolean
has_calls_for_any(const WeftTimetable *timetable)
{
    for (WeftLocationId id = 0; id < timetable->model->n_locations; id++) {
        const WeftCallTable *table = &timetable->model->locations[id].calls;

        for (WeftPathId path = 0; path < table->n_paths; path++) {
            if (weft_roles_of_path(timetable->turns->roles, &table->paths[path]) & WEFT_ROLE_ANY)
                return TRUE;
        }
    }
    return FALSE;
}

WeftCaveats
weft_caveats_find(const WeftTimetable *timetable, const WeftScenario *scenario)
{
    const WeftModel *model = timetable->model;
    const WeftTotals *totals = &model->totals;
    const WeftNetwork *network = &timetable->network;
    const gboolean communicates = totals->messages + totals->collectives > 0;
    const gboolean is_fitted = communicates && !scenario->is_ideal;
    g_auto(WeftHang) hang = weft_hang_find(model, timetable->turns->roles);
    guint64 n_polling = 0;
    guint64 n_backward = 0;
    gboolean has_rendezvous = FALSE;
    gboolean runs_ahead = FALSE;
    WeftCaveats caveats = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        n_polling += timetable->lanes[id].n_polling;
        n_backward += timetable->lanes[id].n_backward;
        has_rendezvous |= timetable->lanes[id].has_rendezvous;
        runs_ahead |= timetable->lanes[id].runs_ahead;
    }

    const gboolean holds[WEFT_N_CAVEATS] = {
        [WEFT_CAVEAT_NO_COMMUNICATION] = !communicates,
        [WEFT_CAVEAT_UNFINISHED] = !hang.is_finished,
        [WEFT_CAVEAT_CLOCKS] = n_backward > 0,
        [WEFT_CAVEAT_RECONSTRUCTED] = model->are_times_reconstructed,
        [WEFT_CAVEAT_UNMATCHED] =
            totals->unmatched[WEFT_SENDS] + totals->unmatched[WEFT_RECEIVES] > 0,
        [WEFT_CAVEAT_WILDCARDS] =
            model->traits & WEFT_END_ANY_SOURCE || has_calls_for_any(timetable),
        [WEFT_CAVEAT_POLLING] = n_polling > 0,
        [WEFT_CAVEAT_ONE_SIDED] = totals->transfers > 0,
        [WEFT_CAVEAT_IO] = totals->accesses > 0 || model->categories & 1U << WEFT_CATEGORY_IO,
        [WEFT_CAVEAT_THREADED_MPI] = timetable->has_threaded_senders,
        [WEFT_CAVEAT_THREADED_WORK] =
            scenario->n_speed_ups > 0 && model->n_locations > model->n_processes,
        [WEFT_CAVEAT_UNKNOWN_LATENCY] = is_fitted && !network->has_latency &&
                                        (scenario->is_latency_absolute || scenario->latency_s < 0),
        [WEFT_CAVEAT_LEAST_LATENCY] =
            is_fitted && network->has_latency &&
            -scenario->latency_s * (double)model->ticks_per_second > network->latency,
        [WEFT_CAVEAT_UNKNOWN_BANDWIDTH] =
            is_fitted && scenario->bandwidth > 0 && network->per_byte == 0,
        [WEFT_CAVEAT_ONE_SIZE] = is_fitted && scenario->bandwidth > 0 && network->has_one_size,
        [WEFT_CAVEAT_NO_HANDSHAKE] =
            scenario->latency_s > 0 && has_rendezvous && !scenario->has_handshake,
        [WEFT_CAVEAT_RUNNING_AHEAD] = scenario->latency_s > 0 && runs_ahead,
        [WEFT_CAVEAT_IDEAL] = communicates && scenario->is_ideal,
    };
    for (WeftCaveat caveat = 0; caveat < WEFT_N_CAVEATS; caveat++)
        caveats |= holds[caveat] ? 1U << caveat : 0;
    return caveats;
}
