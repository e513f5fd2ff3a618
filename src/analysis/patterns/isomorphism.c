#include "config.h"

#include "analysis/patterns/isomorphism.h"

#include <stdlib.h>

enum {
    MAX_TRIALS = 300,
};

typedef struct {
    guint64 colour;
    guint32 vertex;
} Mark;

typedef struct {
    const WeftGraph *model;
    const WeftGraph *actual;
    guint n_layers;
    guint32 n;
    guint64 *surroundings; /* Equal for the model's vertices that nothing can tell apart. */
    guint n_trials;
    guint32 *vertices;
} Search;

static int
compare_marks(const void *left, const void *right)
{
    const Mark *a = left;
    const Mark *b = right;

    return a->colour != b->colour ? WEFT_COMPARE(a->colour, b->colour)
                                  : WEFT_COMPARE(a->vertex, b->vertex);
}

static guint64
mix(guint64 colour, guint64 number)
{
    return weft_id_hash(weft_id_hash(colour) + number + 1);
}

/* A sorted copy of @marks that also knows the distances from @landmark. Without marks, it knows the
 * degrees. */
static Mark *
refine(const Search *search, const WeftGraph *layers, const Mark *marks, guint32 landmark)
{
    Mark *refined = g_new0(Mark, search->n);
    g_autofree guint32 *distances = g_new0(guint32, search->n);

    for (guint32 i = 0; i < search->n; i++)
        refined[i] = marks ? marks[i] : (Mark){0, i};
    for (const WeftGraph *layer = layers; layer < layers + search->n_layers; layer++) {
        if (marks)
            weft_graph_measure_distances(layer, landmark, distances);
        for (Mark *mark = refined; mark < refined + search->n; mark++)
            mark->colour = mix(mark->colour, marks ? distances[mark->vertex]
                                                   : weft_graph_get_degree(layer, mark->vertex));
        /* Distances alone are coarse where there are diagonals. */
        for (Mark *mark = refined; marks && mark < refined + search->n; mark++) {
            for (guint32 i = layer->first[mark->vertex]; i < layer->first[mark->vertex + 1]; i++)
                mark->colour += mix(1, distances[layer->neighbours[i]]);
        }
    }
    qsort(refined, search->n, sizeof *refined, compare_marks);
    return refined;
}

/* The smallest set of one colour whose members could still be told apart. Empty if there is none.
 */
static WeftRowRange
choose_class(const Search *search, const Mark *marks)
{
    WeftRowRange best = {0};

    for (guint32 first = 0, end = 0; first < search->n; first = end) {
        gboolean are_twins = TRUE;

        for (; end < search->n && marks[end].colour == marks[first].colour; end++)
            are_twins &= search->surroundings[marks[end].vertex] ==
                         search->surroundings[marks[first].vertex];
        if (!are_twins && (best.end == 0 || end - first < best.end - best.first))
            best = (WeftRowRange){first, end};
    }
    return best;
}

static gboolean
is_match(const Search *search)
{
    for (guint layer = 0; layer < search->n_layers; layer++) {
        const WeftGraph *model = &search->model[layer];

        for (guint32 vertex = 0; vertex < search->n; vertex++) {
            for (guint32 i = model->first[vertex]; i < model->first[vertex + 1]; i++) {
                if (weft_graph_find(&search->actual[layer], search->vertices[vertex],
                                    search->vertices[model->neighbours[i]]) == WEFT_NONE)
                    return FALSE;
            }
        }
    }
    return TRUE;
}

static gboolean
go_on(Search *search, const Mark *model, const Mark *actual)
{
    for (guint32 i = 0; i < search->n; i++) {
        if (model[i].colour != actual[i].colour)
            return FALSE;
        search->vertices[model[i].vertex] = actual[i].vertex;
    }
    if (is_match(search))
        return TRUE;

    const WeftRowRange class = choose_class(search, model);
    g_autofree Mark *next_model =
        class.end > 0 ? refine(search, search->model, model, model[class.first].vertex) : NULL;
    for (WeftRow i = class.first; next_model && i < class.end && search->n_trials++ < MAX_TRIALS;
         i++) {
        g_autofree Mark *next_actual = refine(search, search->actual, actual, actual[i].vertex);

        if (go_on(search, next_model, next_actual))
            return TRUE;
    }
    return FALSE;
}

gboolean
weft_graphs_match(const WeftGraph *model, const WeftGraph *actual, guint n_layers,
                  guint32 *vertices)
{
    const guint32 n = model->n_vertices;
    g_autofree guint64 *surroundings = g_new0(guint64, n);
    Search search = {model, actual, n_layers, n, surroundings};

    search.vertices = vertices;
    for (guint layer = 0; layer < n_layers; layer++) {
        for (guint32 vertex = 0; vertex < n; vertex++) {
            surroundings[vertex] += mix(layer, vertex);
            for (guint32 i = model[layer].first[vertex]; i < model[layer].first[vertex + 1]; i++)
                surroundings[vertex] += mix(layer, model[layer].neighbours[i]);
        }
    }

    g_autofree Mark *first_model = refine(&search, model, NULL, 0);
    g_autofree Mark *first_actual = refine(&search, actual, NULL, 0);
    return go_on(&search, first_model, first_actual);
}
