#include "config.h"

#include "analysis/subject.h"

#include "trace/collective-table.h"

WeftSubject
weft_subject_for_step(const WeftModel *model, WeftLocationId location, WeftRow step, guint32 depth)
{
    const WeftCallTable *table = &model->locations[location].calls;
    const guint32 innermost = weft_call_table_get_step_path(table, step)->depth;

    if (depth > innermost)
        return (WeftSubject){WEFT_SUBJECT_NONE};
    if (innermost > 0)
        step = weft_column_get(&table->enter, weft_call_table_find_call_of_step(
                                                  table, depth ? depth : innermost, step));
    return (WeftSubject){WEFT_SUBJECT_CALL, location, step};
}

WeftSubject
weft_subject_for_time(const WeftModel *model, WeftLocationId location, WeftTicks time,
                      guint32 depth)
{
    const WeftCallTable *table = &model->locations[location].calls;

    if (model->locations[location].n_events == 0 || !weft_call_table_find_path(table, time))
        return (WeftSubject){WEFT_SUBJECT_NONE};
    return weft_subject_for_step(
        model, location, weft_column_count_up_to(&table->time, time - table->span.start) - 1,
        depth);
}

WeftSubject
weft_subject_for_event(const WeftModel *model, WeftLocationId location, WeftTicks time,
                       gboolean is_ending)
{
    const WeftCallTable *table = &model->locations[location].calls;

    if (table->time.length == 0)
        return (WeftSubject){WEFT_SUBJECT_NONE};
    return weft_subject_for_step(model, location,
                                 weft_call_table_find_step_of_event(table, time, is_ending, 0), 0);
}

WeftCall
weft_subject_get_call(const WeftModel *model, WeftSubject subject)
{
    const WeftCallTable *table = &model->locations[subject.location].calls;
    const WeftPath *path = weft_call_table_get_step_path(table, subject.row);

    if (path->depth > 0)
        return weft_call_table_get_call(
            table, weft_call_table_find_call_of_step(table, path->depth, subject.row));
    return (WeftCall){
        .span = weft_call_table_get_step_span(table, subject.row),
        .region = WEFT_NONE,
        .category = path->category,
        .site = WEFT_NONE,
        .step = subject.row,
    };
}

WeftSubject
weft_subject_get_neighbour(const WeftModel *model, WeftSubject subject, gboolean is_forward)
{
    const WeftCallTable *table = &model->locations[subject.location].calls;
    const guint32 depth = weft_call_table_get_step_path(table, subject.row)->depth;
    const WeftRowRange lane = weft_call_table_get_lane(table, MAX(depth, 1));
    const WeftRow border =
        weft_column_find_above(&table->enter, lane, (gint64)subject.row - !is_forward);

    if (is_forward ? border < lane.end : border > lane.first)
        subject.row = weft_column_get(&table->enter, is_forward ? border : border - 1);
    return subject;
}

gboolean
weft_subject_exists(const WeftModel *model, WeftSubject subject)
{
    const WeftLocation *location =
        subject.location < model->n_locations ? &model->locations[subject.location] : NULL;

    switch (subject.kind) {
    case WEFT_SUBJECT_CALL:
        return location && subject.row < location->calls.time.length;
    case WEFT_SUBJECT_MESSAGE:
        return location && subject.side < WEFT_N_END_TABLES &&
               subject.row < location->ends[subject.side].posted.length;
    case WEFT_SUBJECT_COLLECTIVE:
        return subject.row < model->n_collectives;
    case WEFT_SUBJECT_MARKER:
        return location && subject.row < location->n_markers;
    case WEFT_SUBJECT_LOCATION:
        return location != NULL;
    case WEFT_SUBJECT_COMMUNICATOR:
        return subject.row < model->n_communicators;
    default:
        return FALSE;
    }
}

gboolean
weft_subject_get_span(const WeftModel *model, WeftSubject subject, WeftSpan *span)
{
    WeftMessage message;

    switch (subject.kind) {
    case WEFT_SUBJECT_CALL:
        *span = weft_subject_get_call(model, subject).span;
        return TRUE;
    case WEFT_SUBJECT_MESSAGE:
        *span = weft_message_table_get(model, weft_subject_get_end(subject), &message)
                    ? (WeftSpan){MIN(message.sent, message.received),
                                 MAX(message.sent, message.received)}
                    : weft_message_table_get_request(model, weft_subject_get_end(subject));
        return TRUE;
    case WEFT_SUBJECT_COLLECTIVE:
        *span = model->collectives[subject.row].span;
        return TRUE;
    case WEFT_SUBJECT_MARKER:
        span->start = span->end = model->locations[subject.location].calls.span.start +
                                  model->locations[subject.location].markers[subject.row].time;
        return TRUE;
    case WEFT_SUBJECT_COMMUNICATOR:
        *span = model->communicators[subject.row].life;
        return model->communicators[subject.row].life_kind != WEFT_LIFE_UNKNOWN;
    default:
        return FALSE;
    }
}

WeftLocationId
weft_subject_get_location(const WeftModel *model, WeftSubject subject)
{
    switch (subject.kind) {
    case WEFT_SUBJECT_CALL:
    case WEFT_SUBJECT_MESSAGE:
    case WEFT_SUBJECT_MARKER:
    case WEFT_SUBJECT_LOCATION:
        return subject.location;
    case WEFT_SUBJECT_COLLECTIVE:
        return weft_collective_table_get_part(model, &model->collectives[subject.row], 0).location;
    default:
        return WEFT_NONE;
    }
}

WeftCommunicatorId
weft_subject_get_communicator(const WeftModel *model, WeftSubject subject)
{
    if (subject.kind == WEFT_SUBJECT_MESSAGE)
        return weft_message_table_get_channel(model, weft_subject_get_end(subject)).communicator;
    if (subject.kind == WEFT_SUBJECT_COLLECTIVE)
        return model->collectives[subject.row].communicator;
    return subject.kind == WEFT_SUBJECT_COMMUNICATOR ? (WeftCommunicatorId)subject.row : WEFT_NONE;
}
