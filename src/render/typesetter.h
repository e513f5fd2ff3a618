/* Measures and paints text. Shaping a string costs more than all else in a frame, and a frame has
 * much the same strings as the one before, so both widths and pictures are kept. Text is never
 * taken as markup. */
#pragma once

#include "layout/view.h"
#include "render/pixels.h"

typedef struct WeftTypesetter WeftTypesetter;

/* Pango's objects must not pass between threads, so each thread has its own. It stays valid until
 * that thread asks for another family. */
WeftTypesetter *weft_typesetter_get(const char *font_family);

WeftTextMeasurer *weft_typesetter_get_measurer(WeftTypesetter *typesetter);

void weft_typesetter_paint_pixels(WeftTypesetter *typesetter, const WeftShape *shape,
                                  const char *text, WeftColour colour, const WeftPixels *pixels);

/* With the context's current source. */
void weft_typesetter_paint_vector(WeftTypesetter *typesetter, const WeftShape *shape,
                                  const char *text, cairo_t *cairo);
