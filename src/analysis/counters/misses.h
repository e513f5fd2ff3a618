/* The region whose cache misses stand out from those of the rest of the program. */
#pragma once

#include "analysis/counters/gauges.h"
#include "analysis/diagnosis/ledger.h"

typedef struct {
    WeftInstance instance; /* Its longest step; without a location if no region stands out. */
    WeftGauge gauge;
    double rate;
    double usual_rate;
    double ticks; /* The region's, over all threads. */
} WeftMisses;

WeftMisses weft_misses_find(const WeftModel *model, WeftSpan span);
