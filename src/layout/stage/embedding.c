#include "config.h"

#include "layout/stage/embedding.h"

#include "layout/geometry.h"
#include "trace/id-map.h"

#include <math.h>
#include <stdlib.h>

/* In lengths of an edge. */
#define LEAST_DISTANCE 0.7
#define JITTER 0.05
#define GRID_ASPECT 1.6

enum {
    MAX_REFINED = 256,
    MAX_PIVOTS = 32,
    POWER_ROUNDS = 200,
    STRESS_ROUNDS = 150,
    SPREADING_ROUNDS = 60,
};

typedef struct {
    guint32 n;
    guint32 *first; /* Where each vertex's neighbours begin. */
    guint32 *neighbours;
    guint32 n_pivots;
    double *distances; /* pivot * n + vertex */
    WeftPoint *points;
} Graph;

static void
link_vertices(Graph *graph, const GArray *edges)
{
    for (guint i = 0; i < edges->len; i++) {
        graph->first[g_array_index(edges, WeftGraphEdge, i).from]++;
        graph->first[g_array_index(edges, WeftGraphEdge, i).to]++;
    }
    for (guint32 vertex = 1; vertex <= graph->n; vertex++)
        graph->first[vertex] += graph->first[vertex - 1];
    for (guint i = 0; i < edges->len; i++) {
        const WeftGraphEdge edge = g_array_index(edges, WeftGraphEdge, i);

        graph->neighbours[--graph->first[edge.from]] = edge.to;
        graph->neighbours[--graph->first[edge.to]] = edge.from;
    }
}

/* What cannot be reached lies just beyond what can. */
static void
measure_from(const Graph *graph, guint32 start, double *distances)
{
    g_autofree guint32 *queue = g_new(guint32, graph->n);
    guint32 n_queued = 1;

    for (guint32 vertex = 0; vertex < graph->n; vertex++)
        distances[vertex] = -1;
    distances[queue[0] = start] = 0;
    for (guint32 next = 0; next < n_queued; next++) {
        for (guint32 i = graph->first[queue[next]]; i < graph->first[queue[next] + 1]; i++) {
            if (distances[graph->neighbours[i]] < 0)
                distances[queue[n_queued++] = graph->neighbours[i]] = distances[queue[next]] + 1;
        }
    }

    const double beyond = MAX(distances[queue[n_queued - 1]] + 1, sqrt(graph->n) / 2 + 1);
    for (guint32 vertex = 0; vertex < graph->n; vertex++)
        distances[vertex] = distances[vertex] < 0 ? beyond : distances[vertex];
}

/* Each pivot is the vertex furthest from those before. Leaves their squared distances, centred. */
static void
choose_pivots(Graph *graph)
{
    const guint32 n = graph->n;
    g_autofree double *nearest = g_new0(double, n);
    g_autofree double *means = g_new0(double, n);
    guint32 pivot = 0;

    for (guint32 i = 0; i < graph->n_pivots; i++) {
        double *row = graph->distances + (gsize)i * n;
        double mean = 0;

        measure_from(graph, pivot, row);
        for (guint32 vertex = 0; vertex < n; vertex++) {
            nearest[vertex] = i == 0 ? row[vertex] : MIN(nearest[vertex], row[vertex]);
            row[vertex] *= row[vertex];
            mean += row[vertex] / n;
        }
        for (guint32 vertex = 0; vertex < n; vertex++) {
            pivot = nearest[vertex] > nearest[pivot] ? vertex : pivot;
            means[vertex] += (row[vertex] -= mean) / graph->n_pivots;
        }
    }
    for (gsize i = 0; i < (gsize)graph->n_pivots * n; i++)
        graph->distances[i] -= means[i % n];
}

static double
multiply(const double *a, const double *b, guint32 length)
{
    double sum = 0;

    for (guint32 i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The strongest direction of @matrix that is at right angles to @other. */
static void
find_direction(const double *matrix, guint32 size, const double *other, double *direction)
{
    for (guint32 i = 0; i < size; i++)
        direction[i] = cos(i * (other[0] == 0 ? 1.0 : 2.3)) + 1.0 / (i + 1);
    for (guint round = 0; round < POWER_ROUNDS; round++) {
        double next[MAX_PIVOTS] = {0};

        for (guint32 i = 0; i < size; i++)
            next[i] = multiply(matrix + (gsize)i * size, direction, size);

        const double shared = multiply(next, other, size);
        for (guint32 i = 0; i < size; i++)
            next[i] -= shared * other[i];

        const double length = sqrt(multiply(next, next, size));
        for (guint32 i = 0; i < size; i++)
            direction[i] = length > 1e-9 ? next[i] / length : 0;
    }
}

static double
get_jitter(guint64 key)
{
    return JITTER * ((double)(weft_id_hash(weft_id_hash(key + 1)) & 0xFFFF) / 0xFFFF - 0.5);
}

static void
scale_by_pivots(Graph *graph)
{
    const guint32 n = graph->n;
    const guint32 size = graph->n_pivots;
    double matrix[MAX_PIVOTS * MAX_PIVOTS] = {0};
    double directions[3][MAX_PIVOTS] = {{0}};
    double extent = 0;

    choose_pivots(graph);
    for (guint32 i = 0; i < size * size; i++)
        matrix[i] = multiply(graph->distances + (gsize)(i / size) * n,
                             graph->distances + (gsize)(i % size) * n, n);
    find_direction(matrix, size, directions[2], directions[0]);
    find_direction(matrix, size, directions[0], directions[1]);
    for (guint32 vertex = 0; vertex < n; vertex++) {
        for (guint32 i = 0; i < size; i++)
            graph->points[vertex] = weft_point_move(graph->points[vertex],
                                                    (WeftPoint){directions[0][i], directions[1][i]},
                                                    graph->distances[(gsize)i * n + vertex]);
        extent = MAX(extent, fabs(graph->points[vertex].x));
    }
    for (guint32 vertex = 0; vertex < n; vertex++)
        graph->points[vertex] =
            weft_point_move((WeftPoint){get_jitter(vertex), get_jitter((guint64)vertex + n)},
                            graph->points[vertex], extent > 0 ? sqrt(n) / extent : 0);
}

/* Each vertex moves to where the others would have it, and the near ones count most. */
static void
reduce_stress(const Graph *graph)
{
    const guint32 n = graph->n;
    g_autofree double *distances = g_new(double, (gsize)n *n);
    WeftPoint *points = graph->points;

    for (guint32 vertex = 0; vertex < n; vertex++)
        measure_from(graph, vertex, distances + (gsize)vertex * n);
    for (guint32 step = 0; step < STRESS_ROUNDS * n; step++) {
        const guint32 vertex = step % n;
        WeftPoint sum = {0};
        double weights = 0;

        for (guint32 other = 0; other < n; other++) {
            const double distance =
                MAX(distances[(gsize)vertex * n + other], distances[(gsize)other * n + vertex]);

            if (other == vertex)
                continue;
            sum = weft_point_move(
                sum,
                weft_point_move(points[other],
                                weft_point_get_direction(points[other], points[vertex]), distance),
                1 / (distance * distance));
            weights += 1 / (distance * distance);
        }
        points[vertex] = weft_point_move((WeftPoint){0}, sum, 1 / weights);
    }
}

/* Pushes apart those that are too near. Returns the least distance that it met. */
static double
spread(const Graph *graph, double wanted)
{
    WeftPoint *points = graph->points;
    double least = INFINITY;

    for (guint32 a = 0; a < graph->n; a++) {
        for (guint32 b = 0; b < a; b++) {
            const double distance = weft_point_distance(points[a], points[b]);

            least = MIN(least, distance);
            if (distance < wanted) {
                const WeftPoint away = weft_point_get_direction(points[b], points[a]);

                points[a] = weft_point_move(points[a], away, (wanted - distance) * 0.7);
                points[b] = weft_point_move(points[b], away, (distance - wanted) * 0.7);
            }
        }
    }
    return least;
}

/* Turns it so that it takes the least room, with its longer side across. */
static void
straighten(const Graph *graph, double scale)
{
    WeftPoint best = {1, 0};
    double least = INFINITY;

    for (int degrees = 0; degrees < 180; degrees++) {
        const WeftPoint turn = {cos(degrees * G_PI / 180), sin(degrees * G_PI / 180)};
        WeftPoint low = {INFINITY, INFINITY};
        WeftPoint high = {-INFINITY, -INFINITY};

        for (const WeftPoint *point = graph->points; point < graph->points + graph->n; point++) {
            const WeftPoint turned = {point->x * turn.x - point->y * turn.y,
                                      point->x * turn.y + point->y * turn.x};

            low = (WeftPoint){MIN(low.x, turned.x), MIN(low.y, turned.y)};
            high = (WeftPoint){MAX(high.x, turned.x), MAX(high.y, turned.y)};
        }

        const double room = (high.x - low.x) + GRID_ASPECT * (high.y - low.y);
        best = room < least ? turn : best;
        least = MIN(room, least);
    }
    for (WeftPoint *point = graph->points; point < graph->points + graph->n; point++)
        *point = (WeftPoint){(point->x * best.x - point->y * best.y) * scale,
                             (point->x * best.y + point->y * best.x) * scale};
}

typedef struct {
    double key;
    guint32 vertex;
} Sorted;

static int
compare_sorted(const void *left, const void *right)
{
    const Sorted *a = left;
    const Sorted *b = right;

    return a->key != b->key ? WEFT_COMPARE(a->key, b->key) : WEFT_COMPARE(a->vertex, b->vertex);
}

/* Halves the cells along their longer side, and the vertices with them. */
static void
deal(const Graph *graph, Sorted *vertices, guint32 count, WeftBox cells)
{
    const gboolean is_across = cells.width >= cells.height;
    const double side = is_across ? cells.width : cells.height;
    const double half = floor(side / 2);
    const guint32 n_first = (guint32)round(count * half / side);

    if (count == 0 || side == 1) {
        if (count > 0)
            graph->points[vertices->vertex] = (WeftPoint){cells.x, cells.y};
        return;
    }
    for (guint32 i = 0; i < count; i++)
        vertices[i].key =
            is_across ? graph->points[vertices[i].vertex].x : graph->points[vertices[i].vertex].y;
    qsort(vertices, count, sizeof *vertices, compare_sorted);
    deal(graph, vertices, n_first,
         (WeftBox){cells.x, cells.y, is_across ? half : cells.width,
                   is_across ? cells.height : half});
    deal(graph, vertices + n_first, count - n_first,
         is_across ? (WeftBox){cells.x + half, cells.y, side - half, cells.height}
                   : (WeftBox){cells.x, cells.y + half, cells.width, side - half});
}

GArray *
weft_embedding_make(guint32 n, const GArray *edges)
{
    GArray *points = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftPoint)), n);

    if (n < 2)
        return points;

    g_autofree guint32 *first = g_new0(guint32, n + 1);
    g_autofree guint32 *neighbours = g_new0(guint32, 2 * (gsize)edges->len + 1);
    g_autofree double *distances = g_new0(double, (gsize)MIN(n, MAX_PIVOTS) * n);
    Graph graph = {
        n, first, neighbours, MIN(n, MAX_PIVOTS), distances, &g_array_index(points, WeftPoint, 0)};

    link_vertices(&graph, edges);
    scale_by_pivots(&graph);
    if (n <= MAX_REFINED) {
        reduce_stress(&graph);
        for (guint round = 0; round < SPREADING_ROUNDS; round++)
            spread(&graph, LEAST_DISTANCE);
        straighten(&graph, 1 / MAX(spread(&graph, 0), JITTER));
        return points;
    }

    g_autofree Sorted *vertices = g_new(Sorted, n);
    const double rows = round(sqrt(n / GRID_ASPECT));
    for (guint32 vertex = 0; vertex < n; vertex++)
        vertices[vertex] = (Sorted){0, vertex};
    straighten(&graph, 1);
    deal(&graph, vertices, n, (WeftBox){0, 0, ceil(n / rows), rows});
    return points;
}
