#include "config.h"

#include "layout/ruler.h"

#include "layout/units.h"

#include <math.h>

#define MIN_LABEL_DISTANCE 90.0
#define LABEL_GAP 4.0
#define LABEL_RISE 17.0
#define MINOR_MARK 4.0
/* Labels get no longer than this many steps need. */
#define MAX_ABSOLUTE_STEPS 1e5

typedef struct {
    double seconds;
    guint n_minor;
} Step;

static Step
choose_step(const WeftTimeAxis *axis)
{
    double least = (axis->to_s - axis->from_s) * MIN_LABEL_DISTANCE / axis->area.width;
    double power = pow(10, floor(log10(least)));

    if (least <= power * 2)
        return (Step){power * 2, 4};
    return (Step){least <= power * 5 ? power * 5 : power * 10, 5};
}

/* Returns the x at which the label ends. */
static double
add_label(const WeftRequest *request, WeftScene *scene, WeftPoint anchor, WeftTextStyle style,
          const char *text, double limit)
{
    double end = anchor.x + weft_request_measure(request, text, style);

    if (end <= limit)
        weft_scene_add_text(scene, style == WEFT_TEXT_BOLD ? WEFT_INK_TEXT : WEFT_INK_DIM_TEXT,
                            anchor, WEFT_ALIGN_LEFT, style, text);
    return end;
}

void
weft_ruler_lay_out(const WeftRequest *request, const WeftTimeAxis *axis, double bottom,
                   WeftScene *scene)
{
    const WeftBox area = {axis->area.x, bottom, axis->area.width,
                          axis->area.y + axis->area.height - bottom};
    const Step step = choose_step(axis);
    const double minor = step.seconds / step.n_minor;
    const double label_y = area.y - LABEL_RISE;
    const double limit = MIN(area.x + area.width + 2 * LABEL_GAP, scene->width);
    double base = 0;
    double taken = 0;

    if (axis->to_s / step.seconds > MAX_ABSOLUTE_STEPS) {
        double rounding = pow(10, ceil(log10(axis->to_s - axis->from_s)));

        base = floor(axis->from_s / rounding) * rounding;
        g_autofree char *text = weft_units_dup_time(base, base, rounding);
        taken = add_label(request, scene, (WeftPoint){2 * LABEL_GAP, label_y}, WEFT_TEXT_BOLD, text,
                          limit) +
                LABEL_GAP;
    }

    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){area.x, area.y - 1, area.width, 1});
    for (gint64 mark = (gint64)ceil((axis->from_s - base) / minor);; mark++) {
        double offset = (double)mark * minor;
        double x = floor(area.x + (offset - (axis->from_s - base)) / (axis->to_s - axis->from_s) *
                                      area.width);

        if (x >= area.x + area.width)
            break;
        if (mark % step.n_minor != 0) {
            weft_scene_add_box(scene, WEFT_INK_GRID,
                               (WeftBox){x, area.y - MINOR_MARK - 1, 1, MINOR_MARK});
            continue;
        }

        double top = x < taken ? area.y - 2 * MINOR_MARK : label_y - 2 * LABEL_GAP;
        weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){x, top, 1, area.y + area.height - top});
        if (x >= taken) {
            g_autofree char *time = weft_units_dup_time(offset, axis->to_s - base, step.seconds);
            g_autofree char *text = g_strconcat(base > 0 ? "+" : "", time, NULL);

            taken = add_label(request, scene, (WeftPoint){x + LABEL_GAP, label_y}, WEFT_TEXT_SMALL,
                              text, limit);
        }
    }
}
