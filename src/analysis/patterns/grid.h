/* Recognises a regular decomposition in a web. What it finds takes its traffic out of the ways. */
#pragma once

#include "analysis/patterns/web.h"

/* A grid that the program declared, to MPI or to Weft. */
typedef struct {
    WeftGrid grid;
    WeftBasis basis;
    const WeftRank *ranks; /* by place */
    guint32 n_places;
} WeftGridPlan;

/* NULL unless that grid explains that many messages, and most of its faces have some. */
WeftPattern *weft_grid_follow_plan(const WeftWeb *web, const WeftGridPlan *plan,
                                   double least_messages);

/* The same for the first of MPI's grids on just the ranks of @web that does. */
WeftPattern *weft_grid_follow_topology(const WeftWeb *web, double least_messages);

/* Without a plan. @is_regular tells that it is a grid, even if one of too many dimensions. */
WeftPattern *weft_grid_discover(const WeftWeb *web, gboolean *is_regular);
