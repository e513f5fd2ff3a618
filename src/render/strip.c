#include "config.h"

#include "render/strip.h"

#include "render/png.h"

#include <math.h>
#include <string.h>

enum {
    /* How much background a divider lets through. */
    DIVIDER_OPACITY = 170,
    MAX_VECTOR_RUNS = 400,
    /* Columns are painted in groups that stay in the first-level cache, then copied row by row. */
    GROUP_COLUMNS = 64,
    /* Shares and heights in fixed point: a pixel is this many units high. */
    PIXEL = 256,
};

/* The last is the background, which takes what the shares leave. */
typedef struct {
    WeftColour colours[WEFT_N_FILLS + 1];
    guint n_shares;
} Inks;

static Inks
find_inks(const WeftScene *scene, const WeftShape *shape, const WeftPalette *palette)
{
    const WeftColour background = palette->inks[WEFT_INK_BACKGROUND];
    Inks inks = {.n_shares = scene->n_strip_inks};

    for (guint i = 0; i < inks.n_shares; i++)
        inks.colours[i] = weft_colour_blend(background, palette->inks[scene->strip_inks[i]],
                                            (guint)(shape->opacity * WEFT_OPAQUE));
    inks.colours[inks.n_shares] = background;
    return inks;
}

/* Sums colours by weights that add up to PIXEL. */
typedef struct {
    guint32 outer;
    guint32 green;
} Mixture;

static inline void
mix_in(Mixture *mixture, WeftColour colour, guint weight)
{
    mixture->outer += (colour & 0xFF00FF) * weight;
    mixture->green += (colour & 0x00FF00) * weight;
}

static inline WeftColour
get_mixed(Mixture mixture)
{
    return ((mixture.outer & 0xFF00FF00) | (mixture.green & 0x00FF0000)) >> 8;
}

static inline void
paint_stack(const Inks *inks, const guint8 *shares, guint height, WeftColour *pixel, gsize stride)
{
    Mixture mixture = {0};
    guint position = 0;
    guint sum = 0;

    for (guint i = 0; sum < WEFT_FULL_SHARE; i++) {
        guint share = i < inks->n_shares ? shares[i] : WEFT_FULL_SHARE - sum;

        if (share == 0)
            continue;
        sum += share;

        const WeftColour colour = inks->colours[i];
        const guint end = (guint)((guint64)sum * height * PIXEL / WEFT_FULL_SHARE);
        guint border = (position / PIXEL + 1) * PIXEL;
        if (end >= border) {
            mix_in(&mixture, colour, border - position);
            *pixel = get_mixed(mixture);
            pixel += stride;
            for (position = border; position + PIXEL <= end; position += PIXEL, pixel += stride)
                *pixel = colour;
            mixture = (Mixture){0};
        }
        mix_in(&mixture, colour, end - position);
        position = end;
    }
}

/* For a column that is not stacked. */
static inline WeftColour
get_flat_colour(const Inks *inks, const guint8 *column)
{
    WeftColour colour = 0;

    paint_stack(inks, column + 1, 1, &colour, 0);
    if (column[0] == WEFT_COLUMN_DIVIDER)
        return weft_colour_blend(colour, inks->colours[inks->n_shares], DIVIDER_OPACITY);
    return colour;
}

static void
paint_columns(const Inks *inks, const guint8 *columns, guint n_columns, guint height,
              WeftColour *corner, gsize stride)
{
    const gsize size = 1 + inks->n_shares;

    for (guint first = 0; first < n_columns; first += GROUP_COLUMNS) {
        const guint end = MIN(first + GROUP_COLUMNS, n_columns);
        WeftColour flat[GROUP_COLUMNS];
        guint n_stacked = 0;

        for (guint x = first; x < end; x++) {
            const guint8 *column = columns + x * size;

            n_stacked += column[0] == WEFT_COLUMN_STACKED;
            flat[x - first] = column[0] == WEFT_COLUMN_STACKED ? 0 : get_flat_colour(inks, column);
        }
        for (guint y = 0; y < height && n_stacked < end - first; y++)
            memcpy(corner + y * stride + first, flat, sizeof *flat * (end - first));
        for (guint x = first; x < end && n_stacked > 0; x++) {
            if (columns[x * size] == WEFT_COLUMN_STACKED)
                paint_stack(inks, columns + x * size + 1, height, corner + x, stride);
        }
    }
}

void
weft_strip_paint_pixels(const WeftScene *scene, const WeftShape *shape, const WeftPalette *palette,
                        const WeftPixels *pixels)
{
    const Inks inks = find_inks(scene, shape, palette);
    const int left = (int)lround(shape->strip.area.x * pixels->scale);
    const int top = (int)lround(shape->strip.area.y * pixels->scale);
    const int n_columns = MIN((int)shape->strip.n_columns, pixels->width - left);
    const int height =
        MIN((int)lround((shape->strip.area.y + shape->strip.area.height) * pixels->scale),
            pixels->height) -
        top;

    if (left >= 0 && top >= 0 && n_columns > 0 && height > 0)
        paint_columns(&inks, weft_scene_get_columns(scene, shape), (guint)n_columns, (guint)height,
                      weft_pixels_at(pixels, left, top), pixels->stride);
}

static guint
find_run_end(const guint8 *columns, gsize size, guint first, guint n_columns)
{
    guint end = first + 1;

    while (end < n_columns && memcmp(columns + first * size, columns + end * size, size) == 0)
        end++;
    return end;
}

static void
fill_box(WeftColour colour, WeftBox box, cairo_t *cairo)
{
    weft_colour_set_source(colour, 1, cairo);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_fill(cairo);
}

static void
paint_run(const Inks *inks, const guint8 *column, WeftBox box, cairo_t *cairo)
{
    const double height = box.height;
    guint left = WEFT_FULL_SHARE;

    if (column[0] != WEFT_COLUMN_STACKED) {
        fill_box(get_flat_colour(inks, column), box, cairo);
        return;
    }
    for (guint i = 0; i <= inks->n_shares; i++, box.y += box.height) {
        guint share = i < inks->n_shares ? column[1 + i] : left;

        left -= share;
        box.height = height * share / WEFT_FULL_SHARE;
        if (box.height > 0)
            fill_box(inks->colours[i], box, cairo);
    }
}

static void
paint_as_image(const Inks *inks, const guint8 *columns, const WeftShape *shape, cairo_t *cairo)
{
    const WeftBox area = shape->strip.area;
    const double scale = shape->strip.n_columns / area.width;
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)shape->strip.n_columns, (int)ceil(area.height * scale));
    WeftPixels pixels = weft_pixels_for_surface(image);

    if (pixels.data)
        paint_columns(inks, columns, shape->strip.n_columns, (guint)pixels.height, pixels.data,
                      pixels.stride);
    cairo_surface_mark_dirty(image);

    GBytes *png = cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_SVG
                      ? weft_png_encode(image, 0)
                      : NULL;
    if (png)
        cairo_surface_set_mime_data(image, CAIRO_MIME_TYPE_PNG, g_bytes_get_data(png, NULL),
                                    g_bytes_get_size(png), (cairo_destroy_func_t)g_bytes_unref,
                                    png);

    cairo_save(cairo);
    cairo_translate(cairo, area.x, area.y);
    cairo_scale(cairo, 1 / scale, area.height / MAX(pixels.height, 1));
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}

void
weft_strip_paint_vector(const WeftScene *scene, const WeftShape *shape, const WeftPalette *palette,
                        cairo_t *cairo)
{
    const Inks inks = find_inks(scene, shape, palette);
    const guint8 *columns = weft_scene_get_columns(scene, shape);
    const gsize size = weft_scene_get_column_size(scene);
    const guint n_columns = shape->strip.n_columns;
    const WeftBox area = shape->strip.area;
    guint n_runs = 0;

    for (guint first = 0; first < n_columns; first = find_run_end(columns, size, first, n_columns))
        n_runs++;
    if (n_runs > MAX_VECTOR_RUNS) {
        paint_as_image(&inks, columns, shape, cairo);
        return;
    }

    /* Each run reaches under the next, or viewers would show a hairline between them. */
    for (guint first = 0, end; first < n_columns; first = end) {
        end = find_run_end(columns, size, first, n_columns);

        double width = (MIN(end + 1, n_columns) - first) * area.width / n_columns;
        paint_run(&inks, columns + first * size,
                  (WeftBox){area.x + first * area.width / n_columns, area.y, width, area.height},
                  cairo);
    }
}
