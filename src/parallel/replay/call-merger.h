/* Puts the calls of a rank's threads in one order, in which a single thread can make them.
 *
 * That is the order of time. A blocking call that another thread's call overlaps might wait for
 * that very call, so it is split into a non-blocking one at its start and a wait at its end. */
#pragma once

#include "parallel/replay/part.h"

typedef struct WeftCallMerger WeftCallMerger;

/* @locations is an array of WeftLocationId. */
WeftCallMerger *weft_call_merger_new(WeftReplayPart *part, const GArray *locations);
void weft_call_merger_free(WeftCallMerger *merger);

gboolean weft_call_merger_next(WeftCallMerger *merger, WeftReplayCall *call);
gboolean weft_call_merger_is_damaged(const WeftCallMerger *merger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCallMerger, weft_call_merger_free)
