/* A model with other times, which shares all else with its source. */
#pragma once

#include "trace/model.h"

/* From this time of a location on, its events are later by that much. */
typedef struct {
    WeftTicks from;
    WeftTicks shift;
} WeftShift;

/* @shifts has an array of WeftShift for each location, in which both members rise. The first holds
 * from the start. @source must outlive the result, which counts from its own first event. */
WeftModel *weft_retiming_apply(const WeftModel *source, const GPtrArray *shifts);
