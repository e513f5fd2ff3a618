/* The colours of the inks. The categories take theirs from Okabe and Ito's set, which people with
 * any common colour blindness can tell apart; the series are based on Paul Tol's. */
#pragma once

#include "layout/settings/figure.h"

#include <cairo.h>

/* In grey, lines over a fill tell apart more of them than lightness alone can. */
typedef enum {
    WEFT_HATCH_NONE = 0,
    WEFT_HATCH_RISING = 1 << 0,
    WEFT_HATCH_FALLING = 1 << 1,
    WEFT_HATCH_CROSSED = WEFT_HATCH_RISING | WEFT_HATCH_FALLING,
} WeftHatch;

typedef struct {
    WeftColour inks[WEFT_N_INKS];
    guint8 hatches[WEFT_N_INKS];
} WeftPalette;

/* With the user's own colours, if there is a @scene to take them from. */
WeftPalette weft_palette_for_style(WeftStyle style, const WeftScene *scene);

/* A colour that shows on @colour. */
WeftColour weft_colour_get_contrast(WeftColour colour);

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
