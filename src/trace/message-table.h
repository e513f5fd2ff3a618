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

/* Appends to @ranges the rows of one side of a location whose messages are under way during @span,
 * and returns their number. A row without a partner counts for the moment when it was posted. */
WeftRow weft_message_table_find(const WeftModel *model, WeftLocationId location, WeftSide side,
                                WeftSpan span, GArray *ranges);

/* Builds the indexes of a location, once all are matched. Returns how many of its sends were
 * received before they were sent. */
guint64 weft_message_table_index(WeftModel *model, WeftLocationId location);
