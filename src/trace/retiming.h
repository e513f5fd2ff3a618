/* A model with other times, which shares all else with its source. */
#pragma once

#include "trace/model.h"

/* From this time of a location on, its events are later by that much. */
typedef struct {
    WeftTicks from;
    WeftTicks shift;
    double stretch; /* The shift grows by this with each tick; at least -1. */
} WeftShift;

static inline WeftTicks
weft_shift_apply(const WeftShift *shift, WeftTicks time)
{
    const double growth = shift->stretch * (double)(time - shift->from);

    return time + shift->shift + (WeftTicks)MIN(growth, (double)WEFT_MAX_TICKS);
}

/* @shifts has an array of WeftShift for each location, in order, which never turn time back. The
 * first holds from the start. @source must outlive the result, which counts from its own first
 * event. */
WeftModel *weft_retiming_apply(const WeftModel *source, const GPtrArray *shifts);
