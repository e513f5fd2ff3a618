#include "config.h"

#include "trace/collective-table.h"

#include "trace/process-order.h"

typedef struct {
    WeftSpanSource source;
    const WeftCollective *collectives;
} Source;

/* Where the collectives of one communicator lie in the model's table. */
typedef struct {
    WeftRow first;
    WeftRow length;
    WeftRow next;          /* for the process in turn */
    WeftProcessId process; /* 1 + the one in turn */
} Sequence;

static const WeftColumn *
get_start_times(const WeftLocation *location)
{
    return &location->parts.start;
}

/* The position in its sequence of the next collective of @process. */
static inline WeftRow
take_position(const WeftModel *model, Sequence *sequences, WeftCommunicatorId communicator,
              WeftProcessId process)
{
    Sequence *sequence = &sequences[communicator];

    /* Each rank has a self communicator of its own, so their collectives follow one another. */
    if (sequence->process != process + 1 &&
        model->communicators[communicator].kind != WEFT_COMMUNICATOR_SELF)
        sequence->next = 0;
    sequence->process = process + 1;
    return sequence->next++;
}

/* Returns the number of parts. */
static WeftRow
plan_sequences(WeftModel *model, Sequence *sequences)
{
    WeftRow n_parts = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        for (WeftRow row = 0; row < location->parts.start.length; row++) {
            WeftCommunicatorId communicator =
                (WeftCommunicatorId)weft_column_get(&location->parts.communicator, row) - 1;

            if (communicator != WEFT_NONE) {
                WeftRow position = take_position(model, sequences, communicator, location->process);

                sequences[communicator].length = MAX(sequences[communicator].length, position + 1);
                n_parts++;
            }
        }
    }
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        sequences[id] = (Sequence){.first = model->n_collectives, .length = sequences[id].length};
        model->n_collectives += sequences[id].length;
    }
    return n_parts;
}

static inline WeftSpan
get_part_span(const WeftLocation *location, WeftRow row)
{
    WeftTicks start =
        location->calls.span.start + (WeftTicks)weft_column_get(&location->parts.start, row);

    return (WeftSpan){start, start + (WeftTicks)weft_column_get(&location->parts.duration, row)};
}

static inline void
join(WeftCollective *collective, WeftCommunicatorId communicator, const WeftLocation *location,
     WeftRow row)
{
    WeftSpan span = get_part_span(location, row);

    if (collective->n_ranks++ == 0) {
        collective->span = span;
        collective->communicator = communicator;
        collective->operation = (OTF2_CollectiveOp)weft_column_get(&location->parts.operation, row);
        collective->root = WEFT_NONE;
    }
    if (collective->root == WEFT_NONE)
        collective->root = (WeftRank)weft_column_get(&location->parts.root, row) - 1;
    collective->span.start = MIN(collective->span.start, span.start);
    collective->span.end = MAX(collective->span.end, span.end);
    collective->last_arrival = MAX(collective->last_arrival, span.start);
    collective->bytes += weft_column_get(&location->parts.sent, row);
}

static void
join_process(WeftModel *model, Sequence *sequences, WeftProcessId process)
{
    WeftLocation *threads = &model->locations[model->processes[process].first_location];
    g_auto(WeftProcessOrder) order = weft_process_order_collect(model, process, get_start_times);

    weft_process_order_sort(&order);
    for (guint32 thread = 0; thread < model->processes[process].n_locations; thread++)
        threads[thread].parts.collective = weft_column_new_blank(
            model->store, threads[thread].parts.start.length, model->n_collectives);

    for (WeftRow i = 0; i < order.length; i++) {
        WeftThreadRow part = weft_process_order_get(&order, i);
        const WeftLocation *location = &threads[part.thread];
        WeftCommunicatorId communicator =
            (WeftCommunicatorId)weft_column_get(&location->parts.communicator, part.row) - 1;

        if (communicator != WEFT_NONE) {
            WeftRow collective = sequences[communicator].first +
                                 take_position(model, sequences, communicator, process);

            weft_column_fill(&location->parts.collective, part.row, collective);
            join(&model->collectives[collective], communicator, location, part.row);
        }
    }
}

static void
list_parts(WeftModel *model, WeftRow n_parts)
{
    WeftRow end = 0;

    /* Each first_part starts at the end of its parts, and moves down as they are listed. */
    for (WeftRow row = 0; row < model->n_collectives; row++) {
        end += model->collectives[row].n_ranks;
        model->collectives[row].first_part = end;
    }

    WeftRow most_rows = 0;
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        most_rows = MAX(most_rows, model->locations[id].parts.start.length);
    model->part_location = weft_column_new_blank(model->store, n_parts, model->n_locations);
    model->part_row = weft_column_new_blank(model->store, n_parts, most_rows);

    for (WeftLocationId id = model->n_locations; id-- > 0;) {
        const WeftCollectiveParts *parts = &model->locations[id].parts;

        for (WeftRow row = 0; row < parts->start.length; row++) {
            if (weft_column_get(&parts->communicator, row) == 0)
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
    g_autofree Sequence *sequences = g_new0(Sequence, model->n_communicators + 1);
    WeftRow n_parts = plan_sequences(model, sequences);

    model->collectives = weft_store_new_rows(model->store, WeftCollective, model->n_collectives);
    for (WeftProcessId process = 0; process < model->n_processes; process++)
        join_process(model, sequences, process);
    list_parts(model, n_parts);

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
        .span = get_part_span(location, row),
        .sent = weft_column_get(&location->parts.sent, row),
        .received = weft_column_get(&location->parts.received, row),
    };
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

    return collective->operation < G_N_ELEMENTS(names) ? names[collective->operation] : "Unknown";
}
