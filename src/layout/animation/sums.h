/* What a topology shows of a whole range: the traffic on its edges, and a figure for each rank. */
#pragma once

#include "layout/animation/show.h"

typedef struct {
    WeftHeat edges;
    WeftHeat ranks;
    WeftInk *inks; /* by seat; NULL while ranks show their state */
    WeftTraffic all;
    WeftTraffic stray; /* between ranks that the declared topology does not join */
    WeftTraffic between_nodes;
    guint n_pairs;
    guint n_drawn;
} WeftSums;

/* Also draws the edges. */
WeftSums weft_sums_add(WeftShow *show, WeftScene *scene);
void weft_sums_clear(WeftSums *sums);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftSums, weft_sums_clear)
