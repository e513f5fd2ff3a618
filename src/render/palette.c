#include "config.h"

#include "render/palette.h"

/* Dark text shows better than white on anything brighter. */
#define BRIGHT 0.52
#define DARK_TEXT 0x14181C
#define LIGHT_TEXT 0xFFFFFF

enum {
    N_HEAT_STOPS = 5,
    GREY = 0x010101,
};

static const WeftColour series[WEFT_N_SERIES] = {0x4477AA, 0xEE6677, 0x228833, 0xCCBB44, 0x66CCEE,
                                                 0xAA3377, 0xEE7733, 0x7A68C8, 0x44AA99, 0x8A6A2B};

/* Lightness runs one way along each. */
static const WeftColour heat_stops[][N_HEAT_STOPS] = {
    [WEFT_STYLE_LIGHT] = {0xFBF0B4, 0xA8DBB4, 0x3FAFC2, 0x2463AB, 0x12286B},
    [WEFT_STYLE_DARK] = {0x39457C, 0x2A788E, 0x22A884, 0x7AD151, 0xFDE725},
    [WEFT_STYLE_GREY] = {0xDEDEDE, 0xB0B0B0, 0x808080, 0x4C4C4C, 0x141414},
};

/* The categories that most traces have lie furthest apart, and are plain. */
static const struct {
    guint8 level;
    WeftHatch hatch;
} greys[WEFT_INK_FIRST_OWN] = {
    [WEFT_CATEGORY_COMPUTE] = {0xE6},
    [WEFT_CATEGORY_OPENMP] = {0x9C, WEFT_HATCH_FALLING},
    [WEFT_CATEGORY_DEVICE] = {0xD2, WEFT_HATCH_CROSSED},
    [WEFT_CATEGORY_IO] = {0x68, WEFT_HATCH_CROSSED},
    [WEFT_CATEGORY_POINT_TO_POINT] = {0xAE},
    [WEFT_CATEGORY_WAITING] = {0x48},
    [WEFT_CATEGORY_COLLECTIVE] = {0x80, WEFT_HATCH_RISING},
    [WEFT_CATEGORY_MPI_OTHER] = {0xCA, WEFT_HATCH_FALLING},
    [WEFT_CATEGORY_KERNEL] = {0x58, WEFT_HATCH_RISING},
    [WEFT_CATEGORY_COPY] = {0xBC, WEFT_HATCH_RISING},
    [WEFT_CATEGORY_DEVICE_WAITING] = {0x90, WEFT_HATCH_CROSSED},
    [WEFT_CATEGORY_UNRECORDED] = {0x2C, WEFT_HATCH_FALLING},
    [WEFT_CATEGORY_IDLE] = {0xFA},
    [WEFT_INK_FIRST_SERIES] = {0x48},
    {0xAE},
    {0x80, WEFT_HATCH_RISING},
    {0xCA, WEFT_HATCH_FALLING},
    {0x68, WEFT_HATCH_CROSSED},
    {0xD2, WEFT_HATCH_CROSSED},
    {0x9C, WEFT_HATCH_FALLING},
    {0x38, WEFT_HATCH_RISING},
    {0xC0, WEFT_HATCH_RISING},
    {0xA0, WEFT_HATCH_CROSSED},
    [WEFT_INK_REST] = {0x7A},
};

static const WeftPalette light_palette = {{
    [WEFT_CATEGORY_COMPUTE] = 0xC8D6E3,
    [WEFT_CATEGORY_OPENMP] = 0x2DB38D,
    [WEFT_CATEGORY_DEVICE] = 0x56B4E9,
    [WEFT_CATEGORY_IO] = 0xF0E442,
    [WEFT_CATEGORY_POINT_TO_POINT] = 0xF0AC1E,
    [WEFT_CATEGORY_WAITING] = 0xD55E00,
    [WEFT_CATEGORY_COLLECTIVE] = 0x1479B8,
    [WEFT_CATEGORY_MPI_OTHER] = 0xD9A0C0,
    [WEFT_CATEGORY_KERNEL] = 0x332288,
    [WEFT_CATEGORY_COPY] = 0x999933,
    [WEFT_CATEGORY_DEVICE_WAITING] = 0x882255,
    [WEFT_CATEGORY_UNRECORDED] = 0x77767B,
    [WEFT_CATEGORY_IDLE] = 0xF1F0EF,
    [WEFT_INK_REST] = 0xA5A29E,
    [WEFT_INK_BACKGROUND] = 0xFFFFFF,
    [WEFT_INK_SHADE] = 0xF6F5F4,
    [WEFT_INK_GRID] = 0xDEDDDA,
    [WEFT_INK_TEXT] = 0x241F31,
    [WEFT_INK_DIM_TEXT] = 0x5E5C64,
    [WEFT_INK_MESSAGE] = 0x14181C,
    [WEFT_INK_COLLECTIVE_LINK] = 0x0B3C66,
    [WEFT_INK_TRANSFER] = 0x00664B,
    [WEFT_INK_FORK] = 0x5E5C64,
    [WEFT_INK_HAND_OVER] = 0x8C1515,
    [WEFT_INK_TASK] = 0x2A2A9E,
    [WEFT_INK_STRAY] = 0xA2309A,
    [WEFT_INK_MARKER] = 0x7A4A12,
    [WEFT_INK_PLAYHEAD] = 0x813D9C,
    [WEFT_INK_SELECTION] = 0xE0147F,
    [WEFT_INK_BAR] = 0x4F7396,
    [WEFT_INK_OTHER_BAR] = 0xE8C86A,
}};

static const WeftPalette dark_palette = {{
    [WEFT_CATEGORY_COMPUTE] = 0x46566A,
    [WEFT_CATEGORY_OPENMP] = 0x1FA37E,
    [WEFT_CATEGORY_DEVICE] = 0x7CC6EF,
    [WEFT_CATEGORY_IO] = 0xE5DA45,
    [WEFT_CATEGORY_POINT_TO_POINT] = 0xE69F00,
    [WEFT_CATEGORY_WAITING] = 0xD55E00,
    [WEFT_CATEGORY_COLLECTIVE] = 0x1F86CB,
    [WEFT_CATEGORY_MPI_OTHER] = 0xB8749A,
    [WEFT_CATEGORY_KERNEL] = 0x8F7FF0,
    [WEFT_CATEGORY_COPY] = 0x8A8A2E,
    [WEFT_CATEGORY_DEVICE_WAITING] = 0x9C2A62,
    [WEFT_CATEGORY_UNRECORDED] = 0x9A9996,
    [WEFT_CATEGORY_IDLE] = 0x2C2C2E,
    [WEFT_INK_REST] = 0x7D7B80,
    [WEFT_INK_BACKGROUND] = 0x1E1E20,
    [WEFT_INK_SHADE] = 0x27272A,
    [WEFT_INK_GRID] = 0x3D3D42,
    [WEFT_INK_TEXT] = 0xF6F5F4,
    [WEFT_INK_DIM_TEXT] = 0xB0AFAC,
    [WEFT_INK_MESSAGE] = 0xFFFFFF,
    [WEFT_INK_COLLECTIVE_LINK] = 0xA8D8FF,
    [WEFT_INK_TRANSFER] = 0x8FF0C4,
    [WEFT_INK_FORK] = 0xC0BFBC,
    [WEFT_INK_HAND_OVER] = 0xFFB3A7,
    [WEFT_INK_TASK] = 0xC3C3FF,
    [WEFT_INK_STRAY] = 0xE68AE0,
    [WEFT_INK_MARKER] = 0xF9E08B,
    [WEFT_INK_PLAYHEAD] = 0xB79CF2,
    [WEFT_INK_SELECTION] = 0xFF5CB0,
    [WEFT_INK_BAR] = 0x7FA6CC,
    [WEFT_INK_OTHER_BAR] = 0x9A7422,
}};

static double
get_channel(WeftColour colour, guint shift)
{
    return (double)(colour >> shift & 0xFF) / 0xFF;
}

static double
get_luma(WeftColour colour)
{
    return 0.299 * get_channel(colour, 16) + 0.587 * get_channel(colour, 8) +
           0.114 * get_channel(colour, 0);
}

static void
turn_grey(WeftPalette *palette)
{
    for (WeftInk ink = 0; ink < WEFT_INK_FIRST_HEAT; ink++) {
        const gboolean is_own = ink >= WEFT_INK_FIRST_OWN && ink < WEFT_N_FILLS;

        palette->inks[ink] =
            GREY * (ink < WEFT_INK_FIRST_OWN ? greys[ink].level
                                             : (guint)(get_luma(palette->inks[ink]) * 0xFF + 0.5));
        palette->hatches[ink] =
            (guint8)(ink < WEFT_INK_FIRST_OWN ? greys[ink].hatch
                     : is_own ? WEFT_HATCH_CROSSED - (ink - WEFT_INK_FIRST_OWN) % WEFT_HATCH_CROSSED
                              : 0);
    }
    palette->inks[WEFT_INK_SELECTION] = palette->inks[WEFT_INK_COLLECTIVE_LINK] = 0;
}

WeftPalette
weft_palette_for_style(WeftStyle style, const WeftScene *scene)
{
    WeftPalette palette = style == WEFT_STYLE_DARK ? dark_palette : light_palette;

    memcpy(palette.inks + WEFT_INK_FIRST_SERIES, series, sizeof series);
    if (scene)
        memcpy(palette.inks + WEFT_INK_FIRST_OWN, scene->own_colours, sizeof scene->own_colours);
    for (guint level = 0; level < WEFT_N_HEAT_LEVELS; level++) {
        const guint position = level * (N_HEAT_STOPS - 1) * WEFT_OPAQUE / (WEFT_N_HEAT_LEVELS - 1);
        const guint stop = MIN(position / WEFT_OPAQUE, N_HEAT_STOPS - 2);

        palette.inks[WEFT_INK_FIRST_HEAT + level] = weft_colour_blend(
            heat_stops[style][stop], heat_stops[style][stop + 1], position - stop * WEFT_OPAQUE);
    }
    if (style == WEFT_STYLE_GREY)
        turn_grey(&palette);
    return palette;
}

WeftColour
weft_colour_get_contrast(WeftColour colour)
{
    return get_luma(colour) > BRIGHT ? DARK_TEXT : LIGHT_TEXT;
}

WeftColour
weft_palette_get_shape_colour(const WeftPalette *palette, const WeftShape *shape)
{
    const WeftColour colour = palette->inks[shape->ink];

    return shape->kind == WEFT_SHAPE_TEXT && shape->text.is_on_ink
               ? weft_colour_get_contrast(colour)
               : colour;
}

void
weft_colour_set_source(WeftColour colour, double opacity, cairo_t *cairo)
{
    cairo_set_source_rgba(cairo, get_channel(colour, 16), get_channel(colour, 8),
                          get_channel(colour, 0), opacity);
}
