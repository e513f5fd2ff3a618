/* What joins the rows: an arrow for each message, and a line through the ranks of each collective.
 * Both have a budget of ink, so that they never bury the calls. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "analysis/outliers.h"
#include "layout/geometry.h"
#include "layout/thinning.h"
#include "trace/collective-table.h"
#include "trace/index/paging.h"

#include <math.h>

/* Budgets, as shares of the rows' area. An arrow counts at least as a line of the least length. */
#define MESSAGE_INK 0.035
#define COLLECTIVE_INK 0.02
#define LEAST_LENGTH 48.0
/* A whole picture is worth more than a sample, and may take this many budgets. */
#define WHOLE_ALLOWANCE 2.0
/* Links get fainter as they take more of their budget. */
#define FULL_OPACITY 0.9
#define CROWDED_OPACITY 0.5
#define MIN_HEAD 3.5
#define MAX_HEAD 7.0
#define LOOP_RISE 12.0
#define SET_WIDTH 1.4
#define SELECTED_WIDTH 2.5
#define END_RADIUS 6.0
#define MARK_SIZE 3.0
#define MIN_PITCH_FOR_MARKS 10.0

enum {
    /* These many are all drawn in any picture: a sample of them would hide their pattern. */
    FEW_MESSAGES = 300,
    /* From an index, so many are read side by side before they are drawn. */
    FETCHED_MESSAGES = 256,
    FETCHED_COLLECTIVES = 16,
};

/* Where the line of a collective passes one of its parts. */
typedef struct {
    const WeftSlot *slot;
    guint32 part;
    int side;
} Knot;

/* Adds the shapes for one row of a table, and returns the ink that they take. */
typedef double (*Drawer)(const WeftTimelineFrame *frame, WeftMessageEnd end, WeftScene *scene);

typedef struct {
    const WeftTimelineFrame *frame;
    Drawer draw;
    const WeftMessageEnd *last;
} Rehearsal;

static gboolean
is_in_view(const WeftTimelineFrame *frame, WeftLocationId location)
{
    const WeftSlot *slot = weft_timeline_frame_find_slot(frame, location, WEFT_NONE);

    return slot && (frame->rows.grouping == WEFT_GROUP_BY_COMMUNICATOR ||
                    weft_timeline_frame_shows(frame, slot));
}

/* A row that has scrolled under the pinned ones lies just above those in view. */
static gboolean
locate(const WeftTimelineFrame *frame, const WeftSlot *slot, WeftTicks time, WeftPoint *point)
{
    const WeftBox clip = weft_timeline_frame_get_clip(frame, slot);

    *point = weft_timeline_frame_locate(frame, slot, time);

    const gboolean is_seen = weft_box_contains(clip, *point);
    if (clip.y > frame->axis.area.y)
        point->y = MAX(point->y, clip.y - 1);
    return is_seen;
}

static WeftShape *
add_arrow(const WeftTimelineFrame *frame, const WeftMessage *message, WeftScene *scene)
{
    const WeftSlot *sender =
        weft_timeline_frame_find_slot(frame, message->sender, message->communicator);
    const WeftSlot *receiver =
        weft_timeline_frame_find_slot(frame, message->receiver, message->communicator);
    const WeftInk ink = weft_colours_get_message_ink(frame->colours, message);
    WeftPoint from;
    WeftPoint to;

    if (!sender || !receiver ||
        (!weft_timeline_frame_shows(frame, sender) && !weft_timeline_frame_shows(frame, receiver)))
        return NULL;

    const gboolean has_tail = locate(frame, sender, message->sent, &from);
    const gboolean has_head = locate(frame, receiver, message->received, &to);
    if (!weft_box_clip_line(frame->axis.area, &from, &to))
        return NULL;

    const WeftPoint above = {(from.x + to.x) / 2,
                             MAX(from.y - MIN(frame->pitch, 2 * LOOP_RISE), frame->axis.area.y)};
    WeftShape *shape = sender == receiver && has_head && has_tail
                           ? weft_scene_add_curve(scene, ink, from, above, to)
                           : weft_scene_add_line(scene, ink, from, to);
    shape->line.head = has_head ? CLAMP(receiver->height / 3, MIN_HEAD, MAX_HEAD) : 0;
    shape->subject = weft_subject_for_end(message->send);
    return shape;
}

static double
draw_message(const WeftTimelineFrame *frame, WeftMessageEnd end, WeftScene *scene)
{
    WeftMessage message;

    /* A message between two rows in view is drawn from its send. */
    if (!weft_message_table_get(frame->request->model, end, &message) ||
        (end.side == WEFT_RECEIVES && is_in_view(frame, message.sender)))
        return 0;

    /* Inside a folded group or a block it would only cover their mix. */
    const guint32 row = weft_rows_find(&frame->rows, message.sender, message.communicator);
    const guint32 other = weft_rows_find(&frame->rows, message.receiver, message.communicator);
    if (row != WEFT_NONE && other != WEFT_NONE &&
        (row == other ? weft_rows_get(&frame->rows, row)->count > 1
                      : frame->block > 0 && frame->slot_of_row[row] == frame->slot_of_row[other]))
        return 0;

    const WeftShape *shape = add_arrow(frame, &message, scene);
    return shape ? MAX(weft_point_distance(shape->line.from, shape->line.to), LEAST_LENGTH) : 0;
}

/* The first part whose location is not before @location. */
static guint32
find_part(const WeftModel *model, const WeftCollective *collective, WeftLocationId location)
{
    const WeftRowRange parts = {collective->first_part,
                                collective->first_part + collective->n_ranks};

    return (guint32)(weft_column_find_above(&model->part_location, parts, (gint64)location - 1) -
                     parts.first);
}

/* Of many parts, those that are worth a point of the line: an even choice of those in view and of
 * the two next to them, and the pinned ones. */
static GArray *
choose_parts(const WeftTimelineFrame *frame, const WeftCollective *collective)
{
    const WeftModel *model = frame->request->model;
    const WeftRows *rows = &frame->rows;
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 first = 0;
    guint32 last = collective->n_ranks - 1;

    if (collective->n_ranks > WEFT_FEW_RANKS) {
        first = MAX(find_part(model, collective, (WeftLocationId)frame->visible_ids.least), 1) - 1;
        last = MIN(find_part(model, collective, (WeftLocationId)frame->visible_ids.most + 1), last);
        for (guint32 row = rows->n_outlier_rows; row < MIN(rows->n_pinned, WEFT_FEW_RANKS); row++) {
            const guint32 part = find_part(
                model, collective, weft_rows_get_location(rows, weft_rows_get(rows, row)->first));

            if (part < collective->n_ranks && (part < first || part > last))
                g_array_append_val(parts, part);
        }
    }

    const guint32 n_slots = (guint32)(frame->visible_slots.end - frame->visible_slots.first);
    const guint32 stride = frame->pitch < 1 ? (last - first) / (2 * n_slots + 1) + 1 : 1;
    for (guint32 part = first; part < last; part += stride)
        g_array_append_val(parts, part);
    return g_array_append_val(parts, last);
}

/* -1 if it lies above the picture, 1 if below, and else 0. */
static int
get_side(const WeftTimelineFrame *frame, const WeftSlot *slot)
{
    const WeftBox area = frame->axis.area;

    return (slot->top > area.y + area.height) - (slot->top + slot->height < area.y);
}

/* One for each slot. A part's time waits for memory, so those are left out that lie beyond the
 * same edge as both their neighbours. */
static GArray *
list_knots(const WeftTimelineFrame *frame, const WeftCollective *collective)
{
    g_autoptr(GArray) parts = choose_parts(frame, collective);
    GArray *knots = g_array_sized_new(FALSE, FALSE, sizeof(Knot), parts->len);

    for (guint i = 0; i < parts->len; i++) {
        const guint32 part = g_array_index(parts, guint32, i);
        const WeftSlot *slot = weft_timeline_frame_find_slot(
            frame, weft_collective_table_get_location(frame->request->model, collective, part),
            collective->communicator);
        Knot *last = knots->len > 0 ? &g_array_index(knots, Knot, knots->len - 1) : NULL;

        if (!slot || (last && last->slot == slot))
            continue;

        const Knot knot = {slot, part, get_side(frame, slot)};
        if (last && knot.side != 0 && last->side == knot.side &&
            (knots->len == 1 || last[-1].side == knot.side))
            *last = knot;
        else
            g_array_append_vals(knots, &knot, 1);
    }
    return knots;
}

/* The line runs where the last rank arrives, and bends to those that had left by then. */
static double
draw_collective(const WeftTimelineFrame *frame, WeftMessageEnd end, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftCollective *collective = &model->collectives[end.row];
    const WeftSubject subject = {.kind = WEFT_SUBJECT_COLLECTIVE, .row = end.row};
    const WeftInk ink = weft_colours_get_communicator_ink(frame->colours, collective->communicator,
                                                          WEFT_INK_COLLECTIVE_LINK);
    g_autoptr(GArray) knots = list_knots(frame, collective);
    WeftPoint previous = {0};
    double taken = 0;

    for (guint i = 0; i < knots->len; i++) {
        const Knot *knot = &g_array_index(knots, Knot, i);
        const WeftSlot *slot = knot->slot;
        const WeftSpan span = weft_collective_table_get_part_span(model, collective, knot->part);
        WeftPoint point;
        const gboolean is_seen =
            locate(frame, slot, MIN(collective->last_arrival, span.end), &point);

        point.x = floor(point.x) + 0.5;

        WeftPoint from = previous;
        WeftPoint to = point;
        if (i > 0 && weft_box_clip_line(frame->axis.area, &from, &to)) {
            weft_scene_add_line(scene, ink, from, to)->subject = subject;
            taken += weft_point_distance(from, to);
        }
        if (slot->height >= MIN_PITCH_FOR_MARKS && slot->end_row - slot->first_row == 1 &&
            is_seen) {
            WeftBox mark = {point.x - MARK_SIZE / 2, floor(point.y) - 1, MARK_SIZE, MARK_SIZE};

            weft_scene_add_box(scene, ink, mark)->subject = subject;
            taken += MARK_SIZE * MARK_SIZE;
        }
        previous = point;
    }
    return taken > 0 ? MAX(taken, LEAST_LENGTH) : 0;
}

/* From the last on, since the first may share its pages with those drawn before. */
static void
rehearse(WeftTasks *tasks, gpointer shared)
{
    const Rehearsal *rehearsal = shared;
    g_autoptr(WeftScene) scratch = weft_scene_new(0, 0);

    for (gsize i; weft_tasks_take(tasks, &i);)
        rehearsal->draw(rehearsal->frame, *(rehearsal->last - i), scratch);
}

/* Links are drawn one after the other, and each would wait for pages of its own. */
static void
fetch_from(const WeftTimelineFrame *frame, Drawer draw, const GArray *chosen, guint first)
{
    const guint most = draw == draw_message ? FETCHED_MESSAGES : FETCHED_COLLECTIVES;
    const guint end = MIN(first + most, chosen->len);

    if (frame->request->model->index && first % most == 0)
        weft_paging_fetch(
            end - first, rehearse,
            &(Rehearsal){frame, draw, &g_array_index(chosen, WeftMessageEnd, end - 1)});
}

/* How much ink a link takes is known only once it is drawn, so a first try that takes too much is
 * taken back, and tells how many fit. */
static WeftFrameCounts
draw_within(const WeftTimelineFrame *frame, const WeftThinning *thinning, Drawer draw,
            double ink_share, WeftScene *scene)
{
    const double sample_ink = frame->axis.area.width * frame->axis.area.height * ink_share;
    const guint first_shape = scene->shapes->len;
    guint budget = (guint)(sample_ink / LEAST_LENGTH) + 1;
    const gboolean is_few = draw == draw_message && thinning->n_rows <= FEW_MESSAGES;

    if (is_few || (double)thinning->n_rows <= budget * WHOLE_ALLOWANCE)
        budget = (guint)thinning->n_rows + 1;

    for (;;) {
        g_autoptr(GArray) chosen = weft_thinning_choose(thinning, budget);
        WeftFrameCounts tally = {.is_thinned = chosen->len < thinning->n_rows};
        const double allowed =
            is_few ? INFINITY : sample_ink * (tally.is_thinned ? 1 : WHOLE_ALLOWANCE);
        double ink = 0;
        guint n_tried = 0;

        while (n_tried < chosen->len && (ink <= allowed || budget == 1)) {
            fetch_from(frame, draw, chosen, n_tried);

            const double taken =
                draw(frame, g_array_index(chosen, WeftMessageEnd, n_tried++), scene);
            ink += taken;
            tally.drawn += taken > 0;
        }
        if (ink <= allowed || budget == 1) {
            for (guint i = first_shape; i < scene->shapes->len; i++)
                g_array_index(scene->shapes, WeftShape, i).opacity =
                    FULL_OPACITY - (FULL_OPACITY - CROWDED_OPACITY) *
                                       (tally.is_thinned ? 1 : MIN(ink / sample_ink, 1));
            return tally;
        }
        g_array_set_size(scene->shapes, first_shape);
        budget = MAX(n_tried - 1, 1);
    }
}

static gboolean
shows_every_row(const WeftTimelineFrame *frame)
{
    return frame->scroll.n_visible >= frame->n_rows;
}

static void
highlight(WeftScene *scene, guint first_shape, double width)
{
    for (guint i = first_shape; i < scene->shapes->len; i++) {
        WeftShape *shape = &g_array_index(scene->shapes, WeftShape, i);

        shape->ink = WEFT_INK_SELECTION;
        shape->opacity = 1;
        if (shape->kind != WEFT_SHAPE_BOX) {
            shape->line.width = width;
            shape->line.head *= 1 + (width - 1) / 2;
        }
    }
}

WeftFrameCounts
weft_timeline_lay_out_messages(const WeftTimelineFrame *frame, WeftSide side,
                               const WeftMatch *match, WeftScene *scene)
{
    const WeftScope *scope = frame->scope;
    const guint first_shape = scene->shapes->len;
    const gboolean is_whole =
        shows_every_row(frame) || frame->rows.grouping == WEFT_GROUP_BY_COMMUNICATOR;
    g_auto(WeftThinning) thinning = weft_thinning_begin(scope, scope->span);

    /* Only its origin knows of a transfer, and that may lie outside the view. */
    const guint32 stride = weft_timeline_frame_get_stride(
        frame,
        side == WEFT_TRANSFERS || is_whole ? scope->locations->len
                                           : weft_timeline_frame_count_visible(frame),
        scene);

    thinning.match = match;
    for (guint i = 0; i < scope->locations->len; i += stride) {
        const WeftLocationId location = weft_scope_get_location(scope, i);

        if (side != WEFT_TRANSFERS && !is_in_view(frame, location))
            continue;
        weft_thinning_add_messages(&thinning, location, side);
        if (side == WEFT_SENDS && !is_whole)
            weft_thinning_add_messages(&thinning, location, WEFT_RECEIVES);
    }

    WeftFrameCounts tally = draw_within(frame, &thinning, draw_message,
                                        MESSAGE_INK / (match ? SET_WIDTH * SET_WIDTH : 1), scene);
    if (match)
        highlight(scene, first_shape, SET_WIDTH);
    tally.is_thinned |= stride > 1;
    if (is_whole && stride == 1 &&
        (side == WEFT_TRANSFERS || match || weft_filter_is_set(scope->filter) ||
         scope->model->totals.unmatched[WEFT_SENDS] == 0))
        tally.present = side == WEFT_SENDS ? MIN(thinning.n_rows, scope->model->totals.messages)
                                           : thinning.n_rows;
    return tally;
}

WeftFrameCounts
weft_timeline_lay_out_collectives(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftFilter *filter = frame->scope->filter;
    g_auto(WeftThinning) thinning = weft_thinning_begin(frame->scope, frame->scope->span);

    weft_thinning_add_collectives(&thinning);

    WeftFrameCounts tally = draw_within(frame, &thinning, draw_collective, COLLECTIVE_INK, scene);
    if (shows_every_row(frame) && !filter->ranks && !filter->row_name)
        tally.present = thinning.n_rows;
    return tally;
}

void
weft_timeline_lay_out_selected_link(const WeftTimelineFrame *frame, WeftSubject subject,
                                    WeftScene *scene)
{
    const guint first_shape = scene->shapes->len;
    WeftMessage message;
    WeftPoint end;

    if (subject.kind == WEFT_SUBJECT_COLLECTIVE) {
        draw_collective(frame, (WeftMessageEnd){.row = subject.row}, scene);
        highlight(scene, first_shape, SELECTED_WIDTH);
        return;
    }
    if (!weft_message_table_get(frame->request->model, weft_subject_get_end(subject), &message))
        return;
    add_arrow(frame, &message, scene);
    highlight(scene, first_shape, SELECTED_WIDTH);

    /* The end that the details are about. */
    const gboolean is_receive = subject.side == WEFT_RECEIVES;
    const WeftSlot *slot = weft_timeline_frame_find_slot(
        frame, is_receive ? message.receiver : message.sender, message.communicator);
    if (slot && locate(frame, slot, is_receive ? message.received : message.sent, &end))
        weft_scene_add_disc(scene, WEFT_INK_SELECTION, end, END_RADIUS)->disc.outline =
            SELECTED_WIDTH;
}
