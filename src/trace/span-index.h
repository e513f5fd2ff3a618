/* Finds the rows of a table whose time spans overlap a range.
 *
 * Messages and collectives are only roughly in order of time, and a single one may last for the
 * whole run, so a binary search will not do. This is a tree over blocks of rows. Each node knows
 * enough to say that none or all of its rows overlap, so a search visits only the borders of its
 * result. It costs a byte a row. */
#pragma once

#include "trace/store.h"
#include "trace/types.h"

typedef struct {
    WeftSpan outer; /* The earliest start and the latest end. */
    WeftSpan inner; /* The latest start and the earliest end. */
} WeftSpanNode;

typedef struct {
    WeftSpanNode *nodes; /* Level by level, from the leaves up. */
    WeftRow n_rows;
} WeftSpanIndex;

/* A table whose rows have spans. Embed it at the head of a struct that says which table. */
typedef struct WeftSpanSource WeftSpanSource;
struct WeftSpanSource {
    WeftSpan (*get)(const WeftSpanSource *source, WeftRow row);
};

/* Asks @source once for each row. */
WeftSpanIndex weft_span_index_build(const WeftSpanSource *source, WeftRow n_rows, WeftStore *store);

WeftRow weft_span_index_count_nodes(const WeftSpanIndex *index);

/* Appends the rows that overlap @span to @ranges, an array of WeftRowRange, in rising order.
 * Returns their number. */
WeftRow weft_span_index_find(const WeftSpanIndex *index, const WeftSpanSource *source,
                             WeftSpan span, GArray *ranges);
