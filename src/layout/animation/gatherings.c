/* Finds the collectives of a frame, and a place for each that keeps it apart from the others. */
#include "config.h"

#include "layout/animation/gatherings.h"

#include "layout/stage/outline.h"

#include <math.h>

#define GOLDEN_ANGLE 2.39996322972865
#define HUB_SHARE 0.75
#define LEAST_HUB_RADIUS 5.0
/* A hub's name lies below it. */
#define HUB_WIDTH 76.0
#define HUB_HEIGHT 48.0
/* Of the stage's size: what counts as its middle, and how far from there a hub goes that has only a
 * part of the ranks around it. */
#define MIDDLE_SHARE 0.08
#define ASIDE_SHARE 0.17

enum {
    MAX_UNDER_WAY = 128,
    MAX_OVER = 64,
    /* Shared among those of a frame. */
    MOST_ATTENDEES = 4096,
    DENSE_ATTENDEES = 512,
    LEAST_ATTENDEES = 8,
    MAX_SEARCHED_ROWS = 8192,
    MAX_KEPT_APART = 16,
    MAX_AVOIDED_SEATS = 256,
    MAX_TRIES = 150,
};

static GArray *
list_under_way(const WeftShow *show)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(WeftRow));

    weft_collective_table_find(show->model, (WeftSpan){show->now, show->now}, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        const WeftRowRange range = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = range.first; row < range.end && rows->len < MAX_UNDER_WAY; row++) {
            const WeftCollective *collective = &show->model->collectives[row];

            if (weft_filter_has_communicator(show->stage->scope->filter,
                                             collective->communicator) &&
                (collective->span.end > show->now || collective->is_unfinished))
                g_array_append_val(rows, row);
        }
    }
    return rows;
}

/* Whether one of @rows is among the same ranks. */
static gboolean
is_superseded(const WeftModel *model, const WeftCollective *collective, const GArray *rows,
              guint count)
{
    const WeftCommunicator *own = &model->communicators[collective->communicator];

    for (guint i = 0; i < count; i++) {
        const WeftCommunicator *other =
            &model->communicators[model->collectives[g_array_index(rows, WeftRow, i)].communicator];

        if (other->first_alike == own->first_alike ||
            MAX(other->n_members, own->n_members) >= model->n_ranks)
            return TRUE;
    }
    return FALSE;
}

/* The latest of each communicator, since the others would lie beneath it; and none where the next
 * is under way, since its trails would pass for that one's. */
static void
append_over(const WeftShow *show, GArray *rows)
{
    const WeftCollective *collectives = show->model->collectives;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    const guint n_under_way = rows->len;
    const guint limit = n_under_way + MAX_OVER;
    WeftCommunicatorId taken = WEFT_NONE;
    guint n_searched = 0;

    weft_collective_table_find(show->model, show->recent, ranges);
    for (guint i = ranges->len; i-- > 0;) {
        const WeftRowRange range = g_array_index(ranges, WeftRowRange, i);

        for (WeftRow row = range.end; row-- > range.first && rows->len < limit &&
                                      collectives[range.first].communicator != taken &&
                                      n_searched++ < MAX_SEARCHED_ROWS;) {
            const WeftCollective *collective = &collectives[row];

            if (collective->communicator != taken && collective->span.end <= show->now &&
                !collective->is_unfinished &&
                weft_filter_has_communicator(show->stage->scope->filter,
                                             collective->communicator)) {
                taken = collective->communicator;
                if (!is_superseded(show->model, collective, rows, n_under_way))
                    g_array_append_val(rows, row);
            }
        }
    }
}

static gboolean
is_free(const WeftGatherings *gatherings, const WeftSeat *hub, gboolean avoids_others)
{
    const WeftStage *stage = gatherings->show->stage;

    for (guint32 i = 0; i < stage->n_seats && stage->n_seats <= MAX_AVOIDED_SEATS; i++) {
        if (weft_point_distance(stage->seats[i].centre, hub->centre) <
            MIN(2 * stage->radius + hub->radius + 4, stage->pitch * 0.6))
            return FALSE;
    }
    for (guint i = 0; i < gatherings->all->len && avoids_others; i++) {
        const WeftPoint other = g_array_index(gatherings->all, WeftGathering, i).hub.centre;

        if (fabs(other.x - hub->centre.x) < HUB_WIDTH &&
            fabs(other.y - hub->centre.y) < MAX(HUB_HEIGHT, 3 * hub->radius + HUB_HEIGHT / 2))
            return FALSE;
    }
    return TRUE;
}

/* Its own place depends on its communicator alone, so it does not move while others come and go. It
 * leaves that only if it is taken. */
static void
place_hub(const WeftGatherings *gatherings, WeftGathering *gathering, WeftPoint centroid)
{
    const WeftStage *stage = gatherings->show->stage;
    const WeftCommunicatorId id = gathering->meeting.collective->communicator;
    const double size = MIN(stage->area.width, stage->area.height) * stage->camera.zoom;
    const double turn = GOLDEN_ANGLE * id;
    const gboolean avoids_others = !gathering->is_over && gatherings->n_under_way <= MAX_KEPT_APART;

    if (gathering->meeting.n_members < stage->n_seats && stage->plan == WEFT_PLAN_RING &&
        weft_point_distance(centroid, weft_stage_see(stage, weft_box_get_centre(stage->area))) <
            size * MIDDLE_SHARE)
        centroid = weft_point_move(centroid, (WeftPoint){id % 2 ? 1.2 : -1.2, sin(turn) / 2},
                                   size * ASIDE_SHARE);
    for (guint i = 0; i < MAX_TRIES; i++) {
        gathering->hub = (WeftSeat){
            .centre = weft_point_move(
                centroid, (WeftPoint){cos(turn + GOLDEN_ANGLE * i), sin(turn + GOLDEN_ANGLE * i)},
                sqrt(i) * MAX(stage->radius, 8) * 0.8),
            .radius = MAX(stage->radius * HUB_SHARE, LEAST_HUB_RADIUS)};
        if (is_free(gatherings, &gathering->hub, avoids_others))
            return;
    }
}

static void
tell_standing(WeftShow *show, const WeftAttendee *attendee, guint32 seat)
{
    const WeftCollectivePart *part = &attendee->part;
    WeftStanding *standing = &show->standings[seat];

    if (part->span.start > show->now || part->span.end <= show->now)
        return;
    standing->n_requests += (part->traits & WEFT_PART_NON_BLOCKING) != 0;
    if (part->location == show->stage->seats[seat].location)
        standing->is_blocked |= weft_standing_is_held(standing, show->model, attendee, show->now);
}

static gboolean
is_ink_taken(const WeftGatherings *gatherings, WeftInk ink)
{
    for (guint i = 0; i < gatherings->all->len; i++) {
        if (g_array_index(gatherings->all, WeftGathering, i).ink == ink)
            return TRUE;
    }
    return FALSE;
}

/* Its communicator's, unless another that is under way has that. */
static WeftInk
choose_ink(const WeftGatherings *gatherings, WeftCommunicatorId id, gboolean is_over)
{
    const WeftInk own = weft_outline_get_ink(gatherings->show->stage, id);
    WeftInk ink = own;

    for (guint i = 1; i < WEFT_N_SERIES && !is_over && is_ink_taken(gatherings, ink); i++)
        ink = WEFT_INK_FIRST_SERIES + i;
    return weft_colours_get_communicator_ink(gatherings->show->colours, id,
                                             is_ink_taken(gatherings, ink) ? own : ink);
}

static void
add_gathering(WeftGatherings *gatherings, WeftRow row, guint32 most, gboolean is_over)
{
    WeftShow *show = gatherings->show;
    const WeftCollective *collective = &show->model->collectives[row];
    WeftGathering gathering = {weft_meeting_begin(show->model, collective, most),
                               {WEFT_SUBJECT_COLLECTIVE, .row = row},
                               is_over,
                               .ink = choose_ink(gatherings, collective->communicator, is_over)};
    WeftPoint centroid = {0};
    guint32 n_seated = 0;

    gathering.seats = g_new(guint32, gathering.meeting.n_attendees);
    for (guint32 i = 0; i < gathering.meeting.n_attendees; i++) {
        const guint32 seat = gathering.seats[i] =
            weft_stage_find_seat_of_rank(show->stage, gathering.meeting.attendees[i].rank);

        if (seat != WEFT_NONE) {
            centroid =
                weft_point_between(centroid, show->stage->seats[seat].centre, 1.0 / ++n_seated);
            tell_standing(show, &gathering.meeting.attendees[i], seat);
        }
    }
    if (n_seated == 0) {
        weft_meeting_clear(&gathering.meeting);
        g_free(gathering.seats);
        return;
    }
    show->tally.signs[WEFT_SIGN_OUTLINE] += !is_over;
    place_hub(gatherings, &gathering, centroid);
    g_array_append_val(gatherings->all, gathering);
}

WeftGatherings *
weft_gatherings_find(WeftShow *show)
{
    WeftGatherings *gatherings = g_new(WeftGatherings, 1);
    g_autoptr(GArray) rows = list_under_way(show);

    *gatherings =
        (WeftGatherings){show, g_array_new(FALSE, FALSE, sizeof(WeftGathering)), rows->len};
    append_over(show, rows);
    for (guint i = 0; i < rows->len; i++) {
        const gboolean is_over = i >= gatherings->n_under_way;
        const guint32 share =
            (show->stage->is_dense ? DENSE_ATTENDEES : MOST_ATTENDEES) /
            (is_over ? rows->len - gatherings->n_under_way : gatherings->n_under_way);

        add_gathering(gatherings, g_array_index(rows, WeftRow, i), MAX(share, LEAST_ATTENDEES),
                      is_over);
    }
    return gatherings;
}

void
weft_gatherings_free(WeftGatherings *gatherings)
{
    for (guint i = 0; i < gatherings->all->len; i++) {
        weft_meeting_clear(&g_array_index(gatherings->all, WeftGathering, i).meeting);
        g_free(g_array_index(gatherings->all, WeftGathering, i).seats);
    }
    g_array_unref(gatherings->all);
    g_free(gatherings);
}
