/* How the samples of one location divide the time that is measured for its calls. */
#pragma once

#include "analysis/scope.h"

typedef struct {
    WeftPathId path;
    WeftFrameId frame;
    WeftFrameId
        caller; /* From this one outwards, its frames are the path's own calls; or WEFT_NONE. */
    WeftTicks ticks;
} WeftSampledShare;

typedef struct {
    GArray *shares;   /* of WeftSampledShare */
    WeftTicks *ticks; /* By path: the sum of its shares. */
} WeftEstimates;

/* No path gets more than is @measured for it. It gets less if its thread slept, or had no core. */
WeftEstimates weft_estimates_make(const WeftScope *scope, WeftLocationId location,
                                  const WeftTicks *measured);
void weft_estimates_clear(WeftEstimates *estimates);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftEstimates, weft_estimates_clear)
