/* Cartesian topologies: a line or ring, a plane, a block that can be turned, or planes side by
 * side. */
#include "config.h"

#include "layout/stage/outline.h"
#include "layout/stage/route.h"

#include <glib/gi18n.h>
#include <math.h>

#define LABEL_MARGIN 24.0
#define LABEL_DROP 11.0
#define MIN_TICK_DISTANCE 26.0
/* In steps: around a plane, and between two slices. */
#define PLAIN_MARGIN 0.45
#define WRAP_MARGIN 0.56
#define SLICE_GAP 0.5
/* Seen from a side, ranks come nearer to each other than a step. */
#define SPACE_PITCH 0.66
#define TRIAD_LENGTH 20.0
#define EDGE_WIDTH 1.5
#define WRAP_DASH 3.0F
#define SUB_GRID_OPACITY 0.5
#define SUB_GRID_GAP 3.0
#define ABSENT_SHARE 0.6
#define MAX_REST_SHARE 0.4

enum {
    MAX_SUB_GRIDS = 32,
};

typedef struct {
    WeftStage *stage;
    const WeftLattice *lattice;
    WeftBox area;
    WeftPoint *points; /* by place */
    double *depths;
    double scale;
    guint across; /* The two axes of a plane. */
    guint down;
    WeftPoint margin;
} Grid;

static double
get_margin(const WeftAxis *axis)
{
    return axis->is_periodic ? WRAP_MARGIN : PLAIN_MARGIN;
}

/* The two longest axes make the planes, and lie so as to suit the area. */
static void
choose_plane(Grid *grid)
{
    const WeftAxis *axes = grid->lattice->axes;
    guint first = 0;
    guint second = 1;

    for (guint i = 2; i < grid->lattice->n_axes; i++) {
        guint *shorter = axes[first].size < axes[second].size ? &first : &second;

        *shorter = axes[i].size > axes[*shorter].size ? i : *shorter;
    }
    grid->down = MIN(first, second);
    grid->across = MAX(first, second);
    if (axes[grid->down].size != axes[grid->across].size &&
        (axes[grid->down].size > axes[grid->across].size) ==
            (grid->area.width > grid->area.height)) {
        grid->across = MIN(first, second);
        grid->down = MAX(first, second);
    }
    grid->margin = (WeftPoint){get_margin(&axes[grid->across]), get_margin(&axes[grid->down])};
}

static guint32
find_slice(const Grid *grid, guint32 place)
{
    guint32 slice = 0;

    for (guint i = 0; i < grid->lattice->n_axes; i++) {
        if (i != grid->across && i != grid->down)
            slice = slice * grid->lattice->axes[i].size +
                    weft_axis_get_coordinate(&grid->lattice->axes[i], place);
    }
    return slice;
}

static void
arrange_planes(Grid *grid)
{
    choose_plane(grid);

    const WeftAxis *across = &grid->lattice->axes[grid->across];
    const WeftAxis *down = &grid->lattice->axes[grid->down];
    const guint32 n_slices = grid->lattice->n_places / across->size / down->size;
    const double gap = SLICE_GAP + MAX(across->size, down->size) / 8.0;
    const WeftPoint cell = {across->size - 1 + 2 * grid->margin.x + gap / 2,
                            down->size - 1 + 2 * grid->margin.y + gap};
    const guint32 columns = weft_stage_count_columns(grid->area, n_slices, cell);

    for (guint32 place = 0; place < grid->lattice->n_places; place++) {
        const guint32 slice = n_slices > 1 ? find_slice(grid, place) : 0;
        const guint32 row = slice / columns;

        grid->points[place] =
            (WeftPoint){slice % columns * cell.x + weft_axis_get_coordinate(across, place),
                        row * cell.y + weft_axis_get_coordinate(down, place)};
    }
    grid->scale = weft_stage_fit((WeftBox){grid->area.x + LABEL_MARGIN, grid->area.y + LABEL_MARGIN,
                                           grid->area.width - 2 * LABEL_MARGIN,
                                           grid->area.height - LABEL_MARGIN},
                                 grid->points, grid->lattice->n_places, grid->margin);
    grid->stage->steps[grid->across] = (WeftPoint){1, 0};
    grid->stage->steps[grid->down] = (WeftPoint){0, 1};
}

/* A parallel projection. The first axis runs to the right, the second upwards, the third away. */
static void
arrange_space(Grid *grid)
{
    const WeftAxis *axes = grid->lattice->axes;
    const double turn = grid->stage->request->settings.turn * G_PI / 180;
    const double tilt = grid->stage->request->settings.tilt * G_PI / 180;
    const WeftPoint steps[] = {
        {cos(turn), sin(turn) * sin(tilt)}, {0, -cos(tilt)}, {sin(turn), -cos(turn) * sin(tilt)}};
    const double sinks[] = {-sin(turn) * cos(tilt), -sin(tilt), cos(turn) * cos(tilt)};
    double nearest = 0;
    double extent = 0;

    grid->margin = (WeftPoint){PLAIN_MARGIN / 2, PLAIN_MARGIN / 2};
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
        grid->stage->steps[i] = steps[i];
        nearest += MIN(sinks[i], 0) * (axes[i].size - 1);
        extent += fabs(sinks[i]) * (axes[i].size - 1);
        if (axes[i].is_periodic)
            grid->margin = (WeftPoint){WRAP_MARGIN, WRAP_MARGIN};
    }
    for (guint32 place = 0; place < grid->lattice->n_places; place++) {
        grid->depths[place] = -nearest / extent;
        for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
            const guint32 coordinate = weft_axis_get_coordinate(&axes[i], place);

            grid->points[place] = weft_point_move(grid->points[place], steps[i], coordinate);
            grid->depths[place] += sinks[i] * coordinate / extent;
        }
    }
    grid->scale = weft_stage_fit(weft_box_grow(grid->area, -LABEL_DROP), grid->points,
                                 grid->lattice->n_places, grid->margin);
}

static WeftFloorPlan
arrange(Grid *grid)
{
    const WeftLattice *lattice = grid->lattice;

    if (lattice->n_axes == 3 && grid->stage->request->settings.layout != WEFT_LAYOUT_SLICES) {
        arrange_space(grid);
        return WEFT_PLAN_SPACE;
    }
    if (lattice->n_axes > 1) {
        arrange_planes(grid);
        return WEFT_PLAN_GRID;
    }
    if (lattice->n_axes == 1 && lattice->axes[0].is_periodic) {
        grid->scale = weft_stage_arrange_ring(grid->area, lattice->n_places, grid->points);
        return WEFT_PLAN_RING;
    }
    if (lattice->n_places * MIN_TICK_DISTANCE * 2 > grid->area.width) {
        grid->scale = weft_stage_arrange_rows(grid->area, lattice->n_places, TRUE, grid->points);
        return WEFT_PLAN_ROWS;
    }
    for (guint32 place = 0; place < lattice->n_places; place++)
        grid->points[place].x = place;
    grid->scale = weft_stage_fit(grid->area, grid->points, lattice->n_places,
                                 (WeftPoint){PLAIN_MARGIN, PLAIN_MARGIN});
    return WEFT_PLAN_ROWS;
}

/* Those that the grid has no place for get rows below it. Returns their pitch. */
static double
seat_the_rest(Grid *grid, WeftScene *scene)
{
    WeftStage *stage = grid->stage;
    guint32 count = 0;

    for (guint32 i = 0; i < stage->n_seats; i++)
        count += grid->lattice->place_of_process[stage->seats[i].process] == WEFT_NONE;
    if (count == 0)
        return INFINITY;

    const double height = stage->area.height *
                          CLAMP((double)count / stage->n_seats, MAX_REST_SHARE / 2, MAX_REST_SHARE);
    g_autofree WeftPoint *points = g_new0(WeftPoint, count);
    grid->area.height -= height;

    const WeftBox rest = {grid->area.x, grid->area.y + grid->area.height + LABEL_DROP,
                          grid->area.width, height - LABEL_DROP};
    const double pitch = weft_stage_arrange_rows(rest, count, FALSE, points);
    for (guint32 i = 0, next = 0; i < stage->n_seats; i++) {
        if (grid->lattice->place_of_process[stage->seats[i].process] == WEFT_NONE)
            stage->seats[i].centre = points[next++];
    }
    weft_scene_add_text(
        scene, WEFT_INK_DIM_TEXT,
        weft_stage_see(stage, (WeftPoint){rest.x + rest.width / 2, rest.y - LABEL_DROP / 2}),
        WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, _("Not in the grid"));
    return pitch * 2;
}

static void
add_edge(WeftScene *scene, WeftPoint from, WeftPoint to, gboolean wraps)
{
    WeftShape *edge = weft_scene_add_line(scene, wraps ? WEFT_INK_REST : WEFT_INK_GRID, from, to);

    edge->sign = WEFT_SIGN_EDGE;
    edge->line.width = wraps ? 1 : EDGE_WIDTH;
    edge->dash = wraps ? WRAP_DASH : 0;
}

static void
add_edges(const Grid *grid, guint32 place, WeftScene *scene)
{
    const WeftPoint here = grid->points[place];

    for (guint i = 0; i < grid->lattice->n_axes; i++) {
        const WeftAxis *axis = &grid->lattice->axes[i];
        const WeftPoint step = grid->stage->steps[i];
        const guint32 coordinate = weft_axis_get_coordinate(axis, place);
        const gboolean is_line = grid->lattice->n_axes == 1;

        if (!is_line && step.x == 0 && step.y == 0)
            continue;
        if ((coordinate + 1 < axis->size || (is_line && axis->is_periodic)) &&
            !grid->stage->is_dense)
            add_edge(scene, here, grid->points[weft_axis_step(axis, place, 1)], FALSE);
        if (axis->is_periodic && !is_line && (coordinate == 0 || coordinate + 1 == axis->size))
            add_edge(scene, here,
                     weft_point_move(here, step, coordinate ? WEFT_WRAP_REACH : -WEFT_WRAP_REACH),
                     TRUE);
    }
}

static void
add_note(WeftScene *scene, WeftPoint anchor, WeftAlign align, const char *format, guint32 number)
{
    g_autofree char *text = g_strdup_printf(format, number);

    weft_scene_add_text(scene, WEFT_INK_DIM_TEXT, anchor, align, WEFT_TEXT_SMALL, text);
}

/* Which way each dimension runs, in a corner. */
static void
add_triad(const Grid *grid, WeftScene *scene)
{
    const WeftBox area = grid->stage->area;
    const WeftPoint origin = {area.x + TRIAD_LENGTH + LABEL_DROP,
                              area.y + area.height - TRIAD_LENGTH - LABEL_DROP};

    for (guint i = 0; i < grid->lattice->n_axes; i++) {
        const WeftPoint step = grid->stage->steps[i];
        const WeftPoint tip =
            weft_point_move(origin, step, TRIAD_LENGTH / grid->scale / grid->stage->camera.zoom);

        if (weft_point_distance(origin, tip) < 1)
            continue;
        weft_scene_add_line(scene, WEFT_INK_DIM_TEXT, origin, tip)->line.head = TRIAD_LENGTH / 5;
        add_note(scene, weft_point_move(tip, weft_point_get_direction(origin, tip), LABEL_DROP / 2),
                 WEFT_ALIGN_CENTRE, "%u", grid->lattice->axes[i].dimension);
    }
}

static void
add_ticks(const Grid *grid, WeftScene *scene)
{
    const double pitch = grid->scale * grid->stage->camera.zoom;
    const WeftAxis *across = &grid->lattice->axes[grid->across];
    const WeftAxis *down = &grid->lattice->axes[grid->down];
    const guint32 stride = 1U << (guint)CLAMP(ceil(log2(MIN_TICK_DISTANCE / pitch)), 0, 30);
    const WeftPoint corner = {
        MAX(grid->points[0].x - grid->margin.x * pitch, grid->stage->area.x + LABEL_MARGIN) - 3,
        MAX(grid->points[0].y - grid->margin.y * pitch, grid->stage->area.y + LABEL_MARGIN) -
            LABEL_DROP};

    for (guint32 i = 0; i < across->size; i += stride)
        add_note(scene, (WeftPoint){grid->points[(gsize)i * across->stride].x, corner.y},
                 WEFT_ALIGN_CENTRE, "%u", i);
    for (guint32 i = 0; i < down->size; i += stride)
        add_note(scene, (WeftPoint){corner.x, grid->points[(gsize)i * down->stride].y},
                 WEFT_ALIGN_RIGHT, "%u", i);
}

/* Each slice is named by its coordinates, with a star for those that vary in it. */
static void
add_slice_frame(const Grid *grid, guint32 place, WeftScene *scene)
{
    const WeftLattice *lattice = grid->lattice;
    const double pitch = grid->scale * grid->stage->camera.zoom;
    const WeftBox box = {grid->points[place].x - grid->margin.x * pitch,
                         grid->points[place].y - grid->margin.y * pitch,
                         (lattice->axes[grid->across].size - 1 + 2 * grid->margin.x) * pitch,
                         (lattice->axes[grid->down].size - 1 + 2 * grid->margin.y) * pitch};
    g_autoptr(GString) name = g_string_new("(");

    for (guint32 dimension = 0, i = 0; dimension < lattice->topology->n_dimensions; dimension++) {
        const gboolean is_axis = i < lattice->n_axes && lattice->axes[i].dimension == dimension;

        g_string_append(name, dimension ? ", " : "");
        if (is_axis && (i == grid->across || i == grid->down))
            g_string_append_c(name, '*');
        else
            g_string_append_printf(
                name, "%u", is_axis ? weft_axis_get_coordinate(&lattice->axes[i], place) : 0);
        i += is_axis ? 1 : 0;
    }
    weft_scene_add_box(scene, WEFT_INK_SHADE, box)->box.corner_radius =
        grid->stage->is_dense ? 0 : pitch / 8;
    if (box.height > LABEL_MARGIN)
        weft_request_add_label(grid->stage->request, scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){box.x + box.width / 2, box.y - LABEL_DROP * 0.7},
                               WEFT_ALIGN_CENTRE, box.width, g_string_append_c(name, ')')->str);
}

static void
add_sub_grids(const Grid *grid, WeftScene *scene)
{
    const WeftStage *stage = grid->stage;
    const WeftModel *model = stage->scope->model;
    guint count = 0;

    for (guint32 i = 0; i < model->n_topologies && count < MAX_SUB_GRIDS; i++) {
        const WeftCommunicatorId id = model->topologies[i].communicator;

        if (!weft_lattice_has_sub_grid(grid->lattice, id) ||
            (!weft_filter_has_communicator(stage->scope->filter, id) &&
             stage->scope->filter->communicator != grid->lattice->topology->communicator) ||
            (stage->scope->filter->communicator != id &&
             (model->communicators[id].first_alike != id || stage->is_dense)))
            continue;

        g_autoptr(GArray) outline = weft_outline_find(
            stage, id,
            stage->radius + SUB_GRID_GAP * (2 + model->communicators[id].birth_order % 3));
        WeftShape *shape =
            weft_scene_add_polygon(scene, weft_outline_get_ink(stage, id),
                                   &g_array_index(outline, WeftPoint, 0), outline->len);
        shape->polygon.outline = 1;
        shape->opacity = SUB_GRID_OPACITY;
        shape->sign = WEFT_SIGN_EDGE;
        shape->subject = (WeftSubject){WEFT_SUBJECT_COMMUNICATOR, .row = id};
        count++;
    }
}

static void
add_backdrop(const Grid *grid, WeftScene *scene)
{
    const WeftStage *stage = grid->stage;
    const WeftLattice *lattice = grid->lattice;
    const WeftRank *members =
        weft_model_get_members(lattice->model, lattice->topology->communicator);
    const gboolean has_slices = stage->plan == WEFT_PLAN_GRID && lattice->n_axes > 2;

    for (guint32 place = 0; place < lattice->n_places && has_slices; place++) {
        if (weft_axis_get_coordinate(&lattice->axes[grid->across], place) == 0 &&
            weft_axis_get_coordinate(&lattice->axes[grid->down], place) == 0)
            add_slice_frame(grid, place, scene);
    }
    for (guint32 place = 0; place < lattice->n_places; place++) {
        if (!weft_stage_shows(stage, grid->points[place]))
            continue;
        add_edges(grid, place, scene);
        if (stage->n_seats < lattice->n_places &&
            weft_stage_find_seat_of_rank(stage, members[place]) == WEFT_NONE)
            weft_scene_add_disc(scene, WEFT_INK_GRID, grid->points[place],
                                stage->radius * ABSENT_SHARE);
    }
    add_sub_grids(grid, scene);
    if (stage->plan == WEFT_PLAN_GRID && !has_slices)
        add_ticks(grid, scene);
    if (stage->plan == WEFT_PLAN_GRID || stage->plan == WEFT_PLAN_SPACE)
        add_triad(grid, scene);
}

void
weft_stage_place_on_grid(WeftStage *stage, WeftScene *scene)
{
    const WeftLattice *lattice = stage->lattice;
    g_autofree WeftPoint *points = g_new0(WeftPoint, lattice->n_places);
    g_autofree double *depths = g_new0(double, lattice->n_places);
    Grid grid = {stage, lattice, stage->area, points, depths};
    const double rest_pitch = seat_the_rest(&grid, scene);
    const WeftFloorPlan plan = arrange(&grid);

    for (WeftSeat *seat = stage->seats; seat < stage->seats + stage->n_seats; seat++) {
        const guint32 place = lattice->place_of_process[seat->process];

        if (place != WEFT_NONE) {
            seat->centre = points[place];
            seat->depth = depths[place];
        }
    }
    weft_stage_finish(stage, plan,
                      MIN(grid.scale * (plan == WEFT_PLAN_SPACE ? SPACE_PITCH : 1), rest_pitch));
    for (guint32 place = 0; place < lattice->n_places; place++)
        points[place] = weft_stage_see(stage, points[place]);
    for (guint i = 0; i < lattice->n_axes; i++)
        stage->steps[i] =
            weft_point_move((WeftPoint){0}, stage->steps[i], grid.scale * stage->camera.zoom);
    scene->can_turn = plan == WEFT_PLAN_SPACE;
    add_backdrop(&grid, scene);
}
