#include "config.h"

#include "render/hatching.h"

#include "layout/geometry.h"

#include <math.h>

#define SPACING 6.0
#define LINE_WIDTH 0.8
#define LINE_OPACITY 0.5
#define MIN_SIDE 3.0

/* The lines lie on one grid, so that those of neighbours join. The path is the area to hatch. */
static void
hatch_path(WeftBox bounds, WeftColour fill, WeftHatch hatch, cairo_t *cairo)
{
    const double bottom = bounds.y + bounds.height;

    cairo_save(cairo);
    cairo_clip(cairo);
    for (int slope = -1; slope <= 1; slope += 2) {
        const gint64 first =
            (gint64)floor((bounds.x - MAX(slope * bounds.y, slope * bottom)) / SPACING);
        const gint64 last = first + (gint64)((bounds.width + bounds.height) / SPACING) + 1;

        for (gint64 line = first;
             line <= last && hatch & (slope < 0 ? WEFT_HATCH_RISING : WEFT_HATCH_FALLING); line++) {
            cairo_move_to(cairo, (double)line * SPACING + slope * bounds.y, bounds.y);
            cairo_line_to(cairo, (double)line * SPACING + slope * bottom, bottom);
        }
    }
    weft_colour_set_source(weft_colour_get_contrast(fill), LINE_OPACITY, cairo);
    cairo_set_line_width(cairo, LINE_WIDTH);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

static void
hatch_strip(const WeftScene *scene, const WeftShape *shape, guint share, const WeftPalette *palette,
            cairo_t *cairo)
{
    const guint8 *shares = weft_scene_get_columns(scene, shape) + 1 + share;
    const gsize size = weft_scene_get_column_size(scene);
    const WeftBox area = shape->strip.area;
    const double width = area.width / shape->strip.n_columns;
    const WeftInk ink = scene->strip_inks[share];

    for (guint first = 0, end = 0; first < shape->strip.n_columns; first = ++end) {
        while (end < shape->strip.n_columns && shares[end * size] == WEFT_FULL_SHARE)
            end++;
        if ((end - first) * width >= MIN_SIDE)
            cairo_rectangle(cairo, area.x + first * width, area.y, (end - first) * width,
                            area.height);
    }
    if (cairo_has_current_point(cairo))
        hatch_path(area, palette->inks[ink], palette->hatches[ink], cairo);
}

void
weft_hatching_paint(const WeftScene *scene, const WeftShape *shape, const WeftPalette *palette,
                    cairo_t *cairo)
{
    const gboolean is_box = shape->kind == WEFT_SHAPE_BOX && shape->box.outline == 0;
    const gboolean is_disc = shape->kind == WEFT_SHAPE_DISC && shape->disc.outline == 0;

    for (guint share = 0; shape->kind == WEFT_SHAPE_STRIP && share < scene->n_strip_inks; share++) {
        if (palette->hatches[scene->strip_inks[share]])
            hatch_strip(scene, shape, share, palette, cairo);
    }
    if ((!is_box && !is_disc) || !palette->hatches[shape->ink])
        return;

    const WeftBox bounds = weft_shape_get_bounds(shape);
    if (bounds.width < MIN_SIDE || bounds.height < MIN_SIDE)
        return;
    if (is_disc)
        cairo_arc(cairo, shape->disc.centre.x, shape->disc.centre.y, shape->disc.radius, 0,
                  2 * G_PI);
    else
        cairo_rectangle(cairo, bounds.x, bounds.y, bounds.width, bounds.height);
    hatch_path(bounds, palette->inks[shape->ink], palette->hatches[shape->ink], cairo);
}
