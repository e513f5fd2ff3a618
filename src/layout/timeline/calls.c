/* The calls of each row as strips, in which every pixel holds the mix of what it covers. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"
#include "layout/timeline/mixer.h"
#include "trace/index/paging.h"

#include <glib/gi18n.h>

#define LANE_OPACITY 0.55
#define MIN_LABEL_HEIGHT 11.0
#define MIN_LABEL_WIDTH 24.0
/* A name is shown whole, or cut short where there is at least this much room. */
#define MIN_CUT_LABEL_WIDTH 140.0
#define LABEL_PADDING 4.0
/* In a tall band a name stays near the top, clear of the arrows. */
#define LABEL_DROP 9.0
/* A lower strip has no room to stack the shares of many rows, and blends them. */
#define MIN_STACKED_HEIGHT 6.0

/* A call that is wide enough for its name. */
typedef struct {
    guint first_column;
    guint end_column;
    WeftRegionId region;
    WeftInk ink;
    gboolean is_open;
} Label;

typedef struct {
    guint shape;
    guint32 n_lanes; /* A call that has a lane is named only there. */
    GArray *labels;  /* NULL if the strip is too low for any. */
} Strip;

typedef struct {
    const WeftTimelineFrame *frame;
    const WeftScene *scene;
    const WeftColumns *columns;
    GArray *strips;
    guint64 budget; /* of each strip, or 0 */
    atomic_bool is_sampled;
} Plan;

static void
find_labels(const Plan *plan, const WeftTrack *track, const WeftMixer *mixer, const Strip *strip)
{
    const WeftTimelineFrame *frame = plan->frame;
    const guint n_columns = plan->columns->n_columns;
    const double scale = frame->request->scale;

    for (guint first = 0, end = 1; first < n_columns; first = end++) {
        while (end < n_columns && mixer->starts[end] == 0)
            end++;

        const WeftRow after = mixer->started[plan->columns->mix_of_column[first] + 1];
        if (end - first < MIN_LABEL_WIDTH * scale || after <= track->rows.first)
            continue;

        /* In a lane, a gap may follow the call. */
        const WeftInterval interval = weft_track_get_interval(track, after - 1);
        const double x = weft_time_axis_to_x(
            &frame->axis, weft_model_to_seconds(frame->request->model, interval.span.end));
        Label label = {first, (guint)CLAMP((x - frame->axis.area.x) * scale, first, end),
                       interval.path->region, weft_mixer_get_ink(mixer, track, after - 1)};
        label.is_open = track->is_lane ? weft_call_table_get_call(track->table, after - 1).is_open
                                       : after == track->rows.end &&
                                             interval.path->category != WEFT_CATEGORY_UNRECORDED;
        if (interval.path->depth > strip->n_lanes &&
            label.end_column - first >= MIN_LABEL_WIDTH * scale)
            g_array_append_val(strip->labels, label);
    }
}

static void
fill_strip(Plan *plan, const Strip *strip, WeftMixer *mixer)
{
    const WeftTimelineFrame *frame = plan->frame;
    const WeftShape *shape = weft_scene_get_shape(plan->scene, strip->shape);
    const WeftSubject subject = shape->subject;
    guint8 *bytes = weft_scene_get_columns(plan->scene, shape);

    weft_mixer_reset(mixer);
    if (subject.count == 1)
        weft_mixer_add(mixer, subject.location, subject.depth);
    else if (!weft_mixer_add_crowd(
                 mixer, frame->scope,
                 &g_array_index(frame->rows.locations, WeftLocationId, subject.row), subject.count,
                 plan->budget))
        plan->is_sampled = TRUE;
    weft_mixer_write(mixer, shape->strip.area.height, bytes);

    for (guint column = 0; subject.count > 1 && shape->strip.area.height < MIN_STACKED_HEIGHT &&
                           column < plan->columns->n_columns;
         column++)
        bytes[(gsize)column * weft_scene_get_column_size(plan->scene)] = WEFT_COLUMN_BLENDED;
    if (strip->labels) {
        const WeftTrack track = weft_track_get(
            &frame->request->model->locations[subject.location].calls, subject.depth);

        find_labels(plan, &track, mixer, strip);
    }
}

static void
fill_strips(WeftTasks *tasks, gpointer shared)
{
    Plan *plan = shared;
    WeftProgress *progress = plan->frame->request->progress;
    g_auto(WeftMixer) mixer = weft_mixer_begin(plan->columns);

    for (gsize strip;
         weft_tasks_take(tasks, &strip) && !weft_scope_is_cancelled(plan->frame->scope);) {
        fill_strip(plan, &g_array_index(plan->strips, Strip, strip), &mixer);
        if (progress)
            weft_progress_add(progress, 1.0 / plan->strips->len);
    }
}

static void
add_strip(Plan *plan, WeftScene *scene, const WeftSlot *slot, guint32 depth)
{
    const WeftTimelineFrame *frame = plan->frame;
    const WeftRowRange locations = weft_timeline_frame_get_locations(frame, slot);
    const WeftBox box = weft_box_intersect(weft_timeline_frame_get_box(frame, slot, depth),
                                           weft_timeline_frame_get_clip(frame, slot));
    Strip strip = {scene->shapes->len, depth == WEFT_TRACK_INNERMOST ? slot->n_lanes : 0, NULL};

    if (box.height <= 0)
        return;
    if (box.height >= MIN_LABEL_HEIGHT && locations.end - locations.first == 1)
        strip.labels = g_array_new(FALSE, FALSE, sizeof(Label));
    g_array_append_val(plan->strips, strip);

    WeftShape *shape = weft_scene_add_strip(scene, box, plan->columns->n_columns);
    shape->opacity = depth == WEFT_TRACK_INNERMOST ? 1 : LANE_OPACITY;
    shape->subject = (WeftSubject){
        .kind = WEFT_SUBJECT_TRACK,
        .location = weft_rows_get_location(&frame->rows, (guint32)locations.first),
        .row = locations.first,
        .count = (guint32)(locations.end - locations.first),
        .depth = (guint16)depth,
    };
}

static void
add_labels(const WeftRequest *request, const Strip *strip, WeftScene *scene)
{
    const WeftBox box = weft_scene_get_shape(scene, strip->shape)->strip.area;
    const gboolean is_band =
        weft_scene_get_shape(scene, strip->shape)->subject.depth == WEFT_TRACK_INNERMOST;

    for (guint i = 0; i < strip->labels->len; i++) {
        const Label *label = &g_array_index(strip->labels, Label, i);
        const char *name = weft_model_get_region_name(request->model, label->region);
        double room =
            (label->end_column - label->first_column) / request->scale - 2 * LABEL_PADDING;
        WeftPoint anchor = {box.x + label->first_column / request->scale + LABEL_PADDING,
                            box.y + MIN(box.height / 2, LABEL_DROP)};
        g_autofree char *open =
            label->is_open ? g_strdup_printf(_("%s (has not returned)"), name) : NULL;

        if (open && weft_request_measure(request, open, WEFT_TEXT_SMALL) <= room)
            name = open;
        if (room >= MIN_CUT_LABEL_WIDTH ||
            weft_request_measure(request, name, WEFT_TEXT_SMALL) <= room)
            weft_request_add_label(request, scene, is_band ? label->ink : WEFT_INK_TEXT, anchor,
                                   WEFT_ALIGN_LEFT, room, name)
                ->text.is_on_ink = is_band;
    }
}

void
weft_timeline_lay_out_calls(const WeftTimelineFrame *frame, WeftScene *scene)
{
    g_auto(WeftColumns) columns = weft_columns_plan(&frame->axis, frame->colours, scene);
    g_autoptr(GArray) strips = g_array_new(FALSE, FALSE, sizeof(Strip));
    Plan plan = {frame, scene, &columns, strips};

    scene->locations = g_array_ref(frame->rows.locations);
    for (guint32 i = 0; i < frame->slots->len; i++) {
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, i);

        for (guint32 depth = 0; depth <= slot->n_lanes && weft_timeline_frame_shows(frame, slot);
             depth++)
            add_strip(&plan, scene, slot, depth);
    }
    plan.budget = weft_mixer_get_budget(frame->request, frame->scope) / MAX(strips->len, 1);
    (frame->request->model->index ? weft_paging_run : weft_workers_run)(strips->len, fill_strips,
                                                                        &plan);
    scene->is_draft |= plan.is_sampled;

    for (guint i = 0; i < strips->len; i++) {
        const Strip *strip = &g_array_index(strips, Strip, i);

        if (strip->labels) {
            add_labels(frame->request, strip, scene);
            g_array_unref(strip->labels);
        }
    }
}
