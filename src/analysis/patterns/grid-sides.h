/* Decides what the graph of a grid leaves open, from the counts, tags, sizes and order of its
 * messages. */
#pragma once

#include "analysis/patterns/grid-form.h"

/* Joins two sides of 2 into a periodic one of 4 where messages go round them, and makes a side of 2
 * periodic where it has two exchanges. Then turns the grid so that ranks rise as far as they can.
 */
WeftClues weft_grid_sides_settle(WeftGridForm *form, const WeftWeb *web);

/* Only the second of these. It passes over places whose vertex is WEFT_NONE. */
WeftClues weft_grid_sides_find_doubled(WeftGridForm *form, const WeftWeb *web);
