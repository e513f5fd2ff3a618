/* The chain of work, from rank to rank and without any waiting, that sets the length of the run. */
#pragma once

#include "analysis/diagnosis/waits.h"

typedef struct {
    WeftLocationId location;
    WeftSpan span;
} WeftStretch;

typedef struct {
    GArray *stretches; /* In order of time. Each starts where the one before ends. */
    WeftTicks length;
    WeftTicks *by_process;
    WeftLedger by_region; /* sorted; WEFT_NONE is the time outside all calls */
} WeftCriticalPath;

WeftCriticalPath weft_critical_path_find(const WeftWaits *waits);
void weft_critical_path_clear(WeftCriticalPath *path);
