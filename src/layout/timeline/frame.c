#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/ruler.h"
#include "trace/track.h"

#include <math.h>

#define MARGIN 10.0
#define MAX_GUTTER_SHARE 0.25
#define LABEL_HEIGHT 13.0
#define MIN_BAND_PITCH 2.0
#define MIN_PITCH_FOR_GAP 4.0
#define MIN_BAND_HEIGHT 13.0
#define MAX_BAND_HEIGHT 44.0
#define MIN_LANE_HEIGHT 13.0
#define MAX_LANE_HEIGHT 18.0
#define NATURAL_PITCH 64.0
#define MAX_PITCH 120.0
/* The share of the pitch that separates two rows. */
#define GAP_SHARE 0.16

static guint32
get_enclosing_depth(const WeftModel *model, WeftLocationId location)
{
    return MAX(weft_call_table_get_max_depth(&model->locations[location].calls), 1) - 1;
}

static guint32
find_most_lanes(const WeftModel *model, const GArray *locations)
{
    guint32 most = 0;

    for (guint row = 0; row < locations->len; row++)
        most = MAX(most, get_enclosing_depth(model, g_array_index(locations, WeftLocationId, row)));
    return most;
}

/* Measures only the label with the most characters, so that the cost is not one per row. */
static double
measure_gutter(const WeftRequest *request, const GArray *locations)
{
    const WeftModel *model = request->model;
    g_autofree char *longest = g_strdup("");
    guint32 last_thread = 0;

    for (guint row = locations->len; row-- > 0;) {
        WeftLocationId id = g_array_index(locations, WeftLocationId, row);
        const WeftLocation *location = &model->locations[id];

        /* Later ranks have longer numbers. */
        if (*longest && location->kind == WEFT_LOCATION_THREAD && location->thread <= last_thread)
            continue;
        if (location->kind == WEFT_LOCATION_THREAD)
            last_thread = location->thread;

        g_autofree char *label = weft_model_dup_location_label(model, id);
        if (g_utf8_strlen(label, -1) > g_utf8_strlen(longest, -1)) {
            g_free(longest);
            longest = g_steal_pointer(&label);
        }
    }
    return floor(MIN(weft_request_measure(request, longest, WEFT_TEXT_SMALL) + 2.5 * MARGIN,
                     request->width * MAX_GUTTER_SHARE));
}

static void
plan_rows(WeftTimelineFrame *frame)
{
    const WeftSettings *settings = &frame->request->settings;
    const WeftBox area = frame->axis.area;
    const double n_rows = frame->locations->len;
    double n_visible =
        settings->n_visible_rows > 0 ? MIN(settings->n_visible_rows, n_rows) : n_rows;
    double first = CLAMP(settings->first_row, 0, n_rows - n_visible);
    guint32 most_lanes = find_most_lanes(frame->request->model, frame->locations);

    frame->pitch = MIN(area.height / n_visible, MAX_PITCH + most_lanes * MAX_LANE_HEIGHT);
    frame->top = area.y - first * frame->pitch;
    frame->rows_per_band = (guint32)ceil(MIN_BAND_PITCH / frame->pitch);
    frame->first_row = (guint32)first / frame->rows_per_band * frame->rows_per_band;
    frame->end_row = (guint32)MIN(ceil(first + n_visible), n_rows);

    double gap = frame->pitch < MIN_PITCH_FOR_GAP ? 0 : MAX(1, floor(frame->pitch * GAP_SHARE));
    double room = frame->pitch - gap;
    frame->n_lanes =
        (guint32)CLAMP(floor((room - MIN_BAND_HEIGHT) / MIN_LANE_HEIGHT), 0, most_lanes);
    frame->lane_height =
        CLAMP(floor(room / (frame->n_lanes + 1.5)), MIN_LANE_HEIGHT, MAX_LANE_HEIGHT);
    frame->band_height = MIN(room - frame->n_lanes * frame->lane_height, MAX_BAND_HEIGHT);
}

WeftTimelineFrame
weft_timeline_frame_plan(const WeftRequest *request, double legend_height)
{
    const WeftModel *model = request->model;
    const WeftSettings *settings = &request->settings;
    WeftTimelineFrame frame = {.request = request,
                               .locations = weft_request_list_locations(request)};
    double gutter = measure_gutter(request, frame.locations);

    frame.axis = (WeftTimeAxis){
        .area = {gutter, WEFT_RULER_HEIGHT, MAX(floor(request->width - gutter - MARGIN), 1),
                 MAX(floor(request->height - WEFT_RULER_HEIGHT - legend_height), 1)},
        .from_s = settings->from_s,
        .to_s = settings->to_s,
    };
    frame.span = (WeftSpan){weft_model_to_ticks(model, settings->from_s),
                            weft_model_to_ticks(model, settings->to_s)};

    frame.row_of_location = g_new(guint32, model->n_locations);
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        frame.row_of_location[id] = WEFT_NONE;
    for (guint32 row = 0; row < frame.locations->len; row++)
        frame.row_of_location[weft_timeline_frame_get_location(&frame, row)] = row;
    plan_rows(&frame);
    return frame;
}

void
weft_timeline_frame_clear(WeftTimelineFrame *frame)
{
    g_array_unref(frame->locations);
    g_free(frame->row_of_location);
}

double
weft_timeline_frame_get_natural_height(const WeftRequest *request, double legend_height)
{
    g_autoptr(GArray) locations = weft_request_list_locations(request);
    double pitch = NATURAL_PITCH + find_most_lanes(request->model, locations) * MAX_LANE_HEIGHT;

    return WEFT_RULER_HEIGHT + locations->len * pitch + legend_height;
}

guint32
weft_timeline_frame_count_lanes(const WeftTimelineFrame *frame, guint32 row)
{
    return MIN(frame->n_lanes, get_enclosing_depth(frame->request->model,
                                                   weft_timeline_frame_get_location(frame, row)));
}

WeftBox
weft_timeline_frame_get_box(const WeftTimelineFrame *frame, guint32 row, guint32 depth)
{
    WeftBox box = frame->axis.area;
    double top = frame->top + row * frame->pitch;

    if (frame->pitch < MIN_PITCH_FOR_GAP) {
        guint32 end = MIN(row + frame->rows_per_band, frame->locations->len);

        box.y = round(top);
        box.height = round(frame->top + end * frame->pitch) - box.y;
        return box;
    }

    guint32 n_lanes = weft_timeline_frame_count_lanes(frame, row);
    double height = n_lanes * frame->lane_height + frame->band_height;
    top += (frame->pitch - height) / 2;
    if (depth == WEFT_TRACK_INNERMOST) {
        box.y = round(top) + n_lanes * frame->lane_height;
        box.height = round(top + height) - box.y;
    } else {
        box.y = round(top) + (depth - 1) * frame->lane_height;
        box.height = frame->lane_height - 1;
    }
    return box;
}

gboolean
weft_timeline_frame_locate(const WeftTimelineFrame *frame, WeftLocationId location, WeftTicks time,
                           WeftPoint *point)
{
    guint32 row = frame->row_of_location[location];

    if (row == WEFT_NONE)
        return FALSE;

    WeftBox band =
        weft_timeline_frame_get_box(frame, row - row % frame->rows_per_band, WEFT_TRACK_INNERMOST);
    point->x =
        weft_time_axis_to_x(&frame->axis, weft_model_to_seconds(frame->request->model, time));
    point->y = band.y + band.height / 2;
    return TRUE;
}

void
weft_timeline_lay_out_row_labels(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftBox area = frame->axis.area;
    guint32 stride = 1;

    while (stride * frame->pitch < LABEL_HEIGHT)
        stride *= 2;

    for (guint32 row = (frame->first_row + stride - 1) / stride * stride; row < frame->end_row;
         row += stride) {
        WeftLocationId location = weft_timeline_frame_get_location(frame, row);
        WeftPoint anchor;

        if (!weft_timeline_frame_locate(frame, location, 0, &anchor) || anchor.y < area.y ||
            anchor.y > area.y + area.height)
            continue;
        anchor.x = area.x - MARGIN;

        g_autofree char *label = weft_model_dup_location_label(model, location);
        g_autofree char *fitted =
            weft_request_dup_fitted(frame->request, label, WEFT_TEXT_SMALL, anchor.x);
        weft_scene_add_text(scene,
                            model->locations[location].thread ? WEFT_INK_DIM_TEXT : WEFT_INK_TEXT,
                            anchor, WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, fitted);

        WeftShape *target =
            weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                               (WeftBox){0, anchor.y - LABEL_HEIGHT / 2, area.x, LABEL_HEIGHT});
        target->opacity = 0;
        target->subject = (WeftSubject){.kind = WEFT_SUBJECT_LOCATION, .location = location};
    }
}
