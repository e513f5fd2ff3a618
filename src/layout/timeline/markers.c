/* The program's markers, as flags on their rows. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"

#include <math.h>

#define RADIUS 3.5
#define MIN_DISTANCE 9.0
#define LABEL_GAP 6.0
#define MIN_HEIGHT_FOR_LABEL 28.0
#define LABEL_RISE 9.0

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

/* Of those that would overlap, the first stands for all. */
static void
add_row(const WeftTimelineFrame *frame, guint32 row, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftLocationId id = weft_timeline_frame_get_location(frame, row);
    const WeftLocation *location = &model->locations[id];
    const WeftBox band = weft_timeline_frame_get_box(frame, row, 0);
    const double right = band.x + band.width;

    for (WeftRow marker = find_marker(location, frame->span.start), next;
         get_x(frame, location, marker) <= right; marker = next) {
        const WeftPoint centre = {get_x(frame, location, marker),
                                  band.y + band.height - MIN(band.height / 2, LABEL_RISE)};
        const char *name = weft_model_get_name(model, location->markers[marker].name);

        next =
            MAX(find_marker(location,
                            weft_model_to_ticks(model, weft_time_axis_to_seconds(
                                                           &frame->axis, centre.x + MIN_DISTANCE))),
                marker + 1);
        if (!weft_box_contains(frame->axis.area, centre))
            continue;
        weft_scene_add_disc(scene, WEFT_INK_MARKER, centre, RADIUS)->subject =
            (WeftSubject){.kind = WEFT_SUBJECT_MARKER, .location = id, .row = marker};
        if (band.height >= MIN_HEIGHT_FOR_LABEL &&
            centre.x + 2 * LABEL_GAP + weft_request_measure(frame->request, name, WEFT_TEXT_SMALL) <
                MIN(get_x(frame, location, next), right))
            weft_scene_add_text(scene, WEFT_INK_TEXT, (WeftPoint){centre.x + LABEL_GAP, centre.y},
                                WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, name);
    }
}

void
weft_timeline_lay_out_markers(const WeftTimelineFrame *frame, WeftScene *scene)
{
    for (guint32 row = frame->first_row; row < frame->end_row;
         row += MAX(frame->rows_per_band, (guint32)(MIN_DISTANCE / 2 / frame->pitch)))
        add_row(frame, row, scene);
}
