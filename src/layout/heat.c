#include "config.h"

#include "layout/heat.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_LOGARITHMIC_RATIO 50.0
#define BAR_WIDTH 12.0
#define MAX_BAR_HEIGHT 260.0
#define MARK_LENGTH 3.0
#define LABEL_GAP 7.0
#define LINE_HEIGHT 18.0
#define MIN_LABEL_DISTANCE 36.0

static gboolean
is_logarithmic(const WeftHeat *heat)
{
    return !heat->is_always_linear && heat->most > heat->least * MIN_LOGARITHMIC_RATIO;
}

void
weft_heat_include(WeftHeat *heat, double figure)
{
    if (figure > 0) {
        heat->least = heat->least > 0 ? MIN(heat->least, figure) : figure;
        heat->most = MAX(heat->most, figure);
    }
}

WeftInk
weft_heat_get_ink(const WeftHeat *heat, double figure)
{
    if (!(figure > 0))
        return weft_ink_for_heat(heat->palest);

    const double share = is_logarithmic(heat)
                             ? log(figure / heat->least) / log(heat->most / heat->least)
                             : figure / heat->most;
    return weft_ink_for_heat(heat->palest + (1 - heat->palest) * share);
}

double
weft_heat_get_least(const WeftHeat *heat)
{
    return is_logarithmic(heat) ? heat->least : 0;
}

void
weft_heat_lay_out_key(const WeftHeat *heat, const WeftRequest *request, WeftBox area,
                      WeftScene *scene)
{
    const double height =
        MAX(floor(MIN(area.height - 2 * LINE_HEIGHT, MAX_BAR_HEIGHT)), LINE_HEIGHT);
    const double top = area.y + LINE_HEIGHT / 3;
    const guint n_steps = heat->most < 4 && heat->most == floor(heat->most) ? 1
                          : height >= 4 * MIN_LABEL_DISTANCE                ? 4
                          : height >= 2 * MIN_LABEL_DISTANCE                ? 2
                                                                            : 1;

    /* Each reaches under the next, so that no seam shows. */
    for (guint level = 0; level < WEFT_N_HEAT_LEVELS; level++)
        weft_scene_add_box(scene, WEFT_INK_FIRST_HEAT + level,
                           (WeftBox){area.x, top, BAR_WIDTH,
                                     height * (WEFT_N_HEAT_LEVELS - level) / WEFT_N_HEAT_LEVELS});
    for (guint step = 0; step <= n_steps; step++) {
        const double share = (double)step / n_steps;
        const double y = top + round((height - 1) * (1 - share));
        g_autofree char *text =
            heat->dup_text(is_logarithmic(heat) ? heat->least * pow(heat->most / heat->least, share)
                                                : heat->most * share);

        weft_scene_add_box(scene, WEFT_INK_DIM_TEXT,
                           (WeftBox){area.x + BAR_WIDTH, y, MARK_LENGTH, 1});
        weft_request_add_label(request, scene, WEFT_INK_TEXT,
                               (WeftPoint){area.x + BAR_WIDTH + LABEL_GAP, y}, WEFT_ALIGN_LEFT,
                               area.width - BAR_WIDTH - LABEL_GAP, text);
    }
    if (is_logarithmic(heat))
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){area.x, top + height + LINE_HEIGHT}, WEFT_ALIGN_LEFT,
                               area.width, _("logarithmic"));
}
