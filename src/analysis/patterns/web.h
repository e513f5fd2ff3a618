/* Who exchanges with whom during one phase: the graph that grids and meshes are recognised in. */
#pragma once

#include "analysis/patterns/ways.h"
#include "trace/id-map.h"

/* Two ranks that each send to the other again and again. */
typedef struct {
    WeftWay *ways[2];      /* From the lower rank, and back. */
    WeftRowRange posts[2]; /* Those of the phase. */
    guint32 ends[2];       /* In a web: the vertex that each way starts at. */
    gboolean is_local;     /* It begins and ends with the phase. */
} WeftTie;

static inline guint32
weft_tie_count_side(const WeftTie *tie, guint side)
{
    return (guint32)(tie->posts[side].end - tie->posts[side].first);
}

static inline guint32
weft_tie_count(const WeftTie *tie)
{
    return MIN(weft_tie_count_side(tie, 0), weft_tie_count_side(tie, 1));
}

/* A post well away from the start-up. */
static inline WeftRow
weft_tie_get_middle(const WeftTie *tie, guint side)
{
    return tie->posts[side].first + weft_tie_count_side(tie, side) / 2;
}

/* The bytes of a usual message. */
guint64 weft_tie_get_size(const WeftModel *model, const WeftTie *tie);

/* Each vertex lists its neighbours, which rise. */
typedef struct {
    guint32 n_vertices;
    guint32 *first; /* One more than the vertices. */
    guint32 *neighbours;
} WeftGraph;

/* Of an array of guint64: each a weft_id_pair of two vertices, and listed once. */
WeftGraph weft_graph_new(guint32 n_vertices, const GArray *edges);
void weft_graph_clear(WeftGraph *graph);

/* Its position among the neighbours, or WEFT_NONE. */
guint32 weft_graph_find(const WeftGraph *graph, guint32 vertex, guint32 neighbour);

/* WEFT_NONE for what cannot be reached. */
void weft_graph_measure_distances(const WeftGraph *graph, guint32 origin, guint32 *distances);

static inline guint32
weft_graph_get_degree(const WeftGraph *graph, guint32 vertex)
{
    return graph->first[vertex + 1] - graph->first[vertex];
}

typedef struct {
    WeftWayList traffic; /* All of its communicator. */
    GArray *ties;
    WeftRank *ranks; /* by vertex, rising */
    WeftGraph graph;
    guint32 *tie_of_neighbour;
} WeftWeb;

/* Of a copy of @ties. With @is_connected, only of the largest part that hangs together. */
WeftWeb weft_web_new(WeftWayList traffic, const GArray *ties, gboolean is_connected);
void weft_web_clear(WeftWeb *web);

static inline const WeftTie *
weft_web_get_tie(const WeftWeb *web, guint position)
{
    return &g_array_index(web->ties, WeftTie, position);
}

/* NULL if they are no neighbours. */
const WeftTie *weft_web_find_tie(const WeftWeb *web, guint32 vertex, guint32 neighbour);

/* WEFT_NONE if the rank has none. */
guint32 weft_web_find_vertex(const WeftWeb *web, WeftRank rank);

static inline gboolean
weft_web_is_complete(const WeftWeb *web)
{
    return web->ties->len == (guint64)web->graph.n_vertices * (web->graph.n_vertices - 1) / 2;
}

/* The middle one of an array of guint64, which it sorts. 0 if there is none. */
guint64 weft_numbers_take_median(GArray *numbers);
guint32 weft_web_get_median_count(const WeftWeb *web);

/* Moves the traffic of @tie into two borders of @pattern, between the parts at its ends. */
void weft_pattern_take_tie(WeftPattern *pattern, const WeftModel *model, const WeftTie *tie,
                           const guint32 parts[2]);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftGraph, weft_graph_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftWeb, weft_web_clear)
