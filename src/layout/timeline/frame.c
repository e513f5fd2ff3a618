#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/caption.h"
#include "layout/ruler.h"
#include "trace/track.h"

#include <math.h>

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
#define EXPANDED_LANE_HEIGHT 16.0
#define EXPANDED_BAND_HEIGHT 26.0
#define EXPANDED_GAP 6.0
/* Expanded and pinned rows squeeze the others no further than this. The rest is scrolled. */
#define SQUEEZED_PITCH 14.0
#define MIN_PINNED_PITCH 22.0
#define MAX_PINNED_SHARE 0.6
#define PINNED_GAP 5.0

enum {
    MAX_LANES = 128,
};

static WeftLocationId
get_location(const WeftRows *rows, guint32 row)
{
    return weft_rows_get_location(rows, weft_rows_get(rows, row)->first);
}

static guint32
count_lanes(const WeftRows *rows, guint32 row)
{
    const WeftCallTable *calls = &rows->request->model->locations[get_location(rows, row)].calls;

    if (weft_rows_is_folded(rows, row))
        return 0;
    return CLAMP(weft_call_table_get_max_depth(calls), 1, MAX_LANES + 1) - 1;
}

static gboolean
is_expanded(const WeftRows *rows, guint32 row)
{
    return !weft_rows_is_folded(rows, row) &&
           weft_id_set_contains(rows->request->settings.expanded, get_location(rows, row));
}

static guint32
find_most_lanes(const WeftRows *rows)
{
    guint32 most = 0;

    for (guint32 row = 0; row < rows->rows->len; row++)
        most = MAX(most, count_lanes(rows, row));
    return most;
}

static double
get_expanded_height(const WeftRows *rows, guint32 row)
{
    return count_lanes(rows, row) * EXPANDED_LANE_HEIGHT + EXPANDED_BAND_HEIGHT + EXPANDED_GAP;
}

/* A plain row shows as many lanes as its height has room for. */
static WeftSlot
plan_slot(const WeftRows *rows, WeftRowRange range, double pitch, guint32 most_lanes)
{
    const guint32 first = (guint32)range.first;
    WeftSlot slot = {first, first + 1, .is_expanded = is_expanded(rows, first)};

    if (slot.is_expanded) {
        slot.height = MAX(get_expanded_height(rows, first), pitch);
        slot.n_lanes = count_lanes(rows, first);
        slot.lane_height = EXPANDED_LANE_HEIGHT;
        slot.band_height =
            MIN(slot.height - EXPANDED_GAP - slot.n_lanes * slot.lane_height, MAX_BAND_HEIGHT);
        return slot;
    }
    while ((slot.end_row - first) * pitch < MIN_BAND_PITCH && slot.end_row < range.end &&
           !is_expanded(rows, slot.end_row))
        slot.end_row++;
    slot.height = slot.band_height = (slot.end_row - first) * pitch;
    if (pitch < MIN_PITCH_FOR_GAP)
        return slot;

    const double room = pitch - MAX(1, floor(pitch * GAP_SHARE));
    const guint32 n_lanes =
        (guint32)CLAMP(floor((room - MIN_BAND_HEIGHT) / MIN_LANE_HEIGHT), 0, most_lanes);
    slot.n_lanes = MIN(n_lanes, count_lanes(rows, first));
    slot.lane_height = CLAMP(floor(room / (n_lanes + 1.5)), MIN_LANE_HEIGHT, MAX_LANE_HEIGHT);
    slot.band_height = MIN(room - slot.n_lanes * slot.lane_height, MAX_BAND_HEIGHT);
    return slot;
}

/* Returns their height. Their tops count from the first. */
static double
add_slots(WeftTimelineFrame *frame, WeftRowRange range, double pitch, guint32 most_lanes)
{
    double height = 0;

    while (range.first < range.end) {
        WeftSlot slot = plan_slot(&frame->rows, range, pitch, most_lanes);

        slot.top = height;
        height += slot.height;
        for (; range.first < slot.end_row; range.first++)
            frame->slot_of_row[range.first] = frame->slots->len;
        g_array_append_val(frame->slots, slot);
    }
    return height;
}

static void
move_slots(WeftTimelineFrame *frame, guint first, double distance)
{
    for (guint i = first; i < frame->slots->len; i++)
        g_array_index(frame->slots, WeftSlot, i).top += distance;
}

/* The pitch at which the rows fill @height. */
static double
fit_pitch(const WeftRows *rows, WeftRowRange range, double height, guint32 most_lanes)
{
    const double even = height / (double)MAX(range.end - range.first, 1);
    double n_plain = 0;

    for (guint32 row = (guint32)range.first; row < range.end; row++) {
        if (is_expanded(rows, row) && get_expanded_height(rows, row) > even)
            height -= get_expanded_height(rows, row);
        else
            n_plain++;
    }
    return CLAMP(height / MAX(n_plain, 1), MIN(even, SQUEEZED_PITCH),
                 MAX_PITCH + most_lanes * MAX_LANE_HEIGHT);
}

static void
plan_slots(WeftTimelineFrame *frame)
{
    const WeftRows *rows = &frame->rows;
    const WeftScroll wanted = frame->request->settings.rows;
    const WeftRowRange rest = {rows->n_pinned, rows->rows->len};
    const guint32 most_lanes = find_most_lanes(rows);
    WeftBox area = frame->axis.area;

    if (rows->n_pinned > 0) {
        const double most =
            rest.first < rest.end ? floor(area.height * MAX_PINNED_SHARE) : area.height;
        const double pitch =
            MIN(MAX(fit_pitch(rows, (WeftRowRange){0, rest.end}, area.height, most_lanes),
                    MIN_PINNED_PITCH),
                most / rows->n_pinned);
        const double height = add_slots(frame, (WeftRowRange){0, rest.first}, pitch, most_lanes);

        move_slots(frame, 0, area.y);
        area.y += round(MIN(height, most)) + PINNED_GAP;
        area.height = MAX(area.height - (area.y - frame->axis.area.y), 1);
    }

    const guint first_slot = frame->slots->len;
    frame->rows_area = area;
    frame->pitch = fit_pitch(rows, rest, area.height, most_lanes);
    if (wanted.n_visible > 0)
        frame->pitch = MAX(frame->pitch, MIN(area.height / wanted.n_visible,
                                             MAX_PITCH + most_lanes * MAX_LANE_HEIGHT));

    const double height = add_slots(frame, rest, frame->pitch, most_lanes);
    frame->n_rows = height / frame->pitch;
    frame->scroll.n_visible = height < area.height + 1 ? frame->n_rows : area.height / frame->pitch;
    frame->scroll.first = CLAMP(wanted.first, 0, frame->n_rows - frame->scroll.n_visible);
    move_slots(frame, first_slot, area.y - frame->scroll.first * frame->pitch);
}

static double
get_top(const WeftRequest *request)
{
    return WEFT_RULER_HEIGHT +
           (weft_settings_count(request->settings.bookmarks) ? WEFT_BOOKMARK_HEIGHT : 0);
}

WeftTimelineFrame
weft_timeline_frame_plan(const WeftRequest *request, const WeftScope *scope,
                         const WeftColours *colours, double legend_height)
{
    WeftTimelineFrame frame = {request, scope, colours, weft_rows_arrange(request, scope)};
    const double gutter = weft_timeline_measure_gutter(&frame.rows, &frame.group_width);

    frame.axis = (WeftTimeAxis){
        .area = {gutter, get_top(request), MAX(floor(request->width - gutter - WEFT_MARGIN), 1),
                 MAX(floor(request->height - get_top(request) - legend_height), 1)},
        .from_s = request->settings.from_s,
        .to_s = request->settings.to_s,
    };
    frame.slots = g_array_new(FALSE, FALSE, sizeof(WeftSlot));
    frame.slot_of_row = g_new(guint32, frame.rows.rows->len + 1);
    plan_slots(&frame);
    return frame;
}

void
weft_timeline_frame_clear(WeftTimelineFrame *frame)
{
    weft_rows_clear(&frame->rows);
    g_array_unref(frame->slots);
    g_free(frame->slot_of_row);
}

double
weft_timeline_frame_get_natural_height(const WeftRequest *request, const WeftScope *scope,
                                       double legend_height)
{
    g_auto(WeftRows) rows = weft_rows_arrange(request, scope);
    const double pitch = NATURAL_PITCH + find_most_lanes(&rows) * MAX_LANE_HEIGHT;

    return get_top(request) + rows.rows->len * pitch + legend_height;
}

const WeftSlot *
weft_timeline_frame_find_slot(const WeftTimelineFrame *frame, WeftLocationId location,
                              WeftCommunicatorId communicator)
{
    const guint32 row = weft_rows_find(&frame->rows, location, communicator);

    return row == WEFT_NONE ? NULL : weft_timeline_frame_get_slot(frame, frame->slot_of_row[row]);
}

WeftRowRange
weft_timeline_frame_get_locations(const WeftTimelineFrame *frame, const WeftSlot *slot)
{
    const WeftTimelineRow *last = weft_rows_get(&frame->rows, slot->end_row - 1);

    return (WeftRowRange){weft_rows_get(&frame->rows, slot->first_row)->first,
                          last->first + last->count};
}

WeftBox
weft_timeline_frame_get_clip(const WeftTimelineFrame *frame, const WeftSlot *slot)
{
    WeftBox pinned = frame->axis.area;

    pinned.height = frame->rows_area.y - PINNED_GAP - pinned.y;
    return slot->first_row < frame->rows.n_pinned ? pinned : frame->rows_area;
}

gboolean
weft_timeline_frame_shows(const WeftTimelineFrame *frame, const WeftSlot *slot)
{
    const WeftBox clip = weft_timeline_frame_get_clip(frame, slot);

    return slot->top < clip.y + clip.height && slot->top + slot->height > clip.y;
}

WeftBox
weft_timeline_frame_get_box(const WeftTimelineFrame *frame, const WeftSlot *slot, guint32 depth)
{
    const double height = slot->n_lanes * slot->lane_height + slot->band_height;
    const double top = slot->top + (slot->height - height) / 2;
    WeftBox box = frame->axis.area;

    if (depth == WEFT_TRACK_INNERMOST) {
        box.y = round(top) + slot->n_lanes * slot->lane_height;
        box.height = round(top + height) - box.y;
    } else {
        box.y = round(top) + (depth - 1) * slot->lane_height;
        box.height = slot->lane_height - 1;
    }
    return box;
}

WeftPoint
weft_timeline_frame_locate(const WeftTimelineFrame *frame, const WeftSlot *slot, WeftTicks time)
{
    const WeftBox band = weft_timeline_frame_get_box(frame, slot, WEFT_TRACK_INNERMOST);

    return (WeftPoint){
        weft_time_axis_to_x(&frame->axis, weft_model_to_seconds(frame->request->model, time)),
        band.y + band.height / 2};
}
