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
    GArray *flows; /* of WeftFlow, the heaviest first */
    gboolean is_thinned;
} WeftSums;

WeftSums weft_sums_begin(const WeftStage *stage);
void weft_sums_add_edges(WeftSums *sums, WeftShow show, WeftScene *scene);
void weft_sums_clear(WeftSums *sums);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftSums, weft_sums_clear)
