#include "config.h"

#include "analysis/operations.h"

#include "trace/collective-table.h"

enum {
    COLLECTIVES = WEFT_N_END_TABLES,
    USES_OWN = 1 << 0,
    USES_OTHER = 1 << 1,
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
           WeftCallOperation *operation)
{
    const gboolean is_instant = span.start == span.end;

    operation->posting_step =
        weft_call_table_find_step_of_event(table, span.start, is_instant && is_receive, near);
    operation->completing_step =
        is_instant
            ? operation->posting_step
            : weft_call_table_find_step_of_event(table, span.end, TRUE, operation->posting_step);
}

static inline WeftCallOperation
get_end(const WeftModel *model, WeftMessageEnd end, WeftRow near)
{
    WeftCallOperation operation = {weft_subject_for_end(end),
                                   weft_message_table_get_channel(model, end).communicator};

    find_steps(&model->locations[end.location].calls, weft_message_table_get_request(model, end),
               end.side == WEFT_RECEIVES, near, &operation);
    return operation;
}

static gboolean
take_end(const WeftOperationWalk *walk, WeftRow row, WeftCallOperation *operation)
{
    const WeftMessageEnd end = {walk->location, walk->table, row};

    if (weft_message_table_get_request(walk->model, end).end < walk->span.start ||
        weft_column_get(&walk->model->locations[end.location].ends[end.side].skipped, row) > 0)
        return FALSE;
    *operation = get_end(walk->model, end, walk->near);
    return TRUE;
}

static gboolean
take_part(const WeftOperationWalk *walk, WeftRow row, WeftCallOperation *operation)
{
    const WeftLocation *location = &walk->model->locations[walk->location];
    const WeftCollectiveParts *parts = &location->parts;
    const WeftSpan span = weft_collective_table_get_span(location, row);
    const guint64 communicator = weft_column_get(&parts->communicator, row);

    if (span.end < walk->span.start || communicator == 0 ||
        weft_column_get(&parts->skipped, row) > 0)
        return FALSE;
    *operation = (WeftCallOperation){
        {WEFT_SUBJECT_COLLECTIVE, .row = weft_column_get(&parts->collective, row)},
        (WeftCommunicatorId)communicator - 1};
    find_steps(&location->calls, span, FALSE, walk->near, operation);
    return TRUE;
}

gboolean
weft_operation_walk_next(WeftOperationWalk *walk, WeftCallOperation *operation)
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

WeftCallOperation
weft_operation_for_end(const WeftModel *model, WeftMessageEnd end)
{
    return get_end(model, end, 0);
}

WeftOperationWalk
weft_operation_walk_begin_steps(const WeftModel *model, WeftLocationId location, WeftRowRange steps)
{
    const WeftCallTable *table = &model->locations[location].calls;

    return weft_operation_walk_begin(
        model, location,
        (WeftSpan){table->span.start + weft_call_table_get_step_offset(table, steps.first),
                   table->span.start + weft_call_table_get_step_offset(table, steps.end)});
}

guint8 *
weft_operations_find_foreign_steps(const WeftModel *model, WeftLocationId location,
                                   WeftRowRange steps, WeftCommunicatorId communicator)
{
    if (communicator == WEFT_NONE)
        return NULL;

    const WeftCallTable *table = &model->locations[location].calls;
    const WeftRow count = steps.end - steps.first;
    WeftOperationWalk walk = weft_operation_walk_begin_steps(model, location, steps);
    guint8 *uses = g_new0(guint8, count + 1);

    for (WeftCallOperation operation; weft_operation_walk_next(&walk, &operation);) {
        const WeftRow touched[] = {operation.posting_step, operation.completing_step};

        for (guint i = 0; i < G_N_ELEMENTS(touched) && operation.communicator != WEFT_NONE; i++) {
            if (touched[i] - steps.first < count &&
                weft_category_is_mpi(weft_call_table_get_step_path(table, touched[i])->category))
                uses[touched[i] - steps.first] |=
                    operation.communicator == communicator ? USES_OWN : USES_OTHER;
        }
    }
    for (WeftRow i = 0; i < count; i++)
        uses[i] = uses[i] == USES_OTHER;
    return uses;
}
