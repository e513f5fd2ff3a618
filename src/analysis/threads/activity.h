/* What the threads of one process do together during a time. */
#pragma once

#include "analysis/diagnosis/roles.h"

/* In ticks. The first two are means over its threads. */
typedef struct {
    double computing;
    double offloading; /* in calls to a device */
    double held_up;    /* A thread is in MPI, and none works. */
} WeftActivity;

/* Its first thread and the members of its teams count. */
WeftActivity weft_activity_measure(const WeftModel *model, const guint8 *roles,
                                   const WeftProcess *process, WeftSpan span);
