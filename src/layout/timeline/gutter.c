/* Left of the rows: the names of groups and rows, and the controls to fold, expand and pin. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/caption.h"
#include "layout/crowd.h"
#include "layout/geometry.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LABEL_SHARE 0.22
#define MAX_GROUP_SHARE 0.16
#define LABEL_HEIGHT 13.0
#define LABEL_GAP 6.0
#define CONTROL_WIDTH 16.0
#define MAX_CONTROL_HEIGHT 28.0
#define MIN_GROUP_HEIGHT_FOR_LINE 6.0
#define IDLE_PIN_OPACITY 0.3
#define SELECTED_OPACITY 0.25
/* Between two pointers at outliers. */
#define POINTER_DISTANCE 5.0
#define POINTER_ROOM 8.0

enum {
    /* Labels get longer down the rows, so these many at each end tell the longest. */
    N_MEASURED = 64,
};

static double
measure_longest(const WeftRows *rows, guint count, char *(*dup_label)(const WeftRows *, guint32))
{
    g_autofree char *longest = g_strdup("");

    for (guint i = 0; i < count;
         i = i + 1 == N_MEASURED ? MAX(i + 1, count - MIN(count, N_MEASURED)) : i + 1) {
        g_autofree char *label = dup_label(rows, i);

        if (g_utf8_strlen(label, -1) >= g_utf8_strlen(longest, -1)) {
            g_free(longest);
            longest = g_steal_pointer(&label);
        }
    }
    return weft_request_measure(rows->request, longest, WEFT_TEXT_SMALL) + LABEL_GAP;
}

static double
get_control_width(const WeftRequest *request)
{
    return request->has_controls ? CONTROL_WIDTH : 0;
}

/* The last rows have the highest numbers. */
static char *
dup_block_label(const WeftRows *rows, guint32 unused)
{
    const WeftRank last = MAX(rows->request->model->n_ranks, 1) - 1;

    return g_strdup_printf(_("ranks %u–%u"), last, last);
}

static char *
dup_nodes_label(const WeftRows *rows, guint32 border)
{
    const guint32 end = g_array_index(rows->borders, guint32, border);
    g_autofree char *node = weft_rows_dup_node_label(rows, (WeftRowRange){end - 1, end});

    return g_strconcat(node ? node : "", "–", node, NULL);
}

double
weft_timeline_measure_gutter(const WeftRows *rows, gboolean is_crowded, double *group_width)
{
    const WeftRequest *request = rows->request;
    double labels = measure_longest(rows, rows->rows->len, weft_rows_dup_label);
    double groups = rows->groups->len > 0
                        ? measure_longest(rows, rows->groups->len, weft_rows_dup_group_label)
                        : 0;

    if (is_crowded)
        labels = MAX(labels, measure_longest(rows, 1, dup_block_label));
    if (is_crowded && rows->runs_by_node)
        groups = MAX(groups, measure_longest(rows, rows->borders->len, dup_nodes_label));
    *group_width = groups > 0 ? (rows->groups->len > 0 ? get_control_width(request) : 0) +
                                    LABEL_GAP + MIN(groups, request->width * MAX_GROUP_SHARE)
                              : 0;
    return floor(*group_width + MIN(labels, request->width * MAX_LABEL_SHARE) +
                 2 * get_control_width(request) + 2 * LABEL_GAP +
                 (rows->outliers->len > 0 ? POINTER_ROOM : 0));
}

/* Where the name of a row or a block goes. */
static WeftBox
get_label_box(const WeftTimelineFrame *frame, double y, double height)
{
    const double control = get_control_width(frame->request);

    return (WeftBox){frame->group_width + control, y - height / 2,
                     frame->axis.area.x - frame->group_width - 2 * control -
                         (frame->rows.outliers->len > 0 ? POINTER_ROOM : 0),
                     height};
}

/* Left of that, where a group's would be. It takes @text, which may be NULL. */
static void
take_side_label(const WeftTimelineFrame *frame, double y, char *text, WeftScene *scene)
{
    if (text && frame->group_width > 0)
        weft_request_add_label(frame->request, scene, WEFT_INK_DIM_TEXT, (WeftPoint){LABEL_GAP, y},
                               WEFT_ALIGN_LEFT, frame->group_width - LABEL_GAP, text);
    g_free(text);
}

static const WeftOutlier *
find_outlier(const WeftTimelineFrame *frame, guint32 row)
{
    const WeftLocationId location =
        weft_rows_get_location(&frame->rows, weft_rows_get(&frame->rows, row)->first);

    return weft_outliers_look_up(frame->rows.outliers,
                                 frame->request->model->locations[location].process);
}

static void
add_outlier_row(const WeftTimelineFrame *frame, guint32 row, double y, WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftOutlier *first = find_outlier(frame, row);
    const WeftOutlier *last = first + weft_rows_get(&frame->rows, row)->count - 1;
    const WeftBox label = get_label_box(frame, y, LABEL_HEIGHT + LABEL_GAP);
    g_autofree char *text = weft_rows_dup_label(&frame->rows, row);

    if (frame->rows.runs_by_node)
        take_side_label(frame, y, weft_crowd_dup_nodes(model, first->process, last->process),
                        scene);
    weft_request_add_label(frame->request, scene, WEFT_INK_OUTLIER,
                           (WeftPoint){label.x + label.width - LABEL_GAP, y}, WEFT_ALIGN_RIGHT,
                           label.width - LABEL_GAP, text);
    weft_scene_add_target(scene, (WeftBox){0, label.y, frame->axis.area.x, label.height},
                          weft_crowd_add_stop(model, first, scene));
    weft_crowd_point_at(model, first, (WeftPoint){frame->axis.area.x - 1, y}, (WeftPoint){1, 0},
                        scene);
}

/* Each is at its own height within its block. */
static void
add_pointers(const WeftTimelineFrame *frame, WeftScene *scene)
{
    double taken = -INFINITY;

    for (guint i = 0; i < frame->rows.outliers->len; i++) {
        const WeftOutlier *outlier = &g_array_index(frame->rows.outliers, WeftOutlier, i);
        const guint32 row = frame->rows.row_of_location[outlier->location];
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, frame->slot_of_row[row]);
        const double y = slot->top + slot->height * (row - slot->first_row + 0.5) /
                                         (slot->end_row - slot->first_row);
        const WeftBox clip = weft_timeline_frame_get_clip(frame, slot);

        if (weft_box_contains(clip, (WeftPoint){clip.x, y}) &&
            fabs(y - taken) >= POINTER_DISTANCE) {
            weft_crowd_point_at(frame->request->model, outlier,
                                (WeftPoint){frame->axis.area.x - 1, y}, (WeftPoint){1, 0}, scene);
            taken = y;
        }
    }
}

/* A head, a collar and a needle. */
static void
add_pin(WeftPoint centre, gboolean is_pinned, WeftScene *scene)
{
    static const WeftBox parts[] = {{-1, -5, 3, 4}, {-3, -1, 7, 2}, {0, 1, 1, 4}};

    for (const WeftBox *part = parts; part < parts + G_N_ELEMENTS(parts); part++)
        weft_scene_add_box(scene, is_pinned ? WEFT_INK_TEXT : WEFT_INK_DIM_TEXT,
                           (WeftBox){round(centre.x) + part->x, round(centre.y) + part->y,
                                     part->width, part->height})
            ->opacity = is_pinned ? 1 : IDLE_PIN_OPACITY;
}

static void
add_row(const WeftTimelineFrame *frame, guint32 row, double y, WeftScene *scene)
{
    const WeftRequest *request = frame->request;
    const WeftSlot *slot = weft_timeline_frame_get_slot(frame, frame->slot_of_row[row]);
    const WeftTimelineRow *entry = weft_rows_get(&frame->rows, row);
    const WeftLocationId location = weft_rows_get_location(&frame->rows, entry->first);
    const gboolean is_folded = weft_rows_is_folded(&frame->rows, row);
    const double control = get_control_width(request);
    const double height = CLAMP(slot->height, LABEL_HEIGHT, MAX_CONTROL_HEIGHT);
    const WeftBox label = get_label_box(frame, y, height);
    const WeftSubject subject = {WEFT_SUBJECT_LOCATION, location};
    g_autofree char *text = weft_rows_dup_label(&frame->rows, row);

    if (frame->is_crowded && frame->rows.groups->len == 0)
        take_side_label(
            frame, y, weft_rows_dup_node_label(&frame->rows, (WeftRowRange){row, row + 1}), scene);
    if (!is_folded && weft_subject_equal(request->settings.selection, subject))
        weft_scene_add_box(scene, WEFT_INK_SELECTION, label)->opacity = SELECTED_OPACITY;
    weft_request_add_label(
        request, scene,
        is_folded || request->model->locations[location].thread ? WEFT_INK_DIM_TEXT : WEFT_INK_TEXT,
        (WeftPoint){label.x + label.width - LABEL_GAP, y}, WEFT_ALIGN_RIGHT,
        label.width - LABEL_GAP, text);
    if (is_folded)
        return;
    weft_scene_add_target(scene, label, subject);
    if (control == 0)
        return;
    add_pin((WeftPoint){label.x - control / 2, y}, row < frame->rows.n_pinned, scene);
    weft_scene_add_target(scene, (WeftBox){label.x - control, label.y, control, height},
                          weft_subject_for_control(WEFT_CONTROL_PIN, location));
    weft_scene_add_chevron(scene, (WeftPoint){label.x + label.width + control / 3, y},
                           slot->is_expanded);
    weft_scene_add_target(scene, (WeftBox){label.x + label.width, label.y, control, height},
                          weft_subject_for_control(WEFT_CONTROL_EXPAND, location));
}

/* Whether the slot has rows of several groups, whose names so give way to its own. */
static gboolean
joins_groups(const WeftTimelineFrame *frame, const WeftSlot *slot)
{
    return frame->block > 0 && weft_rows_get(&frame->rows, slot->first_row)->group !=
                                   weft_rows_get(&frame->rows, slot->end_row - 1)->group;
}

static void
add_block(const WeftTimelineFrame *frame, const WeftSlot *slot, gboolean is_named, WeftScene *scene)
{
    const WeftRowRange range = {slot->first_row, slot->end_row};
    const double y = slot->top + slot->height / 2;
    const WeftBox label = get_label_box(frame, y, slot->height);
    g_autofree char *text = weft_rows_dup_range_label(&frame->rows, range);
    const double left = frame->rows.groups->len == 0 || joins_groups(frame, slot) ? 0 : label.x;
    WeftSubject subject = weft_subject_for_control(
        WEFT_CONTROL_SHOW_ROWS,
        (WeftRow)round(frame->scroll.first + (slot->top - frame->rows_area.y) / frame->pitch));

    subject.count = slot->end_row - slot->first_row;
    weft_scene_add_target(
        scene,
        weft_box_intersect((WeftBox){left, slot->top, frame->axis.area.x - left, slot->height},
                           (WeftBox){0, frame->rows_area.y, scene->width, frame->rows_area.height}),
        subject);
    if (!is_named)
        return;
    if (left == 0)
        take_side_label(frame, y, weft_rows_dup_node_label(&frame->rows, range), scene);
    weft_request_add_label(frame->request, scene, WEFT_INK_TEXT,
                           (WeftPoint){label.x + label.width - LABEL_GAP, y}, WEFT_ALIGN_RIGHT,
                           label.width - LABEL_GAP, text);
}

/* Thin rows are named only at every second, fourth, … one. */
static void
add_rows(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const guint32 n_pinned = frame->rows.n_pinned;
    const guint32 stride = weft_crowd_choose_block(1, LABEL_HEIGHT / frame->pitch);
    double taken = -INFINITY;

    for (guint32 i = 0; i < frame->visible_slots.end; i++) {
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, i);
        const gboolean is_block =
            frame->block > 0 && slot->first_row >= n_pinned && !slot->is_expanded;
        const guint32 row =
            slot->first_row < n_pinned || slot->is_expanded || is_block
                ? slot->first_row
                : slot->first_row + (stride - (slot->first_row - n_pinned) % stride) % stride;

        if (row >= slot->end_row || !weft_timeline_frame_shows(frame, slot))
            continue;

        const WeftBox clip = weft_timeline_frame_get_clip(frame, slot);
        WeftPoint point = {clip.x, weft_timeline_frame_locate(frame, slot, 0).y};
        if (slot->is_expanded)
            point.y = MAX(slot->top, clip.y) + MAX_CONTROL_HEIGHT / 2;

        const gboolean has_room = weft_box_contains(clip, point) &&
                                  point.y <= slot->top + slot->height &&
                                  point.y >= taken + LABEL_HEIGHT - 1;
        if (is_block)
            add_block(frame, slot, has_room, scene);
        else if (has_room)
            (row < frame->rows.n_outlier_rows ? add_outlier_row : add_row)(frame, row, point.y,
                                                                           scene);
        taken = has_room ? point.y : taken;
    }
}

/* In the corner beside the ruler. */
static void
add_way_back(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftBox box = {0, 0, frame->axis.area.x - 2 * LABEL_GAP, frame->axis.area.y};

    weft_request_add_label(frame->request, scene, WEFT_INK_BAR,
                           (WeftPoint){LABEL_GAP, box.height / 2}, WEFT_ALIGN_LEFT,
                           box.width - LABEL_GAP, _("‹ All rows"));
    weft_scene_add_target(scene, box, weft_subject_for_control(WEFT_CONTROL_SHOW_ROWS, 0));
}

static void
add_groups(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftBox area = frame->rows_area;
    const double control = get_control_width(frame->request);
    double taken = -INFINITY;

    for (guint32 i = 0; i < frame->rows.groups->len; i++) {
        const WeftRowGroup *group = &g_array_index(frame->rows.groups, WeftRowGroup, i);
        const WeftSlot *first =
            weft_timeline_frame_get_slot(frame, frame->slot_of_row[group->first_row]);
        const WeftSlot *last =
            weft_timeline_frame_get_slot(frame, frame->slot_of_row[group->end_row - 1]);
        const double top = MAX(first->top, area.y);
        const double height = MIN(last->top + last->height, area.y + area.height) - top;
        const double y =
            top +
            MIN(height, MAX(MIN(first->height, 2 * MAX_CONTROL_HEIGHT), LABEL_HEIGHT + 2)) / 2;

        if (height <= 0 || (first == last && joins_groups(frame, first)))
            continue;
        if (top > area.y && height >= MIN_GROUP_HEIGHT_FOR_LINE)
            weft_scene_add_box(
                scene, WEFT_INK_GRID,
                (WeftBox){LABEL_GAP, round(top) - 1, area.x + area.width - LABEL_GAP, 1});
        weft_scene_add_target(scene, (WeftBox){0, top, frame->group_width, height},
                              weft_subject_for_control(WEFT_CONTROL_FOLD_GROUP, group->id));
        if (y < taken + LABEL_HEIGHT || y < area.y + LABEL_HEIGHT / 3 ||
            y > area.y + area.height - LABEL_HEIGHT / 3)
            continue;

        g_autofree char *label = weft_rows_dup_group_label(&frame->rows, i);
        if (control > 0)
            weft_scene_add_chevron(scene, (WeftPoint){LABEL_GAP + control / 3, y},
                                   !group->is_folded);
        weft_request_add_label(frame->request, scene, WEFT_INK_TEXT,
                               (WeftPoint){LABEL_GAP + control, y}, WEFT_ALIGN_LEFT,
                               frame->group_width - LABEL_GAP - control, label);
        taken = y;
    }
}

void
weft_timeline_lay_out_gutter(const WeftTimelineFrame *frame, WeftScene *scene)
{
    if (frame->rows.n_pinned > 0 && frame->rows.n_pinned < frame->rows.rows->len)
        weft_scene_add_box(scene, WEFT_INK_DIM_TEXT,
                           (WeftBox){0, frame->rows_area.y - 3, scene->width, 1});
    add_groups(frame, scene);
    add_rows(frame, scene);
    add_pointers(frame, scene);
    if (frame->request->has_controls && frame->is_crowded &&
        frame->scroll.n_visible < frame->n_rows)
        add_way_back(frame, scene);
}
