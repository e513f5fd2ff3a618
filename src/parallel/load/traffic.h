/* One round of a load's pattern at a time. This header needs no MPI. */
#pragma once

#include "parallel/load/options.h"
#include "parallel/replay/part.h"

typedef struct WeftLoadTraffic WeftLoadTraffic;

/* What this rank has done. */
typedef struct {
    guint64 messages;
    guint64 bytes;
    gint64 latency; /* nanoseconds; negative if it has none to tell */
} WeftLoadRound;

/* Both are collective, and so are their errors. @part is for a replay, and else NULL. */
WeftLoadTraffic *weft_load_traffic_new(const WeftLoadOptions *options, WeftReplayPart *part,
                                       GError **error);
gboolean weft_load_traffic_do_round(WeftLoadTraffic *traffic, WeftLoadRound *round, GError **error);
void weft_load_traffic_free(WeftLoadTraffic *traffic);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLoadTraffic, weft_load_traffic_free)
