#pragma once

#include <stdbool.h>
#include <stdint.h>

/* When a run was last seen alive. A rank that hangs or computes writes nothing, so its journal does
 * not tell how long it did that. All zeros means that nobody watched. */
typedef struct {
    uint64_t realtime_ns;
    bool has_ended; /* By itself: a process that was in no call may have died long before. */
} WeftPulse;
