#include "config.h"

#include "render/palette.h"

/* Dark text shows better than white on anything brighter. */
#define BRIGHT 0.52
#define DARK_TEXT 0x14181C
#define LIGHT_TEXT 0xFFFFFF

const WeftPalette weft_light_palette = {{
    [WEFT_CATEGORY_COMPUTE] = 0xC8D6E3,
    [WEFT_CATEGORY_OPENMP] = 0x2DB38D,
    [WEFT_CATEGORY_DEVICE] = 0x56B4E9,
    [WEFT_CATEGORY_IO] = 0xF0E442,
    [WEFT_CATEGORY_POINT_TO_POINT] = 0xF0AC1E,
    [WEFT_CATEGORY_WAITING] = 0xD55E00,
    [WEFT_CATEGORY_COLLECTIVE] = 0x1479B8,
    [WEFT_CATEGORY_MPI_OTHER] = 0xD9A0C0,
    [WEFT_CATEGORY_UNRECORDED] = 0x77767B,
    [WEFT_CATEGORY_IDLE] = 0xF1F0EF,
    [WEFT_INK_BACKGROUND] = 0xFFFFFF,
    [WEFT_INK_GRID] = 0xDEDDDA,
    [WEFT_INK_TEXT] = 0x241F31,
    [WEFT_INK_DIM_TEXT] = 0x5E5C64,
    [WEFT_INK_MESSAGE] = 0x14181C,
    [WEFT_INK_COLLECTIVE_LINK] = 0x0B3C66,
    [WEFT_INK_TRANSFER] = 0x00664B,
    [WEFT_INK_MARKER] = 0xA51D5E,
    [WEFT_INK_PLAYHEAD] = 0x813D9C,
}};

const WeftPalette weft_dark_palette = {{
    [WEFT_CATEGORY_COMPUTE] = 0x46566A,
    [WEFT_CATEGORY_OPENMP] = 0x1FA37E,
    [WEFT_CATEGORY_DEVICE] = 0x7CC6EF,
    [WEFT_CATEGORY_IO] = 0xE5DA45,
    [WEFT_CATEGORY_POINT_TO_POINT] = 0xE69F00,
    [WEFT_CATEGORY_WAITING] = 0xD55E00,
    [WEFT_CATEGORY_COLLECTIVE] = 0x1F86CB,
    [WEFT_CATEGORY_MPI_OTHER] = 0xB8749A,
    [WEFT_CATEGORY_UNRECORDED] = 0x9A9996,
    [WEFT_CATEGORY_IDLE] = 0x2C2C2E,
    [WEFT_INK_BACKGROUND] = 0x1E1E20,
    [WEFT_INK_GRID] = 0x3D3D42,
    [WEFT_INK_TEXT] = 0xF6F5F4,
    [WEFT_INK_DIM_TEXT] = 0xB0AFAC,
    [WEFT_INK_MESSAGE] = 0xFFFFFF,
    [WEFT_INK_COLLECTIVE_LINK] = 0xA8D8FF,
    [WEFT_INK_TRANSFER] = 0x8FF0C4,
    [WEFT_INK_MARKER] = 0xFF9CC8,
    [WEFT_INK_PLAYHEAD] = 0xDC8ADD,
}};

static double
get_channel(WeftColour colour, guint shift)
{
    return (double)(colour >> shift & 0xFF) / 0xFF;
}

WeftColour
weft_palette_get_shape_colour(const WeftPalette *palette, const WeftShape *shape)
{
    WeftColour colour = palette->inks[shape->ink];

    if (shape->kind != WEFT_SHAPE_TEXT || !shape->text.is_on_ink)
        return colour;

    double luma = 0.299 * get_channel(colour, 16) + 0.587 * get_channel(colour, 8) +
                  0.114 * get_channel(colour, 0);
    return luma > BRIGHT ? DARK_TEXT : LIGHT_TEXT;
}

void
weft_colour_set_source(WeftColour colour, double opacity, cairo_t *cairo)
{
    cairo_set_source_rgba(cairo, get_channel(colour, 16), get_channel(colour, 8),
                          get_channel(colour, 0), opacity);
}
