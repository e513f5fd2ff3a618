/* The timing graph: a column for each set of ranks that run alike. */
#pragma once

#include "layout/graph/lines.h"

enum {
    /* So many columns, from the first in view, have lines. */
    WEFT_GRAPH_MAX_COLUMNS = 16,
};

typedef struct {
    GArray *strands; /* by rank */
    char *title;
    WeftProcessId leader; /* The first of all ranks that are alike, or WEFT_NONE if it has none. */
    GArray *lines;        /* or NULL */
} WeftGraphColumn;

/* An array of WeftGraphColumn, for the scope's part of the run between MPI_Init and MPI_Finalize.
 */
GArray *weft_timing_graph_recall(const WeftRequest *request, const WeftScope *scope);

static inline const WeftGraphColumn *
weft_timing_graph_get_column(const GArray *graph, guint column)
{
    return &g_array_index(graph, WeftGraphColumn, column);
}

static inline const WeftLine *
weft_timing_graph_get_line(const WeftGraphColumn *column, guint line)
{
    return &g_array_index(column->lines, WeftLine, line);
}

/* The columns that have lines. */
WeftRowRange weft_timing_graph_get_shown(const WeftRequest *request, const GArray *graph);

/* Where the process of @location is at @time. FALSE if that is not shown. */
gboolean weft_timing_graph_find(const WeftRequest *request, const GArray *graph,
                                WeftLocationId location, WeftTicks time, guint *column,
                                guint32 *line);

/* From how much of it on a line counts as on the critical path. */
#define WEFT_GRAPH_CRITICAL 0.25

void weft_timing_graph_write_dot(const WeftRequest *request, const WeftScope *scope, GString *dot);
