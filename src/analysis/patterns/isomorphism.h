/* Finds how two graphs are the same one under other names.
 *
 * Vertices are told apart by their distances from a few landmarks, which are matched by trial. In
 * grids a few are enough. The search is bounded, so for other graphs it may miss a match. */
#pragma once

#include "analysis/patterns/web.h"

/* Each side has @n_layers graphs on the same vertices, and each layer must match. Fills in the
 * vertex of @actual for each of @model. */
gboolean weft_graphs_match(const WeftGraph *model, const WeftGraph *actual, guint n_layers,
                           guint32 *vertices);
