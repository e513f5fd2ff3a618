/* The time per region, over all locations. */
#pragma once

#include "trace/model.h"

typedef struct {
    WeftRegionId region;
    guint64 calls;
    double inclusive_s; /* A recursive call counts again inside its caller. */
    double exclusive_s;
} WeftProfileRow;

/* An array of WeftProfileRow for the regions that were called, most exclusive time first. */
GArray *weft_profile_compute(const WeftModel *model);
