/* What the samples of call stacks say of the computation. Those that were taken inside MPI, or in
 * any other call that is not computation, count nowhere: that time is measured. */
#pragma once

#include "analysis/scope.h"

/* Steps through those of one location. */
typedef struct {
    const WeftModel *model;
    const WeftLocation *location;
    WeftRowRange rows;
    WeftRow stride; /* 1 unless it is set to pass over some. */
    WeftRow step;   /* That the latest was taken in. */
} WeftStackWalk;

WeftStackWalk weft_stack_walk_begin(const WeftModel *model, WeftLocationId location, WeftSpan span);

/* NULL after the last. */
const WeftStackSample *weft_stack_walk_next(WeftStackWalk *walk);

typedef struct {
    double exclusive; /* in ticks */
    double inclusive;
    guint64 n_samples; /* inclusive */
} WeftFrameSum;

/* An array with a WeftFrameSum for each frame. */
GArray *weft_stacks_sum(const WeftScope *scope);

/* Makes the inclusive sums from the exclusive ones. */
void weft_stacks_sum_up(const WeftModel *model, WeftFrameSum *sums);

typedef struct {
    WeftRegionId region;
    double ticks;
} WeftSampledFunction;

/* From such sums: an array of the functions that were innermost, the longest first. */
GArray *weft_stacks_list_functions(const WeftModel *model, const GArray *sums);
