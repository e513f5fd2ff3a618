/* What joins the rows: an arrow for each message, and a line through the ranks of each collective.
 * Both have a budget of ink, so that they never bury the calls. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"
#include "layout/thinning.h"
#include "trace/collective-table.h"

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
#define MARK_SIZE 3.0
#define MIN_PITCH_FOR_MARKS 10.0

/* Adds the shapes for one row of a table, and returns the ink that they take. */
typedef double (*Drawer)(const WeftTimelineFrame *frame, WeftMessageEnd end, WeftScene *scene);

static gboolean
is_in_view(const WeftTimelineFrame *frame, WeftLocationId location)
{
    guint32 row = frame->row_of_location[location];

    return row >= frame->first_row && row < frame->end_row;
}

static double
draw_message(const WeftTimelineFrame *frame, WeftMessageEnd end, WeftScene *scene)
{
    const WeftBox area = frame->axis.area;
    WeftMessage message;
    WeftPoint from;
    WeftPoint to;

    /* A message between two rows in view is drawn from its send. */
    if (!weft_message_table_get(frame->request->model, end, &message) ||
        (end.side == WEFT_RECEIVES && is_in_view(frame, message.sender)) ||
        !weft_timeline_frame_locate(frame, message.sender, message.sent, &from) ||
        !weft_timeline_frame_locate(frame, message.receiver, message.received, &to))
        return 0;

    gboolean has_head = weft_box_contains(area, to);
    gboolean is_loop =
        message.sender == message.receiver && has_head && weft_box_contains(area, from);
    if (!weft_box_clip_line(area, &from, &to))
        return 0;

    WeftPoint above = {(from.x + to.x) / 2, MAX(from.y - MIN(frame->pitch, 2 * LOOP_RISE), area.y)};
    WeftShape *shape =
        is_loop ? weft_scene_add_curve(scene, weft_message_get_ink(&message), from, above, to)
                : weft_scene_add_line(scene, weft_message_get_ink(&message), from, to);
    shape->line.head = has_head ? CLAMP(frame->pitch / 3, MIN_HEAD, MAX_HEAD) : 0;
    shape->subject = weft_message_get_subject(&message);
    return MAX(weft_point_distance(from, to), LEAST_LENGTH);
}

/* The line runs where the last rank arrives, and bends to those that had left by then. */
static double
draw_collective(const WeftTimelineFrame *frame, WeftMessageEnd end, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftCollective *collective = &model->collectives[end.row];
    const WeftSubject subject = {.kind = WEFT_SUBJECT_COLLECTIVE, .row = end.row};
    const guint32 stride = MIN(frame->rows_per_band, MAX(collective->n_ranks - 1, 1));
    WeftPoint previous = {NAN, NAN};
    double ink = 0;

    for (guint32 i = 0; i < collective->n_ranks; i += stride) {
        WeftCollectivePart part = weft_collective_table_get_part(model, collective, i);
        WeftPoint point;

        if (!weft_timeline_frame_locate(frame, part.location,
                                        MIN(collective->last_arrival, part.span.end), &point))
            continue;
        point.x = floor(point.x) + 0.5;

        WeftPoint from = previous;
        WeftPoint to = point;
        if (!isnan(from.x) && weft_box_clip_line(frame->axis.area, &from, &to)) {
            weft_scene_add_line(scene, WEFT_INK_COLLECTIVE_LINK, from, to)->subject = subject;
            ink += weft_point_distance(from, to);
        }
        if (frame->pitch >= MIN_PITCH_FOR_MARKS && weft_box_contains(frame->axis.area, point)) {
            WeftBox mark = {point.x - MARK_SIZE / 2, floor(point.y) - 1, MARK_SIZE, MARK_SIZE};

            weft_scene_add_box(scene, WEFT_INK_COLLECTIVE_LINK, mark)->subject = subject;
            ink += MARK_SIZE * MARK_SIZE;
        }
        previous = point;
    }
    return ink > 0 ? MAX(ink, LEAST_LENGTH) : 0;
}

/* How much ink a link takes is known only once it is drawn, so a first try that takes too much is
 * taken back, and tells how many fit. */
static WeftTally
draw_within(const WeftTimelineFrame *frame, const WeftThinning *thinning, Drawer draw,
            double ink_share, WeftScene *scene)
{
    const double sample_ink = frame->axis.area.width * frame->axis.area.height * ink_share;
    const guint first_shape = scene->shapes->len;
    guint budget = (guint)(sample_ink / LEAST_LENGTH) + 1;

    if ((double)thinning->n_rows <= budget * WHOLE_ALLOWANCE)
        budget = (guint)thinning->n_rows + 1;

    for (;;) {
        g_autoptr(GArray) chosen = weft_thinning_choose(thinning, budget);
        WeftTally tally = {.is_thinned = chosen->len < thinning->n_rows};
        const double allowed = sample_ink * (tally.is_thinned ? 1 : WHOLE_ALLOWANCE);
        double ink = 0;
        guint n_tried = 0;

        while (n_tried < chosen->len && (ink <= allowed || budget == 1)) {
            double taken = draw(frame, g_array_index(chosen, WeftMessageEnd, n_tried++), scene);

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
    return frame->first_row == 0 && frame->end_row == frame->locations->len;
}

WeftTally
weft_timeline_lay_out_messages(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    g_auto(WeftThinning) thinning = weft_thinning_begin(model, frame->span);

    for (guint32 row = frame->first_row; row < frame->end_row; row++) {
        weft_thinning_add_messages(&thinning, weft_timeline_frame_get_location(frame, row),
                                   WEFT_SENDS);
        if (!shows_every_row(frame))
            weft_thinning_add_messages(&thinning, weft_timeline_frame_get_location(frame, row),
                                       WEFT_RECEIVES);
    }

    WeftTally tally = draw_within(frame, &thinning, draw_message, MESSAGE_INK, scene);
    if (shows_every_row(frame) && frame->request->settings.n_rank_ranges == 0 &&
        model->totals.unmatched[WEFT_SENDS] == 0)
        tally.present = MIN(thinning.n_rows, model->totals.messages);
    return tally;
}

WeftTally
weft_timeline_lay_out_transfers(const WeftTimelineFrame *frame, WeftScene *scene)
{
    g_auto(WeftThinning) thinning = weft_thinning_begin(frame->request->model, frame->span);

    /* Only its origin knows of a transfer, and that may lie outside the view. */
    for (guint32 row = 0; row < frame->locations->len; row++)
        weft_thinning_add_messages(&thinning, weft_timeline_frame_get_location(frame, row),
                                   WEFT_TRANSFERS);
    return draw_within(frame, &thinning, draw_message, MESSAGE_INK, scene);
}

WeftTally
weft_timeline_lay_out_collectives(const WeftTimelineFrame *frame, WeftScene *scene)
{
    g_auto(WeftThinning) thinning = weft_thinning_begin(frame->request->model, frame->span);

    weft_thinning_add_collectives(&thinning);

    WeftTally tally = draw_within(frame, &thinning, draw_collective, COLLECTIVE_INK, scene);
    if (shows_every_row(frame) && frame->request->settings.n_rank_ranges == 0)
        tally.present = thinning.n_rows;
    return tally;
}
