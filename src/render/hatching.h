/* Draws lines over the fills that a grey palette marks. */
#pragma once

#include "render/palette.h"

/* After @shape itself is painted. In a strip, only calls that are wide enough get any. */
void weft_hatching_paint(const WeftScene *scene, const WeftShape *shape, const WeftPalette *palette,
                         cairo_t *cairo);
