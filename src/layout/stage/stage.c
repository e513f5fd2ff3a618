#include "config.h"

#include "layout/stage/stage.h"

#include "analysis/outliers.h"

#include <math.h>

#define MIN_SINGLE_PITCH 15.0
#define MIN_UNTILED_PITCH 4.5
#define MAX_RADIUS 27.0
#define MAX_PITCH 420.0
/* Of the pitch. Where ranks lie close, they give up some of the room for messages. */
#define DENSE_SHARE 0.42
#define RING_SHARE 0.3
#define GRID_SHARE 0.19
#define TIGHT_SHARE 0.23
#define TIGHT_RADIUS 10.0
/* How much smaller a seat at the back is. */
#define DEPTH_SHRINK 0.3

#define MIN_RING_PITCH 17.0
#define MAX_RING_ASPECT 1.7
/* Room for the names of calls, beside a ring and above it. */
#define LABEL_WIDTH 92.0
#define LABEL_HEIGHT 20.0

enum {

    RING_PIECES = 720,
    RIM_CORNERS = 120,
};

WeftStage
weft_stage_begin(const WeftRequest *request, const WeftScope *scope, const WeftLattice *lattice,
                 WeftBox area, WeftCamera camera)
{
    const WeftModel *model = scope->model;
    WeftStage stage = {request,
                       scope,
                       lattice,
                       area,
                       camera,
                       .seats = g_new(WeftSeat, scope->locations->len),
                       .seat_of_location = g_new(guint32, model->n_locations)};

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        stage.seat_of_location[id] = WEFT_NONE;
    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);
        const WeftProcessId process = model->locations[id].process;

        if (i == 0 || model->n_processes == 1 || process != stage.seats[stage.n_seats - 1].process)
            stage.seats[stage.n_seats++] = (WeftSeat){id, process};
        stage.seat_of_location[id] = stage.n_seats - 1;
    }
    return stage;
}

void
weft_stage_clear(WeftStage *stage)
{
    g_free(stage->seats);
    g_free(stage->seat_of_location);
    g_free(stage->house_of_seat);
    g_clear_pointer(&stage->houses, g_array_unref);
}

/* It has no padding. */
typedef struct {
    WeftBox area;
    gint64 is_topology;
} Key;

GArray *
weft_stage_look_up(const WeftStage *stage, const WeftMemoKind *kind)
{
    return weft_memo_look_up(stage->request, stage->scope, kind,
                             &(Key){stage->area, stage->is_topology}, sizeof(Key));
}

void
weft_stage_keep(const WeftStage *stage, const WeftMemoKind *kind, GArray *result)
{
    weft_memo_keep(stage->request, stage->scope, kind, &(Key){stage->area, stage->is_topology},
                   sizeof(Key), result);
}

guint32
weft_stage_find_seat_of_rank(const WeftStage *stage, WeftRank rank)
{
    const WeftProcess *process = rank == WEFT_NONE ? NULL : &stage->scope->model->processes[rank];

    for (guint32 i = 0; process && i < process->n_locations; i++) {
        if (stage->seat_of_location[process->first_location + i] != WEFT_NONE)
            return stage->seat_of_location[process->first_location + i];
    }
    return WEFT_NONE;
}

WeftPoint
weft_stage_see(const WeftStage *stage, WeftPoint point)
{
    const WeftPoint middle = weft_box_get_centre(stage->area);
    const WeftCamera camera = stage->camera;

    return (WeftPoint){
        middle.x + (point.x - middle.x - camera.x * stage->area.width / 2) * camera.zoom,
        middle.y + (point.y - middle.y - camera.y * stage->area.height / 2) * camera.zoom};
}

void
weft_stage_finish(WeftStage *stage, WeftFloorPlan plan, double pitch)
{
    stage->plan = plan;
    stage->pitch = pitch * stage->camera.zoom;
    stage->is_dense = stage->pitch < MIN_SINGLE_PITCH;
    stage->is_tiled = stage->pitch < MIN_UNTILED_PITCH && stage->n_seats > WEFT_FEW_RANKS;
    stage->radius =
        stage->is_dense ? stage->pitch * DENSE_SHARE
        : plan == WEFT_PLAN_RING
            ? MAX(stage->pitch * RING_SHARE, MIN(stage->pitch * DENSE_SHARE, TIGHT_RADIUS))
            : MAX(stage->pitch * GRID_SHARE, MIN(stage->pitch * TIGHT_SHARE, TIGHT_RADIUS));
    stage->radius = MIN(stage->radius, MAX_RADIUS);
    if (plan == WEFT_PLAN_RING)
        stage->radius = MIN(
            stage->radius, MAX(MIN(stage->area.width, stage->area.height) * stage->camera.zoom / 20,
                               TIGHT_RADIUS));

    const WeftStage settled = *stage;
    WeftPoint low = {INFINITY, INFINITY};
    WeftPoint high = {-INFINITY, -INFINITY};
    for (WeftSeat *seat = stage->seats; seat < stage->seats + stage->n_seats; seat++) {
        seat->centre = weft_stage_see(&settled, seat->centre);
        seat->radius = settled.radius * (1 - DEPTH_SHRINK * seat->depth);
        low = (WeftPoint){MIN(low.x, seat->centre.x), MIN(low.y, seat->centre.y)};
        high = (WeftPoint){MAX(high.x, seat->centre.x), MAX(high.y, seat->centre.y)};
    }
    stage->bounds =
        weft_box_grow((WeftBox){low.x, low.y, high.x - low.x, high.y - low.y}, stage->pitch / 2);
}

/* Clockwise from the top. */
static WeftPoint
get_on_ellipse(WeftBox box, double turns)
{
    return (WeftPoint){box.x + box.width / 2 * (1 + sin(2 * G_PI * turns)),
                       box.y + box.height / 2 * (1 - cos(2 * G_PI * turns))};
}

static WeftBox
fit_ellipse(WeftBox area, guint32 count, gboolean has_labels)
{
    const double seat =
        CLAMP(MIN(area.width, area.height) / 20, TIGHT_RADIUS, MAX_RADIUS) * 1.4 + 2;
    const double across =
        area.width - 2 * (seat + (has_labels ? MIN(LABEL_WIDTH, area.width / 6) : 0));
    const double down = area.height - 2 * (seat + (count == 2 || !has_labels ? 0 : LABEL_HEIGHT));
    const double width = MAX(MIN(across, down * MAX_RING_ASPECT), 1);
    const double height = MAX(MIN(down, across), 1);

    return (WeftBox){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width,
                     height};
}

static double
estimate_pitch(WeftBox ellipse, guint32 count)
{
    return G_PI_2 * (ellipse.width + ellipse.height) / count;
}

static WeftBox
find_ellipse(WeftBox area, guint32 count)
{
    const WeftBox labelled = fit_ellipse(area, count, TRUE);

    return estimate_pitch(labelled, count) >= WEFT_LABELLED_RING_PITCH
               ? labelled
               : fit_ellipse(area, count, FALSE);
}

/* Its pitch also tells whether room was left for labels. */
static double
measure_ring(WeftBox area, guint32 count, double pitch)
{
    const gboolean has_labels =
        estimate_pitch(fit_ellipse(area, count, TRUE), count) >= WEFT_LABELLED_RING_PITCH;

    return has_labels ? CLAMP(pitch, WEFT_LABELLED_RING_PITCH, MAX_PITCH)
                      : MIN(pitch, WEFT_LABELLED_RING_PITCH - 1);
}

/* At equal distances along it. Two face each other across its width. */
double
weft_stage_arrange_ring(WeftBox area, guint32 count, WeftPoint *points)
{
    const WeftBox ellipse = find_ellipse(area, count);
    const double first_turn = count == 2 ? -0.25 : 0;
    double lengths[RING_PIECES + 1] = {0};
    guint piece = 0;

    for (guint i = 1; i <= RING_PIECES; i++)
        lengths[i] =
            lengths[i - 1] +
            weft_point_distance(get_on_ellipse(ellipse, first_turn + (i - 1.0) / RING_PIECES),
                                get_on_ellipse(ellipse, first_turn + (double)i / RING_PIECES));
    for (guint32 i = 0; i < count; i++) {
        const double length = lengths[RING_PIECES] * i / count;

        while (lengths[piece + 1] < length)
            piece++;
        points[i] = get_on_ellipse(
            ellipse, first_turn + (piece + (length - lengths[piece]) /
                                               (lengths[piece + 1] - lengths[piece])) /
                                      RING_PIECES);
    }
    if (count == 1)
        points[0] = weft_box_get_centre(area);
    return measure_ring(area, count, lengths[RING_PIECES] / count);
}

guint32
weft_stage_count_columns(WeftBox area, guint32 count, WeftPoint cell)
{
    const double ideal = sqrt(count * MAX(area.width, 1) / MAX(area.height, 1) * cell.y / cell.x);
    guint32 best = 1;
    double best_scale = 0;

    /* Full rows look better, and are worth a little size. */
    for (guint32 columns = (guint32)MAX(MIN(ideal / 2, count), 1);
         columns <= MIN(2 * ideal + 1, count); columns++) {
        const guint32 rows = (count + columns - 1) / columns;
        const double scale = MIN(area.width / columns / cell.x, area.height / rows / cell.y) *
                             (count % columns == 0 ? 1.15 : 1);

        best = scale > best_scale ? columns : best;
        best_scale = MAX(scale, best_scale);
    }
    return best;
}

double
weft_stage_fit(WeftBox area, WeftPoint *points, guint32 count, WeftPoint margin)
{
    WeftPoint low = {INFINITY, INFINITY};
    WeftPoint high = {-INFINITY, -INFINITY};

    for (guint32 i = 0; i < count; i++) {
        low = (WeftPoint){MIN(low.x, points[i].x), MIN(low.y, points[i].y)};
        high = (WeftPoint){MAX(high.x, points[i].x), MAX(high.y, points[i].y)};
    }

    const double scale = CLAMP(MIN(area.width / (high.x - low.x + 2 * margin.x),
                                   area.height / (high.y - low.y + 2 * margin.y)),
                               1e-3, MAX_PITCH);
    const WeftPoint middle = weft_point_between(low, high, 0.5);
    for (guint32 i = 0; i < count; i++)
        points[i] =
            weft_point_move(weft_box_get_centre(area),
                            (WeftPoint){points[i].x - middle.x, points[i].y - middle.y}, scale);
    return scale;
}

double
weft_stage_arrange_rows(WeftBox area, guint32 count, gboolean is_winding, WeftPoint *points)
{
    const guint32 columns = weft_stage_count_columns(area, count, (WeftPoint){1, 1});

    for (guint32 i = 0; i < count; i++) {
        const guint32 row = i / columns;

        points[i] =
            (WeftPoint){is_winding && row % 2 ? columns - 1 - i % columns : i % columns, row};
    }
    return weft_stage_fit(area, points, count, (WeftPoint){0.5, 0.5});
}

void
weft_stage_place_in_order(WeftStage *stage, WeftScene *scene)
{
    g_autofree WeftPoint *points = g_new0(WeftPoint, stage->n_seats);
    const WeftBox ellipse = find_ellipse(stage->area, stage->n_seats);
    const gboolean is_ring =
        stage->n_seats <= 4 || estimate_pitch(ellipse, stage->n_seats) >= MIN_RING_PITCH;
    const double pitch = is_ring
                             ? weft_stage_arrange_ring(stage->area, stage->n_seats, points)
                             : weft_stage_arrange_rows(stage->area, stage->n_seats, FALSE, points);
    WeftPoint rim[RIM_CORNERS];

    for (guint32 i = 0; i < stage->n_seats; i++)
        stage->seats[i].centre = points[i];
    weft_stage_finish(stage, is_ring ? WEFT_PLAN_RING : WEFT_PLAN_ROWS, pitch);
    for (guint i = 0; i < RIM_CORNERS; i++)
        rim[i] = weft_stage_see(stage, get_on_ellipse(ellipse, (double)i / RIM_CORNERS));
    if (is_ring && stage->n_seats > 2)
        weft_scene_add_polygon(scene, WEFT_INK_GRID, rim, RIM_CORNERS)->polygon.outline = 1;
}
