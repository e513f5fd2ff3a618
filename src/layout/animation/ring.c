#include "config.h"

#include "layout/animation/ring.h"

#include <math.h>

#define MARGIN 8.0
#define LINE_HEIGHT 15.0
#define CALL_LABEL_WIDTH 110.0
#define MAX_CALL_LABEL_WIDTH 260.0
#define NUMBER_WIDTH 30.0
/* Seats that would be smaller are drawn as slices of a band this wide on each side. */
#define MIN_SEAT_RADIUS 5.0
#define MAX_SEAT_RADIUS 26.0
#define MIN_RADIUS_FOR_NUMBER 8.5
#define OUTLINE_OPACITY 0.35
/* Of the distance between two seats, and of the ring's radius. */
#define SEAT_SHARE 0.4
#define SLICE_SHARE 0.85
#define SEAT_TO_RING 0.16

enum {
    MAX_SEATS_WITH_CALLS = 16,
    /* With more ranks the seats overlap, and only every n-th is drawn. */
    MAX_DRAWN_SEATS = 4096,
};

WeftRing
weft_ring_plan(const WeftScope *scope, const WeftColours *colours, WeftBox area, WeftTicks now)
{
    const WeftModel *model = scope->model;
    WeftRing ring = {colours->request,
                     scope,
                     colours,
                     now,
                     g_array_new(FALSE, FALSE, sizeof(WeftLocationId)),
                     g_new(guint32, model->n_locations)};
    WeftProcessId seated = WEFT_NONE;

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        ring.seat_of_location[id] = WEFT_NONE;
    for (guint i = 0; i < scope->locations->len; i++) {
        WeftLocationId id = g_array_index(scope->locations, WeftLocationId, i);

        if (model->n_processes == 1 || model->locations[id].process != seated)
            g_array_append_val(ring.seats, id);
        seated = model->locations[id].process;
        ring.seat_of_location[id] = ring.seats->len - 1;
    }

    ring.has_call_labels =
        ring.seats->len <= MAX_SEATS_WITH_CALLS && area.width > 4 * CALL_LABEL_WIDTH;
    double outer =
        MIN(area.height / 2 - MARGIN - LINE_HEIGHT,
            area.width / 2 - MARGIN - (ring.has_call_labels ? CALL_LABEL_WIDTH : NUMBER_WIDTH));
    double seat_share = MIN(2 * G_PI / ring.seats->len * SEAT_SHARE, SEAT_TO_RING);

    outer = MAX(outer, 2 * MIN_SEAT_RADIUS);
    ring.centre = (WeftPoint){area.x + area.width / 2, area.y + area.height / 2};
    ring.seat_radius =
        CLAMP(outer * seat_share / (1 + seat_share), MIN_SEAT_RADIUS, MAX_SEAT_RADIUS);
    ring.radius = outer - ring.seat_radius;
    return ring;
}

void
weft_ring_clear(WeftRing *ring)
{
    g_array_unref(ring->seats);
    g_free(ring->seat_of_location);
}

WeftPoint
weft_ring_locate(const WeftRing *ring, guint32 seat, double distance)
{
    double angle = 2 * G_PI * seat / ring->seats->len;

    return (WeftPoint){ring->centre.x + distance * sin(angle),
                       ring->centre.y - distance * cos(angle)};
}

static void
add_outer_label(const WeftRing *ring, guint32 seat, WeftInk ink, const char *text, WeftScene *scene)
{
    WeftPoint anchor = weft_ring_locate(ring, seat, ring->radius + ring->seat_radius + MARGIN);
    double offset = anchor.x - ring->centre.x;
    WeftAlign align = WEFT_ALIGN_CENTRE;
    double room = ring->seats->len > 4 ? CALL_LABEL_WIDTH * 1.5 : MAX_CALL_LABEL_WIDTH;

    if (fabs(offset) > 1) {
        align = offset > 0 ? WEFT_ALIGN_LEFT : WEFT_ALIGN_RIGHT;
        room = MIN(scene->width - MARGIN - ring->centre.x - fabs(offset), MAX_CALL_LABEL_WIDTH);
        /* Beside the seat rather than above it, to stay clear of the label at the top or bottom. */
        if (ring->has_call_labels) {
            anchor = weft_ring_locate(ring, seat, ring->radius + ring->seat_radius / 3);
            anchor.x += copysign(ring->seat_radius + MARGIN / 2, offset);
        }
    }

    g_autofree char *fitted = weft_request_dup_fitted(ring->request, text, WEFT_TEXT_SMALL, room);
    weft_scene_add_text(scene, ink, anchor, align, WEFT_TEXT_SMALL, fitted);
}

static void
add_seat(const WeftRing *ring, guint32 seat, const WeftPath *path, WeftScene *scene)
{
    const WeftModel *model = ring->request->model;
    const WeftLocationId id = g_array_index(ring->seats, WeftLocationId, seat);
    const WeftPoint centre = weft_ring_locate(ring, seat, ring->radius);
    const WeftInk ink = path ? weft_ink_for_category(path->category) : WEFT_INK_BACKGROUND;
    const WeftSubject subject = {.kind = WEFT_SUBJECT_LOCATION, .location = id};
    const double distance = 2 * G_PI * ring->radius / MIN(ring->seats->len, MAX_DRAWN_SEATS);

    if (distance < 2 * ring->seat_radius) {
        WeftShape *slice = weft_scene_add_line(
            scene, ink, weft_ring_locate(ring, seat, ring->radius - ring->seat_radius),
            weft_ring_locate(ring, seat, ring->radius + ring->seat_radius));

        slice->line.width = MAX(distance * SLICE_SHARE, 1);
        slice->subject = subject;
    } else {
        weft_scene_add_disc(scene, ink, centre, ring->seat_radius)->subject = subject;

        WeftShape *outline = weft_scene_add_disc(scene, WEFT_INK_TEXT, centre, ring->seat_radius);

        outline->disc.outline = 1;
        outline->opacity = OUTLINE_OPACITY;
    }

    if (weft_subject_get_location(model, ring->request->settings.selection) == id)
        weft_scene_add_disc(scene, WEFT_INK_SELECTION, centre, ring->seat_radius + 2)
            ->disc.outline = 2;

    char number[sizeof "4294967295"];
    g_snprintf(number, sizeof number, "%u",
               model->n_processes == 1 ? model->locations[id].thread
                                       : model->locations[id].process);
    gboolean fits =
        ring->seat_radius >= MIN_RADIUS_FOR_NUMBER &&
        weft_request_measure(ring->request, number, WEFT_TEXT_SMALL) < 2 * ring->seat_radius;
    guint32 stride = 1;
    while (stride * 2 * G_PI * ring->radius / ring->seats->len < NUMBER_WIDTH)
        stride *= 2;

    if (fits)
        weft_scene_add_text(scene, ink, centre, WEFT_ALIGN_CENTRE,
                            ring->has_call_labels ? WEFT_TEXT_BOLD : WEFT_TEXT_SMALL, number)
            ->text.is_on_ink = TRUE;
    else if (seat % stride == 0 && seat + stride <= ring->seats->len)
        add_outer_label(ring, seat, WEFT_INK_DIM_TEXT, number, scene);
    if (fits && ring->has_call_labels && path && path->region != WEFT_NONE)
        add_outer_label(ring, seat, WEFT_INK_TEXT, weft_model_get_region_name(model, path->region),
                        scene);
}

void
weft_ring_lay_out_seats(const WeftRing *ring, WeftRingTally *tally, WeftScene *scene)
{
    const guint32 stride = ring->seats->len / MAX_DRAWN_SEATS + 1;

    for (guint32 seat = 0; seat < ring->seats->len; seat++) {
        const WeftLocation *location =
            &ring->request->model->locations[g_array_index(ring->seats, WeftLocationId, seat)];
        const WeftPath *path =
            location->n_events ? weft_call_table_find_path(&location->calls, ring->now) : NULL;

        if (path)
            tally->seats[path->category]++;
        else
            tally->absent++;
        if (seat % stride == 0)
            add_seat(ring, seat, path, scene);
    }
}
