#include "config.h"

#include "render/png.h"

#include "render/pixels.h"

#include <png.h>

#define METRES_PER_INCH 0.0254

enum {
    BITS_PER_CHANNEL = 8,
    COMPRESSION_LEVEL = 2,
};

static void
append(png_structp png, png_bytep bytes, png_size_t length)
{
    g_byte_array_append(png_get_io_ptr(png), bytes, (guint)length);
}

static void
flush(png_structp png)
{
}

static gboolean
write_rows(png_structp png, png_infop info, const WeftPixels *pixels, double dots_per_inch)
{
    const png_uint_32 dots_per_metre = (png_uint_32)(dots_per_inch / METRES_PER_INCH + 0.5);

    if (setjmp(png_jmpbuf(png)))
        return FALSE;

    png_set_IHDR(png, info, (png_uint_32)pixels->width, (png_uint_32)pixels->height,
                 BITS_PER_CHANNEL, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    if (dots_per_metre > 0)
        png_set_pHYs(png, info, dots_per_metre, dots_per_metre, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    png_set_filler(png, 0, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_bgr(png);
    for (int y = 0; y < pixels->height; y++)
        png_write_row(png, (png_const_bytep)weft_pixels_at(pixels, 0, y));
    png_write_end(png, info);
    return TRUE;
}

GBytes *
weft_png_encode(cairo_surface_t *image, double dots_per_inch)
{
    const WeftPixels pixels = weft_pixels_for_surface(image);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);

    if (info)
        png_set_write_fn(png, bytes, append, flush);

    gboolean is_written = info && pixels.data && write_rows(png, info, &pixels, dots_per_inch);
    png_destroy_write_struct(&png, &info);
    return is_written ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}
