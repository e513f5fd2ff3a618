/* Finds the phases in which ranks of one communicator exchange with steady neighbours.
 *
 * A phase spreads from one pair of ranks to the pairs around it that exchange for as long, or
 * longer. Short phases are taken first, since a pair that is in two lasts through both. */
#pragma once

#include "analysis/patterns/web.h"

/* Appends its grids and meshes. */
void weft_phases_find(WeftWayList traffic, GPtrArray *patterns, WeftProgress *progress);

/* An array of WeftTie: the pairs that have at least @least messages each way in @span. */
GArray *weft_ties_list(WeftWayList traffic, WeftSpan span, guint least);
