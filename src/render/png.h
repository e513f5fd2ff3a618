/* Encodes PNG quickly. Cairo's own encoder tries every filter on every row and compresses hard,
 * which takes longer than loading a million events and drawing them. */
#pragma once

#include <cairo.h>
#include <glib.h>

/* Of an image in CAIRO_FORMAT_RGB24. NULL if there is not enough memory. @dots_per_inch may be 0.
 */
GBytes *weft_png_encode(cairo_surface_t *image, double dots_per_inch);
