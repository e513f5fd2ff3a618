#include "config.h"

#include "analysis/patterns/web.h"

#include <stdlib.h>

enum {
    N_SIZE_SAMPLES = 3,
    /* So many posts before or after a phase belong to it, if they are all that is left there. */
    MAX_FRINGE = 2,
};

static int
compare_numbers(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

static int
compare_ids(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

guint64
weft_numbers_take_median(GArray *numbers)
{
    g_array_sort(numbers, compare_numbers);
    return numbers->len > 0 ? g_array_index(numbers, guint64, numbers->len / 2) : 0;
}

/* The median of a few in a row, from both directions. */
guint64
weft_tie_get_size(const WeftModel *model, const WeftTie *tie)
{
    guint64 sizes[2 * N_SIZE_SAMPLES];
    guint count = 0;

    for (guint side = 0; side < 2; side++) {
        const guint32 n_taken = MIN(weft_tie_count_side(tie, side), N_SIZE_SAMPLES);
        const WeftRow first =
            tie->posts[side].first + (weft_tie_count_side(tie, side) - n_taken) / 2;

        for (guint32 i = 0; i < n_taken; i++)
            sizes[count++] = weft_way_get_bytes(model, tie->ways[side], first + i);
    }
    qsort(sizes, count, sizeof *sizes, compare_numbers);
    return count > 0 ? sizes[count / 2] : 0;
}

WeftGraph
weft_graph_new(guint32 n_vertices, const GArray *edges)
{
    WeftGraph graph = {n_vertices, g_new0(guint32, (gsize)n_vertices + 2),
                       g_new0(guint32, 2 * (gsize)edges->len + 1)};

    for (guint i = 0; i < edges->len; i++) {
        graph.first[(g_array_index(edges, guint64, i) >> 32) + 2]++;
        graph.first[(guint32)g_array_index(edges, guint64, i) + 2]++;
    }
    for (guint32 i = 2; i < n_vertices + 2; i++)
        graph.first[i] += graph.first[i - 1];
    for (guint i = 0; i < edges->len; i++) {
        const guint32 a = (guint32)(g_array_index(edges, guint64, i) >> 32);
        const guint32 b = (guint32)g_array_index(edges, guint64, i);

        graph.neighbours[graph.first[a + 1]++] = b;
        graph.neighbours[graph.first[b + 1]++] = a;
    }
    for (guint32 i = 0; i < n_vertices; i++)
        qsort(&graph.neighbours[graph.first[i]], weft_graph_get_degree(&graph, i), sizeof(guint32),
              compare_ids);
    return graph;
}

void
weft_graph_clear(WeftGraph *graph)
{
    g_clear_pointer(&graph->first, g_free);
    g_clear_pointer(&graph->neighbours, g_free);
}

guint32
weft_graph_find(const WeftGraph *graph, guint32 vertex, guint32 neighbour)
{
    const guint32 *found =
        bsearch(&neighbour, &graph->neighbours[graph->first[vertex]],
                weft_graph_get_degree(graph, vertex), sizeof neighbour, compare_ids);

    return found ? (guint32)(found - graph->neighbours) : WEFT_NONE;
}

void
weft_graph_measure_distances(const WeftGraph *graph, guint32 origin, guint32 *distances)
{
    g_autofree guint32 *queue = g_new(guint32, graph->n_vertices);
    guint32 end = 0;

    memset(distances, 0xFF, graph->n_vertices * sizeof *distances);
    distances[origin] = 0;
    queue[end++] = origin;
    for (guint32 next = 0; next < end; next++) {
        for (guint32 i = graph->first[queue[next]]; i < graph->first[queue[next] + 1]; i++) {
            if (distances[graph->neighbours[i]] == WEFT_NONE) {
                distances[graph->neighbours[i]] = distances[queue[next]] + 1;
                queue[end++] = graph->neighbours[i];
            }
        }
    }
}

guint32
weft_web_find_vertex(const WeftWeb *web, WeftRank rank)
{
    const WeftRank *found =
        bsearch(&rank, web->ranks, web->graph.n_vertices, sizeof rank, compare_ids);

    return found ? (guint32)(found - web->ranks) : WEFT_NONE;
}

static WeftWeb
weave(WeftWayList traffic, GArray *ties)
{
    WeftWeb web = {traffic, ties, g_new0(WeftRank, 2 * (gsize)ties->len + 1)};
    g_autoptr(GArray) edges = g_array_sized_new(FALSE, FALSE, sizeof(guint64), ties->len);

    for (guint i = 0; i < 2 * ties->len; i++)
        web.ranks[i] = weft_web_get_tie(&web, i / 2)->ways[i % 2]->source;
    qsort(web.ranks, 2 * (gsize)ties->len, sizeof(WeftRank), compare_ids);
    for (guint i = 0; i < 2 * ties->len; i++) {
        if (i == 0 || web.ranks[i] != web.ranks[web.graph.n_vertices - 1])
            web.ranks[web.graph.n_vertices++] = web.ranks[i];
    }
    for (guint i = 0; i < ties->len; i++) {
        WeftTie *tie = &g_array_index(ties, WeftTie, i);

        for (guint side = 0; side < 2; side++)
            tie->ends[side] = weft_web_find_vertex(&web, tie->ways[side]->source);
        g_array_append_vals(edges, &(guint64){weft_id_pair(tie->ends[0], tie->ends[1])}, 1);
    }
    web.graph = weft_graph_new(web.graph.n_vertices, edges);
    web.tie_of_neighbour = g_new0(guint32, 2 * (gsize)ties->len + 1);
    for (guint i = 0; i < 2 * ties->len; i++) {
        const guint32 *ends = weft_web_get_tie(&web, i / 2)->ends;

        web.tie_of_neighbour[weft_graph_find(&web.graph, ends[i % 2], ends[1 - i % 2])] = i / 2;
    }
    return web;
}

static guint32
find_root(guint32 *parents, guint32 vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

WeftWeb
weft_web_new(WeftWayList traffic, const GArray *ties, gboolean is_connected)
{
    WeftWeb web = weave(traffic, g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftTie)),
                                                     ties->data, ties->len));
    g_autofree guint32 *parents = g_new0(guint32, web.graph.n_vertices + 1);
    g_autofree guint32 *sizes = g_new0(guint32, web.graph.n_vertices + 1);
    guint32 largest = 0;

    for (guint32 i = 0; i < web.graph.n_vertices; i++)
        parents[i] = i;
    for (guint i = 0; i < ties->len; i++) {
        const guint32 root = find_root(parents, weft_web_get_tie(&web, i)->ends[0]);

        parents[find_root(parents, weft_web_get_tie(&web, i)->ends[1])] = root;
    }
    for (guint32 i = 0; i < web.graph.n_vertices; i++) {
        if (++sizes[find_root(parents, i)] > sizes[largest])
            largest = find_root(parents, i);
    }
    if (!is_connected || sizes[largest] == web.graph.n_vertices)
        return web;

    GArray *kept = g_array_new(FALSE, FALSE, sizeof(WeftTie));
    for (guint i = 0; i < ties->len; i++) {
        if (find_root(parents, weft_web_get_tie(&web, i)->ends[0]) == largest)
            g_array_append_vals(kept, weft_web_get_tie(&web, i), 1);
    }
    weft_web_clear(&web);
    return weave(traffic, kept);
}

void
weft_web_clear(WeftWeb *web)
{
    g_clear_pointer(&web->ties, g_array_unref);
    g_clear_pointer(&web->ranks, g_free);
    g_clear_pointer(&web->tie_of_neighbour, g_free);
    weft_graph_clear(&web->graph);
}

const WeftTie *
weft_web_find_tie(const WeftWeb *web, guint32 vertex, guint32 neighbour)
{
    const guint32 position =
        vertex == WEFT_NONE ? WEFT_NONE : weft_graph_find(&web->graph, vertex, neighbour);

    return position == WEFT_NONE ? NULL : weft_web_get_tie(web, web->tie_of_neighbour[position]);
}

guint32
weft_web_get_median_count(const WeftWeb *web)
{
    g_autoptr(GArray) counts = g_array_sized_new(FALSE, FALSE, sizeof(guint64), web->ties->len);

    for (guint i = 0; i < web->ties->len; i++)
        g_array_append_vals(counts, &(guint64){weft_tie_count(weft_web_get_tie(web, i))}, 1);
    return (guint32)weft_numbers_take_median(counts);
}

/* Without the start-up and the ending, which differ in size from all between; with what a window
 * cut off. */
static WeftRowRange
trim(const WeftModel *model, const WeftWay *way, WeftRowRange posts)
{
    const WeftRow middle = (posts.first + posts.end) / 2;
    const guint64 usual = weft_way_get_bytes(model, way, middle);

    posts.first = posts.first <= MAX_FRINGE ? 0 : posts.first;
    posts.end = way->posts->len - posts.end <= MAX_FRINGE ? way->posts->len : posts.end;

    WeftRowRange core = posts;
    while (core.first < middle && core.first - posts.first <= MAX_FRINGE &&
           weft_way_get_bytes(model, way, core.first) != usual)
        core.first++;
    while (core.end > middle + 1 && posts.end - core.end <= MAX_FRINGE &&
           weft_way_get_bytes(model, way, core.end - 1) != usual)
        core.end--;
    for (WeftRow row = core.first; row < MIN(core.end, core.first + 2 * (WeftRow)N_SIZE_SAMPLES);
         row++) {
        if (weft_way_get_bytes(model, way, row) != usual)
            return posts;
    }
    return core.end - core.first >= 2 ? core : posts;
}

void
weft_pattern_take_tie(WeftPattern *pattern, const WeftModel *model, const WeftTie *tie,
                      const guint32 parts[2])
{
    for (guint side = 0; side < 2; side++) {
        const WeftBorder border = {
            weft_way_take(tie->ways[side], trim(model, tie->ways[side], tie->posts[side])),
            parts[side], parts[1 - side]};

        g_array_append_val(pattern->borders, border);
    }
}
