/* What a collective asks of a network, as a good MPI would do it: a tree for the latency, and a
 * pipeline for the bytes. The recorder's slower network and the prediction both go by this, so that
 * each can be held against the other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whose entries a rank's result depends on. */
typedef enum {
    WEFT_AWAITS_NOBODY,
    WEFT_AWAITS_ROOT,
    WEFT_AWAITS_ALL,
    WEFT_AWAITS_EARLIER, /* The ranks up to itself. */
    WEFT_AWAITS_NEIGHBOURS,
} WeftAwaited;

/* One rank's part. Bytes count once for each rank that they go to or come from, itself included. */
typedef struct {
    unsigned operation; /* As OTF2 numbers them. */
    bool is_among_neighbours;
    bool is_root;
    uint32_t n_ranks;
    uint64_t sent;
    uint64_t received;
} WeftCollectiveRole;

/* It ends no sooner than this many latencies and bytes after the last entry that it awaits, and no
 * sooner than the bytes after its own. */
typedef struct {
    WeftAwaited awaited;
    unsigned n_latencies;
    double bytes;
} WeftCollectiveCost;

WeftCollectiveCost weft_collective_cost_of(WeftCollectiveRole role);
