/* The traffic between ranks, pair by pair. Each pattern that is found takes its own out of it.
 *
 * One-sided transfers and collectives among neighbours count as messages, and what travels in a
 * sub-grid counts for the grid that it was cut from. It takes 16 bytes a message. */
#pragma once

#include "analysis/patterns/pattern.h"

typedef struct {
    GArray *ways; /* of WeftWay by communicator, source and destination */
    guint64 count;
    double bytes;
} WeftWays;

/* The ways of one communicator, or of one rank there. */
typedef struct {
    const WeftModel *model;
    WeftWay *first;
    WeftWay *end;
} WeftWayList;

/* What a post stands for. */
typedef struct {
    WeftTicks sent;
    WeftTicks received;
    WeftTag tag;
    guint64 bytes;
    WeftSubject subject;
} WeftCrossing;

/* The posts lie in @store. */
WeftWays weft_ways_build(const WeftModel *model, WeftStore *store, WeftProgress *progress);
void weft_ways_clear(WeftWays *ways);

static inline WeftCommunicatorId
weft_way_list_get_communicator(WeftWayList list)
{
    return list.first < list.end ? list.first->communicator : WEFT_NONE;
}

WeftWayList weft_way_list_of_source(WeftWayList list, WeftRank source);

/* NULL if there is none. */
WeftWay *weft_way_list_find(WeftWayList list, WeftRank source, WeftRank destination);

static inline WeftPost *
weft_way_get_post(const WeftWay *way, WeftRow position)
{
    return &way->posts->rows[position];
}

/* The posts in @span. */
WeftRowRange weft_way_find(const WeftWay *way, WeftSpan span);

WeftCrossing weft_way_get_crossing(const WeftModel *model, const WeftWay *way, WeftRow position);
guint64 weft_way_get_bytes(const WeftModel *model, const WeftWay *way, WeftRow position);

/* From when the destination was ready for it. */
WeftTicks weft_way_get_posting(const WeftModel *model, const WeftWay *way, WeftRow position);

/* Whether it was sent before the latest in the other direction had arrived, and that before it. */
gboolean weft_way_crosses(const WeftModel *model, const WeftWay *way, WeftRow position,
                          const WeftWay *back);

/* Moves those posts to a way of their own. */
WeftWay weft_way_take(WeftWay *way, WeftRowRange posts);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftWays, weft_ways_clear)
