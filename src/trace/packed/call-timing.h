/* The statistics of a packed run's calls, by their region and site, over all locations. With
 * summary timing, they are all that tells how much the calls varied. */
#pragma once

#include "pack/statistic.h"
#include "trace/model.h"

/* In ticks. */
typedef struct {
    WeftRegionId region;
    WeftSiteId site; /* or WEFT_NONE */
    WeftTally duration;
    WeftTally before; /* The time since the event before the call. */
} WeftCallTiming;

/* An array of WeftCallTiming. @model, which is new, gets the names, and no events. */
GArray *weft_call_timing_read(const char *path, WeftModel *model, GError **error);
