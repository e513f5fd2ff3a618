/* What samples of call stacks add to a diagnosis. */
#pragma once

#include "analysis/diagnosis/hang.h"

/* The innermost function that has most of what the location of @work computes there beyond its
 * peers; WEFT_NONE if the samples do not tell. The peers are its like on the ranks that are not
 * among @ranks, or without those, the other threads of its process. */
WeftRegionId weft_sampled_find_excess(const WeftTurns *turns, WeftInstance work,
                                      const GArray *ranks);

/* Ranks that stand at the same place where the trace ends. */
typedef struct {
    GArray *ranks;
    WeftInstance call; /* The last step of the first. */
    WeftFrameId frame; /* Up to the call of MPI that they are in, if any; or WEFT_NONE. */
    gboolean is_in_mpi;
    gboolean is_of_workers; /* These are not their main threads. */
} WeftStackGroup;

/* A location that was caught between two polls counts as in the first. */
WeftInstance weft_sampled_prefer_poll(const WeftTurns *turns, WeftInstance last);

/* The stack that a location has in its last step, as for a group. */
WeftFrameId weft_sampled_find_last(const WeftTurns *turns, WeftInstance last);

/* An array of WeftStackGroup: those outside MPI first, then the smallest. It is empty if the run
 * has finished, or has no samples. */
GArray *weft_sampled_group_last(const WeftTurns *turns, const WeftHang *hang);
