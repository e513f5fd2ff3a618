#include "config.h"

#include "analysis/traffic.h"

#include "analysis/stored-sums.h"
#include "trace/collective-table.h"
#include "trace/id-map.h"
#include "trace/tally-table.h"
#include "trace/workers.h"

#include <math.h>

enum {
    /* More pairs would outgrow the heap that an index is to save. */
    MAX_STORED_PAIRS = 1 << 22,
    /* The locations that one thread looks at in one go. */
    CENSUS_BATCH = 2048,
};

typedef struct {
    GArray *flows;
    WeftIdMap positions;
} FlowTable;

typedef struct {
    WeftReduction reduction;
    const guint32 *bin_of_process;
    FlowTable table;
} PairSum;

typedef struct {
    WeftReduction reduction;
    WeftCommunicatorUse *uses;
} CommunicatorSum;

double
weft_traffic_get_rate(const WeftModel *model, const WeftTraffic *traffic)
{
    return traffic->ticks > 0 ? traffic->timed_bytes / weft_traffic_get_seconds(model, traffic)
                              : NAN;
}

static WeftTraffic *
get_flow(FlowTable *table, guint32 source, guint32 destination)
{
    guint64 position = weft_id_map_lookup(&table->positions, weft_id_pair(source, destination));

    if (position == WEFT_ID_ABSENT) {
        if (!table->flows)
            table->flows = g_array_new(FALSE, FALSE, sizeof(WeftFlow));
        position = table->flows->len;
        weft_id_map_insert(&table->positions, weft_id_pair(source, destination), position);
        g_array_append_vals(table->flows, &(WeftFlow){source, destination}, 1);
    }
    return &g_array_index(table->flows, WeftFlow, position).traffic;
}

static guint32
get_bin(const PairSum *sum, WeftLocationId location)
{
    const WeftProcessId process = sum->reduction.scope->model->locations[location].process;

    return sum->bin_of_process ? sum->bin_of_process[process] : process;
}

static void
add_pairs(const WeftReduction *reduction, WeftLocationId location, gpointer part)
{
    const PairSum *sum = (const PairSum *)reduction;
    WeftMessageWalk walk = weft_message_walk_begin(reduction->scope, location);

    for (WeftMessage message; weft_message_walk_next(&walk, &message);)
        weft_traffic_add(
            get_flow(part, get_bin(sum, message.sender), get_bin(sum, message.receiver)), &message);
}

/* Whether it is traffic of the scope. A get goes from its peer to its location. */
static gboolean
read_tally(const WeftScope *scope, WeftLocationId location, const WeftTrafficTally *tally,
           WeftLocationId ends[2], WeftTraffic *traffic)
{
    if (tally->kind == WEFT_TALLY_RECEIVES || tally->kind == WEFT_TALLY_COLLECTIVES ||
        tally->count == 0 || scope->model->processes[tally->peer].n_locations == 0)
        return FALSE;
    ends[tally->kind == WEFT_TALLY_GETS] = location;
    ends[tally->kind != WEFT_TALLY_GETS] = scope->model->processes[tally->peer].first_location;
    *traffic = (WeftTraffic){tally->count, (double)tally->bytes, NAN};
    return scope->has_location[ends[0]] && scope->has_location[ends[1]] &&
           weft_filter_has_communicator(scope->filter, tally->communicator);
}

static void
add_tallied_pairs(const WeftReduction *reduction, WeftLocationId location, gpointer part)
{
    const PairSum *sum = (const PairSum *)reduction;
    const WeftTallies *tallies = &reduction->scope->model->locations[location].tallies;
    WeftLocationId ends[2];
    WeftTraffic traffic;

    for (WeftRow row = 0; row < tallies->n_channels; row++) {
        if (read_tally(reduction->scope, location, &tallies->channels[row], ends, &traffic))
            weft_traffic_merge(get_flow(part, get_bin(sum, ends[0]), get_bin(sum, ends[1])),
                               &traffic);
    }
}

static void
merge_pairs(WeftReduction *reduction, gconstpointer part)
{
    FlowTable table = *(const FlowTable *)part;

    for (guint i = 0; table.flows && i < table.flows->len; i++) {
        const WeftFlow *flow = &g_array_index(table.flows, WeftFlow, i);

        weft_traffic_merge(
            get_flow(&((PairSum *)reduction)->table, flow->source, flow->destination),
            &flow->traffic);
    }
    g_clear_pointer(&table.flows, g_array_unref);
    weft_id_map_clear(&table.positions);
}

static int
compare_flows(gconstpointer left, gconstpointer right)
{
    const WeftFlow *a = left;
    const WeftFlow *b = right;

    return WEFT_COMPARE(weft_id_pair(a->source, a->destination),
                        weft_id_pair(b->source, b->destination));
}

static GArray *
sort_flows(FlowTable *table)
{
    weft_id_map_clear(&table->positions);
    g_array_sort(table->flows, compare_flows);
    return table->flows;
}

static GArray *
sum_bins(const WeftScope *scope, const guint32 *bin_of_process)
{
    PairSum sum = {{scope, sizeof(FlowTable),
                    scope->model->has_only_totals ? add_tallied_pairs : add_pairs, merge_pairs},
                   bin_of_process,
                   {g_array_new(FALSE, FALSE, sizeof(WeftFlow))}};

    weft_reduction_run(&sum.reduction);
    return sort_flows(&sum.table);
}

static GArray *
sum_pairs(const WeftScope *scope)
{
    return sum_bins(scope, NULL);
}

static const WeftStoredSum stored_pairs = {"matrix", sizeof(WeftFlow), sum_pairs};

static gboolean
has_few_pairs(const WeftModel *model)
{
    guint64 count = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        count += (guint64)model->locations[id].ends[WEFT_SENDS].n_channels +
                 model->locations[id].ends[WEFT_TRANSFERS].n_channels;
    return count <= MAX_STORED_PAIRS;
}

GArray *
weft_traffic_by_pair(const WeftScope *scope, const guint32 *bin_of_process)
{
    if (!weft_stored_sums_cover(scope) || !has_few_pairs(scope->model))
        return sum_bins(scope, bin_of_process);

    g_autoptr(GArray) pairs = weft_stored_sum_get(&stored_pairs, scope);
    if (!bin_of_process)
        return g_steal_pointer(&pairs);

    FlowTable table = {g_array_new(FALSE, FALSE, sizeof(WeftFlow))};
    for (guint i = 0; i < pairs->len; i++) {
        const WeftFlow *pair = &g_array_index(pairs, WeftFlow, i);

        weft_traffic_merge(
            get_flow(&table, bin_of_process[pair->source], bin_of_process[pair->destination]),
            &pair->traffic);
    }
    return sort_flows(&table);
}

static void
add_communicators(const WeftReduction *reduction, WeftLocationId location, gpointer part)
{
    WeftTraffic *traffic = part;
    WeftMessageWalk walk = weft_message_walk_begin(reduction->scope, location);

    for (WeftMessage message; weft_message_walk_next(&walk, &message);)
        weft_traffic_add(&traffic[message.communicator], &message);
}

static void
merge_communicators(WeftReduction *reduction, gconstpointer part)
{
    const WeftTraffic *traffic = part;

    for (WeftCommunicatorId id = 0; id < reduction->scope->model->n_communicators; id++)
        weft_traffic_merge(&((CommunicatorSum *)reduction)->uses[id].messages, &traffic[id]);
}

static gboolean
has_any_part(const WeftScope *scope, const WeftCollective *collective)
{
    for (guint32 i = 0; i < collective->n_ranks; i++) {
        if (scope->has_location[weft_collective_table_get_part(scope->model, collective, i)
                                    .location])
            return TRUE;
    }
    return FALSE;
}

static WeftCommunicatorUse *
sum_tallies(const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    WeftCommunicatorUse *uses = g_new0(WeftCommunicatorUse, model->n_communicators + 1);
    g_autofree guint64 *counts = weft_tally_table_count_collectives(model, scope->has_location);
    WeftLocationId ends[2];
    WeftTraffic traffic;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftTallies *tallies = &model->locations[id].tallies;

        for (const WeftTrafficTally *tally = tallies->channels;
             tally < tallies->channels + tallies->n_channels; tally++) {
            const WeftCommunicatorId on = tally->communicator;
            WeftCommunicatorUse *use = &uses[on];

            if (read_tally(scope, id, tally, ends, &traffic))
                weft_traffic_merge(&use->messages, &traffic);
            if (tally->kind != WEFT_TALLY_COLLECTIVES || counts[on] == 0 ||
                !weft_filter_has_communicator(scope->filter, on))
                continue;
            use->n_collectives = counts[on];
            if (scope->has_location[id] || model->communicators[on].kind != WEFT_COMMUNICATOR_SELF)
                use->collective_bytes += (double)tally->bytes;
        }
    }
    return uses;
}

static GArray *
sum_communicators(const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    GArray *uses = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftCommunicatorUse)),
                                    model->n_communicators + 1);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    CommunicatorSum sum = {{scope, sizeof(WeftTraffic) * model->n_communicators, add_communicators,
                            merge_communicators},
                           &g_array_index(uses, WeftCommunicatorUse, 0)};

    weft_reduction_run(&sum.reduction);
    weft_collective_table_find(model, scope->span, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (const WeftCollective *collective = model->collectives + rows.first;
             collective < model->collectives + rows.end; collective++) {
            if (collective->span.start >= scope->span.start &&
                weft_filter_has_communicator(scope->filter, collective->communicator) &&
                has_any_part(scope, collective)) {
                sum.uses[collective->communicator].n_collectives++;
                sum.uses[collective->communicator].collective_bytes += (double)collective->bytes;
            }
        }
    }
    return uses;
}

static const WeftStoredSum stored_uses = {"communicators", sizeof(WeftCommunicatorUse),
                                          sum_communicators};

WeftCommunicatorUse *
weft_traffic_by_communicator(const WeftScope *scope)
{
    return scope->model->has_only_totals
               ? sum_tallies(scope)
               : (gpointer)g_array_free(weft_stored_sum_get(&stored_uses, scope), FALSE);
}

gboolean
weft_traffic_prepare(const WeftScope *scope, GError **error)
{
    return (!has_few_pairs(scope->model) || weft_stored_sum_prepare(&stored_pairs, scope, error)) &&
           weft_stored_sum_prepare(&stored_uses, scope, error);
}

typedef struct {
    const WeftModel *model;
    WeftTicks time;
    atomic_uchar *is_busy; /* by communicator */
} Census;

static gboolean
has_idle_channel(const Census *census, const WeftMessageEnds *ends)
{
    for (guint32 channel = 0; channel < ends->n_channels; channel++) {
        const WeftCommunicatorId id = ends->channels[channel].communicator;

        if (id != WEFT_NONE && !census->is_busy[id])
            return TRUE;
    }
    return FALSE;
}

static void
mark_busy_side(const Census *census, WeftMessageEnd end, GArray *ranges)
{
    const WeftModel *model = census->model;

    if (!has_idle_channel(census, &model->locations[end.location].ends[end.side]))
        return;
    g_array_set_size(ranges, 0);
    weft_message_table_find(model, end.location, end.side, (WeftSpan){census->time, census->time},
                            ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (end.row = rows.first; end.row < rows.end; end.row++) {
            const WeftCommunicatorId id = weft_message_table_get_channel(model, end).communicator;

            if (id != WEFT_NONE)
                census->is_busy[id] = TRUE;
        }
    }
}

static void
mark_busy_batches(WeftTasks *tasks, gpointer shared)
{
    const Census *census = shared;
    const WeftModel *model = census->model;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    for (gsize batch; weft_tasks_take(tasks, &batch);) {
        for (WeftLocationId id = (WeftLocationId)batch * CENSUS_BATCH;
             id < MIN((batch + 1) * CENSUS_BATCH, model->n_locations); id++) {
            mark_busy_side(census, (WeftMessageEnd){id, WEFT_SENDS}, ranges);
            if (model->totals.transfers > 0)
                mark_busy_side(census, (WeftMessageEnd){id, WEFT_TRANSFERS}, ranges);
        }
    }
}

guint8 *
weft_traffic_find_busy(const WeftModel *model, WeftTicks time)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    g_autofree atomic_uchar *marks = g_new0(atomic_uchar, model->n_communicators + 1);
    guint8 *is_busy = g_new0(guint8, model->n_communicators + 1);

    weft_collective_table_find(model, (WeftSpan){time, time}, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = rows.first; row < rows.end; row++)
            marks[model->collectives[row].communicator] = TRUE;
    }
    weft_workers_run(model->n_locations / CENSUS_BATCH + 1, mark_busy_batches,
                     &(Census){model, time, marks});
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        is_busy[id] = marks[id];
    return is_busy;
}
