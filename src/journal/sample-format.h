/* The journal's records of sampled call stacks. */
#pragma once

#include "journal/thread-format.h"

/* A stack, by its innermost function. They count from 1 in the order of their definitions. */
typedef uint32_t WeftLocalFrame;

typedef struct {
    WeftRecord head;
    WeftLocalFrame caller; /* or 0 */
    WeftLocalCode code;
} WeftFrameRecord;

/* value: the frame; small: the periods that it stands for. With none, it only tells where a thread
 * stood that used no processor time, or that had hung. */
typedef struct {
    WeftTimeRecord timed;
    uint64_t thread;
} WeftSampleRecord;

_Static_assert(sizeof(WeftFrameRecord) == 16, "the journal's format");
_Static_assert(sizeof(WeftSampleRecord) == 24, "the journal's format");
