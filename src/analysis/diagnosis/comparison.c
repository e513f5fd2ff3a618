#include "config.h"

#include "analysis/diagnosis/comparison.h"

#include "analysis/profile.h"

#include <math.h>

/* A region lags if it takes this many times its ideal, and the excess is this share of the run. */
#define LAG_FACTOR 1.25
#define LAG_SHARE 0.03

static void
clear_run(gpointer data)
{
    WeftRun *run = data;

    g_free(run->title);
    g_hash_table_unref(run->regions);
    for (WeftTopic topic = WEFT_TOPIC_WAIT; topic < WEFT_N_TOPICS; topic++)
        g_array_unref(run->figures[topic]);
}

WeftComparison *
weft_comparison_new(WeftScaling scaling)
{
    WeftComparison *comparison = g_new0(WeftComparison, 1);

    comparison->scaling = scaling;
    comparison->runs = g_array_new(FALSE, FALSE, sizeof(WeftRun));
    comparison->differences = g_array_new(FALSE, FALSE, sizeof(WeftDifference));
    comparison->laggards = g_array_new(FALSE, FALSE, sizeof(WeftLaggard));
    g_array_set_clear_func(comparison->runs, clear_run);
    return weft_comparison_ref(comparison);
}

WeftComparison *
weft_comparison_ref(WeftComparison *comparison)
{
    comparison->n_references++;
    return comparison;
}

void
weft_comparison_unref(WeftComparison *comparison)
{
    if (--comparison->n_references > 0)
        return;
    g_array_unref(comparison->runs);
    g_array_unref(comparison->differences);
    g_array_unref(comparison->laggards);
    g_free(comparison);
}

static void
add_regions(WeftRun *run, const WeftModel *model, WeftSpan phase)
{
    const WeftFilter filter = WEFT_NO_FILTER;
    g_auto(WeftScope) scope = weft_scope_begin(model, phase, &filter, NULL);
    g_auto(WeftProfile) profile = weft_profile_compute(&scope, NULL);

    for (guint i = 0; i < profile.flat->len; i++) {
        const WeftProfileRow *row = &g_array_index(profile.flat, WeftProfileRow, i);
        double *seconds = g_new(double, 1);

        *seconds = row->exclusive.total / run->n_ranks;
        g_hash_table_insert(run->regions,
                            g_strdup(row->region == WEFT_NONE
                                         ? ""
                                         : weft_model_get_region_name(model, row->region)),
                            seconds);
    }
}

void
weft_comparison_add(WeftComparison *comparison, const char *title, const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;
    const WeftSpan phase = diagnosis->waits.phase;
    const double tick_s = weft_model_to_seconds(model, 1);
    const double waiting_tick_s = model->has_only_totals ? NAN : tick_s;
    const guint32 n_ranks = weft_model_count_ranks(model);
    WeftRun run = {g_strdup(title), MAX(n_ranks, 1),
                   weft_model_to_seconds(model, phase.end - phase.start), diagnosis->efficiency,
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};

    for (WeftTopic topic = WEFT_TOPIC_WAIT; topic < WEFT_N_TOPICS; topic++)
        run.figures[topic] = g_array_new(FALSE, FALSE, sizeof(double));
    add_regions(&run, model, phase);
    for (WeftWaitKind kind = 0; kind < WEFT_N_WAIT_KINDS; kind++)
        g_array_append_vals(run.figures[WEFT_TOPIC_WAIT],
                            &(double){diagnosis->waits.totals[kind] * waiting_tick_s / run.n_ranks},
                            1);
    for (WeftRank rank = 0; rank < n_ranks; rank++) {
        const WeftLocationId id = model->processes[rank].first_location;
        const gboolean is_recorded = model->processes[rank].n_locations > 0;
        const double useful =
            is_recorded
                ? (double)weft_efficiency_measure_useful(&diagnosis->turns, id, phase) * tick_s
                : NAN;
        const double waiting =
            is_recorded ? (double)weft_wait_list_measure(&diagnosis->waits.lists[id], phase) *
                              waiting_tick_s
                        : NAN;

        g_array_append_val(run.figures[WEFT_TOPIC_COMPUTING], useful);
        g_array_append_val(run.figures[WEFT_TOPIC_WAITING], waiting);
    }
    g_array_append_val(comparison->runs, run);
}

static double
get_region(const WeftRun *run, const char *name)
{
    const double *seconds = g_hash_table_lookup(run->regions, name);

    return seconds ? *seconds : 0;
}

static double
get_figure(const WeftRun *run, WeftTopic topic, guint32 id)
{
    return id < run->figures[topic]->len ? g_array_index(run->figures[topic], double, id) : NAN;
}

static double
get_size(const WeftDifference *difference)
{
    const double size = fabs(difference->last_s - difference->first_s);

    return isnan(size) ? -1 : size;
}

static int
compare_differences(gconstpointer left, gconstpointer right)
{
    const WeftDifference *a = left;
    const WeftDifference *b = right;

    if (a->topic != b->topic)
        return WEFT_COMPARE(a->topic, b->topic);
    return get_size(a) != get_size(b) ? WEFT_COMPARE(get_size(b), get_size(a))
                                      : g_strcmp0(a->name, b->name);
}

static void
list_differences(GArray *differences, const WeftRun *first, const WeftRun *last)
{
    for (guint side = 0; side < 2; side++) {
        GHashTableIter iterator;
        gpointer name;

        g_hash_table_iter_init(&iterator, (side ? last : first)->regions);
        while (g_hash_table_iter_next(&iterator, &name, NULL)) {
            if (side == 0 || !g_hash_table_contains(first->regions, name))
                g_array_append_vals(differences,
                                    &(WeftDifference){WEFT_TOPIC_REGION, name, 0,
                                                      get_region(first, name),
                                                      get_region(last, name)},
                                    1);
        }
    }
    for (WeftTopic topic = WEFT_TOPIC_WAIT; topic < WEFT_N_TOPICS; topic++) {
        for (guint32 id = 0; id < MAX(first->figures[topic]->len, last->figures[topic]->len); id++)
            g_array_append_vals(differences,
                                &(WeftDifference){topic, NULL, id, get_figure(first, topic, id),
                                                  get_figure(last, topic, id)},
                                1);
    }
    g_array_sort(differences, compare_differences);
}

static double
get_ideal(const WeftComparison *comparison, const WeftRun *run, const char *name)
{
    const WeftRun *first = weft_comparison_get_run(comparison, 0);

    return get_region(first, name) *
           (comparison->scaling == WEFT_SCALING_WEAK ? 1 : (double)first->n_ranks / run->n_ranks);
}

static gboolean
lags(const WeftComparison *comparison, guint position, const char *name)
{
    const WeftRun *run = weft_comparison_get_run(comparison, position);
    const double ideal = get_ideal(comparison, run, name);

    return get_region(run, name) > MAX(LAG_FACTOR * ideal, ideal + LAG_SHARE * run->seconds);
}

static int
compare_laggards(gconstpointer left, gconstpointer right)
{
    const WeftLaggard *a = left;
    const WeftLaggard *b = right;

    return WEFT_COMPARE(b->seconds - b->ideal_s, a->seconds - a->ideal_s);
}

static int
compare_runs(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftRun *)a)->n_ranks, ((const WeftRun *)b)->n_ranks);
}

void
weft_comparison_finish(WeftComparison *comparison)
{
    if (comparison->scaling != WEFT_SCALING_NONE)
        g_array_sort(comparison->runs, compare_runs);

    const WeftRun *last = weft_comparison_get_run(comparison, comparison->runs->len - 1);
    list_differences(comparison->differences, weft_comparison_get_run(comparison, 0), last);
    for (guint i = 0; i < comparison->differences->len && comparison->scaling != WEFT_SCALING_NONE;
         i++) {
        const char *name = g_array_index(comparison->differences, WeftDifference, i).name;
        guint from = comparison->runs->len;

        while (name && from > 1 && lags(comparison, from - 1, name))
            from--;
        if (from < comparison->runs->len)
            g_array_append_vals(comparison->laggards,
                                &(WeftLaggard){name, get_region(last, name),
                                               get_ideal(comparison, last, name),
                                               weft_comparison_get_run(comparison, from)->n_ranks},
                                1);
    }
    g_array_sort(comparison->laggards, compare_laggards);
}

double
weft_comparison_get_speed_up(const WeftComparison *comparison, const WeftRun *run)
{
    const WeftRun *first = weft_comparison_get_run(comparison, 0);

    return first->seconds / run->seconds *
           (comparison->scaling == WEFT_SCALING_WEAK ? (double)run->n_ranks / first->n_ranks : 1);
}

double
weft_comparison_get_scaling(const WeftComparison *comparison, const WeftRun *run)
{
    return weft_comparison_get_speed_up(comparison, run) *
           weft_comparison_get_run(comparison, 0)->n_ranks / run->n_ranks;
}
