/* A stretch of one location's events, folded. It stands by itself: what blocks have in common is
 * shared only when they are written. */
#pragma once

#include "pack/statistic.h"

/* A shape of N events has N + 1 slots. Slot 0 is its timed attribute, slot I the interval before
 * its event I, and slot N the gap between the step before and its first event. */
enum {
    WEFT_TIMED_SLOT = 0,
};

typedef struct {
    uint32_t shape;
    uint32_t slot;
    uint32_t previous; /* For a gap, 1 more than the shape of the step before; else 0. */
} WeftSlotKey;

typedef struct {
    WeftSlotKey key;
    WeftTally tally;
} WeftSlotTally;

typedef struct {
    uint64_t start; /* The times of its first and last event. */
    uint64_t end;
    uint64_t n_events;
    uint64_t n_values;
    WeftBytes shapes; /* each as a part */
    uint32_t n_shapes;
    WeftBytes rows;
    uint64_t *firsts;
    size_t n_columns;
    /* With summary timing. */
    WeftSlotTally *tallies;
    size_t n_tallies;
    /* With exact timing. From noise_start on, it does not compress. */
    WeftBytes times;
    size_t noise_start;
} WeftBlock;

/* All zeros is empty. */
typedef struct {
    WeftBlock *blocks;
    size_t n_blocks;
} WeftBlockList;

void weft_block_list_clear(WeftBlockList *list);
