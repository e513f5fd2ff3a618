/* Left of the rows: the names of groups and rows, and the controls to fold, expand and pin. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/caption.h"
#include "layout/geometry.h"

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

double
weft_timeline_measure_gutter(const WeftRows *rows, double *group_width)
{
    const WeftRequest *request = rows->request;
    const double labels = MIN(measure_longest(rows, rows->rows->len, weft_rows_dup_label),
                              request->width * MAX_LABEL_SHARE);

    *group_width = 0;
    if (rows->groups->len > 0)
        *group_width = get_control_width(request) + LABEL_GAP +
                       MIN(measure_longest(rows, rows->groups->len, weft_rows_dup_group_label),
                           request->width * MAX_GROUP_SHARE);
    return floor(*group_width + labels + 2 * get_control_width(request) + 2 * LABEL_GAP);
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
    const WeftBox label = {frame->group_width + control, y - height / 2,
                           frame->axis.area.x - frame->group_width - 2 * control, height};
    const WeftSubject subject = {WEFT_SUBJECT_LOCATION, location};
    g_autofree char *text = weft_rows_dup_label(&frame->rows, row);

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

/* Thin rows are named only at every second, fourth, … one. */
static void
add_rows(const WeftTimelineFrame *frame, WeftScene *scene)
{
    guint32 stride = 1;
    double taken = -INFINITY;

    while (stride * frame->pitch < LABEL_HEIGHT)
        stride *= 2;
    for (guint32 row = 0; row < frame->rows.rows->len; row++) {
        const WeftSlot *slot = weft_timeline_frame_get_slot(frame, frame->slot_of_row[row]);

        if ((row >= frame->rows.n_pinned && (row - frame->rows.n_pinned) % stride != 0 &&
             !slot->is_expanded) ||
            !weft_timeline_frame_shows(frame, slot))
            continue;

        const WeftBox clip = weft_timeline_frame_get_clip(frame, slot);
        WeftPoint point = {clip.x, weft_timeline_frame_locate(frame, slot, 0).y};
        if (slot->is_expanded)
            point.y = MAX(slot->top, clip.y) + MAX_CONTROL_HEIGHT / 2;
        if (!weft_box_contains(clip, point) || point.y > slot->top + slot->height ||
            point.y < taken + LABEL_HEIGHT - 1)
            continue;
        add_row(frame, row, point.y, scene);
        taken = point.y;
    }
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

        if (height <= 0)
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
}
