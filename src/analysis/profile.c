#include "config.h"

#include "analysis/profile.h"

#include "analysis/estimates.h"
#include "analysis/operations.h"
#include "analysis/stored-sums.h"
#include "analysis/tallies.h"
#include "trace/id-map.h"

#define SAMPLED_BIT (1U << 31)

typedef struct {
    guint64 calls;
    guint64 more_polls;
    WeftTicks inclusive;
    WeftTicks exclusive;
    guint64 events;
    guint64 trace_bytes;
} PathTotals;

typedef struct {
    WeftReduction reduction;
    PathTotals *totals;  /* per location of the scope, then per path */
    const guint *firsts; /* by location */
    const guint8 *roles; /* With only totals. */
} PathSum;

/* What the process in turn has added to a row. */
typedef struct {
    double inclusive;
    double exclusive;
    guint32 n_processes; /* before it */
    gboolean is_touched;
} Share;

typedef struct {
    GArray *rows;
    GArray *shares;
    GArray *touched;
    WeftIdMap positions; /* by parent and region */
} Table;

/* The calls on the stack when the range begins. */
static void
count_open_calls(const WeftCallTable *table, WeftRow step, PathTotals *totals)
{
    for (WeftPathId path = (WeftPathId)weft_column_get(&table->path, step);
         table->paths[path].depth > 0; path = table->paths[path].parent)
        totals[path].calls++;
}

static void
count_polls(const WeftCallTable *table, WeftRowRange steps, PathTotals *totals)
{
    const WeftRowRange polls = weft_column_find_span(
        &table->poll_step, 0, (WeftSpan){(gint64)steps.first, (gint64)steps.end - 1});

    for (WeftRow i = polls.first; i < polls.end; i++)
        totals[weft_column_get(&table->path, weft_column_get(&table->poll_step, i))].more_polls +=
            MAX(weft_column_get(&table->poll_count, i), 1) - 1;
}

/* A path's parent comes before it. */
static void
sum_inclusive(const WeftPath *paths, WeftPathId n_paths, PathTotals *totals)
{
    for (WeftPathId path = n_paths; path-- > 0;) {
        totals[path].inclusive += totals[path].exclusive;
        if (paths[path].depth > 1)
            totals[paths[path].parent].inclusive += totals[path].inclusive;
    }
}

static gboolean
is_active(const WeftScope *scope, WeftLocationId id)
{
    const WeftLocation *location = &scope->model->locations[id];
    const WeftRowRange steps = weft_call_table_find_steps(&location->calls, scope->span);

    return scope->model->has_only_totals || (steps.first < steps.end && location->n_events > 0);
}

/* Sums whole ticks per path first, so that nothing is lost to rounding. */
static void
add_paths(const WeftReduction *reduction, WeftLocationId id, gpointer part)
{
    const WeftScope *scope = reduction->scope;
    const WeftCallTable table = scope->model->locations[id].calls;
    const WeftRowRange steps = weft_call_table_find_steps(&table, scope->span);
    const WeftSpan span = {scope->span.start - table.span.start,
                           scope->span.end - table.span.start};

    if (!is_active(scope, id))
        return;

    PathTotals *totals =
        ((const PathSum *)reduction)->totals + ((const PathSum *)reduction)->firsts[id];
    WeftTicks start = MAX(weft_call_table_get_step_offset(&table, steps.first), span.start);
    guint32 depth = weft_call_table_get_step_path(&table, steps.first)->depth;
    g_autofree guint8 *is_foreign =
        weft_operations_find_foreign_steps(scope->model, id, steps, scope->filter->communicator);

    count_open_calls(&table, steps.first, totals);
    if (is_foreign && is_foreign[0])
        totals[weft_column_get(&table.path, steps.first)].calls--;
    count_polls(&table, steps, totals);
    for (WeftRow step = steps.first; step < steps.end; step++) {
        const WeftPathId path = (WeftPathId)weft_column_get(&table.path, step);
        const WeftTicks end = MIN(weft_call_table_get_step_offset(&table, step + 1), span.end);

        if (G_LIKELY(!is_foreign || !is_foreign[step - steps.first])) {
            totals[path].calls += table.paths[path].depth > depth;
            totals[path].exclusive += end - start;
        } else if (table.paths[path].depth > 1) {
            totals[table.paths[path].parent].inclusive += end - start;
        }
        depth = table.paths[path].depth;
        start = end;
    }
    sum_inclusive(table.paths, table.n_paths, totals);
}

static void
add_tallies(const WeftReduction *reduction, WeftLocationId id, gpointer part)
{
    const PathSum *sum = (const PathSum *)reduction;
    const WeftScope *scope = reduction->scope;
    const WeftTallies *tallies = &scope->model->locations[id].tallies;
    PathTotals *totals = sum->totals + sum->firsts[id];

    for (WeftPathId path = 0; path < tallies->n_paths; path++) {
        const WeftPathTally *tally = &tallies->path_tallies[path];

        totals[path] =
            (PathTotals){tally->calls,
                         tally->more_polls,
                         0,
                         weft_tallies_measure_path(scope->model, sum->roles, id, path, scope->span),
                         tally->events,
                         tally->trace_bytes};
    }
    sum_inclusive(tallies->paths, tallies->n_paths, totals);
}

static WeftPathId
count_paths(const WeftModel *model, WeftLocationId id)
{
    return model->has_only_totals ? model->locations[id].tallies.n_paths
                                  : model->locations[id].calls.n_paths;
}

/* An array of PathTotals. */
static GArray *
sum_paths(const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    g_autofree guint *firsts = g_new0(guint, model->n_locations + 1);
    g_autofree guint8 *roles = model->has_only_totals ? weft_roles_list(model) : NULL;
    guint count = 0;

    for (guint i = 0; i < scope->locations->len; i++) {
        firsts[weft_scope_get_location(scope, i)] = count;
        count += count_paths(model, weft_scope_get_location(scope, i));
    }

    GArray *totals = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(PathTotals)), count);
    PathSum sum = {
        {scope, 0, roles ? add_tallies : add_paths, NULL}, (gpointer)totals->data, firsts, roles};
    weft_reduction_run(&sum.reduction);
    return totals;
}

static const WeftStoredSum stored = {"profile", sizeof(PathTotals), sum_paths};

gboolean
weft_profile_prepare(const WeftScope *scope, GError **error)
{
    return weft_stored_sum_prepare(&stored, scope, error);
}

static void
clear_row(gpointer row)
{
    g_free(((WeftProfileRow *)row)->counts);
}

static Table
begin_table(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(WeftProfileRow));

    g_array_set_clear_func(rows, clear_row);
    return (Table){rows, g_array_new(FALSE, TRUE, sizeof(Share)),
                   g_array_new(FALSE, FALSE, sizeof(guint32))};
}

static guint32
get_any_row(Table *table, guint32 parent, WeftRegionId region, gboolean is_sampled)
{
    const guint64 key =
        weft_id_pair(parent, region) ^ (is_sampled ? weft_id_pair(0, SAMPLED_BIT) : 0);
    guint64 position = weft_id_map_lookup(&table->positions, key);

    if (position == WEFT_ID_ABSENT) {
        const WeftProfileRow row = {
            region, parent,
            parent == WEFT_NONE ? 0 : g_array_index(table->rows, WeftProfileRow, parent).depth + 1,
            .is_sampled = is_sampled};

        position = table->rows->len;
        weft_id_map_insert(&table->positions, key, position);
        g_array_append_val(table->rows, row);
        g_array_set_size(table->shares, table->rows->len);
    }
    return (guint32)position;
}

static guint32
get_row(Table *table, const WeftModel *model, guint32 parent, WeftRegionId region)
{
    return get_any_row(table, parent, region,
                       region != WEFT_NONE && model->regions[region].is_sampled);
}

static void
add_to_row(Table *table, guint32 position, const WeftModel *model, const PathTotals *totals)
{
    WeftProfileRow *row = &g_array_index(table->rows, WeftProfileRow, position);
    Share *share = &g_array_index(table->shares, Share, position);

    if (!share->is_touched)
        g_array_append_val(table->touched, position);
    share->is_touched = TRUE;
    share->inclusive += weft_model_to_seconds(model, totals->inclusive);
    share->exclusive += weft_model_to_seconds(model, totals->exclusive);
    row->calls += totals->calls;
    row->more_polls += totals->more_polls;
    row->events += totals->events;
    row->trace_bytes += totals->trace_bytes;
}

static void
add_to_spread(WeftSpread *spread, double seconds, WeftProcessId process, gboolean is_first)
{
    spread->total += seconds;
    spread->least = is_first ? seconds : MIN(spread->least, seconds);
    if (is_first || seconds > spread->most) {
        spread->most = seconds;
        spread->most_process = process;
    }
}

static void
finish_process(Table *table, WeftProcessId process)
{
    for (guint i = 0; i < table->touched->len; i++) {
        const guint32 position = g_array_index(table->touched, guint32, i);
        WeftProfileRow *row = &g_array_index(table->rows, WeftProfileRow, position);
        Share *share = &g_array_index(table->shares, Share, position);

        add_to_spread(&row->inclusive, share->inclusive, process, share->n_processes == 0);
        add_to_spread(&row->exclusive, share->exclusive, process, share->n_processes == 0);
        *share = (Share){.n_processes = share->n_processes + 1};
    }
    g_array_set_size(table->touched, 0);
}

static GArray *
finish_table(Table *table, guint32 n_processes)
{
    for (guint i = 0; i < table->rows->len; i++) {
        WeftProfileRow *row = &g_array_index(table->rows, WeftProfileRow, i);

        if (g_array_index(table->shares, Share, i).n_processes < n_processes)
            row->inclusive.least = row->exclusive.least = 0;
    }
    g_array_unref(table->shares);
    g_array_unref(table->touched);
    weft_id_map_clear(&table->positions);
    return table->rows;
}

static void
add_count(const Table *table, guint32 position, const WeftModel *model, WeftCounterId counter,
          WeftCount count)
{
    WeftProfileRow *row = &g_array_index(table->rows, WeftProfileRow, position);

    if (!row->counts) {
        row->counts = g_new0(WeftCount, model->n_counters);
        for (WeftCounterId i = 0; i < model->n_counters; i++)
            row->counts[i] = (WeftCount){NAN, NAN};
    }
    weft_count_add(&row->counts[counter].exclusive, count.exclusive);
    weft_count_add(&row->counts[counter].inclusive, count.inclusive);
}

/* @nodes has the row in the tree of each path. */
static void
add_counts(const WeftScope *scope, WeftLocationId id, const guint32 *nodes, Table *flat,
           const Table *tree)
{
    const WeftLocation *location = &scope->model->locations[id];

    for (const WeftSeries *series = location->series;
         series < location->series + location->n_series; series++) {
        g_autofree WeftCount *counts =
            weft_samples_find(scope->model, id, series->counter).series == series
                ? weft_counts_by_path(scope->model, id, series->counter, scope->span)
                : NULL;

        for (WeftPathId path = 0; counts && path < location->calls.n_paths; path++) {
            if (nodes[path] == WEFT_NONE || isnan(counts[path].inclusive))
                continue;
            add_count(tree, nodes[path], scope->model, series->counter, counts[path]);
            add_count(flat,
                      get_row(flat, scope->model, WEFT_NONE,
                              g_array_index(tree->rows, WeftProfileRow, nodes[path]).region),
                      scope->model, series->counter, counts[path]);
        }
    }
}

/* In the tree, each hangs under the call that it was taken in. */
static void
add_estimates(const WeftModel *model, const WeftEstimates *estimates, const guint32 *nodes,
              const WeftRegionId *stand_ins, Table *flat, Table *tree)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(WeftRegionId));

    for (guint i = 0; i < estimates->shares->len; i++) {
        const WeftSampledShare *share = &g_array_index(estimates->shares, WeftSampledShare, i);
        guint32 node = nodes[share->path];

        g_array_set_size(stack, 0);
        for (WeftFrameId at = share->frame; at != share->caller; at = model->frames[at].parent)
            g_array_append_vals(
                stack, stand_ins ? &stand_ins[model->frames[at].region] : &model->frames[at].region,
                1);
        for (guint level = stack->len; level-- > 0 && node != WEFT_NONE;) {
            const WeftRegionId *regions = &g_array_index(stack, WeftRegionId, 0);
            PathTotals totals = {.inclusive = share->ticks,
                                 .exclusive = level == 0 ? share->ticks : 0};

            node = get_any_row(tree, node, regions[level], TRUE);
            add_to_row(tree, node, model, &totals);
            for (guint outer = level + 1; outer < stack->len; outer++)
                totals.inclusive *= regions[outer] != regions[level];
            add_to_row(flat, get_any_row(flat, WEFT_NONE, regions[level], TRUE), model, &totals);
        }
    }
}

static void
add_location(const WeftScope *scope, WeftLocationId location, const PathTotals *totals,
             const WeftRegionId *stand_ins, gboolean takes_samples, Table *flat, Table *tree)
{
    const WeftModel *model = scope->model;
    const WeftLocation *own = &model->locations[location];
    const WeftPath *paths = model->has_only_totals ? own->tallies.paths : own->calls.paths;
    const WeftPathId n_paths = model->has_only_totals ? own->tallies.n_paths : own->calls.n_paths;
    g_autofree guint32 *nodes = g_new(guint32, n_paths);
    g_auto(WeftEstimates) estimates = {0};

    if (takes_samples && own->n_stacks > 0 && !own->has_sampled_calls) {
        g_autofree WeftTicks *measured = g_new(WeftTicks, n_paths);

        for (WeftPathId id = 0; id < n_paths; id++)
            measured[id] = totals[id].exclusive;
        estimates = weft_estimates_make(scope, location, measured);
    }
    for (WeftPathId id = 0; id < n_paths; id++) {
        const WeftPath *path = &paths[id];
        const WeftRegionId region =
            stand_ins && path->depth > 0 ? stand_ins[path->region] : path->region;

        nodes[id] = WEFT_NONE;
        if ((totals[id].calls == 0 && totals[id].inclusive == 0) ||
            (path->depth == 0 && path->category != WEFT_CATEGORY_COMPUTE))
            continue;
        nodes[id] = get_row(tree, model, path->depth > 1 ? nodes[path->parent] : WEFT_NONE, region);

        PathTotals rest = totals[id];
        rest.exclusive -= estimates.ticks ? estimates.ticks[id] : 0;
        add_to_row(tree, nodes[id], model, &rest);
        if (region == WEFT_NONE)
            rest.inclusive = rest.exclusive;
        add_to_row(flat, get_row(flat, model, WEFT_NONE, region), model, &rest);
    }
    if (estimates.ticks)
        add_estimates(model, &estimates, nodes, stand_ins, flat, tree);
    /* Counters do not tell communicators apart. */
    if (scope->filter->communicator == WEFT_NONE && !model->has_only_totals)
        add_counts(scope, location, nodes, flat, tree);
}

static int
compare_rows(gconstpointer left, gconstpointer right)
{
    const WeftProfileRow *a = left;
    const WeftProfileRow *b = right;
    const int order = WEFT_COMPARE(b->exclusive.total, a->exclusive.total);

    return order ? order : WEFT_COMPARE(a->region, b->region);
}

static WeftProfile
compute(const WeftScope *scope, const WeftRegionId *stand_ins, gboolean takes_samples)
{
    const WeftModel *model = scope->model;
    g_autoptr(GArray) totals = weft_stored_sum_get(&stored, scope);
    Table flat = begin_table();
    Table tree = begin_table();
    WeftProfile profile = {0};

    for (guint i = 0, first = 0; i < scope->locations->len; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);
        const WeftProcessId process = model->locations[id].process;

        if (is_active(scope, id) && !weft_scope_is_cancelled(scope))
            add_location(scope, id, &g_array_index(totals, PathTotals, first), stand_ins,
                         takes_samples, &flat, &tree);
        first += count_paths(model, id);
        if (i + 1 == scope->locations->len ||
            model->locations[weft_scope_get_location(scope, i + 1)].process != process) {
            finish_process(&flat, process);
            finish_process(&tree, process);
            profile.n_processes++;
        }
    }
    profile.flat = finish_table(&flat, profile.n_processes);
    profile.tree = finish_table(&tree, profile.n_processes);
    g_array_sort(profile.flat, compare_rows);
    for (guint i = 0; i < profile.flat->len; i++)
        profile.total_s += g_array_index(profile.flat, WeftProfileRow, i).exclusive.total;
    return profile;
}

WeftProfile
weft_profile_compute(const WeftScope *scope, const WeftRegionId *stand_ins)
{
    return compute(scope, stand_ins, FALSE);
}

WeftProfile
weft_profile_estimate(const WeftScope *scope, const WeftRegionId *stand_ins)
{
    return compute(scope, stand_ins, TRUE);
}

void
weft_profile_clear(WeftProfile *profile)
{
    g_array_unref(profile->flat);
    g_array_unref(profile->tree);
}

GArray *
weft_profile_list_regions(const WeftModel *model)
{
    const WeftFilter all = WEFT_NO_FILTER;
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){0, model->duration}, &all, NULL);
    g_auto(WeftProfile) profile = weft_profile_compute(&scope, NULL);

    for (guint i = profile.flat->len; i-- > 0;) {
        if (g_array_index(profile.flat, WeftProfileRow, i).region == WEFT_NONE)
            g_array_remove_index(profile.flat, i);
    }
    return g_array_ref(profile.flat);
}

GArray *
weft_profile_list_counters(const WeftModel *model, const GArray *rows)
{
    GArray *counters = g_array_new(FALSE, FALSE, sizeof(WeftCounterId));

    for (WeftCounterId counter = 0; counter < model->n_counters; counter++) {
        gboolean is_counted = FALSE;

        for (guint i = 0; i < rows->len && !is_counted; i++)
            is_counted =
                !isnan(weft_profile_row_get_count(&g_array_index(rows, WeftProfileRow, i), counter)
                           .inclusive);
        if (is_counted)
            g_array_append_val(counters, counter);
    }
    return counters;
}

void
weft_profile_write_counts(const WeftModel *model, const GArray *counters, const WeftProfileRow *row,
                          WeftCsv *csv)
{
    for (guint i = 0; i < counters->len; i++) {
        const WeftCounterId counter = g_array_index(counters, WeftCounterId, i);
        const char *name = weft_model_get_name(model, model->counters[counter].name);
        g_autofree char *inclusive = g_strconcat("inclusive_", name, NULL);
        g_autofree char *exclusive = g_strconcat("exclusive_", name, NULL);

        if (row) {
            weft_csv_add_number(csv, weft_profile_row_get_count(row, counter).inclusive);
            weft_csv_add_number(csv, weft_profile_row_get_count(row, counter).exclusive);
        } else {
            weft_csv_add_text(csv, inclusive);
            weft_csv_add_text(csv, exclusive);
        }
    }
}
