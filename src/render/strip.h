/* Paints a strip: a column of pixels for each mix, in which each category takes its share of the
 * height. */
#pragma once

#include "render/pixels.h"

void weft_strip_paint_pixels(const WeftScene *scene, const WeftShape *shape,
                             const WeftPalette *palette, const WeftPixels *pixels);

/* For SVG and PDF: rectangles while they are few, else an embedded image. */
void weft_strip_paint_vector(const WeftScene *scene, const WeftShape *shape,
                             const WeftPalette *palette, cairo_t *cairo);
