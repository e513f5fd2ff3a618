/* The program's markers, as dots on their rows, and the user's bookmarks above them. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"

#include <math.h>

#define RADIUS 3.5
#define MIN_DISTANCE 9.0
#define LABEL_GAP 6.0
#define MIN_HEIGHT_FOR_LABEL 28.0
#define LABEL_RISE 9.0
#define MAX_BOOKMARK_LABEL_WIDTH 200.0
#define BOOKMARK_OPACITY 0.16

/* The first that is not before @time. */
static WeftRow
find_marker(const WeftLocation *location, WeftTicks time)
{
    WeftRowRange rows = {0, location->n_markers};

    while (rows.first < rows.end) {
        WeftRow middle = rows.first + (rows.end - rows.first) / 2;

        if (location->calls.span.start + location->markers[middle].time < time)
            rows.first = middle + 1;
        else
            rows.end = middle;
    }
    return rows.first;
}

static double
get_x(const WeftTimelineFrame *frame, const WeftLocation *location, WeftRow row)
{
    if (row >= location->n_markers)
        return INFINITY;
    return weft_time_axis_to_x(
        &frame->axis,
        weft_model_to_seconds(frame->request->model,
                              location->calls.span.start + location->markers[row].time));
}

/* Of those that would overlap, the first stands for all. With several rows in the slot, @is_taken
 * says where along it there is a dot already; else it is NULL. */
static void
add_row(const WeftTimelineFrame *frame, const WeftSlot *slot, WeftLocationId id, guint8 *is_taken,
        WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftLocation *location = &model->locations[id];
    const WeftBox band = weft_timeline_frame_get_box(frame, slot, 0);
    const double right = band.x + band.width;

    for (WeftRow marker = find_marker(location, frame->scope->span.start), next;
         get_x(frame, location, marker) <= right; marker = next) {
        const WeftPoint centre = {get_x(frame, location, marker),
                                  band.y + band.height - MIN(band.height / 2, LABEL_RISE)};
        const char *name = weft_model_get_name(model, location->markers[marker].name);

        next =
            MAX(find_marker(location,
                            weft_model_to_ticks(model, weft_time_axis_to_seconds(
                                                           &frame->axis, centre.x + MIN_DISTANCE))),
                marker + 1);
        if (!weft_box_contains(weft_timeline_frame_get_clip(frame, slot), centre))
            continue;
        if (is_taken && is_taken[(gsize)(centre.x / MIN_DISTANCE)])
            continue;
        if (is_taken)
            is_taken[(gsize)(centre.x / MIN_DISTANCE)] = TRUE;
        weft_scene_add_disc(scene, WEFT_INK_MARKER, centre, RADIUS)->subject =
            (WeftSubject){.kind = WEFT_SUBJECT_MARKER, .location = id, .row = marker};
        if (band.height >= MIN_HEIGHT_FOR_LABEL && !is_taken &&
            centre.x + 2 * LABEL_GAP + weft_request_measure(frame->request, name, WEFT_TEXT_SMALL) <
                MIN(get_x(frame, location, next), right))
            weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){centre.x + LABEL_GAP, centre.y},
                                WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, name);
    }
}

static void
add_slot(const WeftTimelineFrame *frame, const WeftSlot *slot, guint32 stride, WeftScene *scene)
{
    const WeftRowRange positions = weft_timeline_frame_get_locations(frame, slot);
    const double right = frame->axis.area.x + frame->axis.area.width;
    g_autofree guint8 *is_taken = positions.end - positions.first > 1
                                      ? g_new0(guint8, (gsize)(right / MIN_DISTANCE) + 1)
                                      : NULL;

    for (WeftRow i = positions.first; i < positions.end; i += stride)
        add_row(frame, slot, weft_rows_get_location(&frame->rows, (guint32)i), is_taken, scene);
}

void
weft_timeline_lay_out_markers(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const guint32 stride =
        weft_timeline_frame_get_stride(frame, weft_timeline_frame_count_visible(frame), scene);
    double taken = -INFINITY;

    for (guint32 i = 0; i < frame->slots->len; i++) {
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, i);

        if (weft_timeline_frame_shows(frame, slot) && fabs(slot->top - taken) >= MIN_DISTANCE / 2) {
            add_slot(frame, slot, stride, scene);
            taken = slot->top;
        }
    }
}

void
weft_timeline_lay_out_bookmarks(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const GArray *bookmarks = frame->request->settings.bookmarks;
    const WeftTimeAxis *axis = &frame->axis;
    const double right = axis->area.x + axis->area.width;
    const double top = axis->area.y - WEFT_BOOKMARK_HEIGHT + 1;

    for (guint i = 0; i < weft_settings_count(bookmarks); i++) {
        const WeftBookmark *bookmark = &g_array_index(bookmarks, WeftBookmark, i);

        if (bookmark->to_s < axis->from_s || bookmark->from_s > axis->to_s)
            continue;

        const double left = round(weft_time_axis_to_x(axis, MAX(bookmark->from_s, axis->from_s)));
        const double width =
            round(weft_time_axis_to_x(axis, MIN(bookmark->to_s, axis->to_s))) - left;
        const double label = MIN(
            weft_request_measure(frame->request, bookmark->name, WEFT_TEXT_SMALL) + 2 * LABEL_GAP,
            MAX(MIN(MAX_BOOKMARK_LABEL_WIDTH, axis->area.width), width));
        const WeftBox flag = {MIN(left, right - label), top, label, WEFT_BOOKMARK_HEIGHT - 3};

        weft_scene_add_box(scene, WEFT_INK_BACKGROUND, flag);
        weft_scene_add_box(scene, WEFT_INK_MARKER, (WeftBox){left, top, width, flag.height})
            ->opacity = BOOKMARK_OPACITY;
        weft_scene_add_box(scene, WEFT_INK_MARKER, (WeftBox){left, top, 2, flag.height});
        weft_request_add_label(frame->request, scene, WEFT_INK_MARKER,
                               (WeftPoint){flag.x + LABEL_GAP, top + flag.height / 2},
                               WEFT_ALIGN_LEFT, label - LABEL_GAP, bookmark->name);
        weft_scene_add_target(scene, (WeftBox){flag.x, top, MAX(label, width), flag.height},
                              weft_subject_for_control(WEFT_CONTROL_BOOKMARK, i));
    }
}
