#include "config.h"

#include "trace/copy/verdicts.h"

#include "trace/collective-table.h"
#include "trace/message-table.h"

void
weft_verdicts_begin(WeftVerdicts *verdicts, WeftLocationId location)
{
    const WeftModel *model = verdicts->model;

    verdicts->location = location;
    verdicts->team_span = weft_excerpt_widen_to_teams(
        model, &model->processes[model->locations[location].process], verdicts->span);
    verdicts->next_end[WEFT_SENDS] = verdicts->next_end[WEFT_RECEIVES] = verdicts->next_part = 0;
    verdicts->is_in_collective = FALSE;
    weft_id_map_clear(&verdicts->posted);
}

void
weft_verdicts_clear(WeftVerdicts *verdicts)
{
    weft_id_map_clear(&verdicts->posted);
    for (WeftKept kind = 0; kind < WEFT_N_KEPT; kind++)
        weft_id_map_clear(&verdicts->kept[kind]);
}

static gboolean
is_within(WeftSpan span, WeftTicks time)
{
    return time >= span.start && time <= span.end;
}

static gboolean
has_location(const WeftVerdicts *verdicts, WeftLocationId id)
{
    return weft_excerpt_has_process(verdicts->excerpt, verdicts->model->locations[id].process);
}

/* What is left open is the last on its channel, and so cannot take another's partner. */
static gboolean
keeps_next_end(WeftVerdicts *verdicts, WeftSide side)
{
    const WeftModel *model = verdicts->model;
    const WeftMessageEnd end = {verdicts->location, side, verdicts->next_end[side]++};
    WeftMessage message;

    if (end.row >= model->locations[end.location].ends[side].posted.length)
        return FALSE;
    if (weft_message_table_get(model, end, &message))
        return has_location(verdicts, message.sender) && has_location(verdicts, message.receiver) &&
               is_within(verdicts->span, message.sent) &&
               is_within(verdicts->span, message.received);
    return verdicts->span.end >= model->duration && weft_message_table_is_left_open(model, end) &&
           (side == WEFT_RECEIVES ||
            weft_excerpt_has_process(verdicts->excerpt,
                                     weft_message_table_get_channel(model, end).peer));
}

static gboolean
keeps_part(const WeftVerdicts *verdicts, WeftRow row, WeftTicks time)
{
    const WeftCollectiveParts *parts = &verdicts->model->locations[verdicts->location].parts;

    if (row >= parts->start.length || !weft_collective_table_is_joined(parts, row))
        return is_within(verdicts->span, time);

    const WeftCollective *collective =
        &verdicts->model->collectives[weft_column_get(&parts->collective, row)];
    return (collective->span.start >= verdicts->span.start || collective->is_unfinished) &&
           collective->span.end <= verdicts->span.end;
}

static gboolean
begin(WeftVerdicts *verdicts, WeftKept kind, guint64 id, gboolean is_kept)
{
    if (kind == WEFT_KEPT_REQUESTS)
        weft_id_map_insert(&verdicts->posted, id, 0);
    if (is_kept)
        weft_id_map_insert(&verdicts->kept[kind], id, 0);
    else if (kind != WEFT_KEPT_TRANSFERS)
        weft_id_map_remove(&verdicts->kept[kind], id);
    return is_kept;
}

static gboolean
end(WeftVerdicts *verdicts, WeftKept kind, guint64 id)
{
    if (kind == WEFT_KEPT_REQUESTS)
        weft_id_map_remove(&verdicts->posted, id);
    return weft_id_map_remove(&verdicts->kept[kind], id) != WEFT_ID_ABSENT;
}

static gboolean
is_posted(const WeftVerdicts *verdicts, guint64 request)
{
    return weft_id_map_lookup(&verdicts->posted, request) != WEFT_ID_ABSENT;
}

/* An end without a beginning has a row of its own, if it is one that the model keeps. */
static gboolean
keeps_lone_end(WeftVerdicts *verdicts, const WeftEvent *event, WeftTicks time)
{
    const gboolean has_row =
        (event->collective.operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE ||
         event->collective.operation > OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE) &&
        weft_catalog_find_communicator(verdicts->catalog, event->collective.communicator) !=
            WEFT_NONE;

    return has_row && keeps_part(verdicts, verdicts->next_part++, time);
}

static gboolean
keeps_collective(WeftVerdicts *verdicts, const WeftEvent *event, WeftTicks time)
{
    const gboolean was_in_collective = verdicts->is_in_collective;

    switch (event->kind) {
    case WEFT_EVENT_MPI_COLLECTIVE_BEGIN:
        verdicts->is_in_collective = TRUE;
        verdicts->keeps_collective = keeps_part(verdicts, verdicts->next_part++, time);
        return verdicts->keeps_collective;
    case WEFT_EVENT_MPI_COLLECTIVE_END:
        verdicts->is_in_collective = FALSE;
        return was_in_collective ? verdicts->keeps_collective
                                 : keeps_lone_end(verdicts, event, time);
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
        return begin(verdicts, WEFT_KEPT_REQUESTS, event->request,
                     keeps_part(verdicts, verdicts->next_part++, time));
    default:
        if (!is_posted(verdicts, event->collective.request) &&
            verdicts->catalog->attributes[WEFT_ATTRIBUTE_OPERATION] == WEFT_UNUSED_ID)
            return keeps_lone_end(verdicts, event, time);
        return end(verdicts, WEFT_KEPT_REQUESTS, event->collective.request);
    }
}

/* Counts of what a pause left out would be wrong now, and are not needed. */
static gboolean
keeps_parameter(WeftVerdicts *verdicts, const WeftEvent *event, WeftEventValues values,
                WeftTicks time)
{
    const OTF2_ParameterRef *known = verdicts->catalog->parameters;
    const guint64 id = event->parameter.id;
    const gboolean has_row = event->parameter.value > 0;

    if (id == known[WEFT_PARAMETER_SKIPPED_SENDS] || id == known[WEFT_PARAMETER_SKIPPED_RECEIVES]) {
        verdicts
            ->next_end[id == known[WEFT_PARAMETER_SKIPPED_SENDS] ? WEFT_SENDS : WEFT_RECEIVES] +=
            (WeftRow)has_row;
        return FALSE;
    }
    if (id == known[WEFT_PARAMETER_SKIPPED_COLLECTIVES]) {
        verdicts->next_part +=
            has_row &&
            weft_catalog_find_communicator(verdicts->catalog,
                                           weft_catalog_get_attribute(verdicts->catalog, values,
                                                                      WEFT_ATTRIBUTE_COMMUNICATOR,
                                                                      WEFT_NONE)) != WEFT_NONE;
        return FALSE;
    }
    if (id == known[WEFT_PARAMETER_SHARE])
        return keeps_part(verdicts, verdicts->next_part, time);
    if (id == known[WEFT_PARAMETER_VIEW] || id == known[WEFT_PARAMETER_DECLARATION])
        return time <= verdicts->span.end;
    return is_within(verdicts->span, time);
}

static gboolean
keeps_message(WeftVerdicts *verdicts, const WeftEvent *event, WeftTicks time)
{
    const guint64 request = event->message.request;

    switch (event->kind) {
    case WEFT_EVENT_MPI_SEND:
        return keeps_next_end(verdicts, WEFT_SENDS);
    case WEFT_EVENT_MPI_RECV:
        return keeps_next_end(verdicts, WEFT_RECEIVES);
    case WEFT_EVENT_MPI_ISEND:
        return begin(verdicts, WEFT_KEPT_REQUESTS, request, keeps_next_end(verdicts, WEFT_SENDS));
    case WEFT_EVENT_MPI_IRECV_REQUEST:
        return begin(verdicts, WEFT_KEPT_REQUESTS, event->request,
                     keeps_next_end(verdicts, WEFT_RECEIVES));
    case WEFT_EVENT_MPI_IRECV:
        if (!is_posted(verdicts, request) && keeps_next_end(verdicts, WEFT_RECEIVES))
            return TRUE;
        return end(verdicts, WEFT_KEPT_REQUESTS, request);
    case WEFT_EVENT_MPI_REQUEST_TEST:
        return is_within(verdicts->span, time) &&
               weft_id_map_lookup(&verdicts->kept[WEFT_KEPT_REQUESTS], event->request) !=
                   WEFT_ID_ABSENT;
    default:
        return end(verdicts, WEFT_KEPT_REQUESTS, event->request);
    }
}

static gboolean
is_of_threads(WeftEventKind kind)
{
    return (kind >= WEFT_EVENT_OMP_FORK && kind <= WEFT_EVENT_OMP_TASK_COMPLETE) ||
           (kind >= WEFT_EVENT_THREAD_FORK && kind <= WEFT_EVENT_THREAD_TASK_COMPLETE);
}

gboolean
weft_verdicts_keep(WeftVerdicts *verdicts, const WeftEvent *event, WeftEventValues values,
                   WeftTicks time)
{
    const guint64 *field = event->field;
    const gboolean is_inside = is_within(verdicts->span, time);

    if (event->kind >= WEFT_EVENT_MPI_SEND && event->kind <= WEFT_EVENT_MPI_REQUEST_CANCELLED)
        return keeps_message(verdicts, event, time);
    if (is_of_threads(event->kind))
        return is_within(verdicts->team_span, time);
    switch (event->kind) {
    case WEFT_EVENT_MPI_COLLECTIVE_BEGIN:
    case WEFT_EVENT_MPI_COLLECTIVE_END:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        return keeps_collective(verdicts, event, time);
    case WEFT_EVENT_PARAMETER_STRING:
    case WEFT_EVENT_PARAMETER_INT:
    case WEFT_EVENT_PARAMETER_UNSIGNED_INT:
        return keeps_parameter(verdicts, event, values, time);
    case WEFT_EVENT_IO_OPERATION_BEGIN:
        return begin(verdicts, WEFT_KEPT_ACCESSES, event->access.id ^ weft_id_hash(field[0]),
                     is_inside);
    case WEFT_EVENT_IO_OPERATION_COMPLETE:
        return end(verdicts, WEFT_KEPT_ACCESSES, field[2] ^ weft_id_hash(field[0]));
    case WEFT_EVENT_IO_OPERATION_CANCELLED:
        return end(verdicts, WEFT_KEPT_ACCESSES, field[1] ^ weft_id_hash(field[0]));
    case WEFT_EVENT_RMA_PUT:
    case WEFT_EVENT_RMA_GET:
    case WEFT_EVENT_RMA_ATOMIC:
        return begin(verdicts, WEFT_KEPT_TRANSFERS,
                     field[event->kind == WEFT_EVENT_RMA_ATOMIC ? 5 : 3] ^ weft_id_hash(field[0]),
                     is_inside);
    case WEFT_EVENT_RMA_OP_COMPLETE_BLOCKING:
    case WEFT_EVENT_RMA_OP_COMPLETE_NON_BLOCKING:
        return end(verdicts, WEFT_KEPT_TRANSFERS, field[1] ^ weft_id_hash(field[0]));
    /* These set what holds from then on. */
    case WEFT_EVENT_PROGRAM_BEGIN:
    case WEFT_EVENT_MEASUREMENT_ON_OFF:
    case WEFT_EVENT_COMM_CREATE:
    case WEFT_EVENT_COMM_DESTROY:
    case WEFT_EVENT_RMA_WIN_CREATE:
    case WEFT_EVENT_RMA_WIN_DESTROY:
    case WEFT_EVENT_IO_CREATE_HANDLE:
    case WEFT_EVENT_IO_DUPLICATE_HANDLE:
    case WEFT_EVENT_IO_DESTROY_HANDLE:
        return time <= verdicts->span.end;
    case WEFT_EVENT_PROGRAM_END:
        return TRUE;
    default:
        return is_inside;
    }
}
