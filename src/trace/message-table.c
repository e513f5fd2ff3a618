#include "config.h"

#include "trace/message-table.h"

typedef struct {
    WeftSpanSource source;
    const WeftModel *model;
    const WeftLocation *location;
    WeftSide side;
    guint64 *n_backward;
} Source;

/* A message leaves when its send is posted, and arrives when its receive completes. */
static inline WeftTicks
get_time(const WeftLocation *location, WeftSide side, WeftRow row)
{
    const WeftMessageEnds *ends = &location->ends[side];
    guint64 pending = side == WEFT_RECEIVES ? weft_column_get(&ends->pending, row) : 0;

    return location->calls.span.start + (WeftTicks)(weft_column_get(&ends->posted, row) + pending);
}

static inline gboolean
find_partner(const WeftModel *model, const WeftLocation *location, WeftSide side, WeftRow row,
             WeftMessageEnd *partner)
{
    const WeftMessageEnds *ends = &location->ends[side];
    WeftRow number = weft_column_get(&ends->partner, row);

    if (number == 0)
        return FALSE;

    WeftRank peer = ends->channels[weft_column_get(&ends->channel, row)].peer;
    partner->location = model->processes[peer].first_location +
                        (guint32)weft_column_get(&ends->partner_thread, row);
    partner->side = side == WEFT_SENDS ? WEFT_RECEIVES : WEFT_SENDS;
    partner->row = number - 1;
    return TRUE;
}

static gboolean
get_transfer(const WeftModel *model, WeftMessageEnd end, WeftMessage *message)
{
    const WeftMessageEnds *transfers = &model->locations[end.location].ends[WEFT_TRANSFERS];
    const WeftChannel channel = weft_message_table_get_channel(model, end);
    const WeftTag operation = (WeftTag)weft_column_get(&transfers->tag, end.row);
    const WeftSpan span = weft_message_table_get_request(model, end);

    if (channel.peer == WEFT_NONE || model->processes[channel.peer].n_locations == 0)
        return FALSE;

    const WeftLocationId target = model->processes[channel.peer].first_location;
    *message = (WeftMessage){
        .sender = operation == WEFT_GET ? target : end.location,
        .receiver = operation == WEFT_GET ? end.location : target,
        .send = end,
        .receive = end,
        .sent = span.start,
        .received = span.end,
        .communicator = channel.communicator,
        .tag = operation,
        .bytes = weft_column_get(&transfers->bytes, end.row),
    };
    return TRUE;
}

gboolean
weft_message_table_get(const WeftModel *model, WeftMessageEnd end, WeftMessage *message)
{
    WeftMessageEnd partner;

    if (end.side == WEFT_TRANSFERS)
        return get_transfer(model, end, message);
    if (!find_partner(model, &model->locations[end.location], end.side, end.row, &partner))
        return FALSE;

    WeftMessageEnd send = end.side == WEFT_SENDS ? end : partner;
    WeftMessageEnd receive = end.side == WEFT_SENDS ? partner : end;
    const WeftMessageEnds *sends = &model->locations[send.location].ends[WEFT_SENDS];

    *message = (WeftMessage){
        .sender = send.location,
        .receiver = receive.location,
        .send = send,
        .receive = receive,
        .sent = get_time(&model->locations[send.location], WEFT_SENDS, send.row),
        .received = get_time(&model->locations[receive.location], WEFT_RECEIVES, receive.row),
        .communicator = sends->channels[weft_column_get(&sends->channel, send.row)].communicator,
        .tag = (WeftTag)weft_column_get(&sends->tag, send.row),
        .bytes = weft_column_get(&sends->bytes, send.row),
    };
    return TRUE;
}

static WeftSpan
get_span(const WeftSpanSource *base, WeftRow row)
{
    const Source *source = (const Source *)base;
    WeftMessageEnd partner;

    if (G_UNLIKELY(source->side == WEFT_TRANSFERS))
        return weft_message_table_get_request(
            source->model,
            (WeftMessageEnd){(WeftLocationId)(source->location - source->model->locations),
                             WEFT_TRANSFERS, row});
    if (!find_partner(source->model, source->location, source->side, row, &partner)) {
        WeftTicks posted =
            source->location->calls.span.start +
            (WeftTicks)weft_column_get(&source->location->ends[source->side].posted, row);

        return (WeftSpan){posted, posted};
    }

    WeftTicks own = get_time(source->location, source->side, row);
    WeftTicks other =
        get_time(&source->model->locations[partner.location], partner.side, partner.row);
    if (G_UNLIKELY(source->side == WEFT_SENDS && other < own && source->n_backward))
        ++*source->n_backward;
    return (WeftSpan){MIN(own, other), MAX(own, other)};
}

static WeftSpan
get_request_span(const WeftSpanSource *base, WeftRow row)
{
    const Source *source = (const Source *)base;
    const WeftMessageEnd end = {(WeftLocationId)(source->location - source->model->locations),
                                source->side, row};
    WeftSpan span = weft_message_table_get_request(source->model, end);

    if (G_UNLIKELY(weft_message_table_is_left_open(source->model, end)))
        span.end = source->model->duration;
    return span;
}

const WeftWish *
weft_message_table_find_wish(const WeftModel *model, WeftMessageEnd end)
{
    const WeftMessageEnds *ends = &model->locations[end.location].ends[end.side];

    for (WeftRowRange rest = {0, ends->n_wishes}; rest.first < rest.end;) {
        const WeftRow middle = rest.first + (rest.end - rest.first) / 2;

        if (ends->wishes[middle].row == end.row)
            return &ends->wishes[middle];
        rest = ends->wishes[middle].row < end.row ? (WeftRowRange){middle + 1, rest.end}
                                                  : (WeftRowRange){rest.first, middle};
    }
    return NULL;
}

WeftRow
weft_message_table_find_requests(const WeftModel *model, WeftLocationId location, WeftSide side,
                                 WeftSpan span, GArray *ranges)
{
    Source source = {{get_request_span}, model, &model->locations[location], side, NULL};

    return weft_span_index_find(&source.location->ends[side].requests, &source.source, span,
                                ranges);
}

WeftRow
weft_message_table_find(const WeftModel *model, WeftLocationId location, WeftSide side,
                        WeftSpan span, GArray *ranges)
{
    Source source = {{get_span}, model, &model->locations[location], side, NULL};

    return weft_span_index_find(&source.location->ends[side].index, &source.source, span, ranges);
}

guint64
weft_message_table_index(WeftModel *model, WeftLocationId id)
{
    WeftLocation *location = &model->locations[id];
    guint64 n_backward = 0;

    for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++) {
        Source source = {{get_span}, model, location, side, &n_backward};
        WeftMessageEnds *ends = &location->ends[side];
        guint64 longest = 0;

        ends->index = weft_span_index_build(&source.source, ends->posted.length, model->store);
        source.source.get = get_request_span;
        ends->requests = weft_span_index_build(&source.source, ends->posted.length, model->store);
        for (WeftRow row = 0; row < ends->pending.length; row++)
            longest = MAX(longest, weft_column_get(&ends->pending, row));
        ends->longest_pending = (WeftTicks)longest;
    }
    return n_backward;
}
