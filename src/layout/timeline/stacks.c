/* Under a row's calls: the innermost function that samples have found. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "analysis/stacks.h"
#include "layout/findings/phrases.h"
#include "layout/geometry.h"
#include "layout/sampled-inks.h"

#include <glib/gi18n.h>
#include <math.h>

#define CELL_WIDTH 2.0
#define MIN_LABEL_HEIGHT 11.0
#define MIN_LABEL_WIDTH 40.0
#define LABEL_PADDING 3.0

enum {
    MAX_SAMPLES_PER_CELL = 16,
    MAX_TOLD_CALLERS = 6,
};

/* Of the samples in it, it shows one whose function most have, if there is such. */
typedef struct {
    WeftFrameId frame;
    guint lead;
    gboolean is_filled;
} Cell;

typedef struct {
    const WeftTimelineFrame *frame;
    WeftSampledInks inks;
    WeftIdMap stops; /* by frame */
    WeftScene *scene;
} Lanes;

static double
to_cell(const WeftTimelineFrame *frame, WeftTicks time)
{
    return (weft_time_axis_to_x(&frame->axis, weft_model_to_seconds(frame->scope->model, time)) -
            frame->axis.area.x) /
           CELL_WIDTH;
}

static void
vote(const WeftModel *model, Cell *cell, WeftFrameId frame)
{
    if (cell->lead == 0)
        *cell = (Cell){frame, 1, TRUE};
    else if (model->frames[cell->frame].region == model->frames[frame].region)
        cell->lead++;
    else
        cell->lead--;
}

/* A sample covers the time that it stands for, but no call that can be told from its own. */
static void
fill_cells(const WeftTimelineFrame *frame, WeftLocationId id, Cell *cells, guint n_cells)
{
    const WeftModel *model = frame->scope->model;
    const WeftLocation *location = &model->locations[id];
    const WeftTicks margin = location->stacks[0].ticks;
    const WeftSpan span = frame->scope->span;
    WeftStackWalk walk =
        weft_stack_walk_begin(model, id, (WeftSpan){span.start - margin, span.end + margin});
    const WeftTicks cell_ticks = weft_timeline_frame_to_ticks(frame, CELL_WIDTH);

    walk.stride = 1 + (walk.rows.end - walk.rows.first) / ((WeftRow)n_cells * MAX_SAMPLES_PER_CELL);
    for (const WeftStackSample *sample; (sample = weft_stack_walk_next(&walk));) {
        const WeftTicks time = location->calls.span.start + sample->time;
        const WeftSpan step = weft_call_table_get_step_span(&location->calls, walk.step);
        WeftSpan extent = {time - sample->ticks / 2, time + sample->ticks / 2};

        if (step.end - step.start > 2 * cell_ticks ||
            (double)sample->ticks > MIN_LABEL_WIDTH * (double)cell_ticks)
            extent = weft_span_cut(extent, step);

        const double first = floor(to_cell(frame, extent.start) + 0.5);
        const guint end =
            (guint)CLAMP(MAX(floor(to_cell(frame, extent.end) + 0.5), first + 1), 0, n_cells);
        for (guint cell = (guint)CLAMP(first, 0, n_cells); cell < end; cell++)
            vote(model, &cells[cell], (WeftFrameId)sample->frame);
    }
}

static WeftSubject
get_stop(Lanes *lanes, WeftFrameId innermost)
{
    const WeftModel *model = lanes->frame->scope->model;
    const guint64 known = weft_id_map_lookup(&lanes->stops, innermost);

    if (known != WEFT_ID_ABSENT)
        return weft_subject_for_control(WEFT_CONTROL_GO_TO, known);

    g_autoptr(GString) note = g_string_new(NULL);
    guint count = 0;
    for (WeftFrameId at = innermost; at != WEFT_NONE && count <= MAX_TOLD_CALLERS;
         at = model->frames[at].parent) {
        g_autofree char *name = weft_phrases_dup_function(model, model->frames[at].region);

        g_string_append_printf(note, count++ ? "\n← %s" : _("%s (sampled)"), name);
    }

    const WeftSubject subject =
        weft_scene_add_stop(lanes->scene, (WeftStop){.seconds = NAN}, note->str);
    weft_id_map_insert(&lanes->stops, innermost, subject.row);
    return subject;
}

static void
add_lane(Lanes *lanes, WeftLocationId id, WeftBox lane)
{
    const WeftRequest *request = lanes->frame->request;
    const WeftFrame *frames = request->model->frames;
    const guint n_cells = (guint)ceil(lane.width / CELL_WIDTH);
    g_autofree Cell *cells = g_new0(Cell, n_cells);

    fill_cells(lanes->frame, id, cells, n_cells);
    for (guint first = 0, end = 1; first < n_cells; first = end++) {
        if (!cells[first].is_filled)
            continue;

        const WeftRegionId region = frames[cells[first].frame].region;
        while (end < n_cells && cells[end].is_filled && frames[cells[end].frame].region == region)
            end++;

        const WeftInk ink = weft_sampled_inks_get(&lanes->inks, region);
        const WeftSubject subject = get_stop(lanes, cells[first].frame);
        const WeftBox box = weft_box_intersect(
            (WeftBox){lane.x + first * CELL_WIDTH, lane.y, (end - first) * CELL_WIDTH, lane.height},
            lane);
        weft_scene_add_box(lanes->scene, ink, box)->subject = subject;
        if (box.height >= MIN_LABEL_HEIGHT && box.width >= MIN_LABEL_WIDTH) {
            g_autofree char *name = weft_phrases_dup_function(request->model, region);
            g_autofree char *label = g_strconcat("≈ ", name, NULL);

            weft_request_add_label(request, lanes->scene, ink,
                                   (WeftPoint){box.x + LABEL_PADDING, box.y + box.height / 2},
                                   WEFT_ALIGN_LEFT, box.width - 2 * LABEL_PADDING, label)
                ->text.is_on_ink = TRUE;
        }
    }
}

void
weft_timeline_lay_out_stacks(const WeftTimelineFrame *frame, WeftScene *scene)
{
    Lanes lanes = {frame, weft_sampled_inks_choose(frame->request), .scene = scene};

    for (guint32 i = 0; i < frame->slots->len; i++) {
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, i);

        if (slot->stack_height == 0 || !weft_timeline_frame_shows(frame, slot))
            continue;

        const WeftBox band = weft_timeline_frame_get_box(frame, slot, WEFT_TRACK_INNERMOST);
        const WeftBox lane = weft_box_intersect(
            (WeftBox){band.x, band.y + band.height + 1, band.width, slot->stack_height - 1},
            weft_timeline_frame_get_clip(frame, slot));
        if (lane.height > 0)
            add_lane(
                &lanes,
                weft_rows_get_location(
                    &frame->rows, (guint32)weft_timeline_frame_get_locations(frame, slot).first),
                lane);
    }
    weft_sampled_inks_clear(&lanes.inks);
    weft_id_map_clear(&lanes.stops);
}
