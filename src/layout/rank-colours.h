/* A colour for each rank: its own where there are few, else its place on a scale. */
#pragma once

#include "layout/legend.h"

WeftInk weft_rank_get_ink(const WeftModel *model, WeftRank rank);
void weft_rank_colours_add_keys(const WeftModel *model, WeftLegend *legend);
