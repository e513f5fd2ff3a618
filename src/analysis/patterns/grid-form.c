#include "config.h"

#include "analysis/patterns/grid-form.h"

#include "analysis/patterns/isomorphism.h"
#include "analysis/topology.h"

typedef struct {
    guint64 size;
    guint64 edge;
} SizedEdge;

typedef struct {
    const WeftWeb *web;
    GArray *by_size; /* The largest first; NULL until it is needed. */
    WeftGridForm form;
} Search;

guint32
weft_grid_form_get_stride(const WeftGridForm *form, guint axis)
{
    guint32 stride = 1;

    while (++axis < form->n_axes)
        stride *= form->axes[axis].size;
    return stride;
}

guint64
weft_grid_form_count_pairs(const WeftGridForm *form, guint reach)
{
    /* Ordered pairs of places, by the number of axes along which they differ. */
    guint64 pairs[WEFT_MAX_FORM_AXES + 1] = {1};
    guint64 sum = 0;

    for (guint axis = 0; axis < form->n_axes; axis++) {
        const guint64 size = form->axes[axis].size;
        const guint64 steps = 2 * (form->axes[axis].is_periodic && size > 2 ? size : size - 1);

        for (guint i = axis + 2; i-- > 0;)
            pairs[i] = pairs[i] * size + (i > 0 ? pairs[i - 1] * steps : 0);
    }
    for (guint i = 1; i <= MIN(reach, form->n_axes); i++)
        sum += pairs[i];
    return sum / 2;
}

static void
list_edges(const WeftGridForm *form, guint32 origin, guint32 place, guint axis, guint reach,
           GArray *edges)
{
    if (place > origin)
        g_array_append_vals(edges, &(guint64){weft_id_pair(origin, place)}, 1);
    for (; reach > 0 && axis < form->n_axes; axis++) {
        const WeftAxis line = {axis, form->axes[axis].size, weft_grid_form_get_stride(form, axis),
                               form->axes[axis].is_periodic};

        for (int direction = -1; direction <= 1; direction += 2) {
            const guint32 next = weft_axis_step(&line, place, direction);

            if (next != WEFT_NONE)
                list_edges(form, origin, next, axis + 1, reach - 1, edges);
        }
    }
}

static WeftGraph
make_graph(const Search *search, guint reach)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint32 place = 0; place < search->web->graph.n_vertices; place++)
        list_edges(&search->form, place, place, 0, reach, edges);
    return weft_graph_new(search->web->graph.n_vertices, edges);
}

static int
compare_sizes(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const SizedEdge *)b)->size, ((const SizedEdge *)a)->size);
}

/* As many as the form has faces, if they stand apart from the rest by their size. Else NULL. */
static GArray *
list_largest(Search *search)
{
    const WeftWeb *web = search->web;
    const guint n_faces = (guint)weft_grid_form_count_pairs(&search->form, 1);

    if (!search->by_size) {
        search->by_size = g_array_new(FALSE, FALSE, sizeof(SizedEdge));
        for (guint i = 0; i < web->ties->len; i++) {
            const WeftTie *tie = weft_web_get_tie(web, i);

            g_array_append_vals(search->by_size,
                                &(SizedEdge){weft_tie_get_size(web->traffic.model, tie),
                                             weft_id_pair(tie->ends[0], tie->ends[1])},
                                1);
        }
        g_array_sort(search->by_size, compare_sizes);
    }

    const guint64 face = g_array_index(search->by_size, SizedEdge, n_faces - 1).size;
    const guint64 diagonal = g_array_index(search->by_size, SizedEdge, n_faces).size;
    if (face <= diagonal || (weft_web_is_complete(web) && face / WEFT_CORNER_RATIO < diagonal))
        return NULL;

    GArray *edges = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < n_faces; i++)
        g_array_append_val(edges, g_array_index(search->by_size, SizedEdge, i).edge);
    return edges;
}

static gboolean
try_form(Search *search)
{
    const WeftWeb *web = search->web;
    WeftGridForm *form = &search->form;

    if (weft_grid_form_count_pairs(form, form->reach) != web->ties->len)
        return FALSE;

    g_auto(WeftGraph) all = make_graph(search, form->reach);
    g_autoptr(GArray) largest = form->reach > 1 && form->is_by_size ? list_largest(search) : NULL;
    if (!largest)
        return !form->is_by_size && !weft_web_is_complete(web) &&
               weft_graphs_match(&all, &web->graph, 1, form->vertices);

    g_auto(WeftGraph) faces = make_graph(search, 1);
    g_auto(WeftGraph) actual_faces = weft_graph_new(web->graph.n_vertices, largest);
    return weft_graphs_match((WeftGraph[]){all, faces}, (WeftGraph[]){web->graph, actual_faces}, 2,
                             form->vertices);
}

/* Axes come in falling order of their codes: twice the size, and 1 if it is periodic. */
static gboolean
try_axes(Search *search, guint32 n_places, guint64 largest_code)
{
    WeftGridForm *form = &search->form;
    const guint axis = form->n_axes;

    if (n_places == 1)
        return form->reach <= axis && try_form(search);
    if (axis == (form->reach > 1 ? WEFT_MAX_GRID_RANK : WEFT_MAX_FORM_AXES))
        return FALSE;
    for (guint64 code = MIN(largest_code, 2 * (guint64)n_places + 1); code >= 4; code--) {
        const WeftDimension dimension = {(guint32)(code / 2), code % 2 == 1};

        if (n_places % dimension.size != 0 ||
            (dimension.is_periodic &&
             (dimension.size == 2 || (dimension.size == 4 && form->reach == 1))))
            continue;
        form->axes[axis] = dimension;
        form->n_axes = axis + 1;
        if (try_axes(search, n_places / dimension.size, code))
            return TRUE;
    }
    return FALSE;
}

WeftGridForm
weft_grid_form_find(const WeftWeb *web)
{
    Search search = {web, .form.vertices = g_new0(guint32, web->graph.n_vertices)};
    gboolean is_found = FALSE;

    /* Each reach with diagonals is tried by size first. */
    for (guint attempt = 3; attempt <= 2 * WEFT_MAX_GRID_RANK + 1 && !is_found; attempt++) {
        search.form = (WeftGridForm){
            .reach = attempt / 2, .is_by_size = attempt % 2 == 0, .vertices = search.form.vertices};
        is_found = try_axes(&search, web->graph.n_vertices, G_MAXUINT64);
    }
    g_clear_pointer(&search.by_size, g_array_unref);
    if (!is_found)
        weft_grid_form_clear(&search.form);
    return search.form;
}

void
weft_grid_form_clear(WeftGridForm *form)
{
    g_clear_pointer(&form->vertices, g_free);
}
