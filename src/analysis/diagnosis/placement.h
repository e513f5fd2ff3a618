/* What is wrong with where the threads ran. */
#pragma once

#include "analysis/diagnosis/waits.h"

/* More threads are bound to some processors than there are of those. */
typedef struct {
    WeftNodeId node;
    WeftLocationId location; /* The first of them. Its processors are those that are meant. */
    guint32 n_cpus;
    guint32 n_threads;
    double loss; /* The share of their speed that another binding would give back. */
} WeftCrowding;

typedef struct {
    GArray *crowdings;    /* The worst first. */
    guint8 *is_crowded;   /* by process */
    guint32 n_idle_nodes; /* Those with many cores unused, */
    WeftNodeId idlest;    /* and the one with most. */
    guint32 n_cores;      /* On that one. */
    guint32 n_used;
    GArray *slow_nodes; /* of WeftNodeId: every rank there computes longer, all the time. */
    double slowness;    /* How many times as long, on the first of them. */
} WeftPlacement;

WeftPlacement weft_placement_find(const WeftTurns *turns, WeftSpan phase);
void weft_placement_clear(WeftPlacement *placement);

/* For the file that finds them. */
void weft_placement_find_slow_nodes(WeftPlacement *placement, const WeftTurns *turns,
                                    WeftSpan phase);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftPlacement, weft_placement_clear)
