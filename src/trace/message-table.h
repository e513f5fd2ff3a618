/* Messages, read from the matched sends and receives of the locations. */
#pragma once

#include "trace/model.h"

/* One send or receive. */
typedef struct {
    WeftLocationId location;
    WeftSide side;
    WeftRow row;
} WeftMessageEnd;

typedef struct {
    WeftLocationId sender;
    WeftLocationId receiver;
    WeftMessageEnd send;    /* or the transfer */
    WeftMessageEnd receive; /* or the transfer again */
    WeftTicks sent;
    WeftTicks received; /* Before sent if the clocks disagree. */
    WeftCommunicatorId communicator;
    WeftTag tag;
    guint64 bytes;
} WeftMessage;

/* FALSE if @end has no partner. A one-sided transfer is given as a message in the direction of its
 * data, from its start to its completion, with its WeftTransferOperation as the tag. */
gboolean weft_message_table_get(const WeftModel *model, WeftMessageEnd end, WeftMessage *message);

/* From its posting to its completion, which are one moment for a blocking call. */
static inline WeftSpan
weft_message_table_get_request(const WeftModel *model, WeftMessageEnd end)
{
    const WeftLocation *location = &model->locations[end.location];
    const WeftMessageEnds *ends = &location->ends[end.side];
    const WeftTicks posted =
        location->calls.span.start + (WeftTicks)weft_column_get(&ends->posted, end.row);

    return (WeftSpan){posted, posted + (WeftTicks)weft_column_get(&ends->pending, end.row)};
}

static inline WeftChannel
weft_message_table_get_channel(const WeftModel *model, WeftMessageEnd end)
{
    const WeftMessageEnds *ends = &model->locations[end.location].ends[end.side];

    return ends->channels[weft_column_get(&ends->channel, end.row)];
}

static inline WeftEndTraits
weft_message_table_get_traits(const WeftModel *model, WeftMessageEnd end)
{
    return (WeftEndTraits)weft_column_get(&model->locations[end.location].ends[end.side].traits,
                                          end.row);
}

/* A send that nobody received, or a receive that never completed. Where the receiver has paused,
 * nothing can be said of a send. */
static inline gboolean
weft_message_table_is_left_open(const WeftModel *model, WeftMessageEnd end)
{
    const WeftMessageEnds *ends = &model->locations[end.location].ends[end.side];

    if (end.side != WEFT_SENDS)
        return weft_column_get(&ends->traits, end.row) & WEFT_END_UNFINISHED &&
               weft_column_get(&ends->skipped, end.row) == 0;
    if (G_LIKELY(weft_column_get(&ends->partner, end.row) != 0))
        return FALSE;

    const WeftRank peer = weft_message_table_get_channel(model, end).peer;
    return peer != WEFT_NONE && model->totals.unmatched[WEFT_SENDS] > 0 &&
           weft_column_get(&ends->skipped, end.row) == 0 &&
           model->processes[peer].n_locations > 0 &&
           model->locations[model->processes[peer].first_location]
                   .ends[WEFT_RECEIVES]
                   .skipped.width == 0;
}

/* Of a receive that is left open; NULL if the trace does not say. */
const WeftWish *weft_message_table_find_wish(const WeftModel *model, WeftMessageEnd end);

/* Appends to @ranges the rows of one side of a location that are between posting and completion
 * during @span, or are left open by its end, and returns their number. */
WeftRow weft_message_table_find_requests(const WeftModel *model, WeftLocationId location,
                                         WeftSide side, WeftSpan span, GArray *ranges);

/* Appends to @ranges the rows of one side of a location whose messages are under way during @span,
 * and returns their number. A row without a partner counts for the moment when it was posted. */
WeftRow weft_message_table_find(const WeftModel *model, WeftLocationId location, WeftSide side,
                                WeftSpan span, GArray *ranges);

/* Builds the indexes of a location, once all are matched. Returns how many of its sends were
 * received before they were sent. */
guint64 weft_message_table_index(WeftModel *model, WeftLocationId location, WeftStore *store);
