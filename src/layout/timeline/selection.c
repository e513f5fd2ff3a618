/* What is selected: an outline around one thing, and a line under each call of a set. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"
#include "trace/collective-table.h"
#include "trace/track.h"
#include "trace/workers.h"

#include <math.h>

#define OUTLINE_WIDTH 2.0
#define HALO_WIDTH 4.0
#define MIN_OUTLINED_WIDTH 3.0
#define MIN_HIT_HEIGHT 2.0
#define MAX_HIT_HEIGHT 6.0
#define HIT_SHARE 0.3
/* Even the shortest call is seen. */
#define MIN_HIT_WIDTH 2

typedef struct {
    const WeftTimelineFrame *frame;
    const WeftMatch *match;
    GPtrArray *slots; /* Those in view. */
    guint n_columns;
    guint32 stride;  /* among the locations of a slot */
    gint32 *changes; /* Per slot and column: how many more calls cover it than the one before. */
} Hits;

static void
mark_call(const Hits *hits, const WeftCall *call, gint32 *changes)
{
    const WeftSpan view = hits->frame->scope->span;
    const double scale = hits->n_columns / (double)MAX(view.end - view.start, 1);

    if (!weft_match_has_call(hits->match, call))
        return;

    const guint first =
        (guint)CLAMP((double)(call->span.start - view.start) * scale, 0, hits->n_columns - 1);
    const guint end =
        (guint)CLAMP((double)(call->span.end - view.start) * scale + 1, 0, hits->n_columns);
    changes[first]++;
    changes[MIN(MAX(end, first + MIN_HIT_WIDTH), hits->n_columns)]--;
}

static void
mark_location(const Hits *hits, WeftLocationId location, gint32 *changes)
{
    const WeftScope *scope = hits->frame->scope;
    g_auto(WeftCallWalk) walk = weft_call_walk_begin(scope, location);
    WeftCall call;

    if (!weft_match_has_location(hits->match, location) || weft_scope_is_cancelled(scope))
        return;
    while (weft_call_walk_next(&walk, &call))
        mark_call(hits, &call, changes);
}

static void
mark_slots(WeftTasks *tasks, gpointer shared)
{
    const Hits *hits = shared;

    for (gsize task; weft_tasks_take(tasks, &task);) {
        const WeftRowRange range =
            weft_timeline_frame_get_locations(hits->frame, hits->slots->pdata[task]);

        for (WeftRow i = range.first; i < range.end; i += hits->stride)
            mark_location(hits, weft_rows_get_location(&hits->frame->rows, (guint32)i),
                          hits->changes + task * (hits->n_columns + 1));
    }
}

static void
add_hits(const Hits *hits, const WeftSlot *slot, const gint32 *changes, WeftScene *scene)
{
    const WeftBox band = weft_timeline_frame_get_box(hits->frame, slot, WEFT_TRACK_INNERMOST);
    const double height =
        MIN(CLAMP(round(band.height * HIT_SHARE), MIN_HIT_HEIGHT, MAX_HIT_HEIGHT), band.height);
    gint32 depth = 0;
    guint first = 0;

    for (guint column = 0; column <= hits->n_columns; column++) {
        if (depth == 0)
            first = column;
        depth += changes[column];
        if (depth > 0 || first == column)
            continue;

        const WeftBox box = weft_box_intersect(
            (WeftBox){band.x + first, band.y + band.height - height, column - first, height},
            weft_timeline_frame_get_clip(hits->frame, slot));
        if (box.height > 0)
            weft_scene_add_box(scene, WEFT_INK_SELECTION, box);
    }
}

void
weft_timeline_lay_out_hits(const WeftTimelineFrame *frame, WeftScene *scene)
{
    g_auto(WeftMatch) match =
        weft_match_begin(frame->request->model, &frame->request->settings.query);
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    const guint n_columns = (guint)frame->axis.area.width;

    for (guint32 i = 0; i < frame->slots->len; i++) {
        if (weft_timeline_frame_shows(frame, weft_timeline_frame_get_slot(frame, i)))
            g_ptr_array_add(slots, &g_array_index(frame->slots, WeftSlot, i));
    }

    g_autofree gint32 *changes = g_new0(gint32, (gsize)slots->len * (n_columns + 1) + 1);
    Hits hits = {
        frame,
        &match,
        slots,
        n_columns,
        weft_timeline_frame_get_stride(frame, weft_timeline_frame_count_visible(frame), scene),
        changes};
    weft_workers_run(slots->len, mark_slots, &hits);
    for (guint i = 0; i < slots->len; i++)
        add_hits(&hits, slots->pdata[i], changes + (gsize)i * (n_columns + 1), scene);
}

/* A call that has no lane of its own is outlined in the band. */
static void
outline_span(const WeftTimelineFrame *frame, const WeftSlot *slot, guint32 depth, WeftSpan span,
             WeftScene *scene)
{
    if (!slot || !weft_span_overlaps(span, frame->scope->span))
        return;

    WeftBox box = weft_timeline_frame_get_box(
        frame, slot, depth <= slot->n_lanes ? depth : WEFT_TRACK_INNERMOST);
    const double right =
        MIN(weft_timeline_frame_locate(frame, slot, span.end).x, box.x + box.width);
    box.x = round(MAX(weft_timeline_frame_locate(frame, slot, span.start).x, box.x));
    box.width = MAX(round(right) - box.x, MIN_OUTLINED_WIDTH);
    box = weft_box_intersect(box, weft_timeline_frame_get_clip(frame, slot));
    if (box.height > 0) {
        weft_scene_add_outline(scene, WEFT_INK_BACKGROUND, box, HALO_WIDTH);
        weft_scene_add_outline(scene, WEFT_INK_SELECTION, box, OUTLINE_WIDTH);
    }
}

static void
outline_parts(const WeftTimelineFrame *frame, const WeftCollective *collective, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;

    for (guint32 i = 0; i < collective->n_ranks; i++) {
        const WeftSlot *slot = weft_timeline_frame_find_slot(
            frame, weft_collective_table_get_location(model, collective, i),
            collective->communicator);

        if (slot && slot->height > 2 * HALO_WIDTH && slot->end_row - slot->first_row == 1 &&
            weft_timeline_frame_shows(frame, slot) &&
            !weft_rows_is_folded(&frame->rows, slot->first_row))
            outline_span(frame, slot, WEFT_TRACK_INNERMOST,
                         weft_collective_table_get_part(model, collective, i).span, scene);
    }
}

void
weft_timeline_lay_out_selection(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftSubject subject = frame->request->settings.selection;
    WeftSpan span;

    if (subject.kind == WEFT_SUBJECT_COLLECTIVE)
        outline_parts(frame, &model->collectives[subject.row], scene);
    if (subject.kind == WEFT_SUBJECT_COLLECTIVE || subject.kind == WEFT_SUBJECT_MESSAGE)
        weft_timeline_lay_out_selected_link(frame, subject, scene);
    if ((subject.kind != WEFT_SUBJECT_CALL && subject.kind != WEFT_SUBJECT_MARKER) ||
        !weft_subject_get_span(model, subject, &span))
        return;

    const guint32 depth =
        subject.kind == WEFT_SUBJECT_CALL ? weft_subject_get_call(model, subject).depth : 0;
    for (guint32 row = 0; row < frame->rows.rows->len; row++) {
        const WeftTimelineRow *entry = weft_rows_get(&frame->rows, row);

        for (guint32 i = entry->first; i < entry->first + entry->count; i++) {
            if (weft_rows_get_location(&frame->rows, i) == subject.location)
                outline_span(frame, weft_timeline_frame_get_slot(frame, frame->slot_of_row[row]),
                             depth, span, scene);
        }
    }
}
