/* Sums of the messages and one-sided transfers in a scope. With only totals they are of the whole
 * run, of any tag and size, and their time is NAN. */
#pragma once

#include "analysis/scope.h"

typedef struct {
    guint64 count;
    double bytes;
    /* From sending to receiving. Messages that arrive before they leave have no time. */
    double ticks;
    double timed_bytes;
} WeftTraffic;

static inline void
weft_traffic_add(WeftTraffic *traffic, const WeftMessage *message)
{
    traffic->count++;
    traffic->bytes += (double)message->bytes;
    if (message->received > message->sent) {
        traffic->ticks += (double)(message->received - message->sent);
        traffic->timed_bytes += (double)message->bytes;
    }
}

static inline void
weft_traffic_merge(WeftTraffic *traffic, const WeftTraffic *other)
{
    traffic->count += other->count;
    traffic->bytes += other->bytes;
    traffic->ticks += other->ticks;
    traffic->timed_bytes += other->timed_bytes;
}

static inline double
weft_traffic_get_seconds(const WeftModel *model, const WeftTraffic *traffic)
{
    return traffic->ticks / (double)model->ticks_per_second;
}

/* Bytes a second; NAN if no message has a time. */
double weft_traffic_get_rate(const WeftModel *model, const WeftTraffic *traffic);

typedef struct {
    guint32 source;
    guint32 destination;
    WeftTraffic traffic;
} WeftFlow;

/* An array of WeftFlow by source, then destination, for the pairs that have any traffic. A process
 * counts as @bin_of_process of it, or as itself without that. */
GArray *weft_traffic_by_pair(const WeftScope *scope, const guint32 *bin_of_process);

typedef struct {
    WeftTraffic messages;
    guint64 n_collectives;   /* that begin in the scope's time, */
    double collective_bytes; /* and what all their ranks send */
} WeftCommunicatorUse;

/* One for each communicator of the model. */
WeftCommunicatorUse *weft_traffic_by_communicator(const WeftScope *scope);

/* Stores those two with the index, for a scope as in analysis/stored-sums.h. */
gboolean weft_traffic_prepare(const WeftScope *scope, GError **error);

/* For each communicator, whether a message or a collective is under way on it at @time. */
guint8 *weft_traffic_find_busy(const WeftModel *model, WeftTicks time);
