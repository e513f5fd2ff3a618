/* What lies over the rows and moves without them: the selected range and the playhead. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/ruler.h"
#include "layout/units.h"

#include <math.h>

#define FLAG_HEIGHT 18.0
#define FLAG_PADDING 6.0
#define FLAG_RADIUS 4.0
#define FLAG_TOP 4.0
#define PLAYHEAD_WIDTH 2.0
#define RANGE_OPACITY 0.08

/* Half a label would read as another time. The ruler's shapes come before the first strip. */
static void
hide_labels_under(const WeftRequest *request, const WeftScene *picture, WeftBox flag,
                  WeftScene *scene)
{
    const guint n_shapes = picture->shapes->len;

    for (guint i = 0; i < n_shapes && weft_scene_get_shape(picture, i)->kind != WEFT_SHAPE_STRIP;
         i++) {
        const WeftShape *shape = weft_scene_get_shape(picture, i);

        if (shape->kind != WEFT_SHAPE_TEXT || shape->text.anchor.y > flag.y + flag.height)
            continue;

        WeftBox label = {
            shape->text.anchor.x - 1, flag.y,
            weft_request_measure(request, weft_scene_get_text(picture, shape), shape->text.style) +
                2,
            flag.height};
        if (label.x < flag.x + flag.width && label.x + label.width > flag.x)
            weft_scene_add_box(scene, WEFT_INK_BACKGROUND, label);
    }
}

/* Empty without a text. */
static WeftBox
place_flag(const WeftRequest *request, double x, const char *text)
{
    const double width =
        text ? ceil(weft_request_measure(request, text, WEFT_TEXT_SMALL)) + 2 * FLAG_PADDING : 0;

    return (WeftBox){text ? round(CLAMP(x - width / 2, 0, request->width - width)) : -1, FLAG_TOP,
                     width, FLAG_HEIGHT};
}

static void
add_flag(WeftBox flag, WeftInk ink, const char *text, WeftScene *scene)
{
    weft_scene_add_box(scene, ink, flag)->box.corner_radius = FLAG_RADIUS;
    weft_scene_add_text(scene, ink, (WeftPoint){flag.x + FLAG_PADDING, flag.y + FLAG_HEIGHT / 2},
                        WEFT_ALIGN_LEFT, WEFT_TEXT_SMALL, text)
        ->text.is_on_ink = TRUE;
}

static double
to_x(const WeftTimeAxis *axis, double seconds)
{
    return round(weft_time_axis_to_x(axis, CLAMP(seconds, axis->from_s, axis->to_s)));
}

static void
add_range(const WeftSettings *settings, const WeftTimeAxis *axis, WeftScene *scene)
{
    const double left = to_x(axis, settings->selected_from_s);
    const double right = to_x(axis, settings->selected_to_s);
    const double top = FLAG_TOP + FLAG_HEIGHT / 2;
    const double height = axis->area.y + axis->area.height - top;

    weft_scene_add_box(scene, WEFT_INK_SELECTION, (WeftBox){left, top, right - left, height})
        ->opacity = RANGE_OPACITY;
    weft_scene_add_box(scene, WEFT_INK_SELECTION, (WeftBox){left, top - 1, right - left, 2});
    if (settings->selected_from_s >= axis->from_s)
        weft_scene_add_box(scene, WEFT_INK_SELECTION, (WeftBox){left, top, 1, height});
    if (settings->selected_to_s <= axis->to_s)
        weft_scene_add_box(scene, WEFT_INK_SELECTION, (WeftBox){right - 1, top, 1, height});
}

static WeftBox
step_aside(WeftBox flag, WeftBox other, double width)
{
    const double left = other.x - flag.width - 2;
    const double right = other.x + other.width + 2;

    if (other.width > 0 && flag.x > left && flag.x < right)
        flag.x = right + flag.width > width || (flag.x - left < right - flag.x && left >= 0)
                     ? left
                     : right;
    return flag;
}

void
weft_timeline_lay_out_overlay(const WeftRequest *request, const WeftScene *picture,
                              WeftScene *scene)
{
    const WeftSettings *settings = &request->settings;
    const WeftTimeAxis axis = picture->axis;
    const gboolean has_range =
        settings->selected_from_s < axis.to_s && settings->selected_to_s > axis.from_s;
    const gboolean has_playhead =
        settings->playhead_s >= axis.from_s && settings->playhead_s <= axis.to_s;
    g_autofree char *length =
        has_range ? weft_units_dup_duration(settings->selected_to_s - settings->selected_from_s)
                  : NULL;
    g_autofree char *time = has_playhead
                                ? weft_units_dup_time(settings->playhead_s, axis.to_s,
                                                      (axis.to_s - axis.from_s) / axis.area.width)
                                : NULL;
    const double x = to_x(&axis, settings->playhead_s);
    const WeftBox playhead_flag = place_flag(request, x, time);
    const WeftBox range_flag = step_aside(
        place_flag(request,
                   (to_x(&axis, settings->selected_from_s) + to_x(&axis, settings->selected_to_s)) /
                       2,
                   length),
        playhead_flag, request->width);
    WeftBox bracket = range_flag;

    if (has_range) {
        bracket.x = MIN(range_flag.x, to_x(&axis, settings->selected_from_s));
        bracket.width =
            MAX(range_flag.x + range_flag.width, to_x(&axis, settings->selected_to_s)) - bracket.x;
    }
    hide_labels_under(request, picture, playhead_flag, scene);
    hide_labels_under(request, picture, bracket, scene);
    if (has_range)
        add_range(settings, &axis, scene);
    if (has_playhead) {
        weft_scene_add_box(scene, WEFT_INK_PLAYHEAD,
                           (WeftBox){x - PLAYHEAD_WIDTH / 2, FLAG_TOP, PLAYHEAD_WIDTH,
                                     axis.area.y + axis.area.height - FLAG_TOP});
        add_flag(playhead_flag, WEFT_INK_PLAYHEAD, time, scene);
    }
    if (has_range)
        add_flag(range_flag, WEFT_INK_SELECTION, length, scene);
}
