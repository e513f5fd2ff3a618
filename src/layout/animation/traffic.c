/* What moves inside the ring. A message is a dot on its way from sender to receiver. Most take
 * less than a frame, so each leaves its path behind as an arrow that fades. */
#include "config.h"

#include "layout/animation/ring.h"

#include "layout/geometry.h"
#include "layout/thinning.h"
#include "trace/collective-table.h"
#include "trace/id-map.h"

#include <math.h>

/* How long a path takes to fade, in seconds of playing. */
#define FADE_SECONDS 0.6
/* The budget, for each pixel of the ring's radius. */
#define MESSAGES_PER_RADIUS 0.7
#define TRAIL_OPACITY 0.7
#define PATH_OPACITY 0.18
#define HEAD_LENGTH 8.0
#define MIN_DOT_RADIUS 2.5
#define DOT_RADIUS_PER_DECADE 0.55
/* How far a path is drawn towards the centre, and to its right so that its reverse lies apart. */
#define INWARD_PULL 0.55
#define SIDEWAYS_PULL 0.07
#define LOOP_DEPTH 0.45
#define HUB_RADIUS 4.0
#define HUB_SPREAD 0.5
#define SPOKE_OPACITY 0.45
#define HUB_LABEL_DROP 14.0

enum {
    COLLECTIVE_BUDGET = 16,
    MAX_SPOKES = 256,
    MAX_LABELLED_HUBS = 2,
};

typedef struct {
    WeftPoint from;
    WeftPoint control;
    WeftPoint to;
} Route;

static Route
find_route(const WeftRing *ring, guint32 sender, guint32 receiver)
{
    const WeftPoint a = weft_ring_locate(ring, sender, ring->radius);
    const WeftPoint b = weft_ring_locate(ring, receiver, ring->radius);
    const double rim = ring->seat_radius + 1;

    if (sender == receiver) {
        WeftPoint inner = weft_ring_locate(ring, sender, ring->radius - rim);
        WeftPoint side = {(inner.y - a.y) / 2, (a.x - inner.x) / 2};

        return (Route){{inner.x + side.x, inner.y + side.y},
                       weft_point_between(inner, ring->centre, LOOP_DEPTH),
                       {inner.x - side.x, inner.y - side.y}};
    }

    /* Paths between near neighbours stay near the rim. */
    double closeness = MIN(weft_point_distance(a, b) / ring->radius + 0.25, 1);
    WeftPoint control =
        weft_point_between(weft_point_between(a, b, 0.5), ring->centre, INWARD_PULL * closeness);
    control =
        weft_point_between(control, ring->centre, MIN(rim / ring->radius, 1) * (1 - closeness));
    control.x += (a.y - b.y) * SIDEWAYS_PULL;
    control.y += (b.x - a.x) * SIDEWAYS_PULL;
    return (Route){
        weft_point_between(a, control, rim / MAX(weft_point_distance(a, control), rim)),
        control,
        weft_point_between(b, control, rim / MAX(weft_point_distance(b, control), rim)),
    };
}

static gboolean
find_message_route(const WeftRing *ring, const WeftMessage *message, Route *route)
{
    guint32 receiver = ring->seat_of_location[message->receiver];

    if (receiver == WEFT_NONE || ring->seat_of_location[message->sender] == WEFT_NONE)
        return FALSE;
    *route = find_route(ring, ring->seat_of_location[message->sender], receiver);
    return TRUE;
}

static GArray *
choose_messages(const WeftRing *ring, WeftSpan span, WeftRow *n_present)
{
    g_auto(WeftThinning) thinning = weft_thinning_begin(ring->scope, span);

    for (guint i = 0; i < ring->scope->locations->len; i++) {
        weft_thinning_add_messages(
            &thinning, g_array_index(ring->scope->locations, WeftLocationId, i), WEFT_SENDS);
        if (ring->request->model->totals.transfers > 0)
            weft_thinning_add_messages(&thinning,
                                       g_array_index(ring->scope->locations, WeftLocationId, i),
                                       WEFT_TRANSFERS);
    }
    *n_present = thinning.n_rows;
    return weft_thinning_choose(&thinning, (guint)(ring->radius * MESSAGES_PER_RADIUS) + 1);
}

/* Only the latest message of each pair is drawn: the others lie beneath it. */
static void
add_trails(const WeftRing *ring, WeftScene *scene)
{
    const WeftModel *model = ring->request->model;
    const WeftSettings *settings = &ring->request->settings;
    const WeftTicks fade = MAX(weft_model_to_ticks(model, (settings->to_s - settings->from_s) *
                                                              FADE_SECONDS / WEFT_PLAY_SECONDS),
                               1);
    WeftRow n_present;
    g_autoptr(GArray) chosen =
        choose_messages(ring, (WeftSpan){ring->now - fade, ring->now}, &n_present);
    g_auto(WeftIdMap) shapes = {0};

    for (guint i = 0; i < chosen->len; i++) {
        WeftMessage message;
        Route route;

        if (!weft_message_table_get(model, g_array_index(chosen, WeftMessageEnd, i), &message) ||
            MAX(message.sent, message.received) > ring->now ||
            !find_message_route(ring, &message, &route))
            continue;

        guint64 pair = weft_id_pair(ring->seat_of_location[message.sender],
                                    ring->seat_of_location[message.receiver]);
        if (weft_id_map_lookup(&shapes, pair) == WEFT_ID_ABSENT) {
            weft_id_map_insert(&shapes, pair, scene->shapes->len);
            weft_scene_add_curve(scene, WEFT_INK_MESSAGE, route.from, route.control, route.to)
                ->opacity = 0;
        }

        WeftShape *trail =
            &g_array_index(scene->shapes, WeftShape, weft_id_map_lookup(&shapes, pair));
        double opacity =
            TRAIL_OPACITY *
            (1 - (double)(ring->now - MAX(message.sent, message.received)) / (double)fade);
        if (opacity >= trail->opacity) {
            trail->opacity = opacity;
            trail->ink = weft_colours_get_message_ink(ring->colours, &message);
            trail->line.head = MIN(HEAD_LENGTH, ring->seat_radius + 2);
            trail->subject = weft_subject_for_end(message.send);
        }
    }
}

static void
add_message_in_flight(const WeftRing *ring, const WeftMessage *message, Route route,
                      WeftScene *scene)
{
    double done = (double)(ring->now - message->sent) / (double)(message->received - message->sent);
    WeftPoint dot = weft_point_on_curve(route.from, route.control, route.to, done);
    double radius = MIN_DOT_RADIUS + DOT_RADIUS_PER_DECADE * log10((double)message->bytes + 1);

    weft_scene_add_curve(scene, WEFT_INK_MESSAGE, route.from, route.control, route.to)->opacity =
        PATH_OPACITY;

    WeftShape *behind =
        weft_scene_add_curve(scene, WEFT_INK_MESSAGE, route.from,
                             weft_point_between(route.from, route.control, done), dot);
    behind->opacity = TRAIL_OPACITY;
    behind->subject = weft_subject_for_end(message->send);
    weft_scene_add_disc(scene, weft_colours_get_message_ink(ring->colours, message), dot,
                        MIN(radius, MAX(ring->seat_radius / 2, MIN_DOT_RADIUS)))
        ->subject = weft_subject_for_end(message->send);
}

void
weft_ring_lay_out_messages(const WeftRing *ring, WeftRingTally *tally, WeftScene *scene)
{
    WeftRow n_present;
    g_autoptr(GArray) chosen = choose_messages(ring, (WeftSpan){ring->now, ring->now}, &n_present);

    add_trails(ring, scene);
    tally->is_thinned = chosen->len < n_present;
    for (guint i = 0; i < chosen->len; i++) {
        WeftMessage message;
        Route route;

        if (weft_message_table_get(ring->request->model, g_array_index(chosen, WeftMessageEnd, i),
                                   &message) &&
            message.sent <= ring->now && ring->now < message.received &&
            find_message_route(ring, &message, &route)) {
            add_message_in_flight(ring, &message, route, scene);
            tally->in_flight++;
        }
    }
}

/* A hub towards its members, with a spoke to each that is in the collective now. */
static void
add_collective(const WeftRing *ring, WeftRow row, gboolean has_label, WeftScene *scene)
{
    const WeftModel *model = ring->request->model;
    const WeftCollective *collective = &model->collectives[row];
    const WeftSubject subject = {.kind = WEFT_SUBJECT_COLLECTIVE, .row = row};
    g_autoptr(GArray) rims = g_array_new(FALSE, FALSE, sizeof(WeftPoint));
    WeftPoint hub = ring->centre;
    guint32 n_members = 0;

    for (guint32 i = 0; i < collective->n_ranks; i += collective->n_ranks / MAX_SPOKES + 1) {
        WeftCollectivePart part = weft_collective_table_get_part(model, collective, i);
        guint32 seat = ring->seat_of_location[part.location];

        if (seat == WEFT_NONE)
            continue;

        WeftPoint rim = weft_ring_locate(ring, seat, ring->radius - ring->seat_radius);
        hub = weft_point_between(hub, weft_point_between(ring->centre, rim, HUB_SPREAD),
                                 1.0 / ++n_members);
        if (part.span.start <= ring->now && ring->now <= part.span.end)
            g_array_append_val(rims, rim);
    }
    if (rims->len == 0)
        return;

    for (guint i = 0; i < rims->len; i++) {
        WeftShape *spoke =
            weft_scene_add_line(scene, weft_ink_for_category(WEFT_CATEGORY_COLLECTIVE),
                                g_array_index(rims, WeftPoint, i), hub);

        spoke->opacity = SPOKE_OPACITY;
        spoke->subject = subject;
    }
    weft_scene_add_disc(scene, weft_ink_for_category(WEFT_CATEGORY_COLLECTIVE), hub, HUB_RADIUS)
        ->subject = subject;
    if (has_label) {
        const char *name = weft_collective_get_operation_name(collective);
        double width = weft_request_measure(ring->request, name, WEFT_TEXT_SMALL) + HUB_RADIUS;

        weft_scene_add_box(
            scene, WEFT_INK_BACKGROUND,
            (WeftBox){hub.x - width / 2, hub.y + HUB_LABEL_DROP / 2, width, HUB_LABEL_DROP});
        weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){hub.x, hub.y + HUB_LABEL_DROP},
                            WEFT_ALIGN_CENTRE, WEFT_TEXT_SMALL, name);
    }
}

void
weft_ring_lay_out_collectives(const WeftRing *ring, WeftScene *scene)
{
    g_auto(WeftThinning) thinning =
        weft_thinning_begin(ring->scope, (WeftSpan){ring->now, ring->now});

    weft_thinning_add_collectives(&thinning);

    g_autoptr(GArray) chosen = weft_thinning_choose(&thinning, COLLECTIVE_BUDGET);
    for (guint i = 0; i < chosen->len; i++)
        add_collective(ring, g_array_index(chosen, WeftMessageEnd, i).row,
                       chosen->len <= MAX_LABELLED_HUBS, scene);
}
