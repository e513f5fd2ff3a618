#include "config.h"

#include "analysis/sensitivity/sensitivity.h"

#include <math.h>

#define CROWDED_SLOWDOWN 1.5

static const WeftEstimate unknown = {NAN, NAN, NAN};

const char *
weft_factor_get_key(WeftFactor factor)
{
    return weft_trial_kind_get_key(WEFT_TRIAL_LATENCY + factor);
}

const char *
weft_verdict_get_key(WeftVerdict verdict)
{
    return (const char *[]){"", "no", "unclear", "yes"}[verdict];
}

const char *
weft_sensitivity_class_get_key(WeftSensitivityClass class)
{
    return (const char *[]){"not distinguishable from noise", "neither", "sensitive", "disruptive",
                            "both"}[class];
}

static WeftEstimate
estimate(const WeftExperiment *experiment, WeftCondition condition, gsize offset,
         WeftEstimate (*estimator)(const GArray *values))
{
    g_autoptr(GArray) values = weft_experiment_list(experiment, condition, offset);

    return estimator(values);
}

static WeftEstimate
compare(const WeftExperiment *experiment, WeftCondition condition, WeftCondition base, gsize offset)
{
    g_autoptr(GArray) values = weft_experiment_list(experiment, condition, offset);
    g_autoptr(GArray) others = weft_experiment_list(experiment, base, offset);

    return weft_estimate_ratio(values, others);
}

static WeftResponsePoint
find_point(const WeftExperiment *experiment, WeftCondition condition)
{
    const gsize time = offsetof(WeftTrial, seconds);
    const gboolean is_load = condition.kind == WEFT_TRIAL_LOAD;
    const WeftCondition quiet = {WEFT_TRIAL_QUIET};
    const WeftCondition base = is_load ? (WeftCondition){WEFT_TRIAL_CONTROL, condition.level}
                                       : (WeftCondition){WEFT_TRIAL_EMULATED};
    g_autoptr(GArray) times = weft_experiment_list(experiment, condition, time);

    return (WeftResponsePoint){
        condition.level,
        times->len,
        weft_estimate_mean(times),
        estimate(experiment, condition, offsetof(WeftTrial, joules), weft_estimate_mean),
        compare(experiment, condition, base, time),
        is_load ? compare(experiment, condition, quiet, time) : unknown,
        is_load ? compare(experiment, base, quiet, time) : unknown,
    };
}

const WeftResponsePoint *
weft_response_get_last(const WeftResponse *response)
{
    const GArray *points = response->points;

    return points->len > 0 ? &g_array_index(points, WeftResponsePoint, points->len - 1) : NULL;
}

/* Along the line through one bound of the points, which is at @offset in an estimate. Time grows
 * with a latency, but with the inverse of a bandwidth. */
static double
find_crossing(const GArray *points, gsize offset, gboolean is_inverse)
{
    double last_level = 0;
    double last_slowdown = 1;

    for (guint i = 0; i < points->len; i++) {
        const WeftResponsePoint *point = &g_array_index(points, WeftResponsePoint, i);
        const double slowdown = G_STRUCT_MEMBER(double, &point->slowdown, offset);
        const double level = is_inverse ? 1 / point->level : point->level;

        if (slowdown >= WEFT_TOLERATED_SLOWDOWN) {
            const double crossing = last_level + (level - last_level) *
                                                     (WEFT_TOLERATED_SLOWDOWN - last_slowdown) /
                                                     (slowdown - last_slowdown);

            return is_inverse ? 1 / crossing : crossing;
        }
        if (isfinite(slowdown)) {
            last_level = level;
            last_slowdown = slowdown;
        }
    }
    return NAN;
}

static WeftVerdict
judge(WeftEstimate slowdown)
{
    if (isnan(slowdown.value))
        return WEFT_VERDICT_UNMEASURED;
    if (slowdown.low > WEFT_NOTABLE_SLOWDOWN)
        return WEFT_VERDICT_YES;
    return slowdown.high < WEFT_NOTABLE_SLOWDOWN ? WEFT_VERDICT_NO : WEFT_VERDICT_UNCLEAR;
}

/* What a load does not do as a whole, it does not do through the network either. A control that
 * does more harm than what it stands for was no fair one, and proves nothing. */
static WeftVerdict
judge_with_control(WeftEstimate slowdown, WeftEstimate whole)
{
    if (judge(whole) == WEFT_VERDICT_NO)
        return WEFT_VERDICT_NO;
    return !isnan(whole.value) && slowdown.value < 1 / WEFT_NOTABLE_SLOWDOWN ? WEFT_VERDICT_UNCLEAR
                                                                             : judge(slowdown);
}

static WeftResponse
find_response(const WeftExperiment *experiment, WeftFactor factor)
{
    WeftResponse response = {g_array_new(FALSE, FALSE, sizeof(WeftResponsePoint))};
    const gboolean is_inverse = factor == WEFT_FACTOR_BANDWIDTH;

    for (guint i = 0; i < experiment->conditions->len; i++) {
        const WeftCondition condition = g_array_index(experiment->conditions, WeftCondition, i);
        const WeftResponsePoint point = condition.kind == WEFT_TRIAL_LATENCY + factor
                                            ? find_point(experiment, condition)
                                            : (WeftResponsePoint){0};

        if (point.n_runs > 0)
            g_array_append_val(response.points, point);
    }
    response.tolerance =
        (WeftEstimate){find_crossing(response.points, offsetof(WeftEstimate, value), is_inverse),
                       find_crossing(response.points, offsetof(WeftEstimate, high), is_inverse),
                       find_crossing(response.points, offsetof(WeftEstimate, low), is_inverse)};

    const WeftResponsePoint *last = weft_response_get_last(&response);
    if (last)
        response.verdict = judge_with_control(last->slowdown, last->whole_slowdown);
    return response;
}

static void
find_disruption(WeftSensitivity *sensitivity)
{
    const WeftExperiment *experiment = sensitivity->experiment;
    const gsize offset = offsetof(WeftTrial, reference_slowdown);
    const WeftCondition beside = {WEFT_TRIAL_REFERENCE};
    const WeftCondition control = {WEFT_TRIAL_REFERENCE_CONTROL};

    sensitivity->disruption = compare(experiment, beside, control, offset);
    sensitivity->whole_disruption = estimate(experiment, beside, offset, weft_estimate_mean);
    sensitivity->control_disruption = estimate(experiment, control, offset, weft_estimate_mean);
    sensitivity->is_disruptive =
        judge_with_control(sensitivity->disruption, sensitivity->whole_disruption);
}

static WeftSensitivityClass
classify(WeftVerdict is_sensitive, WeftVerdict is_disruptive)
{
    if (is_sensitive == WEFT_VERDICT_YES)
        return is_disruptive == WEFT_VERDICT_YES ? WEFT_CLASS_BOTH : WEFT_CLASS_SENSITIVE;
    if (is_disruptive == WEFT_VERDICT_YES)
        return WEFT_CLASS_DISRUPTIVE;
    return MAX(is_sensitive, is_disruptive) == WEFT_VERDICT_NO ? WEFT_CLASS_NEITHER
                                                               : WEFT_CLASS_NOISE;
}

WeftSensitivity *
weft_sensitivity_new(const WeftExperiment *experiment)
{
    WeftSensitivity *sensitivity = g_new0(WeftSensitivity, 1);
    g_autoptr(GArray) plan = weft_experiment_plan(experiment);
    const gsize time = offsetof(WeftTrial, seconds);
    const WeftCondition quiet = {WEFT_TRIAL_QUIET};

    sensitivity->experiment = experiment;
    sensitivity->n_left = plan->len;
    for (guint i = 0; i < experiment->trials->len; i++)
        sensitivity->n_failed += g_array_index(experiment->trials, WeftTrial, i).failure != NULL;
    for (WeftFactor factor = 0; factor < WEFT_N_FACTORS; factor++) {
        sensitivity->responses[factor] = find_response(experiment, factor);
        sensitivity->is_sensitive =
            MAX(sensitivity->is_sensitive, sensitivity->responses[factor].verdict);
    }

    const WeftResponsePoint *loaded =
        weft_response_get_last(&sensitivity->responses[WEFT_FACTOR_LOAD]);
    sensitivity->seconds = estimate(experiment, quiet, time, weft_estimate_mean);
    sensitivity->joules =
        estimate(experiment, quiet, offsetof(WeftTrial, joules), weft_estimate_mean);
    sensitivity->quiet_spread = estimate(experiment, quiet, time, weft_estimate_spread);
    sensitivity->loaded_spread =
        loaded ? estimate(experiment, (WeftCondition){WEFT_TRIAL_LOAD, loaded->level}, time,
                          weft_estimate_spread)
               : unknown;
    find_disruption(sensitivity);
    sensitivity->shares_cores = (loaded && loaded->control_slowdown.value > CROWDED_SLOWDOWN) ||
                                sensitivity->control_disruption.value > CROWDED_SLOWDOWN;
    sensitivity->class = classify(sensitivity->is_sensitive, sensitivity->is_disruptive);
    return sensitivity;
}

void
weft_sensitivity_free(WeftSensitivity *sensitivity)
{
    for (WeftFactor factor = 0; factor < WEFT_N_FACTORS; factor++)
        g_array_unref(sensitivity->responses[factor].points);
    g_free(sensitivity);
}

static WeftVerdict
is_left_alone(const WeftSensitivity *victim, const WeftSensitivity *neighbour)
{
    if (victim->is_sensitive == WEFT_VERDICT_NO || neighbour->is_disruptive == WEFT_VERDICT_NO)
        return WEFT_VERDICT_YES;
    return victim->is_sensitive == WEFT_VERDICT_YES && neighbour->is_disruptive == WEFT_VERDICT_YES
               ? WEFT_VERDICT_NO
               : WEFT_VERDICT_UNCLEAR;
}

WeftVerdict
weft_sensitivity_may_share(const WeftSensitivity *one, const WeftSensitivity *other)
{
    return MIN(is_left_alone(one, other), is_left_alone(other, one));
}
