/* Draws collectives: who is in them, and what flows. */
#include "config.h"

#include "layout/animation/gatherings.h"

#include "analysis/legs.h"
#include "layout/stage/outline.h"

#include <glib/gi18n.h>
#include <math.h>

#define FILL_OPACITY 0.06
#define SIDE_OPACITY 0.14
#define OUTLINE_OPACITY 0.7
#define OUTLINE_WIDTH 1.4
#define WAY_OPACITY 0.35
#define TRAIL_OPACITY 0.5
#define SIGNAL_SIZE 0.6
#define BADGE_SHARE 0.42
#define MIN_BADGE_SIZE 6.0
#define MAX_BADGE_SIZE 8.0
#define BADGE_RIM 3.0
#define LINE_HEIGHT 14.0
#define MIN_LETTERED_HUB 7.0
/* Among smaller seats, the names of several would lie on the ranks. */
#define MIN_NAMED_RADIUS 11.0

enum {
    MAX_FILLED = 4,
    MAX_NAMED = 8,

    MAX_HUB_LEGS = 96,
    /* The pieces of all are drawn as so many. */
    PIECES_IN_ALL = 4,
};

static gboolean
has_hub(WeftFlowKind kind)
{
    return kind == WEFT_FLOW_BARRIER || kind == WEFT_FLOW_REDUCE || kind == WEFT_FLOW_ALLREDUCE ||
           kind == WEFT_FLOW_ALLGATHER || kind == WEFT_FLOW_REDUCE_SCATTER;
}

static void
add_outline(const WeftGatherings *gatherings, const WeftGathering *gathering, WeftScene *scene)
{
    const WeftStage *stage = gatherings->show->stage;
    const WeftCollective *collective = gathering->meeting.collective;
    const gboolean is_selected =
        weft_subject_equal(gathering->subject, gatherings->show->request->settings.selection);
    g_autoptr(GArray) outline =
        weft_outline_find(stage, collective->communicator, stage->radius * 1.45 + 3);

    if (outline->len == 0)
        return;
    if (gatherings->n_under_way <= MAX_FILLED)
        weft_scene_add_polygon(scene, gathering->ink, &g_array_index(outline, WeftPoint, 0),
                               outline->len)
            ->opacity = FILL_OPACITY;

    WeftShape *border =
        weft_scene_add_polygon(scene, is_selected ? WEFT_INK_SELECTION : gathering->ink,
                               &g_array_index(outline, WeftPoint, 0), outline->len);
    border->polygon.outline = OUTLINE_WIDTH;
    border->opacity = OUTLINE_OPACITY;
    border->dash = collective->is_non_blocking ? 2 * (float)WEFT_DASH : 0;
    border->sign = WEFT_SIGN_OUTLINE;
    border->subject = gathering->subject;
}

/* The two sides of an inter-communicator. */
static void
add_sides(const WeftStage *stage, const WeftGathering *gathering, WeftScene *scene)
{
    const WeftCommunicatorId id = gathering->meeting.collective->communicator;
    const WeftCommunicator *communicator = &stage->scope->model->communicators[id];
    const guint32 limits[] = {0, communicator->n_first_group, communicator->n_members};

    for (guint side = 0; side < 2 && communicator->kind == WEFT_COMMUNICATOR_INTER; side++) {
        g_autoptr(GArray) outline = weft_outline_find_ranks(
            stage, weft_model_get_members(stage->scope->model, id) + limits[side],
            limits[side + 1] - limits[side], stage->radius * 1.3);

        if (outline->len > 0)
            weft_scene_add_polygon(scene, gathering->ink, &g_array_index(outline, WeftPoint, 0),
                                   outline->len)
                ->opacity = SIDE_OPACITY;
    }
}

static void
add_presence(const WeftShow *show, const WeftGathering *gathering, WeftScene *scene)
{
    for (guint32 i = 0; i < gathering->meeting.n_attendees && !show->stage->is_dense; i++) {
        const WeftSpan span = gathering->meeting.attendees[i].part.span;
        const WeftSeat *seat =
            gathering->seats[i] == WEFT_NONE ? NULL : &show->stage->seats[gathering->seats[i]];

        if (seat && show->now < span.end)
            weft_sign_add((WeftMark){show->now < span.start ? WEFT_SIGN_MISSING : WEFT_SIGN_ARRIVED,
                                     gathering->ink, seat->centre, seat->radius, 1,
                                     gathering->subject},
                          scene);
    }
}

static WeftInk
get_cargo_ink(const WeftGathering *gathering, const WeftLeg *leg)
{
    if (leg->cargo == WEFT_CARGO_PIECE)
        return WEFT_INK_FIRST_SERIES +
               gathering->meeting.attendees[leg->owner].local_rank % WEFT_N_SERIES;
    return leg->cargo == WEFT_CARGO_SIGNAL ? gathering->ink : weft_sign_get_ink(WEFT_SIGN_CARGO);
}

/* FALSE if an end has no seat. */
static gboolean
find_route(const WeftStage *stage, const WeftGathering *gathering, const WeftLeg *leg,
           WeftRoute *route)
{
    const guint32 from = leg->from == WEFT_HUB ? 0 : gathering->seats[leg->from];
    const guint32 to = leg->to == WEFT_HUB ? 0 : gathering->seats[leg->to];

    if (from == WEFT_NONE || to == WEFT_NONE)
        return FALSE;
    *route = leg->from != WEFT_HUB && leg->to != WEFT_HUB
                 ? weft_route_find(stage, from, to)
                 : weft_route_between(leg->from == WEFT_HUB ? &gathering->hub : &stage->seats[from],
                                      leg->to == WEFT_HUB ? &gathering->hub : &stage->seats[to], 0);
    return TRUE;
}

static void
add_cargo(WeftMark mark, WeftCargo cargo, WeftScene *scene)
{
    weft_sign_add(mark, scene);
    for (guint i = 0; i < PIECES_IN_ALL && cargo == WEFT_CARGO_ALL; i++)
        weft_scene_add_disc(scene, WEFT_INK_FIRST_SERIES + i,
                            weft_point_move(mark.centre,
                                            (WeftPoint){i % 2 ? 1 : -1, i / 2 ? 1 : -1},
                                            mark.size * 0.5),
                            mark.size * 0.62)
            ->opacity = mark.opacity;
}

/* What has reached a hub stays there until the result leaves. */
static void
add_leg(const WeftShow *show, const WeftGathering *gathering, const WeftLeg *leg,
        const WeftRoute *route, WeftLayer layer, WeftScene *scene)
{
    const gboolean is_over = show->now >= leg->end;
    const double size = weft_sign_weigh(show->stage, (double)leg->bytes) *
                        (leg->cargo == WEFT_CARGO_SIGNAL ? 2 * SIGNAL_SIZE : 1);
    const WeftInk ink = get_cargo_ink(gathering, leg);
    WeftStroke stroke = {gathering->ink, 1, WAY_OPACITY,
                         gathering->meeting.collective->is_non_blocking ? WEFT_DASH : 0,
                         .subject = gathering->subject};

    if (is_over) {
        stroke = (WeftStroke){ink,
                              MAX(size / 3, 1),
                              TRAIL_OPACITY * weft_show_get_freshness(show, leg->end),
                              0,
                              3 + size,
                              WEFT_SIGN_DELIVERED,
                              gathering->subject};
        stroke.opacity *=
            leg->to == WEFT_HUB && gathering->meeting.kind != WEFT_FLOW_REDUCE ? 0.4 : 1;
    }
    if (layer == WEFT_LAYER_WAYS)
        weft_route_add(route, 1, &stroke, scene);
    else if (!is_over)
        add_cargo(
            (WeftMark){WEFT_SIGN_CARGO, ink,
                       weft_route_get_point(
                           route, weft_show_get_progress(
                                      show, (WeftSpan){leg->start, leg->end}, leg->taken,
                                      leg->to == WEFT_HUB
                                          ? MAX(1 - (size + 1) / weft_route_get_length(route), 0)
                                          : WEFT_DOORSTEP)),
                       size, 1, gathering->subject},
            leg->cargo, scene);
}

static void
add_legs(WeftShow *show, const WeftGathering *gathering, WeftLayer layer, WeftScene *scene)
{
    const WeftMeeting *meeting = &gathering->meeting;
    const gboolean is_local =
        meeting->kind == WEFT_FLOW_NEIGHBOURS || meeting->kind == WEFT_FLOW_SCAN;
    const guint32 stride = is_local ? 1 : ((meeting->n_attendees - 1) / MAX_HUB_LEGS + 1) | 1;
    g_autoptr(GArray) legs = weft_legs_list(meeting);

    for (guint i = 0; i < legs->len; i++) {
        const WeftLeg *leg = &g_array_index(legs, WeftLeg, i);
        const guint32 member =
            leg->from == WEFT_HUB || (leg->from == meeting->root && leg->to != WEFT_HUB)
                ? leg->to
                : leg->from;
        WeftRoute route;

        if (leg->start <= show->now && leg->end >= show->recent.start &&
            (member % stride == 0 || member == meeting->root || member == meeting->last) &&
            find_route(show->stage, gathering, leg, &route) && weft_show_admit(show, &route))
            add_leg(show, gathering, leg, &route, layer, scene);
    }
}

static void
add_badge(const WeftShow *show, const WeftGathering *gathering, WeftSign sign, WeftScene *scene)
{
    const gboolean is_root = sign == WEFT_SIGN_ROOT;
    const guint32 attendee = is_root ? gathering->meeting.root : gathering->meeting.last;

    if (attendee == WEFT_NONE || gathering->seats[attendee] == WEFT_NONE ||
        gathering->meeting.n_members < 2)
        return;

    const WeftSeat *seat = &show->stage->seats[gathering->seats[attendee]];
    const double size = CLAMP(seat->radius * BADGE_SHARE + 2, MIN_BADGE_SIZE, MAX_BADGE_SIZE);
    const WeftPoint centre = weft_point_move(seat->centre, (WeftPoint){-1, is_root ? -1 : 1},
                                             seat->radius * 0.72 + size * 0.3);

    /* Among several, a rim says whose it is. */
    if (show->tally.signs[WEFT_SIGN_OUTLINE] > 1)
        weft_scene_add_disc(scene, gathering->ink, centre, size + BADGE_RIM);
    weft_sign_add_badge(
        (WeftMark){sign, weft_sign_get_ink(sign), centre, size, 1, gathering->subject},
        weft_sign_get_letter(sign), scene);
}

static void
add_hub(const WeftShow *show, const WeftGathering *gathering, WeftScene *scene)
{
    const WeftFlowKind kind = gathering->meeting.kind;
    const double opacity =
        gathering->is_over ? weft_show_get_freshness(show, gathering->meeting.collective->span.end)
                           : 1;

    weft_sign_add((WeftMark){WEFT_SIGN_HUB, gathering->ink, gathering->hub.centre,
                             gathering->hub.radius * (0.4 + 0.6 * opacity), opacity,
                             gathering->subject},
                  scene);
    if (gathering->hub.radius >= MIN_LETTERED_HUB && !gathering->is_over)
        weft_scene_add_text(scene, gathering->ink, gathering->hub.centre, WEFT_ALIGN_CENTRE,
                            WEFT_TEXT_BOLD,
                            kind == WEFT_FLOW_BARRIER     ? "||"
                            : kind == WEFT_FLOW_ALLGATHER ? "[ ]"
                                                          : "Σ")
            ->text.is_on_ink = TRUE;
}

static void
add_name(const WeftShow *show, const WeftGathering *gathering, WeftScene *scene)
{
    g_autofree char *name = weft_collective_dup_call_name(gathering->meeting.collective);
    WeftMark mark = {.ink = gathering->is_over ? WEFT_INK_DIM_TEXT : WEFT_INK_TEXT,
                     .centre = gathering->hub.centre,
                     .opacity = 1,
                     .subject = gathering->subject};

    /* Translators: a collective that has just ended, as in "Barrier is over". */
    g_autofree char *over = g_strdup_printf(_("%s is over"), name);

    if (has_hub(gathering->meeting.kind) || show->tally.signs[WEFT_SIGN_OUTLINE] > 1)
        mark.centre.y += gathering->hub.radius * 1.7 + LINE_HEIGHT;
    weft_sign_add_tag(show->request, mark, WEFT_ALIGN_CENTRE, gathering->is_over ? over : name,
                      scene);
}

void
weft_gatherings_add(const WeftGatherings *gatherings, WeftLayer layer, WeftScene *scene)
{
    WeftShow *show = gatherings->show;
    const guint count = gatherings->all->len;
    const double room = show->room;

    for (guint i = 0; i < count; i++) {
        const WeftGathering *gathering = &g_array_index(gatherings->all, WeftGathering, i);

        if (layer == WEFT_LAYER_WAYS && !gathering->is_over) {
            add_outline(gatherings, gathering, scene);
            add_sides(show->stage, gathering, scene);
            add_presence(show, gathering, scene);
        }

        add_legs(show, gathering, layer, scene);

        /* One that was too short for a frame is named while it fades. */
        if (layer == WEFT_LAYER_WAYS &&
            (gathering->is_over ? gatherings->n_under_way == 0 && count == 1
                                : gatherings->n_under_way <=
                                      (show->stage->radius < MIN_NAMED_RADIUS ? 1 : MAX_NAMED)))
            add_name(show, gathering, scene);
        if (layer == WEFT_LAYER_LOADS && has_hub(gathering->meeting.kind))
            add_hub(show, gathering, scene);
        if (layer == WEFT_LAYER_LOADS && !gathering->is_over) {
            add_badge(show, gathering, WEFT_SIGN_ROOT, scene);
            add_badge(show, gathering, WEFT_SIGN_LAST, scene);
        }
    }
    show->room = room;
}
