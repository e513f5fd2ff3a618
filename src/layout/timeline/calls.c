/* The calls of each row as strips, in which every pixel holds the mix of what it covers. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "trace/track.h"
#include "trace/workers.h"

#include <glib/gi18n.h>
#include <math.h>

#define LANE_OPACITY 0.55
#define MIN_LABEL_HEIGHT 11.0
#define MIN_LABEL_WIDTH 24.0
/* A name is shown whole, or cut short where there is at least this much room. */
#define MIN_CUT_LABEL_WIDTH 140.0
#define LABEL_PADDING 4.0
/* In a tall band a name stays near the top, clear of the arrows. */
#define LABEL_DROP 9.0

enum {
    /* A border between calls is drawn only with this many plain columns on each side. */
    DIVIDER_CLEARANCE = 2,
};

/* A call that is wide enough for its name. */
typedef struct {
    guint first_column;
    guint end_column;
    const WeftPath *path;
    gboolean is_open;
} Label;

typedef struct {
    guint shape;
    guint32 first_row;
    guint32 end_row;
    guint32 depth;
    GArray *labels; /* NULL if the strip is too low for any. */
} Strip;

typedef struct {
    const WeftTimelineFrame *frame;
    const WeftScene *scene;
    GArray *strips;
    guint8 share_of_category[WEFT_N_CATEGORIES];
    guint n_columns;
    /* Far into a zoom several columns lie within one tick, and share its mix. */
    guint n_mixes;
    WeftTicks *edges;
    guint *mix_of_column;
    float *share_per_tick;
} Plan;

/* The memory of one worker. */
typedef struct {
    WeftMix *mixes;
    float *shares;  /* per mix and strip category */
    guint8 *starts; /* per column: how many calls begin in it, up to 2 */
} Scratch;

static void
plan_edges(Plan *plan)
{
    const WeftTimeAxis *axis = &plan->frame->axis;
    const double rate = (double)plan->frame->request->model->ticks_per_second;
    const double limit = 2.0 * (double)WEFT_MAX_TICKS;
    const double from = CLAMP(axis->from_s * rate, -limit, limit);
    const double width = CLAMP(axis->to_s * rate, -limit, limit) - from;
    guint n_edges = 0;

    for (guint column = 0; column <= plan->n_columns; column++) {
        WeftTicks edge = (WeftTicks)floor(from + width * column / plan->n_columns);

        if (n_edges == 0 || edge > plan->edges[n_edges - 1])
            plan->edges[n_edges++] = edge;
        plan->mix_of_column[column] = n_edges - 1;
    }
    if (plan->mix_of_column[plan->n_columns - 1] == n_edges - 1) {
        plan->edges[n_edges] = plan->edges[n_edges - 1] + 1;
        n_edges++;
    }
    plan->n_mixes = n_edges - 1;
    for (guint mix = 0; mix < plan->n_mixes; mix++)
        plan->share_per_tick[mix] =
            (float)WEFT_FULL_SHARE / (float)(plan->edges[mix + 1] - plan->edges[mix]);
}

static void
add_shares(const Plan *plan, const WeftCallTable *table, float weight, Scratch *scratch)
{
    const guint n_shares = plan->scene->n_strip_categories;

    for (guint slot = 0; slot < table->n_slots; slot++) {
        float *shares = scratch->shares + plan->share_of_category[table->slot_categories[slot]];

        for (guint mix = 0; mix < plan->n_mixes; mix++)
            shares[(gsize)mix * n_shares] +=
                (float)scratch->mixes[mix].ticks[slot] * plan->share_per_tick[mix] * weight;
    }
}

static void
count_starts(const Plan *plan, Scratch *scratch)
{
    for (guint column = 0; column < plan->n_columns; column++) {
        guint mix = plan->mix_of_column[column];
        WeftRowRange rows = scratch->mixes[mix].rows;
        gboolean is_first = column == 0 || plan->mix_of_column[column - 1] != mix;

        scratch->starts[column] = is_first ? (guint8)MIN(rows.end - rows.first, 2) : 0;
    }
}

static void
find_labels(const Plan *plan, const WeftTrack *track, const Scratch *scratch, GArray *labels)
{
    const WeftTimelineFrame *frame = plan->frame;
    const guint scale = frame->request->scale;

    for (guint first = 0, end = 1; first < plan->n_columns; first = end++) {
        while (end < plan->n_columns && scratch->starts[end] == 0)
            end++;

        WeftRow after = scratch->mixes[plan->mix_of_column[first]].rows.end;
        if (end - first < MIN_LABEL_WIDTH * scale || after == track->rows.first)
            continue;

        /* In a lane, a gap may follow the call. */
        WeftInterval interval = weft_track_get_interval(track, after - 1);
        double x = weft_time_axis_to_x(
            &frame->axis, weft_model_to_seconds(frame->request->model, interval.span.end));
        Label label = {first, (guint)CLAMP((x - frame->axis.area.x) * scale, first, end),
                       interval.path};
        label.is_open = track->is_lane ? weft_call_table_get_call(track->table, after - 1).is_open
                                       : after == track->rows.end &&
                                             label.path->category != WEFT_CATEGORY_UNRECORDED;
        if (label.path->region != WEFT_NONE && label.end_column - first >= MIN_LABEL_WIDTH * scale)
            g_array_append_val(labels, label);
    }
}

static WeftColumnStyle
choose_style(const Plan *plan, const guint8 *starts, guint column, gboolean is_pure)
{
    if (starts[column] == 0)
        return WEFT_COLUMN_BLENDED;
    if (!is_pure)
        return starts[column] == 1 && (column == 0 || starts[column - 1] < 2) &&
                       starts[column + 1] < 2
                   ? WEFT_COLUMN_BLENDED
                   : WEFT_COLUMN_STACKED;
    if (column < DIVIDER_CLEARANCE || column + DIVIDER_CLEARANCE >= plan->n_columns)
        return WEFT_COLUMN_STACKED;
    for (guint distance = 1; distance <= DIVIDER_CLEARANCE; distance++) {
        if (starts[column - distance] || starts[column + distance])
            return WEFT_COLUMN_STACKED;
    }
    return WEFT_COLUMN_DIVIDER;
}

/* Rounds the running sum, so that the shares of a full column add up exactly. */
static void
write_columns(const Plan *plan, const Scratch *scratch, guint8 *bytes)
{
    const guint n_shares = plan->scene->n_strip_categories;

    for (guint column = 0; column < plan->n_columns; column++, bytes += 1 + n_shares) {
        const float *shares = scratch->shares + (gsize)plan->mix_of_column[column] * n_shares;
        gboolean is_pure = FALSE;
        float sum = 0.5F;
        int written = 0;

        for (guint i = 0; i < n_shares; i++) {
            sum += shares[i];

            int share = MIN((int)sum, WEFT_FULL_SHARE) - written;
            bytes[1 + i] = (guint8)share;
            written += share;
            is_pure |= share == WEFT_FULL_SHARE;
        }
        bytes[0] = (guint8)choose_style(plan, scratch->starts, column, is_pure);
    }
}

static void
fill_strip(const Plan *plan, const Strip *strip, Scratch *scratch)
{
    const WeftTimelineFrame *frame = plan->frame;
    const guint32 n_rows = strip->end_row - strip->first_row;

    memset(scratch->shares, 0, sizeof(float) * plan->n_mixes * plan->scene->n_strip_categories);
    memset(scratch->starts, 0, plan->n_columns + 1);
    for (guint32 row = strip->first_row; row < strip->end_row; row++) {
        const WeftLocation *location =
            &frame->request->model->locations[weft_timeline_frame_get_location(frame, row)];
        WeftTrack track = weft_track_get(&location->calls, strip->depth);

        if (location->n_events == 0)
            continue;
        weft_track_measure(&track, plan->edges, plan->n_mixes, scratch->mixes);
        add_shares(plan, &location->calls, 1.0F / (float)n_rows, scratch);
        if (n_rows == 1)
            count_starts(plan, scratch);
        if (n_rows == 1 && strip->labels)
            find_labels(plan, &track, scratch, strip->labels);
    }
    write_columns(
        plan, scratch,
        weft_scene_get_columns(plan->scene, weft_scene_get_shape(plan->scene, strip->shape)));
}

static void
fill_strips(WeftTasks *tasks, gpointer shared)
{
    const Plan *plan = shared;
    g_autofree WeftMix *mixes = g_new(WeftMix, plan->n_mixes);
    g_autofree float *shares = g_new(float, (gsize)plan->n_mixes *WEFT_N_CATEGORIES);
    g_autofree guint8 *starts = g_new(guint8, plan->n_columns + 1);
    Scratch scratch = {mixes, shares, starts};

    for (gsize strip; weft_tasks_take(tasks, &strip);)
        fill_strip(plan, &g_array_index(plan->strips, Strip, strip), &scratch);
}

static void
add_strip(Plan *plan, WeftScene *scene, guint32 row, guint32 depth)
{
    const WeftTimelineFrame *frame = plan->frame;
    const WeftBox area = frame->axis.area;
    WeftBox box = weft_timeline_frame_get_box(frame, row, depth);
    double bottom = MIN(box.y + box.height, area.y + area.height);

    box.y = MAX(box.y, area.y);
    box.height = bottom - box.y;
    if (box.height <= 0)
        return;

    Strip strip = {scene->shapes->len, row, MIN(row + frame->rows_per_band, frame->locations->len),
                   depth, NULL};
    if (box.height >= MIN_LABEL_HEIGHT)
        strip.labels = g_array_new(FALSE, FALSE, sizeof(Label));
    g_array_append_val(plan->strips, strip);

    WeftShape *shape = weft_scene_add_strip(scene, box, plan->n_columns);
    WeftLocationId first = weft_timeline_frame_get_location(frame, row);
    shape->opacity = depth == WEFT_TRACK_INNERMOST ? 1 : LANE_OPACITY;
    shape->subject = (WeftSubject){
        .kind = WEFT_SUBJECT_TRACK,
        .location = first,
        .count = weft_timeline_frame_get_location(frame, strip.end_row - 1) - first + 1,
        .depth = depth,
    };
}

static void
add_labels(const WeftRequest *request, const Strip *strip, WeftScene *scene)
{
    const WeftBox box = weft_scene_get_shape(scene, strip->shape)->strip.area;

    for (guint i = 0; i < strip->labels->len; i++) {
        const Label *label = &g_array_index(strip->labels, Label, i);
        const char *name = weft_model_get_region_name(request->model, label->path->region);
        double room =
            (double)(label->end_column - label->first_column) / request->scale - 2 * LABEL_PADDING;
        WeftPoint anchor = {box.x + (double)label->first_column / request->scale + LABEL_PADDING,
                            box.y + MIN(box.height / 2, LABEL_DROP)};
        g_autofree char *open =
            label->is_open ? g_strdup_printf(_("%s (has not returned)"), name) : NULL;
        g_autofree char *cut = NULL;

        if (open && weft_request_measure(request, open, WEFT_TEXT_SMALL) <= room)
            name = open;
        if (room >= MIN_CUT_LABEL_WIDTH)
            cut = weft_request_dup_fitted(request, name, WEFT_TEXT_SMALL, room);
        else if (weft_request_measure(request, name, WEFT_TEXT_SMALL) > room)
            continue;

        gboolean is_band = strip->depth == WEFT_TRACK_INNERMOST;
        WeftInk ink = is_band ? weft_ink_for_category(label->path->category) : WEFT_INK_TEXT;
        weft_scene_add_text(scene, ink, anchor, WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, cut ? cut : name)
            ->text.is_on_ink = is_band;
    }
}

void
weft_timeline_lay_out_calls(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const guint n_columns = (guint)frame->axis.area.width * frame->request->scale;
    g_autoptr(GArray) strips = g_array_new(FALSE, FALSE, sizeof(Strip));
    g_autofree WeftTicks *edges = g_new(WeftTicks, n_columns + 2);
    g_autofree guint *mix_of_column = g_new(guint, n_columns + 1);
    g_autofree float *share_per_tick = g_new(float, n_columns + 1);
    Plan plan = {frame, scene, strips, {0}, n_columns, 0, edges, mix_of_column, share_per_tick};

    for (guint category = 0; category < WEFT_N_CATEGORIES; category++) {
        if (frame->request->model->categories & 1U << category) {
            plan.share_of_category[category] = (guint8)scene->n_strip_categories;
            scene->strip_categories[scene->n_strip_categories++] = (guint8)category;
        }
    }
    plan_edges(&plan);

    for (guint32 row = frame->first_row; row < frame->end_row; row += frame->rows_per_band) {
        for (guint32 depth = 0; depth <= weft_timeline_frame_count_lanes(frame, row); depth++)
            add_strip(&plan, scene, row, depth);
    }
    weft_workers_run(strips->len, fill_strips, &plan);

    for (guint i = 0; i < strips->len; i++) {
        const Strip *strip = &g_array_index(strips, Strip, i);

        if (strip->labels) {
            add_labels(frame->request, strip, scene);
            g_array_unref(strip->labels);
        }
    }
}
