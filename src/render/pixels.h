/* Paints straight into an image. Cairo takes about a microsecond for each rectangle and far more
 * for each long antialiased line, and a frame has over a hundred thousand columns. */
#pragma once

#include "render/palette.h"

/* An opaque image in CAIRO_FORMAT_RGB24. */
typedef struct {
    WeftColour *data;
    gsize stride; /* in pixels */
    int width;
    int height;
    double scale; /* Device pixels to a logical one. */
    int top;      /* Boxes, lines and discs are only painted from this row on, up to `height`. */
} WeftPixels;

WeftPixels weft_pixels_for_surface(cairo_surface_t *surface);

static inline WeftColour *
weft_pixels_at(const WeftPixels *pixels, int x, int y)
{
    return pixels->data + (gsize)y * pixels->stride + (gsize)x;
}

/* All clip to the image. Boxes are rounded to whole pixels. */
void weft_pixels_paint_box(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour);
void weft_pixels_paint_line(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour);
void weft_pixels_paint_disc(const WeftPixels *pixels, const WeftShape *shape, WeftColour colour);
void weft_pixels_paint_border(const WeftPixels *pixels, const WeftShape *shape,
                              const WeftPoint *corners, WeftColour colour);

/* Through an image in CAIRO_FORMAT_A8, whose corner is at that device pixel. */
void weft_pixels_paint_mask(const WeftPixels *pixels, cairo_surface_t *mask, int left, int top,
                            WeftColour colour);
