#include "config.h"

#include "analysis/patterns/grid.h"

#include "analysis/patterns/grid-sides.h"

/* Of the pairs that a declared grid has. */
#define LEAST_USED_FACES 0.75
#define LEAST_USED_DIAGONALS 0.5
/* Of a usual pair's messages. */
#define LEAST_DIAGONAL_COUNT 0.2

enum {
    LEAST_UNDECLARED_RANKS = 4,
    MAX_TRIED_TOPOLOGIES = 16,
};

/* Along how many axes two places differ, if by no more than a step along each. Else 0. */
static guint
find_side(const WeftGrid *grid, guint32 own, guint32 other, gint8 *side)
{
    guint32 here[WEFT_MAX_GRID_RANK];
    guint32 there[WEFT_MAX_GRID_RANK];
    guint n_steps = 0;

    weft_grid_get_coordinates(grid, own, here);
    weft_grid_get_coordinates(grid, other, there);
    for (guint i = 0; i < grid->n_dimensions; i++) {
        gint64 step = (gint64)there[i] - here[i];

        if (ABS(step) > 1 && grid->dimensions[i].is_periodic &&
            ABS(step) == grid->dimensions[i].size - 1)
            step = step > 0 ? -1 : 1;
        if (ABS(step) > 1)
            return 0;
        side[i] = (gint8)step;
        n_steps += step != 0;
    }
    return n_steps;
}

static guint
count_steps(const WeftGrid *grid, const WeftTie *tie, const guint32 *places)
{
    gint8 side[WEFT_MAX_GRID_RANK];

    return places[tie->ends[0]] == WEFT_NONE || places[tie->ends[1]] == WEFT_NONE
               ? 0
               : find_side(grid, places[tie->ends[0]], places[tie->ends[1]], side);
}

static WeftPattern *
take_grid(const WeftWeb *web, const WeftGridPlan *plan, const guint32 *places)
{
    WeftPattern *pattern =
        weft_pattern_new(WEFT_PATTERN_GRID, weft_way_list_get_communicator(web->traffic));

    pattern->grid = plan->grid;
    pattern->basis = plan->basis;
    for (guint32 place = 0; place < plan->n_places; place++)
        weft_pattern_add_part(pattern, plan->ranks[place]);
    for (guint i = 0; i < web->ties->len; i++) {
        const WeftTie *tie = weft_web_get_tie(web, i);
        const guint n_steps = count_steps(&plan->grid, tie, places);

        if (n_steps == 1 || (n_steps > 1 && plan->grid.has_diagonals))
            weft_pattern_take_tie(pattern, web->traffic.model, tie,
                                  (guint32[]){places[tie->ends[0]], places[tie->ends[1]]});
    }
    for (guint i = 0; i < pattern->borders->len; i++) {
        WeftBorder *border = weft_pattern_get_border(pattern, i);

        find_side(&plan->grid, border->to, border->from, border->side);
    }
    return pattern;
}

static guint32 *
list_places(const WeftWeb *web, const WeftGridPlan *plan)
{
    guint32 *places = g_new(guint32, web->graph.n_vertices + 1);

    memset(places, 0xFF, web->graph.n_vertices * sizeof *places);
    for (guint32 place = 0; place < plan->n_places; place++) {
        const guint32 vertex = weft_web_find_vertex(web, plan->ranks[place]);

        if (vertex != WEFT_NONE)
            places[vertex] = place;
    }
    return places;
}

WeftPattern *
weft_grid_follow_plan(const WeftWeb *web, const WeftGridPlan *plan, double least_messages)
{
    g_autofree guint32 *places = list_places(web, plan);
    g_autoptr(GArray) face_sizes = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) diagonal_sizes = g_array_new(FALSE, FALSE, sizeof(guint64));
    double counts[2] = {0};
    WeftGridForm form = {plan->grid.n_dimensions};
    WeftGridPlan found = *plan;
    const guint32 usual = weft_web_get_median_count(web);

    memcpy(form.axes, plan->grid.dimensions, sizeof plan->grid.dimensions);
    for (guint i = 0; i < web->ties->len; i++) {
        const WeftTie *tie = weft_web_get_tie(web, i);
        const guint n_steps = count_steps(&plan->grid, tie, places);

        if (n_steps == 0 || (n_steps > 1 && weft_tie_count(tie) < LEAST_DIAGONAL_COUNT * usual))
            continue;
        counts[n_steps > 1] += (double)weft_tie_count_side(tie, 0) + weft_tie_count_side(tie, 1);
        g_array_append_vals(n_steps > 1 ? diagonal_sizes : face_sizes,
                            &(guint64){weft_tie_get_size(web->traffic.model, tie)}, 1);
    }

    const double n_faces = (double)weft_grid_form_count_pairs(&form, 1);
    const gboolean is_told = plan->basis == WEFT_BASIS_PROGRAM;
    found.grid.has_diagonals =
        diagonal_sizes->len > 0 &&
        diagonal_sizes->len >=
            LEAST_USED_DIAGONALS * ((double)weft_grid_form_count_pairs(&form, 2) - n_faces) &&
        (is_told || !weft_web_is_complete(web) ||
         weft_numbers_take_median(face_sizes) / WEFT_CORNER_RATIO >=
             MAX(weft_numbers_take_median(diagonal_sizes), 1));
    if (!is_told && (face_sizes->len < MAX(LEAST_USED_FACES * n_faces, 1) ||
                     counts[0] + (found.grid.has_diagonals ? counts[1] : 0) < least_messages))
        return NULL;
    return take_grid(web, &found, places);
}

/* Sides of 1 are left out only where there are too many. */
static gboolean
read_topology(const WeftModel *model, const WeftTopology *topology, WeftGridPlan *plan)
{
    double n_places = 1;

    *plan = (WeftGridPlan){.basis = WEFT_BASIS_MPI,
                           weft_model_get_members(model, topology->communicator),
                           model->communicators[topology->communicator].n_members};
    for (guint32 i = 0; i < topology->n_dimensions; i++) {
        const WeftDimension dimension = model->dimensions[topology->first_dimension + i];

        if (dimension.size == 1 && topology->n_dimensions > WEFT_MAX_GRID_RANK)
            continue;
        if (plan->grid.n_dimensions == WEFT_MAX_GRID_RANK)
            return FALSE;
        plan->grid.dimensions[plan->grid.n_dimensions++] = dimension;
        n_places *= dimension.size;
    }
    return !topology->is_graph && plan->grid.n_dimensions > 0 && n_places == plan->n_places;
}

static gboolean
has_ranks(const WeftWeb *web, const WeftGridPlan *plan)
{
    for (guint32 place = 0; place < plan->n_places; place++) {
        if (weft_web_find_vertex(web, plan->ranks[place]) == WEFT_NONE)
            return FALSE;
    }
    return TRUE;
}

/* Programs often declare a grid only to find their neighbours, and then use another communicator.
 */
WeftPattern *
weft_grid_follow_topology(const WeftWeb *web, double least_messages)
{
    const WeftModel *model = web->traffic.model;
    const guint32 own = model->communicators[web->traffic.first->communicator].topology;
    WeftPattern *pattern = NULL;
    guint n_tried = 0;

    for (guint32 i = own == WEFT_NONE;
         i <= model->n_topologies && !pattern && n_tried < MAX_TRIED_TOPOLOGIES; i++) {
        const WeftTopology *topology = &model->topologies[i == 0 ? own : i - 1];
        WeftGridPlan plan;

        if (model->communicators[topology->communicator].n_members == web->graph.n_vertices &&
            read_topology(model, topology, &plan) && has_ranks(web, &plan)) {
            pattern = weft_grid_follow_plan(web, &plan, least_messages);
            n_tried++;
        }
    }
    return pattern;
}

WeftPattern *
weft_grid_discover(const WeftWeb *web, gboolean *is_regular)
{
    const guint32 n = web->graph.n_vertices;
    g_auto(WeftGridForm) form =
        n >= LEAST_UNDECLARED_RANKS ? weft_grid_form_find(web) : (WeftGridForm){0};

    *is_regular = form.vertices != NULL;
    if (!form.vertices)
        return NULL;

    const WeftClues clues = weft_grid_sides_settle(&form, web);
    if (form.n_axes > WEFT_MAX_GRID_RANK)
        return NULL;

    g_autofree WeftRank *ranks = g_new(WeftRank, n);
    WeftGridPlan plan = {
        {form.n_axes, .has_diagonals = form.reach > 1, clues}, WEFT_BASIS_TRAFFIC, ranks, n};
    memcpy(plan.grid.dimensions, form.axes, sizeof plan.grid.dimensions);
    for (guint32 place = 0; place < n; place++)
        ranks[place] = web->ranks[form.vertices[place]];

    g_autofree guint32 *places = list_places(web, &plan);
    return take_grid(web, &plan, places);
}
