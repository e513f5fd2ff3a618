/* Why the rank that a wait needed was late.
 *
 * The two ranks are compared from when they were last in step. What the late one spent more in any
 * region is its own delay. What it waited more, it only passes on. */
#pragma once

#include "analysis/diagnosis/waits.h"

typedef struct {
    guint32 culprit;    /* The late rank's longest step in the region where it lost most. */
    guint32 first_wait; /* Its own waits since they were in step, up to the one that it ended. */
    guint32 end_wait;
    float passed_on; /* The share of the wait that is due to those. */
} WeftDelay;

/* An array by location, of arrays by wait. */
WeftDelay **weft_delays_find(const WeftWaits *waits, WeftStore *store, WeftProgress *progress);
