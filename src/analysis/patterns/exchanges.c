#include "config.h"

#include "analysis/patterns/exchanges.h"

#include "analysis/patterns/chance.h"
#include "analysis/patterns/grid.h"
#include "analysis/patterns/steadiness.h"

/* Ties may be left out from one whose count is this much below the next. */
#define LEAST_GAP 1.45
/* So many of a pattern's ties begin and end with it. Else it is a slice of a longer one. */
#define LEAST_LOCAL 0.2
#define LEAST_DECLARED_SHARE 0.8
#define MAX_MESH_DENSITY 0.8
#define LEAST_MESH_COUNT_SHARE 0.05

enum {
    MAX_CUTS = 5,
    LEAST_MESH_RANKS = 4,
    SMALL_MESH_RANKS = 7,
    /* A tie with fewer messages, and at most half as many as most, is start-up or chance. */
    LEAST_RARE_COUNT = 4,
    N_PROBED_VERTICES = 8,
    N_TAG_SAMPLES = 4,
    /* In bytes: what a reduction sends, and a halo. */
    MAX_CONTROL_SIZE = 16,
    LEAST_DATA_SIZE = 64,
};

static GArray *
list_frequent(const GArray *ties, guint64 least)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(WeftTie));

    for (guint i = 0; i < ties->len; i++) {
        if (weft_tie_count(&g_array_index(ties, WeftTie, i)) >= least)
            g_array_append_val(kept, g_array_index(ties, WeftTie, i));
    }
    return kept;
}

static gboolean
is_phase(const WeftWeb *web)
{
    guint n_local = 0;

    for (guint i = 0; i < web->ties->len; i++)
        n_local += (guint)weft_web_get_tie(web, i)->is_local;
    return n_local >= LEAST_LOCAL * web->ties->len && weft_web_is_steady(web);
}

/* Whether any of a few of its tags is among @tags; with @adds, they are from then on. */
static gboolean
share_tags(const WeftModel *model, const WeftTie *tie, WeftIdMap *tags, gboolean adds)
{
    gboolean is_shared = FALSE;

    for (guint side = 0; side < 2; side++) {
        const WeftRow middle = weft_tie_get_middle(tie, side);

        for (WeftRow row = middle; row < MIN(middle + N_TAG_SAMPLES, tie->posts[side].end); row++) {
            const WeftTag tag = weft_way_get_crossing(model, tie->ways[side], row).tag;

            is_shared |= (adds ? weft_id_map_insert(tags, tag, 0)
                               : weft_id_map_lookup(tags, tag)) != WEFT_ID_ABSENT;
        }
    }
    return is_shared;
}

/* Some programs reduce by hand, through one rank. These are the ties without those that only serve
 * that, as their tags or sizes tell; or NULL if there are none such. */
static GArray *
list_without_hub(const WeftWeb *web)
{
    const WeftModel *model = web->traffic.model;
    g_auto(WeftIdMap) tags = {0};
    guint64 least_size = G_MAXUINT64;
    guint n_sharing = 0;
    guint32 hub = 0;

    while (hub < web->graph.n_vertices &&
           weft_graph_get_degree(&web->graph, hub) + 1 < web->graph.n_vertices)
        hub++;
    if (hub == web->graph.n_vertices || weft_web_is_complete(web))
        return NULL;

    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(WeftTie));
    for (guint pass = 0; pass < 2; pass++) {
        const guint n_others = kept->len;

        for (guint i = 0; i < web->ties->len; i++) {
            const WeftTie *tie = weft_web_get_tie(web, i);
            const guint64 size = weft_tie_get_size(model, tie);

            if ((tie->ends[0] == hub || tie->ends[1] == hub) != (pass == 1))
                continue;
            if (pass == 0) {
                const gsize before = tags.length;

                share_tags(model, tie, &tags, TRUE);
                n_sharing += tags.length == before;
                least_size = MIN(least_size, size);
            } else if (n_others == 0 ||
                       (2 * n_sharing >= n_others && !share_tags(model, tie, &tags, FALSE)) ||
                       (size <= MAX_CONTROL_SIZE && least_size >= LEAST_DATA_SIZE &&
                        weft_tie_count(tie) <
                            LEAST_GAP * weft_tie_count(&g_array_index(kept, WeftTie, 0)) &&
                        weft_way_get_bytes(model, tie->ways[0], tie->posts[0].first) <=
                            MAX_CONTROL_SIZE)) {
                continue;
            }
            g_array_append_vals(kept, tie, 1);
        }
    }
    return kept->len < web->ties->len ? g_steal_pointer(&kept) : NULL;
}

static WeftPattern *
try_grid(const WeftWeb *web, gboolean *is_regular)
{
    double n_messages = 0;

    if (!is_phase(web))
        return NULL;
    for (guint i = 0; i < 2 * web->ties->len; i++)
        n_messages += weft_tie_count_side(weft_web_get_tie(web, i / 2), i % 2);

    WeftPattern *pattern = weft_grid_follow_topology(web, LEAST_DECLARED_SHARE * n_messages);
    return pattern ? pattern : weft_grid_discover(web, is_regular);
}

/* Whether it looks the same from every rank, as rings and hypercubes do. */
static gboolean
is_uniform(const WeftWeb *web)
{
    const guint32 n = web->graph.n_vertices;
    g_autofree guint32 *distances = g_new(guint32, n);
    g_auto(WeftIdMap) sizes = {0};
    guint64 first = 0;

    for (guint32 vertex = 0; vertex < n; vertex++) {
        if (weft_graph_get_degree(&web->graph, vertex) != weft_graph_get_degree(&web->graph, 0))
            return FALSE;
    }
    for (guint32 vertex = 0; vertex < n; vertex += n / N_PROBED_VERTICES + 1) {
        guint64 hash = 0;

        weft_graph_measure_distances(&web->graph, vertex, distances);
        for (guint32 i = 0; i < n; i++)
            hash += weft_id_hash((guint64)distances[i] + 1);
        first = vertex == 0 ? hash : first;
        if (hash != first)
            return FALSE;
    }
    for (guint i = 0; i < web->ties->len; i++)
        weft_id_map_insert(&sizes, weft_tie_get_size(web->traffic.model, weft_web_get_tie(web, i)),
                           0);
    return sizes.length <= weft_graph_get_degree(&web->graph, 0);
}

/* In a tree that passes values up and down, no two messages cross. */
static gboolean
has_crossings(const WeftWeb *web)
{
    guint n_crossing = 0;

    for (guint i = 0; i < web->ties->len; i++) {
        const WeftTie *tie = weft_web_get_tie(web, i);

        n_crossing += (guint)weft_way_crosses(web->traffic.model, tie->ways[0],
                                              weft_tie_get_middle(tie, 0), tie->ways[1]);
    }
    return 2 * n_crossing > web->ties->len;
}

/* Whether all its ranks speak to all, or nearly. Pairs outside it count too, if they are as busy.
 */
static gboolean
is_dense(const WeftWeb *web)
{
    const double n = web->graph.n_vertices;
    const double usual = weft_web_get_median_count(web);
    double n_ways = 2.0 * web->ties->len;

    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++) {
        const WeftWayList ways = weft_way_list_of_source(web->traffic, web->ranks[vertex]);
        const WeftSpan life = weft_web_get_life(web, vertex);

        for (const WeftWay *way = ways.first; way < ways.end; way++) {
            const guint32 peer = weft_web_find_vertex(web, way->destination);
            const WeftRowRange posts = weft_way_find(way, life);

            n_ways += peer != WEFT_NONE && !weft_web_find_tie(web, vertex, peer) &&
                      LEAST_GAP * (double)(posts.end - posts.first) > usual;
        }
    }
    return n > SMALL_MESH_RANKS ? n_ways > MAX_MESH_DENSITY * n * (n - 1)
                                : n_ways + 1 >= n * (n - 1);
}

WeftPattern *
weft_mesh_take(const WeftWeb *web, WeftBasis basis)
{
    WeftPattern *pattern =
        weft_pattern_new(WEFT_PATTERN_MESH, weft_way_list_get_communicator(web->traffic));

    pattern->basis = basis;
    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++)
        weft_pattern_add_part(pattern, web->ranks[vertex]);
    for (guint i = 0; i < web->ties->len; i++)
        weft_pattern_take_tie(pattern, web->traffic.model, weft_web_get_tie(web, i),
                              weft_web_get_tie(web, i)->ends);
    return pattern;
}

static WeftPattern *
try_mesh(const WeftWeb *web)
{
    const WeftModel *model = web->traffic.model;
    const guint32 topology = model->communicators[web->traffic.first->communicator].topology;
    const gboolean is_declared =
        topology != WEFT_NONE && model->topologies[topology].is_graph &&
        model->topologies[topology].edges.end - model->topologies[topology].edges.first ==
            2 * (WeftRow)web->ties->len;
    const double n = web->graph.n_vertices;
    gboolean is_regular = FALSE;

    if (n < LEAST_MESH_RANKS || !is_phase(web))
        return NULL;

    WeftPattern *grid = weft_grid_discover(web, &is_regular);
    if (is_regular)
        return grid;
    if (is_declared)
        return weft_mesh_take(web, WEFT_BASIS_MPI);
    if (is_dense(web) || is_uniform(web) || (web->ties->len < n && !has_crossings(web)))
        return NULL;
    return weft_mesh_take(web, WEFT_BASIS_TRAFFIC);
}

/* Rising, as guint64. */
static GArray *
list_counts(const GArray *ties)
{
    GArray *counts = g_array_sized_new(FALSE, FALSE, sizeof(guint64), ties->len);

    for (guint i = 0; i < ties->len; i++)
        g_array_append_vals(counts, &(guint64){weft_tie_count(&g_array_index(ties, WeftTie, i))},
                            1);
    weft_numbers_take_median(counts);
    return counts;
}

GArray *
weft_ties_list_steady(const GArray *ties)
{
    g_autoptr(GArray) counts = list_counts(ties);
    double half = 0;
    guint64 usual = 0;

    /* The count of the tie that has the middle message. */
    for (guint i = 0; i < counts->len; i++)
        half += (double)g_array_index(counts, guint64, i) / 2;
    for (guint i = counts->len; i-- > 0 && half > 0;) {
        usual = g_array_index(counts, guint64, i);
        half -= (double)usual;
    }
    return list_frequent(
        ties, MIN(usual / 2 + 1,
                  MAX(LEAST_RARE_COUNT, (guint64)(LEAST_MESH_COUNT_SHARE * (double)usual))));
}

static WeftPattern *
find_mesh(WeftWayList traffic, const GArray *ties, const GArray *counts)
{
    g_autoptr(GArray) frequent = weft_ties_list_steady(ties);
    g_auto(WeftWeb) web = weft_web_new(traffic, frequent, TRUE);
    g_autoptr(GArray) without_hub = list_without_hub(&web);
    g_auto(WeftWeb) rest = without_hub ? weft_web_new(traffic, without_hub, TRUE) : (WeftWeb){0};
    WeftPattern *pattern =
        try_mesh(without_hub && rest.graph.n_vertices == web.graph.n_vertices ? &rest : &web);

    /* A start-up in which all speak to all may have been long. */
    if (!pattern && weft_web_is_complete(&web)) {
        g_autoptr(GArray) heavy = list_frequent(
            ties, (guint64)(LEAST_GAP * (double)g_array_index(counts, guint64, 0)) + 1);
        g_auto(WeftWeb) core = weft_web_new(traffic, heavy, TRUE);

        pattern = core.graph.n_vertices == web.graph.n_vertices ? try_mesh(&core) : NULL;
    }
    return pattern;
}

/* A grid may lie under rarer traffic, so the rarest ties are left out step by step. */
WeftPattern *
weft_exchange_pattern_find(WeftWayList traffic, const GArray *ties)
{
    g_autoptr(GArray) counts = list_counts(ties);
    WeftPattern *pattern = NULL;
    gboolean is_regular = FALSE;
    guint32 n_ranks = 0;

    for (guint i = 0, n_cuts = 0; i < counts->len && n_cuts < MAX_CUTS && !pattern && !is_regular;
         i++) {
        const guint64 least = g_array_index(counts, guint64, i);

        if (i > 0 && (double)least < LEAST_GAP * (double)g_array_index(counts, guint64, i - 1))
            continue;

        g_autoptr(GArray) frequent = list_frequent(ties, least);
        g_auto(WeftWeb) web = weft_web_new(traffic, frequent, TRUE);
        g_autoptr(GArray) without_hub = list_without_hub(&web);
        n_ranks = MAX(n_ranks, web.graph.n_vertices);
        n_cuts++;
        /* A few ranks may be strays too, but a corner of a mesh is no grid. */
        if (4 * (guint64)web.graph.n_vertices < 3 * (guint64)n_ranks)
            break;
        pattern = try_grid(&web, &is_regular);
        if (!pattern && !is_regular && without_hub) {
            g_auto(WeftWeb) rest = weft_web_new(traffic, without_hub, TRUE);

            pattern =
                rest.graph.n_vertices == web.graph.n_vertices ? try_grid(&rest, &is_regular) : NULL;
        }
    }
    return pattern || is_regular || ties->len == 0 ? pattern : find_mesh(traffic, ties, counts);
}

WeftPattern *
weft_exchange_pattern_find_whole(WeftWayList traffic, const GArray *ties)
{
    g_auto(WeftWeb) web = weft_web_new(traffic, ties, TRUE);
    gboolean is_regular = FALSE;

    for (guint i = 0; i < web.ties->len; i++)
        g_array_index(web.ties, WeftTie, i).is_local = TRUE;
    return web.ties->len == ties->len ? try_grid(&web, &is_regular) : NULL;
}
