#include "config.h"

#include "analysis/operations.h"

enum {
    COLLECTIVES = WEFT_N_END_TABLES,
};

static void
find_rows(WeftOperationWalk *walk)
{
    const WeftLocation *location = &walk->model->locations[walk->location];
    const gboolean is_parts = walk->table == COLLECTIVES;
    const WeftTicks longest =
        is_parts ? location->parts.longest : location->ends[walk->table].longest_pending;

    walk->rows = weft_column_find_span(
        is_parts ? &location->parts.start : &location->ends[walk->table].posted,
        location->calls.span.start, (WeftSpan){walk->span.start - longest, walk->span.end});
}

WeftOperationWalk
weft_operation_walk_begin(const WeftModel *model, WeftLocationId location, WeftSpan span)
{
    WeftOperationWalk walk = {model, location, span, WEFT_SENDS};

    if (model->locations[location].calls.time.length == 0)
        walk.table = COLLECTIVES;
    else
        find_rows(&walk);
    return walk;
}

/* A blocking receive is recorded as it ends. */
static inline void
find_steps(const WeftCallTable *table, WeftSpan span, gboolean is_receive, WeftRow near,
           WeftOperation *operation)
{
    const gboolean is_instant = span.start == span.end;

    operation->posting_step =
        weft_call_table_find_step_of_event(table, span.start, is_instant && is_receive, near);
    operation->completing_step =
        is_instant
            ? operation->posting_step
            : weft_call_table_find_step_of_event(table, span.end, TRUE, operation->posting_step);
}

static inline WeftOperation
get_end(const WeftModel *model, WeftMessageEnd end, WeftRow near)
{
    WeftOperation operation = {weft_subject_for_end(end),
                               weft_message_table_get_channel(model, end).communicator};

    find_steps(&model->locations[end.location].calls, weft_message_table_get_request(model, end),
               end.side == WEFT_RECEIVES, near, &operation);
    return operation;
}

static gboolean
take_end(const WeftOperationWalk *walk, WeftRow row, WeftOperation *operation)
{
    const WeftMessageEnd end = {walk->location, walk->table, row};

    if (weft_message_table_get_request(walk->model, end).end < walk->span.start ||
        weft_column_get(&walk->model->locations[end.location].ends[end.side].skipped, row) > 0)
        return FALSE;
    *operation = get_end(walk->model, end, walk->near);
    return TRUE;
}

static gboolean
take_part(const WeftOperationWalk *walk, WeftRow row, WeftOperation *operation)
{
    const WeftLocation *location = &walk->model->locations[walk->location];
    const WeftCollectiveParts *parts = &location->parts;
    const WeftTicks start =
        location->calls.span.start + (WeftTicks)weft_column_get(&parts->start, row);
    const WeftSpan span = {start, start + (WeftTicks)weft_column_get(&parts->duration, row)};
    const guint64 communicator = weft_column_get(&parts->communicator, row);

    if (span.end < walk->span.start || communicator == 0 ||
        weft_column_get(&parts->skipped, row) > 0)
        return FALSE;
    *operation =
        (WeftOperation){{WEFT_SUBJECT_COLLECTIVE, .row = weft_column_get(&parts->collective, row)},
                        (WeftCommunicatorId)communicator - 1};
    find_steps(&location->calls, span, FALSE, walk->near, operation);
    return TRUE;
}

gboolean
weft_operation_walk_next(WeftOperationWalk *walk, WeftOperation *operation)
{
    for (;;) {
        while (walk->rows.first < walk->rows.end) {
            if ((walk->table == COLLECTIVES ? take_part : take_end)(walk, walk->rows.first++,
                                                                    operation)) {
                walk->near = operation->posting_step;
                return TRUE;
            }
        }
        if (walk->table == COLLECTIVES)
            return FALSE;
        walk->table++;
        find_rows(walk);
    }
}

WeftOperation
weft_operation_for_end(const WeftModel *model, WeftMessageEnd end)
{
    return get_end(model, end, 0);
}
