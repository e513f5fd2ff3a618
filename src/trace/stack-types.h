/* Samples of call stacks. They lie beside a location's calls, which are measured. Only where a
 * producer gives nothing but whole stacks are the calls made from them too. */
#pragma once

#include "trace/types.h"

typedef guint32 WeftFrameId;

/* A function with all its callers. Each such stack has one, which comes after its parent. */
typedef struct {
    WeftFrameId parent; /* or WEFT_NONE */
    WeftRegionId region;
    guint32 depth; /* from 1 */
} WeftFrame;

typedef struct {
    WeftTicks time;  /* from its location's start */
    WeftTicks ticks; /* What it stands for; 0 if it only tells where the thread stood at the end. */
    WeftRow frame;
} WeftStackSample;
