/* The ranks: their colours, numbers and calls, and whether they are blocked or have requests out.
 */
#include "config.h"

#include "layout/animation/show.h"

#include "layout/crowd.h"

#include <math.h>
#include <stdlib.h>

#define OUTLINE_OPACITY 0.35
#define MIN_OUTLINED_RADIUS 9.0
#define MIN_NUMBERED_RADIUS 7.5
#define MIN_BOLD_RADIUS 13.0
#define MIN_LABELLED_PITCH 62.0

#define MIN_COORDINATES_PITCH 96.0
#define RING_LABEL_WIDTH 170.0
#define LINE_HEIGHT 14.0
#define BADGE_SHARE 0.42
#define MAX_BADGE_SIZE 8.0
/* How much of the background lies over a seat at the back. */
#define HAZE 0.4
#define MIN_THREADED_RADIUS 6.0
#define CORE_SHARE 0.66
#define OUTLIER_GAP 6.0

enum {
    MAX_COUNTED_REQUESTS = 99,
    RIM_CORNERS = 36,
};

static const char *
get_call_name(const WeftShow *show, guint32 seat)
{
    const WeftPath *path = show->standings[seat].path;

    return path && path->region != WEFT_NONE ? weft_model_get_region_name(show->model, path->region)
                                             : NULL;
}

/* Where there is little room, MPI's calls do without their prefix. */
static void
add_label(const WeftShow *show, WeftMark mark, WeftAlign align, const char *text, WeftScene *scene)
{
    const gboolean is_tight =
        weft_request_measure(show->request, text, WEFT_TEXT_SMALL) > mark.size;
    g_autofree char *fitted = weft_request_dup_fitted(
        show->request, is_tight && g_str_has_prefix(text, "MPI_") ? text + strlen("MPI_") : text,
        WEFT_TEXT_SMALL, mark.size);

    weft_sign_add_tag(show->request, mark, align, fitted, scene);
}

static void
add_outer_label(const WeftShow *show, const WeftSeat *seat, WeftMark mark, const char *text,
                WeftScene *scene)
{
    const WeftBox area = show->stage->area;
    const WeftPoint out = weft_point_get_direction(
        weft_stage_see(show->stage, weft_box_get_centre(area)), seat->centre);
    const gboolean is_at_end = fabs(out.x) < 0.5 && show->stage->pitch >= MIN_LABELLED_PITCH / 2;
    const double reach = seat->radius * 1.4 + 4;

    if (is_at_end) {
        mark.centre.y += copysign(reach + LINE_HEIGHT / 2, out.y);
        mark.size = MIN(show->stage->pitch - 6, RING_LABEL_WIDTH);
        add_label(show, mark, WEFT_ALIGN_CENTRE, text, scene);
        return;
    }
    mark.centre = weft_point_move(mark.centre, out, reach + 3);
    mark.size = CLAMP(out.x > 0 ? area.x + area.width - mark.centre.x : mark.centre.x - area.x, 0,
                      RING_LABEL_WIDTH);
    add_label(show, mark, out.x > 0 ? WEFT_ALIGN_LEFT : WEFT_ALIGN_RIGHT, text, scene);
}

static void
add_labels(const WeftShow *show, guint32 position, WeftScene *scene)
{
    const WeftStage *stage = show->stage;
    const WeftSeat *seat = &stage->seats[position];
    const char *call = get_call_name(show, position);
    WeftMark mark = {.ink = WEFT_INK_TEXT,
                     .centre = seat->centre,
                     .size = stage->pitch * (stage->plan == WEFT_PLAN_SPACE ? 0.7 : 0.92),
                     .opacity = 1};

    if (stage->pitch <
        (stage->plan == WEFT_PLAN_RING ? WEFT_LABELLED_RING_PITCH : MIN_LABELLED_PITCH))
        return;
    if (call)
        mark.subject = weft_subject_for_time(show->model, seat->location, show->now, 0);
    if (call && stage->plan == WEFT_PLAN_RING) {
        add_outer_label(show, seat, mark, call, scene);
    } else if (call) {
        mark.centre.y += seat->radius * 1.25 + LINE_HEIGHT / 2 + 2;
        add_label(show, mark, WEFT_ALIGN_CENTRE, call, scene);
    }

    g_autofree char *coordinates =
        stage->pitch >= MIN_COORDINATES_PITCH && stage->plan != WEFT_PLAN_RING
            ? weft_lattice_dup_coordinates(stage->lattice, seat->process)
            : NULL;
    if (coordinates &&
        weft_request_measure(show->request, coordinates, WEFT_TEXT_SMALL) <= stage->pitch * 0.42)
        weft_sign_add_tag(
            show->request,
            (WeftMark){.ink = WEFT_INK_DIM_TEXT,
                       .centre = weft_point_move(seat->centre, (WeftPoint){1.3, 0.9}, seat->radius),
                       .opacity = 1},
            WEFT_ALIGN_LEFT, coordinates, scene);
}

static guint32
get_number(const WeftShow *show, const WeftSeat *seat)
{
    return show->model->n_processes == 1 ? show->model->locations[seat->location].thread
                                         : seat->process;
}

/* Only if the longest fits too. */
static void
add_number(const WeftShow *show, const WeftSeat *seat, WeftInk ink, WeftScene *scene)
{
    const WeftTextStyle style = seat->radius >= MIN_BOLD_RADIUS ? WEFT_TEXT_BOLD : WEFT_TEXT_SMALL;
    char number[sizeof "4294967295"];
    const WeftSeat *last = &show->stage->seats[show->stage->n_seats - 1];
    const int length = g_snprintf(number, sizeof number, "%u", get_number(show, last));

    g_snprintf(number, sizeof number, "%u", get_number(show, seat));

    if (seat->radius >= MIN_NUMBERED_RADIUS &&
        length * WEFT_SMALL_TEXT_PIXELS * 0.6 <= 2 * seat->radius)
        weft_scene_add_text(scene, ink, seat->centre, WEFT_ALIGN_CENTRE, style, number)
            ->text.is_on_ink = TRUE;
}

static void
add_requests(const WeftSeat *seat, guint64 count, WeftSubject subject, WeftScene *scene)
{
    const double size =
        MIN(seat->radius * BADGE_SHARE + (seat->radius >= MIN_NUMBERED_RADIUS + 2 ? 2 : -1),
            MAX_BADGE_SIZE);
    char number[sizeof "99"];

    g_snprintf(number, sizeof number, count > MAX_COUNTED_REQUESTS ? "+" : "%u", (guint)count);
    weft_sign_add_badge((WeftMark){WEFT_SIGN_REQUESTS, weft_sign_get_ink(WEFT_SIGN_REQUESTS),
                                   weft_point_move(seat->centre, (WeftPoint){1, -1},
                                                   seat->radius * 0.72 + size * 0.3),
                                   MAX(size, 1.2), 1, subject},
                        number, scene);
}

/* A rim round the first thread, with a piece for each other one and for each stream of a GPU. */
static void
add_threads(const WeftShow *show, const WeftSeat *seat, WeftScene *scene)
{
    const WeftModel *model = show->model;
    const WeftProcess *process = &model->processes[seat->process];
    guint32 count = 0;

    while (count + 1 < process->n_locations &&
           model->locations[process->first_location + count + 1].kind != WEFT_LOCATION_METRIC)
        count++;
    if (count == 0 || model->n_processes == 1 || seat->radius < MIN_THREADED_RADIUS)
        return;

    const guint32 n_pieces = MIN(count, (guint32)(seat->radius * 2));
    const double gap = n_pieces > 1 ? MIN(1 / seat->radius, G_PI / n_pieces / 4) : 0;
    weft_scene_add_disc(scene, WEFT_INK_BACKGROUND, seat->centre,
                        seat->radius * (1 + CORE_SHARE) / 2 - 0.5)
        ->disc.outline = seat->radius * (1 - CORE_SHARE) + 1;
    for (guint32 piece = 0; piece < n_pieces; piece++) {
        const WeftLocationId id =
            process->first_location + 1 + (guint32)((guint64)piece * count / n_pieces);
        const WeftPath *path = weft_call_table_find_path(&model->locations[id].calls, show->now);
        const guint n_corners = MAX(RIM_CORNERS / n_pieces, 2);
        WeftPoint points[2 * RIM_CORNERS];

        for (guint i = 0; i < n_corners; i++) {
            const double angle = 2 * G_PI * piece / n_pieces + gap +
                                 (2 * G_PI / n_pieces - 2 * gap) * i / (n_corners - 1);
            const WeftPoint out = {sin(angle), -cos(angle)};

            points[i] = weft_point_move(seat->centre, out, seat->radius);
            points[2 * n_corners - 1 - i] =
                weft_point_move(seat->centre, out, seat->radius * CORE_SHARE);
        }

        WeftShape *shape = weft_scene_add_polygon(
            scene,
            weft_colours_get_call_ink(show->colours, path ? path->region : WEFT_NONE,
                                      path ? path->category : WEFT_CATEGORY_IDLE),
            points, 2 * n_corners);
        shape->sign = WEFT_SIGN_THREAD;
        shape->subject = (WeftSubject){WEFT_SUBJECT_LOCATION, id};
    }
}

static void
add_seat(const WeftShow *show, guint32 position, WeftInk ink, WeftScene *scene)
{
    const WeftSeat *seat = &show->stage->seats[position];
    const WeftStanding *standing = &show->standings[position];
    const WeftSubject subject = {WEFT_SUBJECT_LOCATION, seat->location};

    if (standing->is_blocked && !show->stage->is_dense)
        weft_sign_add((WeftMark){WEFT_SIGN_BLOCKED, weft_sign_get_ink(WEFT_SIGN_BLOCKED),
                                 seat->centre, seat->radius, 1, subject},
                      scene);

    WeftShape *shape =
        show->stage->is_dense
            ? weft_scene_add_box(scene, ink, weft_box_around(seat->centre, MAX(seat->radius, 0.5)))
            : weft_scene_add_disc(scene, ink, seat->centre, seat->radius);
    shape->sign = WEFT_SIGN_RANK;
    shape->subject = subject;
    if (show->stage->is_dense)
        return;
    if (ink < WEFT_N_FILLS)
        add_threads(show, seat, scene);
    if (seat->radius >= MIN_OUTLINED_RADIUS || ink == WEFT_INK_BACKGROUND) {
        shape = weft_scene_add_disc(scene, WEFT_INK_TEXT, seat->centre, seat->radius);
        shape->disc.outline = 1;
        shape->opacity = OUTLINE_OPACITY * (1 - HAZE * seat->depth);
    }
    add_number(show, seat, ink, scene);
    if (standing->n_requests > 0)
        add_requests(seat, standing->n_requests, subject, scene);
}

typedef struct {
    float depth;
    guint32 seat;
} Sunk;

static int
compare_depths(const void *left, const void *right)
{
    const Sunk *a = left;
    const Sunk *b = right;

    return a->depth != b->depth ? WEFT_COMPARE(b->depth, a->depth) : WEFT_COMPARE(a->seat, b->seat);
}

static void
mark_selection(const WeftShow *show, WeftScene *scene)
{
    const WeftSubject selection = show->request->settings.selection;
    const WeftLocationId location = selection.kind == WEFT_SUBJECT_COLLECTIVE
                                        ? WEFT_NONE
                                        : weft_subject_get_location(show->model, selection);
    const guint32 seat =
        location == WEFT_NONE ? WEFT_NONE : show->stage->seat_of_location[location];

    if (seat != WEFT_NONE)
        weft_scene_add_disc(scene, WEFT_INK_SELECTION, show->stage->seats[seat].centre,
                            show->stage->seats[seat].radius * 1.4 + 3)
            ->disc.outline = 2;
}

void
weft_show_add_seats(WeftShow *show, const WeftInk *inks, WeftScene *scene)
{
    const WeftStage *stage = show->stage;
    g_autofree Sunk *order = g_new(Sunk, stage->n_seats);
    guint32 n_shown = 0;

    for (guint32 i = 0; i < stage->n_seats; i++) {
        const WeftStanding *standing = &show->standings[i];
        const guint8 category = show->states[i].category;

        ++*(category < WEFT_N_CATEGORIES ? &show->tally.seats[category] : &show->tally.absent);
        show->tally.signs[WEFT_SIGN_BLOCKED] += (guint)standing->is_blocked;
        show->tally.signs[WEFT_SIGN_REQUESTS] += standing->n_requests;
        if (!stage->is_tiled && weft_stage_shows(stage, stage->seats[i].centre))
            order[n_shown++] = (Sunk){(float)stage->seats[i].depth, i};
    }
    if (stage->plan == WEFT_PLAN_SPACE)
        qsort(order, n_shown, sizeof *order, compare_depths);
    for (guint32 i = 0; i < n_shown; i++)
        add_labels(show, order[i].seat, scene);
    for (guint32 i = 0; i < n_shown; i++)
        add_seat(show, order[i].seat, inks ? inks[order[i].seat] : show->states[order[i].seat].ink,
                 scene);
    if (stage->is_tiled)
        weft_show_add_tiles(show, inks, scene);
    mark_selection(show, scene);
}

/* Those that lie together share a ring. */
void
weft_show_add_outliers(WeftShow *show, WeftScene *scene)
{
    const WeftStage *stage = show->stage;
    const double radius = stage->radius * 1.4 + OUTLIER_GAP;
    g_autoptr(GArray) outliers = weft_crowd_recall_outliers(show->request, stage->scope);
    WeftPoint rings[WEFT_MAX_RINGED_OUTLIERS];
    guint n_rings = 0;

    for (guint i = 0; i < outliers->len && n_rings < WEFT_MAX_RINGED_OUTLIERS; i++) {
        const WeftOutlier *outlier = &g_array_index(outliers, WeftOutlier, i);
        const WeftPoint centre = stage->seats[stage->seat_of_location[outlier->location]].centre;
        gboolean is_free = weft_box_contains(stage->area, centre);

        for (guint ring = n_rings; is_free && stage->is_dense && ring-- > 0;)
            is_free = weft_point_distance(rings[ring], centre) >= 2 * radius;
        if (!is_free)
            continue;
        rings[n_rings++] = centre;
        weft_crowd_ring(show->request, outlier, centre, radius,
                        outliers->len <= WEFT_MAX_NAMED_OUTLIERS && stage->radius < MIN_BOLD_RADIUS
                            ? stage->area
                            : (WeftBox){0},
                        scene);
    }
}
