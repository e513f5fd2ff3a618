/* Decides whether the ties of one phase are a grid, a mesh, or neither. */
#pragma once

#include "analysis/patterns/web.h"

/* NULL for neither. A pattern takes its traffic out of the ways, and so ends the use of @ties. */
WeftPattern *weft_exchange_pattern_find(WeftWayList traffic, const GArray *ties);

/* Without those that are too rare to be a boundary of a mesh. */
GArray *weft_ties_list_steady(const GArray *ties);

/* Of all the ties of @web. Its first parts are the web's vertices. */
WeftPattern *weft_mesh_take(const WeftWeb *web, WeftBasis basis);

/* The same, but only a grid that all of @ties make up. */
WeftPattern *weft_exchange_pattern_find_whole(WeftWayList traffic, const GArray *ties);
