#include "config.h"

#include "trace/span-index.h"

enum {
    FAN_OUT_BITS = 5,
    FAN_OUT = 1 << FAN_OUT_BITS,
    MAX_LEVELS = 64 / FAN_OUT_BITS + 2,
};

/* Level 0 is the rows themselves; the last level has one node. */
typedef struct {
    WeftRow first[MAX_LEVELS];
    WeftRow length[MAX_LEVELS];
    guint top;
} Levels;

typedef struct {
    const WeftSpanIndex *index;
    const WeftSpanSource *source;
    Levels levels;
    WeftSpan span;
    GArray *ranges;
    WeftRow n_found;
} Search;

static Levels
plan_levels(WeftRow n_rows)
{
    Levels levels = {.length = {n_rows}};

    while (levels.length[levels.top] > 1 || (levels.top == 0 && n_rows > 0)) {
        guint below = levels.top++;

        levels.first[levels.top] = below ? levels.first[below] + levels.length[below] : 0;
        levels.length[levels.top] = (levels.length[below] + FAN_OUT - 1) / FAN_OUT;
    }
    return levels;
}

static inline WeftSpanNode
get_node(const WeftSpanIndex *index, const WeftSpanSource *source, const Levels *levels,
         guint level, WeftRow at)
{
    if (level > 0)
        return index->nodes[levels->first[level] + at];

    WeftSpan span = source->get(source, at);
    return (WeftSpanNode){span, span};
}

WeftRow
weft_span_index_count_nodes(const WeftSpanIndex *index)
{
    WeftRow count = index->n_rows == 1;

    for (WeftRow length = index->n_rows; length > 1; count += length)
        length = (length + FAN_OUT - 1) / FAN_OUT;
    return count;
}

WeftSpanIndex
weft_span_index_build(const WeftSpanSource *source, WeftRow n_rows, WeftStore *store)
{
    Levels levels = plan_levels(n_rows);
    WeftSpanIndex index = {.n_rows = n_rows};

    if (levels.top > 0)
        index.nodes = weft_store_new_rows(store, WeftSpanNode, weft_span_index_count_nodes(&index));

    for (guint level = 1; level <= levels.top; level++) {
        for (WeftRow at = 0; at < levels.length[level]; at++) {
            WeftRow end = MIN((at + 1) * FAN_OUT, levels.length[level - 1]);
            WeftSpanNode node = {{G_MAXINT64, G_MININT64}, {G_MININT64, G_MAXINT64}};

            for (WeftRow child = at * FAN_OUT; child < end; child++) {
                WeftSpanNode part = get_node(&index, source, &levels, level - 1, child);

                node.outer.start = MIN(node.outer.start, part.outer.start);
                node.outer.end = MAX(node.outer.end, part.outer.end);
                node.inner.start = MAX(node.inner.start, part.inner.start);
                node.inner.end = MIN(node.inner.end, part.inner.end);
            }
            index.nodes[levels.first[level] + at] = node;
        }
    }
    return index;
}

static void
add_rows(Search *search, WeftRowRange rows)
{
    GArray *ranges = search->ranges;
    WeftRowRange *last =
        search->n_found ? &g_array_index(ranges, WeftRowRange, ranges->len - 1) : NULL;

    search->n_found += rows.end - rows.first;
    if (last && last->end == rows.first)
        last->end = rows.end;
    else
        g_array_append_val(ranges, rows);
}

static void
visit(Search *search, guint level, WeftRow at)
{
    WeftSpanNode node = get_node(search->index, search->source, &search->levels, level, at);

    if (!weft_span_overlaps(node.outer, search->span))
        return;
    if (weft_span_overlaps(node.inner, search->span)) {
        guint shift = level * FAN_OUT_BITS;

        add_rows(search,
                 (WeftRowRange){at << shift, MIN((at + 1) << shift, search->index->n_rows)});
        return;
    }

    WeftRow end = MIN((at + 1) * FAN_OUT, search->levels.length[level - 1]);
    for (WeftRow child = at * FAN_OUT; child < end; child++)
        visit(search, level - 1, child);
}

WeftRow
weft_span_index_find(const WeftSpanIndex *index, const WeftSpanSource *source, WeftSpan span,
                     GArray *ranges)
{
    Search search = {index, source, plan_levels(index->n_rows), span, ranges, 0};

    if (index->n_rows > 0)
        visit(&search, search.levels.top, 0);
    return search.n_found;
}
