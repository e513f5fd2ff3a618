#include "config.h"

#include "trace/collective-table.h"

#include "trace/id-map.h"
#include "trace/process-order.h"

#include <stdlib.h>

typedef struct {
    WeftSpanSource source;
    const WeftCollective *collectives;
} Source;

/* The collectives of one communicator, or of one persistent request on it. */
typedef struct {
    WeftRow first; /* in the model's table */
    WeftRow length;
    WeftRow next;          /* for the process in turn */
    WeftProcessId process; /* 1 + the one in turn */
    /* Where pauses have left some out: the positions that any rank recorded. Else NULL. */
    GArray *recorded;
} Sequence;

typedef struct {
    Sequence *all; /* by communicator, then by lane */
    guint count;
    WeftIdMap positions; /* By the two; empty if there are no lanes. */
} Sequences;

typedef void (*PartVisitor)(WeftModel *model, Sequence *sequence, WeftRow position,
                            WeftLocation *location, WeftRow row);

static const WeftColumn *
get_start_times(const WeftLocation *location)
{
    return &location->parts.start;
}

static inline WeftCommunicatorId
get_communicator(const WeftLocation *location, WeftRow row)
{
    return (WeftCommunicatorId)weft_column_get(&location->parts.communicator, row) - 1;
}

static inline guint64
get_key(const WeftLocation *location, WeftRow row)
{
    return (guint64)get_communicator(location, row) << WEFT_PART_LANE_SHIFT |
           weft_column_get(&location->parts.operation, row) >> WEFT_PART_LANE_SHIFT;
}

static inline Sequence *
get_sequence(const WeftModel *model, const Sequences *sequences, const WeftLocation *location,
             WeftRow row)
{
    return &sequences->all[sequences->count == model->n_communicators
                               ? get_communicator(location, row)
                               : weft_id_map_lookup(&sequences->positions, get_key(location, row))];
}

static int
compare_positions(const void *left, const void *right)
{
    return WEFT_COMPARE(*(const WeftRow *)left, *(const WeftRow *)right);
}

static Sequences
list_sequences(const WeftModel *model)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    Sequences sequences = {0};

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        const WeftColumn *operations = &location->parts.operation;

        for (WeftRow row = 0; operations->width > sizeof(guint32) && row < operations->length;
             row++) {
            const guint64 key = get_key(location, row);

            if ((guint32)key != 0 && get_communicator(location, row) != WEFT_NONE &&
                weft_id_map_insert(&sequences.positions, key, 0) == WEFT_ID_ABSENT)
                g_array_append_val(keys, key);
        }
    }
    sequences.count = model->n_communicators + keys->len;
    sequences.all = g_new0(Sequence, sequences.count + 1);
    for (guint64 id = 0; keys->len > 0 && id < model->n_communicators; id++)
        g_array_append_vals(keys, &(guint64){id << WEFT_PART_LANE_SHIFT}, 1);
    g_array_sort(keys, compare_positions);
    for (guint i = 0; i < keys->len; i++)
        weft_id_map_insert(&sequences.positions, g_array_index(keys, guint64, i), i);
    return sequences;
}

/* Calls @visit for each recorded part, with its position in its communicator's order. */
static inline void
visit_parts(WeftModel *model, const Sequences *sequences, PartVisitor visit)
{
    for (guint i = 0; i < sequences->count; i++)
        sequences->all[i].next = sequences->all[i].process = 0;

    for (WeftProcessId process = 0; process < model->n_processes; process++) {
        g_auto(WeftProcessOrder) order =
            weft_process_order_collect(model, process, get_start_times);

        weft_process_order_sort(&order);
        for (WeftRow i = 0; i < order.length; i++) {
            const WeftThreadRow part = weft_process_order_get(&order, i);
            WeftLocation *location =
                &model->locations[model->processes[process].first_location + part.thread];
            const WeftCommunicatorId id = get_communicator(location, part.row);
            const guint64 n_skipped = weft_column_get(&location->parts.skipped, part.row);

            if (id == WEFT_NONE)
                continue;

            /* Each rank has a self communicator of its own, so their collectives follow one
             * another. */
            Sequence *sequence = get_sequence(model, sequences, location, part.row);
            if (sequence->process != process + 1 &&
                model->communicators[id].kind != WEFT_COMMUNICATOR_SELF)
                sequence->next = 0;
            sequence->process = process + 1;
            if (n_skipped == 0)
                visit(model, sequence, sequence->next, location, part.row);
            sequence->next += MAX(n_skipped, 1);
        }
    }
}

static void
count_part(WeftModel *model, Sequence *sequence, WeftRow position, WeftLocation *location,
           WeftRow row)
{
    sequence->length = MAX(sequence->length, position + 1);
    if (sequence->recorded)
        g_array_append_val(sequence->recorded, position);
}

static void
keep_distinct(Sequence *sequence)
{
    g_array_sort(sequence->recorded, compare_positions);
    sequence->length = 0;
    for (guint i = 0; i < sequence->recorded->len; i++) {
        WeftRow *positions = &g_array_index(sequence->recorded, WeftRow, 0);

        if (i == 0 || positions[i] != positions[sequence->length - 1])
            positions[sequence->length++] = positions[i];
    }
}

static void
plan_sequences(WeftModel *model, const Sequences *sequences)
{
    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftRow row = 0;
             row < location->parts.skipped.length && location->parts.skipped.width > 0; row++) {
            if (weft_column_get(&location->parts.skipped, row) > 0 &&
                !get_sequence(model, sequences, location, row)->recorded)
                get_sequence(model, sequences, location, row)->recorded =
                    g_array_new(FALSE, FALSE, sizeof(WeftRow));
        }
    }
    visit_parts(model, sequences, count_part);
    for (Sequence *sequence = sequences->all; sequence < sequences->all + sequences->count;
         sequence++) {
        if (sequence->recorded)
            keep_distinct(sequence);
        sequence->first = model->n_collectives;
        model->n_collectives += sequence->length;
    }
}

static void
number(WeftModel *model, Sequence *sequence, WeftRow position, WeftLocation *location, WeftRow row)
{
    if (sequence->recorded) {
        const WeftRow *positions = &g_array_index(sequence->recorded, WeftRow, 0);

        position = (WeftRow)((const WeftRow *)bsearch(&position, positions, sequence->length,
                                                      sizeof position, compare_positions) -
                             positions);
    }
    weft_column_fill(&location->parts.collective, row, sequence->first + position);
}

static void
join(WeftModel *model, WeftLocation *location, WeftRow row)
{
    const WeftSpan span = weft_collective_table_get_span(location, row);
    const guint64 operation = weft_column_get(&location->parts.operation, row);
    WeftCollective *collective =
        &model->collectives[weft_column_get(&location->parts.collective, row)];

    location->parts.longest = MAX(location->parts.longest, span.end - span.start);
    if (collective->n_ranks++ == 0) {
        collective->span = span;
        collective->communicator = get_communicator(location, row);
        collective->operation = (OTF2_CollectiveOp)operation;
        collective->is_among_neighbours = (operation & WEFT_PART_AMONG_NEIGHBOURS) != 0;
        collective->is_non_blocking = (operation & WEFT_PART_NON_BLOCKING) != 0;
        collective->is_unfinished = TRUE;
        collective->root = WEFT_NONE;
    }
    if (collective->is_unfinished && !(operation & WEFT_PART_UNFINISHED)) {
        collective->is_unfinished = FALSE;
        model->totals.collectives++;
    }
    if (collective->root == WEFT_NONE)
        collective->root = (WeftRank)weft_column_get(&location->parts.root, row) - 1;
    collective->span.start = MIN(collective->span.start, span.start);
    collective->span.end = MAX(collective->span.end, span.end);
    if (span.start >= collective->last_arrival) {
        collective->last_arrival = span.start;
        collective->last_to_arrive = (WeftLocationId)(location - model->locations);
    }
    collective->bytes += weft_column_get(&location->parts.sent, row);
}

static void
list_parts(WeftModel *model)
{
    WeftRow n_parts = 0;

    /* Each first_part starts at the end of its parts, and moves down as they are listed. */
    for (WeftRow row = 0; row < model->n_collectives; row++) {
        n_parts += model->collectives[row].n_ranks;
        model->collectives[row].first_part = n_parts;
    }

    WeftRow most_rows = 0;
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        most_rows = MAX(most_rows, model->locations[id].parts.start.length);
    model->part_location = weft_column_new_blank(model->store, n_parts, model->n_locations);
    model->part_row = weft_column_new_blank(model->store, n_parts, most_rows);

    for (WeftLocationId id = model->n_locations; id-- > 0;) {
        const WeftCollectiveParts *parts = &model->locations[id].parts;

        for (WeftRow row = 0; row < parts->start.length; row++) {
            if (!weft_collective_table_is_joined(parts, row))
                continue;

            WeftRow position =
                --model->collectives[weft_column_get(&parts->collective, row)].first_part;
            weft_column_fill(&model->part_location, position, id);
            weft_column_fill(&model->part_row, position, row);
        }
    }
}

static WeftSpan
get_span(const WeftSpanSource *source, WeftRow row)
{
    return ((const Source *)source)->collectives[row].span;
}

void
weft_collective_table_build(WeftModel *model)
{
    Sequences sequences = list_sequences(model);

    plan_sequences(model, &sequences);
    for (WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++)
        location->parts.collective =
            weft_column_new_blank(model->store, location->parts.start.length, model->n_collectives);
    visit_parts(model, &sequences, number);
    for (guint i = 0; i < sequences.count; i++)
        g_clear_pointer(&sequences.all[i].recorded, g_array_unref);
    g_free(sequences.all);
    weft_id_map_clear(&sequences.positions);
    weft_collective_table_join(model);
}

void
weft_collective_table_join(WeftModel *model)
{
    model->collectives = weft_store_new_rows(model->store, WeftCollective, model->n_collectives);
    model->totals.collectives = 0;
    for (WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (WeftRow row = 0; row < location->parts.start.length; row++) {
            if (weft_collective_table_is_joined(&location->parts, row))
                join(model, location, row);
        }
    }
    list_parts(model);

    Source source = {{get_span}, model->collectives};
    model->collective_index =
        weft_span_index_build(&source.source, model->n_collectives, model->store);
}

WeftCollectivePart
weft_collective_table_get_part(const WeftModel *model, const WeftCollective *collective,
                               guint32 part)
{
    WeftLocationId id =
        (WeftLocationId)weft_column_get(&model->part_location, collective->first_part + part);
    WeftRow row = weft_column_get(&model->part_row, collective->first_part + part);
    const WeftLocation *location = &model->locations[id];

    return (WeftCollectivePart){
        .location = id,
        .span = weft_collective_table_get_span(location, row),
        .sent = weft_column_get(&location->parts.sent, row),
        .received = weft_column_get(&location->parts.received, row),
        .operation = (OTF2_CollectiveOp)weft_column_get(&location->parts.operation, row),
        .traits =
            (WeftPartTraits)weft_column_get(&location->parts.operation, row) & ~(guint)G_MAXUINT8,
        .row = row,
    };
}

gboolean
weft_collective_table_find_share(const WeftModel *model, const WeftCollectivePart *part,
                                 guint32 peer, guint64 *bytes)
{
    const WeftCollectiveParts *parts = &model->locations[part->location].parts;
    const WeftRowRange runs = weft_column_find_span(
        &parts->share_part, 0, (WeftSpan){(gint64)part->row, (gint64)part->row});
    const WeftRow run = weft_column_find_above(&parts->share_end, runs, peer);

    if (run < runs.end)
        *bytes = weft_column_get(&parts->share_bytes, run);
    return run < runs.end;
}

WeftRow
weft_collective_table_find(const WeftModel *model, WeftSpan span, GArray *ranges)
{
    Source source = {{get_span}, model->collectives};

    return weft_span_index_find(&model->collective_index, &source.source, span, ranges);
}

const char *
weft_collective_get_operation_name(const WeftCollective *collective)
{
    static const char *const names[] = {
        [OTF2_COLLECTIVE_OP_BARRIER] = "Barrier",
        [OTF2_COLLECTIVE_OP_BCAST] = "Bcast",
        [OTF2_COLLECTIVE_OP_GATHER] = "Gather",
        [OTF2_COLLECTIVE_OP_GATHERV] = "Gatherv",
        [OTF2_COLLECTIVE_OP_SCATTER] = "Scatter",
        [OTF2_COLLECTIVE_OP_SCATTERV] = "Scatterv",
        [OTF2_COLLECTIVE_OP_ALLGATHER] = "Allgather",
        [OTF2_COLLECTIVE_OP_ALLGATHERV] = "Allgatherv",
        [OTF2_COLLECTIVE_OP_ALLTOALL] = "Alltoall",
        [OTF2_COLLECTIVE_OP_ALLTOALLV] = "Alltoallv",
        [OTF2_COLLECTIVE_OP_ALLTOALLW] = "Alltoallw",
        [OTF2_COLLECTIVE_OP_ALLREDUCE] = "Allreduce",
        [OTF2_COLLECTIVE_OP_REDUCE] = "Reduce",
        [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = "Reduce_scatter",
        [OTF2_COLLECTIVE_OP_SCAN] = "Scan",
        [OTF2_COLLECTIVE_OP_EXSCAN] = "Exscan",
        [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = "Reduce_scatter_block",
    };

    static const char *const among_neighbours[] = {"Neighbor_allgather", "Neighbor_allgatherv",
                                                   "Neighbor_alltoall", "Neighbor_alltoallv",
                                                   "Neighbor_alltoallw"};
    const guint position = (guint)collective->operation - OTF2_COLLECTIVE_OP_ALLGATHER;

    if (collective->is_among_neighbours && position < G_N_ELEMENTS(among_neighbours))
        return among_neighbours[position];
    return collective->operation < G_N_ELEMENTS(names) ? names[collective->operation] : "Unknown";
}

gboolean
weft_collective_parts_agree(const WeftModel *model, const WeftCollective *collective,
                            const WeftCollectivePart *a, const WeftCollectivePart *b)
{
    const guint64 a_root = weft_column_get(&model->locations[a->location].parts.root, a->row);
    const guint64 b_root = weft_column_get(&model->locations[b->location].parts.root, b->row);
    const gboolean have_hung = (a->traits & b->traits & WEFT_PART_UNFINISHED) != 0;

    /* Roots count only where the calls hang, which is when Weft's own attributes tell them. */
    return a->operation == b->operation &&
           (!have_hung || a_root == b_root || a_root == 0 || b_root == 0 ||
            model->communicators[collective->communicator].kind == WEFT_COMMUNICATOR_INTER);
}
