#include "config.h"

#include "render/pixels.h"

#include "layout/geometry.h"

#include <math.h>

enum {
    /* A curve is drawn as straight pieces of about this many device pixels. */
    PIECE_LENGTH = 10,
    /* Curves far beyond the image may be of any length. */
    MAX_PIECES = 400,
    SUBPIXELS = 256,
};

typedef struct {
    const WeftPixels *pixels;
    WeftColour colour;
    double opacity; /* from 0 to WEFT_OPAQUE */
    double width;
    double dash;
    double travelled; /* since the last dash began */
} Pen;

WeftPixels
weft_pixels_for_surface(cairo_surface_t *surface)
{
    WeftPixels pixels = {
        .data = (WeftColour *)(gpointer)cairo_image_surface_get_data(surface),
        .stride = (gsize)cairo_image_surface_get_stride(surface) / sizeof(WeftColour),
        .width = cairo_image_surface_get_width(surface),
        .height = cairo_image_surface_get_height(surface),
    };

    cairo_surface_get_device_scale(surface, &pixels.scale, NULL);
    return pixels;
}

static int
to_index(double coordinate, int limit)
{
    return (int)CLAMP(coordinate, 0, limit);
}

static int
to_row(const WeftPixels *pixels, double y)
{
    return (int)CLAMP(y, pixels->top, pixels->height);
}

void
weft_pixels_paint_box(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour)
{
    const WeftBox box = shape->box.area;
    const int left = to_index(box.x * pixels->scale + 0.5, pixels->width);
    const int right = to_index((box.x + box.width) * pixels->scale + 0.5, pixels->width);
    const int top = to_row(pixels, box.y * pixels->scale + 0.5);
    const int bottom = to_row(pixels, (box.y + box.height) * pixels->scale + 0.5);
    const guint opacity = (guint)(shape->opacity * WEFT_OPAQUE);

    for (int y = top; y < bottom && right > left; y++) {
        WeftColour *row = weft_pixels_at(pixels, left, y);

        if (opacity == WEFT_OPAQUE && y > top) {
            memcpy(row, row - pixels->stride, sizeof *row * (gsize)(right - left));
            continue;
        }
        for (int x = 0; x < right - left; x++)
            row[x] = weft_colour_blend(row[x], colour, opacity);
    }
}

static inline void
cover(const Pen *pen, WeftColour *pixel, double share)
{
    *pixel = weft_colour_blend(*pixel, pen->colour, (guint)(pen->opacity * share));
}

/* Steps along the longer axis, and covers across it as far as the line is thick. The ends cover
 * their share too, so that the pieces of a curve join without a seam. */
static void
paint_segment(const Pen *pen, WeftPoint from, WeftPoint to)
{
    const WeftPixels *pixels = pen->pixels;
    const gboolean is_steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    const WeftPoint a = is_steep ? (WeftPoint){from.y, from.x} : from;
    const WeftPoint b = is_steep ? (WeftPoint){to.y, to.x} : to;
    const int n_along = is_steep ? pixels->height : pixels->width;
    const int n_across = is_steep ? pixels->width : pixels->height;
    const int first_along = is_steep ? pixels->top : 0;
    const int first_across = is_steep ? 0 : pixels->top;
    const gsize along_stride = is_steep ? pixels->stride : 1;
    const gsize across_stride = is_steep ? 1 : pixels->stride;
    const double start = MIN(a.x, b.x);
    const double end = MAX(a.x, b.x);

    if (start == end)
        return;

    const double slope = (b.y - a.y) / (b.x - a.x);
    const double half = pen->width * sqrt(1 + slope * slope) / 2;
    const WeftColour colour = pen->colour;
    for (int along = MAX(to_index(start, n_along), first_along); along < n_along && along < end;
         along++) {
        const double middle = a.y + (along + 0.5 - a.x) * slope;
        const int opacity = (int)(pen->opacity * (MIN(along + 1, end) - MAX(along, start)));
        const int low = (int)(CLAMP(middle - half, first_across, n_across) * SUBPIXELS);
        const int high = (int)(CLAMP(middle + half, first_across, n_across) * SUBPIXELS);
        WeftColour *pixel =
            pixels->data + (gsize)along * along_stride + (gsize)(low / SUBPIXELS) * across_stride;

        for (int edge = low / SUBPIXELS * SUBPIXELS; edge < high;
             edge += SUBPIXELS, pixel += across_stride)
            *pixel = weft_colour_blend(
                *pixel, colour,
                (guint)(opacity * (MIN(edge + SUBPIXELS, high) - MAX(edge, low))) / SUBPIXELS);
    }
}

static void
paint_triangle(const Pen *pen, const WeftPoint corners[3])
{
    const WeftPixels *pixels = pen->pixels;
    WeftPoint low = corners[0];
    WeftPoint high = corners[0];
    WeftPoint normals[3];

    for (guint i = 0; i < 3; i++) {
        WeftPoint next = corners[(i + 1) % 3];
        double length = weft_point_distance(corners[i], next);

        if (length == 0)
            return;
        normals[i] =
            (WeftPoint){(next.y - corners[i].y) / length, (corners[i].x - next.x) / length};
        low = (WeftPoint){MIN(low.x, next.x), MIN(low.y, next.y)};
        high = (WeftPoint){MAX(high.x, next.x), MAX(high.y, next.y)};
    }
    for (int y = to_row(pixels, low.y); y < to_row(pixels, high.y + 1); y++) {
        for (int x = to_index(low.x, pixels->width); x < to_index(high.x + 1, pixels->width); x++) {
            double inside = 0.5;

            for (guint i = 0; i < 3; i++)
                inside = MIN(inside, (x + 0.5 - corners[i].x) * normals[i].x +
                                         (y + 0.5 - corners[i].y) * normals[i].y);
            if (inside > -0.5)
                cover(pen, weft_pixels_at(pixels, x, y), inside + 0.5);
        }
    }
}

static WeftPoint
to_device(const WeftPixels *pixels, WeftPoint point)
{
    return (WeftPoint){point.x * pixels->scale, point.y * pixels->scale};
}

static void
paint_stroke(Pen *pen, WeftPoint from, WeftPoint to)
{
    const WeftBox image =
        weft_box_grow((WeftBox){0, 0, pen->pixels->width, pen->pixels->height}, pen->width);
    const WeftPoint start = from;
    const double before = pen->travelled;

    if (pen->dash <= 0) {
        paint_segment(pen, from, to);
        return;
    }
    pen->travelled = fmod(before + weft_point_distance(from, to), 2 * pen->dash);
    if (!weft_box_clip_line(image, &from, &to))
        return;

    const WeftPoint direction = weft_point_get_direction(from, to);
    const double length = weft_point_distance(from, to);
    const double first = -fmod(before + weft_point_distance(start, from), 2 * pen->dash);
    for (guint i = 0; first + 2 * pen->dash * i < length; i++) {
        const double at = first + 2 * pen->dash * i;

        if (at + pen->dash > 0)
            paint_segment(pen, weft_point_move(from, direction, MAX(at, 0)),
                          weft_point_move(from, direction, MIN(at + pen->dash, length)));
    }
}

static Pen
take_pen(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour, double width)
{
    return (Pen){pixels, colour, shape->opacity * WEFT_OPAQUE, width * pixels->scale,
                 shape->dash * pixels->scale};
}

void
weft_pixels_paint_border(const WeftPixels *pixels, const WeftShape *shape, const WeftPoint *corners,
                         WeftColour colour)
{
    Pen pen = take_pen(pixels, shape, colour, shape->polygon.outline);

    for (guint i = 0; i < shape->polygon.n_points; i++)
        paint_stroke(&pen, to_device(pixels, corners[i]),
                     to_device(pixels, corners[(i + 1) % shape->polygon.n_points]));
}

static void
paint_dashed_ring(Pen *pen, WeftPoint centre, double radius)
{
    const guint n_dashes = MAX((guint)(G_PI * radius / pen->dash), 4);

    for (guint i = 0; i < n_dashes; i++) {
        const double start = 2 * G_PI * i / n_dashes;
        const double end = start + G_PI / n_dashes;

        paint_segment(pen, weft_point_move(centre, (WeftPoint){cos(start), sin(start)}, radius),
                      weft_point_move(centre, (WeftPoint){cos(end), sin(end)}, radius));
    }
}

/* Row by row. Only the pixels on a rim need their distance. */
void
weft_pixels_paint_disc(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour)
{
    Pen pen = take_pen(pixels, shape, colour, shape->disc.outline);
    const WeftPoint centre = to_device(pixels, shape->disc.centre);
    const double outer = shape->disc.radius * pixels->scale + pen.width / 2 + 0.5;
    const double inner = pen.width > 0 ? outer - pen.width - 1 : -1;
    const double plain = pen.width > 0 ? MAX(inner, 0) : MAX(outer - 1, 0);
    const double plain_square = plain * plain;

    if (pen.width > 0 && pen.dash > 0) {
        paint_dashed_ring(&pen, centre, shape->disc.radius * pixels->scale);
        return;
    }
    for (int y = to_row(pixels, centre.y - outer); y < to_row(pixels, centre.y + outer + 1); y++) {
        const double height = (y + 0.5 - centre.y) * (y + 0.5 - centre.y);
        const double reach = sqrt(MAX(outer * outer - height, 0));
        const double plain_reach = height < plain_square ? sqrt(plain_square - height) : 0;
        const int end = to_index(centre.x + reach + 0.5, pixels->width);
        const int plain_first = to_index(centre.x - plain_reach + 0.5, pixels->width);
        const int plain_end = to_index(centre.x + plain_reach + 0.5, pixels->width);
        WeftColour *row = weft_pixels_at(pixels, 0, y);

        for (int x = plain_first; x < plain_end && pen.width == 0; x++)
            row[x] = weft_colour_blend(row[x], colour, (guint)pen.opacity);
        for (int x = to_index(centre.x - reach + 0.5, pixels->width); x < end; x++) {
            if (x == plain_first && plain_first < plain_end) {
                x = plain_end - 1;
                continue;
            }

            const double distance = sqrt((x + 0.5 - centre.x) * (x + 0.5 - centre.x) + height);
            cover(&pen, row + x, CLAMP(MIN(outer - distance, distance - inner), 0, 1));
        }
    }
}

void
weft_pixels_paint_line(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour)
{
    Pen pen = take_pen(pixels, shape, colour, shape->line.width);
    const WeftPoint from = to_device(pixels, shape->line.from);
    const WeftPoint to = to_device(pixels, shape->line.to);
    const WeftPoint control =
        shape->kind == WEFT_SHAPE_CURVE ? to_device(pixels, shape->line.control) : from;
    const double margin = pen.width + shape->line.head * pixels->scale + 1;

    if (MAX(MAX(from.y, to.y), control.y) + margin < pixels->top ||
        MIN(MIN(from.y, to.y), control.y) - margin > pixels->height)
        return;
    if (shape->kind == WEFT_SHAPE_CURVE) {
        const double length = weft_point_distance(from, control) + weft_point_distance(control, to);
        const guint n_pieces = 4 + (guint)MIN(length / PIECE_LENGTH, MAX_PIECES);

        for (guint i = 0; i < n_pieces; i++)
            paint_stroke(&pen, weft_point_on_curve(from, control, to, (double)i / n_pieces),
                         weft_point_on_curve(from, control, to, (i + 1.0) / n_pieces));
    } else {
        paint_stroke(&pen, from, to);
    }

    if (shape->line.head > 0) {
        WeftPoint corners[3];

        weft_shape_get_head(shape, corners);
        for (guint i = 0; i < 3; i++)
            corners[i] = to_device(pixels, corners[i]);
        paint_triangle(&pen, corners);
    }
}

void
weft_pixels_paint_mask(const WeftPixels *pixels, cairo_surface_t *mask, int left, int top,
                       WeftColour colour)
{
    const guint8 *data = cairo_image_surface_get_data(mask);
    const gsize stride = (gsize)cairo_image_surface_get_stride(mask);
    const int right = MIN(left + cairo_image_surface_get_width(mask), pixels->width);
    const int bottom = MIN(top + cairo_image_surface_get_height(mask), pixels->height);

    for (int y = MAX(top, 0); y < bottom; y++) {
        const guint8 *covers = data + (gsize)(y - top) * stride;
        WeftColour *row = weft_pixels_at(pixels, 0, y);

        for (int x = MAX(left, 0); x < right; x++) {
            guint covered = covers[x - left];

            if (covered)
                row[x] = weft_colour_blend(row[x], colour, covered + (covered >> 7));
        }
    }
}
