/* The kinds of file that a view can be written to. */
#pragma once

#include "layout/view.h"

typedef enum {
    WEFT_FORMAT_PNG,
    WEFT_FORMAT_SVG,
    WEFT_FORMAT_PDF,
    WEFT_FORMAT_CSV,
    WEFT_FORMAT_DOT,
    WEFT_FORMAT_GIF,
    WEFT_FORMAT_MP4,
    WEFT_FORMAT_WEBM,
    WEFT_FORMAT_FRAMES, /* A folder of numbered PNG files. */
    WEFT_N_FORMATS,
} WeftFormat;

static inline gboolean
weft_format_is_film(WeftFormat format)
{
    return format >= WEFT_FORMAT_GIF;
}

/* By the ending of @path. With a @view, the format must suit it. */
gboolean weft_format_find(const char *path, const WeftView *view, WeftFormat *format,
                          GError **error);

/* With its dot. */
const char *weft_format_get_ending(WeftFormat format);

/* @path, which has the ending of a format, with that of @format instead. */
char *weft_format_dup_renamed(const char *path, WeftFormat format);
