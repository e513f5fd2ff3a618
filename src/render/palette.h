/* The colours of the inks. The categories take theirs from Okabe and Ito's set, which people with
 * any common colour blindness can tell apart. */
#pragma once

#include "layout/scene.h"

#include <cairo.h>

/* 0xRRGGBB */
typedef guint32 WeftColour;

typedef struct {
    WeftColour inks[WEFT_N_INKS];
} WeftPalette;

extern const WeftPalette weft_light_palette;
extern const WeftPalette weft_dark_palette;

WeftColour weft_palette_get_shape_colour(const WeftPalette *palette, const WeftShape *shape);
void weft_colour_set_source(WeftColour colour, double opacity, cairo_t *cairo);

enum {
    WEFT_OPAQUE = 256,
};

/* @over laid on @under with an opacity from 0 to WEFT_OPAQUE. */
static inline WeftColour
weft_colour_blend(WeftColour under, WeftColour over, guint opacity)
{
    guint32 outer = (under & 0xFF00FF) * (WEFT_OPAQUE - opacity) + (over & 0xFF00FF) * opacity;
    guint32 green = (under & 0x00FF00) * (WEFT_OPAQUE - opacity) + (over & 0x00FF00) * opacity;

    return ((outer & 0xFF00FF00) | (green & 0x00FF0000)) >> 8;
}
