#include "config.h"

#include "render/painter.h"

#include "layout/geometry.h"
#include "render/hatching.h"
#include "render/strip.h"
#include "trace/workers.h"

#include <math.h>

enum {
    /* So many plain shapes in a row are painted on all cores, each in bands of its own. */
    LONG_RUN = 3000,
    N_BANDS = 4,
};

typedef struct {
    const WeftScene *scene;
    const WeftPalette *palette;
    const WeftPixels *pixels;
    guint first;
    guint end;
} Run;

cairo_surface_t *
weft_painter_new_image(double width, double height, double scale)
{
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)lround(width * scale), (int)lround(height * scale));

    cairo_surface_set_device_scale(image, scale, scale);
    return image;
}

/* Without an outline it is filled. */
static void
finish_path(double outline, cairo_t *cairo)
{
    if (outline > 0) {
        cairo_set_line_width(cairo, outline);
        cairo_stroke(cairo);
    } else {
        cairo_fill(cairo);
    }
}

static void
paint_box(const WeftShape *shape, cairo_t *cairo)
{
    const WeftBox box = shape->box.area;
    const double radius = shape->box.corner_radius;

    if (radius > 0) {
        cairo_arc(cairo, box.x + box.width - radius, box.y + radius, radius, -G_PI_2, 0);
        cairo_arc(cairo, box.x + box.width - radius, box.y + box.height - radius, radius, 0,
                  G_PI_2);
        cairo_arc(cairo, box.x + radius, box.y + box.height - radius, radius, G_PI_2, G_PI);
        cairo_arc(cairo, box.x + radius, box.y + radius, radius, G_PI, 3 * G_PI_2);
        cairo_close_path(cairo);
    } else {
        cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    }
    finish_path(shape->box.outline, cairo);
}

static void
paint_line(const WeftShape *shape, cairo_t *cairo)
{
    const WeftPoint to = shape->line.to;

    cairo_move_to(cairo, shape->line.from.x, shape->line.from.y);
    if (shape->kind == WEFT_SHAPE_CURVE) {
        WeftPoint first = weft_point_between(shape->line.from, shape->line.control, 2.0 / 3);
        WeftPoint second = weft_point_between(to, shape->line.control, 2.0 / 3);

        cairo_curve_to(cairo, first.x, first.y, second.x, second.y, to.x, to.y);
    } else {
        cairo_line_to(cairo, to.x, to.y);
    }
    cairo_set_line_width(cairo, shape->line.width);
    cairo_stroke(cairo);

    if (shape->line.head > 0) {
        WeftPoint corners[3];

        weft_shape_get_head(shape, corners);
        for (guint i = 0; i < G_N_ELEMENTS(corners); i++)
            cairo_line_to(cairo, corners[i].x, corners[i].y);
        cairo_fill(cairo);
    }
}

static void
paint_disc(const WeftShape *shape, cairo_t *cairo)
{
    cairo_arc(cairo, shape->disc.centre.x, shape->disc.centre.y, shape->disc.radius, 0, 2 * G_PI);
    finish_path(shape->disc.outline, cairo);
}

static void
paint_polygon(const WeftScene *scene, const WeftShape *shape, cairo_t *cairo)
{
    const WeftPoint *corners = weft_scene_get_points(scene, shape);

    for (guint i = 0; i < shape->polygon.n_points; i++)
        cairo_line_to(cairo, corners[i].x, corners[i].y);
    cairo_close_path(cairo);
    finish_path(shape->polygon.outline, cairo);
}

static void
paint_with_cairo(const WeftPainter *painter, const WeftPalette *palette, const WeftScene *scene,
                 const WeftShape *shape, cairo_t *cairo)
{
    weft_colour_set_source(weft_palette_get_shape_colour(palette, shape), shape->opacity, cairo);
    cairo_set_dash(cairo, &(double){shape->dash}, shape->dash > 0, 0);
    switch (shape->kind) {
    case WEFT_SHAPE_BOX:
        paint_box(shape, cairo);
        break;
    case WEFT_SHAPE_STRIP:
        weft_strip_paint_vector(scene, shape, palette, cairo);
        break;
    case WEFT_SHAPE_LINE:
    case WEFT_SHAPE_CURVE:
        paint_line(shape, cairo);
        break;
    case WEFT_SHAPE_DISC:
        paint_disc(shape, cairo);
        break;
    case WEFT_SHAPE_POLYGON:
        paint_polygon(scene, shape, cairo);
        break;
    case WEFT_SHAPE_TEXT:
        weft_typesetter_paint_vector(painter->typesetter, shape, weft_scene_get_text(scene, shape),
                                     cairo);
        break;
    }
    cairo_set_dash(cairo, NULL, 0, 0);
}

void
weft_painter_paint(const WeftPainter *painter, const WeftScene *scene, cairo_t *cairo)
{
    const WeftPalette palette = weft_palette_for_style(painter->style, scene);

    for (guint i = 0; i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->opacity > 0)
            paint_with_cairo(painter, &palette, scene, shape, cairo);
        if (shape->opacity > 0 && painter->style == WEFT_STYLE_GREY)
            weft_hatching_paint(scene, shape, &palette, cairo);
    }
}

/* It needs neither Cairo nor a typesetter, so any thread can paint it. */
static gboolean
is_plain(const WeftShape *shape)
{
    return shape->kind == WEFT_SHAPE_LINE || shape->kind == WEFT_SHAPE_CURVE ||
           shape->kind == WEFT_SHAPE_DISC ||
           (shape->kind == WEFT_SHAPE_POLYGON && shape->polygon.outline > 0) ||
           (shape->kind == WEFT_SHAPE_BOX && shape->box.corner_radius == 0 &&
            shape->box.outline == 0);
}

static void
paint_run(const Run *run, const WeftPixels *pixels)
{
    for (guint i = run->first; i < run->end; i++) {
        const WeftShape *shape = weft_scene_get_shape(run->scene, i);
        const WeftColour colour = run->palette->inks[shape->ink];

        if (shape->opacity <= 0)
            continue;
        if (shape->kind == WEFT_SHAPE_BOX)
            weft_pixels_paint_box(pixels, shape, colour);
        else if (shape->kind == WEFT_SHAPE_DISC)
            weft_pixels_paint_disc(pixels, shape, colour);
        else if (shape->kind == WEFT_SHAPE_POLYGON)
            weft_pixels_paint_border(pixels, shape, weft_scene_get_points(run->scene, shape),
                                     colour);
        else
            weft_pixels_paint_line(pixels, shape, colour);
    }
}

static void
paint_bands(WeftTasks *tasks, gpointer shared)
{
    const Run *run = shared;

    for (gsize band; weft_tasks_take(tasks, &band);) {
        WeftPixels pixels = *run->pixels;

        pixels.top = pixels.height * (int)band / N_BANDS;
        pixels.height = pixels.height * ((int)band + 1) / N_BANDS;
        paint_run(run, &pixels);
    }
}

void
weft_painter_paint_image(const WeftPainter *painter, const WeftScene *scene, cairo_surface_t *image)
{
    g_autoptr(cairo_t) cairo = cairo_create(image);
    const WeftPixels pixels = weft_pixels_for_surface(image);
    const WeftPalette palette = weft_palette_for_style(painter->style, scene);
    const gboolean is_hatched = painter->style == WEFT_STYLE_GREY;

    cairo_surface_flush(image);
    for (Run run = {scene, &palette, &pixels, 0, 1}; run.first < scene->shapes->len;
         run.first = run.end++) {
        const WeftShape *shape = weft_scene_get_shape(scene, run.first);

        if (shape->opacity <= 0)
            continue;
        while (is_plain(shape) && !is_hatched && run.end < scene->shapes->len &&
               is_plain(weft_scene_get_shape(scene, run.end)))
            run.end++;
        if (run.end - run.first >= LONG_RUN) {
            weft_workers_run(N_BANDS, paint_bands, &run);
        } else if (is_plain(shape)) {
            paint_run(&run, &pixels);
        } else if (shape->kind == WEFT_SHAPE_STRIP) {
            weft_strip_paint_pixels(scene, shape, &palette, &pixels);
        } else if (shape->kind == WEFT_SHAPE_TEXT) {
            weft_typesetter_paint_pixels(painter->typesetter, shape,
                                         weft_scene_get_text(scene, shape),
                                         weft_palette_get_shape_colour(&palette, shape), &pixels);
        } else {
            cairo_surface_mark_dirty(image);
            paint_with_cairo(painter, &palette, scene, shape, cairo);
            cairo_surface_flush(image);
        }
        if (is_hatched) {
            cairo_surface_mark_dirty(image);
            weft_hatching_paint(scene, shape, &palette, cairo);
            cairo_surface_flush(image);
        }
    }
    cairo_surface_mark_dirty(image);
}
