#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/caption.h"
#include "layout/crowd.h"
#include "layout/ruler.h"
#include "trace/track.h"

#include <math.h>

#define MIN_BAND_PITCH 2.0
#define MIN_PITCH_FOR_GAP 4.0
#define MIN_BAND_HEIGHT 13.0
#define MAX_BAND_HEIGHT 44.0
#define MIN_LANE_HEIGHT 13.0
#define MAX_LANE_HEIGHT 18.0
#define STACK_HEIGHT 14.0
#define MIN_DIVIDED_HEIGHT 6.0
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
/* Thinner rows go into blocks, which are high enough for a name. */
#define MIN_UNBLOCKED_PITCH 0.5
#define MIN_BLOCK_HEIGHT 13.0

enum {
    MAX_DRAFTED_LOCATIONS = 1024,
};

static WeftLocationId
get_location(const WeftRows *rows, guint32 row)
{
    return weft_rows_get_location(rows, weft_rows_get(rows, row)->first);
}

static guint32
count_lanes(const WeftRows *rows, guint32 row)
{
    return weft_rows_get(rows, row)->n_lanes;
}

static gboolean
is_expanded(const WeftRows *rows, guint32 row)
{
    return rows->request->settings.expanded && !weft_rows_is_folded(rows, row) &&
           weft_id_set_contains(rows->request->settings.expanded, get_location(rows, row));
}

static double
get_expanded_height(const WeftRows *rows, guint32 row)
{
    return count_lanes(rows, row) * EXPANDED_LANE_HEIGHT + EXPANDED_BAND_HEIGHT + EXPANDED_GAP;
}

static WeftSlot
add_stack_lane(const WeftRows *rows, WeftSlot slot)
{
    const WeftModel *model = rows->request->model;

    if (model->totals.stacks > 0 && slot.band_height >= MIN_DIVIDED_HEIGHT &&
        !weft_rows_is_folded(rows, slot.first_row) &&
        model->locations[get_location(rows, slot.first_row)].n_stacks > 0)
        slot.stack_height = slot.band_height >= MIN_BAND_HEIGHT + STACK_HEIGHT - 1
                                ? STACK_HEIGHT
                                : floor(slot.band_height / 2);
    return slot;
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
        return add_stack_lane(rows, slot);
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
    return add_stack_lane(rows, slot);
}

/* A block is a part of a group or node, or several whole ones. @border is the next of those. */
static WeftSlot
plan_block(const WeftTimelineFrame *frame, guint32 first, const guint32 **border)
{
    const WeftRows *rows = &frame->rows;
    WeftSlot slot = {first, first + 1};

    while (**border <= first)
        ++*border;

    guint32 end = **border - first > frame->block * 3 / 2 ? first + frame->block : **border;
    while (end - first < frame->block && end < rows->rows->len &&
           (*border)[1] - end <= frame->block * 3 / 2)
        end = *++*border;
    /* An expanded row cuts it short, and the next block goes on to the same border. */
    while (slot.end_row < end && !is_expanded(rows, slot.end_row))
        slot.end_row++;
    slot.height = (slot.end_row - first) * frame->pitch;
    slot.band_height = MAX(slot.height - 1, MIN(slot.height, 1));
    return slot;
}

/* Returns their height. Their tops count from the first. */
static double
add_slots(WeftTimelineFrame *frame, WeftRowRange range, double pitch, guint32 most_lanes)
{
    const guint32 *border = &g_array_index(frame->rows.borders, guint32, 0);
    double height = 0;

    while (range.first < range.end) {
        WeftSlot slot = frame->block > 0 && !is_expanded(&frame->rows, (guint32)range.first)
                            ? plan_block(frame, (guint32)range.first, &border)
                            : plan_slot(&frame->rows, range, pitch, most_lanes);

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
    double n_plain = (double)(range.end - range.first);

    for (guint32 row = (guint32)range.first; row < range.end && rows->request->settings.expanded;
         row++) {
        if (is_expanded(rows, row) && get_expanded_height(rows, row) > even) {
            height -= get_expanded_height(rows, row);
            n_plain--;
        }
    }
    return CLAMP(height / MAX(n_plain, 1), MIN(even, SQUEEZED_PITCH),
                 MAX_PITCH + most_lanes * MAX_LANE_HEIGHT);
}

static gboolean
shows_slot(const WeftTimelineFrame *frame, WeftRow position)
{
    return weft_timeline_frame_shows(frame, weft_timeline_frame_get_slot(frame, (guint32)position));
}

static WeftRowRange
get_visible_positions(const WeftTimelineFrame *frame)
{
    const WeftRowRange slots = frame->visible_slots;

    if (slots.first == slots.end)
        return (WeftRowRange){0};
    return weft_rows_get_positions(
        &frame->rows,
        (WeftRowRange){weft_timeline_frame_get_slot(frame, (guint32)slots.first)->first_row,
                       weft_timeline_frame_get_slot(frame, (guint32)slots.end - 1)->end_row});
}

static void
find_visible(WeftTimelineFrame *frame, guint first_slot)
{
    WeftRowRange slots = {first_slot, first_slot};

    while (slots.first < frame->slots->len && !shows_slot(frame, slots.first))
        slots.first++;
    for (slots.end = slots.first; slots.end < frame->slots->len && shows_slot(frame, slots.end);)
        slots.end++;
    frame->visible_slots = slots;

    const WeftRowRange positions = get_visible_positions(frame);
    WeftBounds ids = {positions.first < positions.end ? WEFT_NONE : 0, 0};
    for (WeftRow i = positions.first; i < positions.end; i++) {
        const WeftLocationId id = weft_rows_get_location(&frame->rows, (guint32)i);

        ids = (WeftBounds){MIN(ids.least, id), MAX(ids.most, id)};
    }
    frame->visible_ids = ids;
}

static void
plan_slots(WeftTimelineFrame *frame)
{
    const WeftRows *rows = &frame->rows;
    const WeftScroll wanted = frame->request->settings.rows;
    const WeftRowRange rest = {rows->n_pinned, rows->rows->len};
    const guint32 most_lanes = rows->most_lanes;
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
    if (frame->is_crowded && frame->pitch < MIN_UNBLOCKED_PITCH)
        frame->block = weft_crowd_choose_block(
            rows->borders->len > 1 ? g_array_index(rows->borders, guint32, 0) - rows->n_pinned : 1,
            MIN_BLOCK_HEIGHT / frame->pitch);

    const double height = add_slots(frame, rest, frame->pitch, most_lanes);
    frame->n_rows = height / frame->pitch;
    frame->scroll.n_visible = height < area.height + 1 ? frame->n_rows : area.height / frame->pitch;
    frame->scroll.first = CLAMP(wanted.first, 0, frame->n_rows - frame->scroll.n_visible);
    move_slots(frame, first_slot, area.y - frame->scroll.first * frame->pitch);
    find_visible(frame, first_slot);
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
    const double height = MAX(floor(request->height - get_top(request) - legend_height), 1);

    frame.is_crowded = frame.rows.rows->len - frame.rows.n_pinned >
                       MAX(height / MIN_UNBLOCKED_PITCH, WEFT_FEW_RANKS);

    const double gutter =
        weft_timeline_measure_gutter(&frame.rows, frame.is_crowded, &frame.group_width);
    frame.axis = (WeftTimeAxis){
        .area = {gutter, get_top(request), MAX(floor(request->width - gutter - WEFT_MARGIN), 1),
                 height},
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
    const double pitch = NATURAL_PITCH + rows.most_lanes * MAX_LANE_HEIGHT;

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
    return weft_rows_get_positions(&frame->rows, (WeftRowRange){slot->first_row, slot->end_row});
}

guint32
weft_timeline_frame_count_visible(const WeftTimelineFrame *frame)
{
    const WeftRowRange positions = get_visible_positions(frame);

    return (guint32)(positions.end - positions.first);
}

guint32
weft_timeline_frame_get_stride(const WeftTimelineFrame *frame, guint32 n_locations,
                               WeftScene *scene)
{
    /* An odd one does not pick one column of a grid, or one thread of each rank. */
    const guint32 stride = frame->request->allows_draft && n_locations > 2 * MAX_DRAFTED_LOCATIONS
                               ? (n_locations / MAX_DRAFTED_LOCATIONS + 1) | 1
                               : 1;

    scene->is_draft |= stride > 1;
    return stride;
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
        box.height = round(top + height) - box.y - slot->stack_height;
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
