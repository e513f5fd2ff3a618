#include "config.h"

#include "trace/message-table.h"

/* What building the indexes of a table finds out. */
typedef struct {
    guint64 n_backward;
    WeftTicks longest_flight;
    WeftTicks longest_request;
    WeftTicks longest_pending;
} Survey;

typedef struct {
    WeftSpanSource source;
    const WeftModel *model;
    const WeftLocation *location;
    WeftSide side;
    Survey *survey;
} Source;

enum {
    FEW_ROWS = 32,
};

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

static inline WeftMessageEnd
get_end(const Source *source, WeftRow row)
{
    return (WeftMessageEnd){(WeftLocationId)(source->location - source->model->locations),
                            source->side, row};
}

/* From its own end to the other. */
static inline WeftSpan
get_way(const Source *source, WeftRow row)
{
    WeftMessageEnd partner;

    if (G_UNLIKELY(source->side == WEFT_TRANSFERS))
        return weft_message_table_get_request(source->model, get_end(source, row));
    if (!find_partner(source->model, source->location, source->side, row, &partner)) {
        WeftTicks posted =
            source->location->calls.span.start +
            (WeftTicks)weft_column_get(&source->location->ends[source->side].posted, row);

        return (WeftSpan){posted, posted};
    }
    return (WeftSpan){
        get_time(source->location, source->side, row),
        get_time(&source->model->locations[partner.location], partner.side, partner.row)};
}

static WeftSpan
get_span(const WeftSpanSource *source, WeftRow row)
{
    const WeftSpan way = get_way((const Source *)source, row);

    return (WeftSpan){MIN(way.start, way.end), MAX(way.start, way.end)};
}

static WeftSpan
get_request_span(const WeftSpanSource *base, WeftRow row)
{
    const Source *source = (const Source *)base;
    WeftSpan span = weft_message_table_get_request(source->model, get_end(source, row));

    if (G_UNLIKELY(weft_message_table_is_left_open(source->model, get_end(source, row))))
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

/* Mostly few rows were posted late enough to matter, and to look at those beats the index. */
static inline WeftRow
find(const Source *source, const WeftSpanIndex *index, WeftTicks longest, WeftSpan span,
     GArray *ranges)
{
    const WeftColumn *posted = &source->location->ends[source->side].posted;
    const WeftRow end =
        longest < 0
            ? 0
            : weft_column_count_up_to(posted, span.end - source->location->calls.span.start);
    const WeftTicks earliest = span.start - longest - source->location->calls.span.start;
    WeftRow n_found = 0;

    if (longest < 0 ||
        (end > FEW_ROWS && (WeftTicks)weft_column_get(posted, end - FEW_ROWS) >= earliest))
        return weft_span_index_find(index, &source->source, span, ranges);
    for (WeftRow row = weft_column_find_above(posted, (WeftRowRange){end - MIN(end, FEW_ROWS), end},
                                              earliest - 1);
         row < end; row++) {
        if (!weft_span_overlaps(source->source.get(&source->source, row), span))
            continue;
        if (n_found++ > 0 && g_array_index(ranges, WeftRowRange, ranges->len - 1).end == row)
            g_array_index(ranges, WeftRowRange, ranges->len - 1).end++;
        else
            g_array_append_vals(ranges, &(WeftRowRange){row, row + 1}, 1);
    }
    return n_found;
}

WeftRow
weft_message_table_find(const WeftModel *model, WeftLocationId location, WeftSide side,
                        WeftSpan span, GArray *ranges)
{
    const Source source = {{get_span}, model, &model->locations[location], side};
    const WeftMessageEnds *ends = &source.location->ends[side];

    return find(&source, &ends->index, ends->longest_flight, span, ranges);
}

WeftRow
weft_message_table_find_requests(const WeftModel *model, WeftLocationId location, WeftSide side,
                                 WeftSpan span, GArray *ranges)
{
    const Source source = {{get_request_span}, model, &model->locations[location], side};
    const WeftMessageEnds *ends = &source.location->ends[side];

    return find(&source, &ends->requests, ends->longest_request, span, ranges);
}

static WeftSpan
survey_span(const WeftSpanSource *source, WeftRow row)
{
    Survey *survey = ((const Source *)source)->survey;
    const WeftSpan way = get_way((const Source *)source, row);

    survey->n_backward += way.end < way.start;
    survey->longest_flight = MAX(survey->longest_flight, way.end - way.start);
    return (WeftSpan){MIN(way.start, way.end), MAX(way.start, way.end)};
}

static WeftSpan
survey_request(const WeftSpanSource *base, WeftRow row)
{
    const Source *source = (const Source *)base;
    const WeftSpan span = get_request_span(base, row);

    source->survey->longest_request = MAX(source->survey->longest_request, span.end - span.start);
    source->survey->longest_pending =
        MAX(source->survey->longest_pending,
            (WeftTicks)weft_column_get(&source->location->ends[source->side].pending, row));
    return span;
}

guint64
weft_message_table_index(WeftModel *model, WeftLocationId id, WeftStore *store)
{
    WeftLocation *location = &model->locations[id];
    guint64 n_backward = 0;

    for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++) {
        Survey survey = {0};
        Source source = {{survey_span}, model, location, side, &survey};
        WeftMessageEnds *ends = &location->ends[side];

        ends->index = weft_span_index_build(&source.source, ends->posted.length, store);
        source.source.get = survey_request;
        ends->requests = weft_span_index_build(&source.source, ends->posted.length, store);
        ends->longest_pending = survey.longest_pending;
        ends->longest_request = survey.longest_request;
        ends->longest_flight =
            side == WEFT_RECEIVES || survey.n_backward > 0 ? -1 : survey.longest_flight;
        n_backward += side == WEFT_SENDS ? survey.n_backward : 0;
    }
    return n_backward;
}
