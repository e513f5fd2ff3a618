/* Writes a view to a picture file. */
#pragma once

#include "render/typesetter.h"

/* The same on every machine that has it, whatever the desktop's own font. */
#define WEFT_EXPORT_FONT "Cantarell, DejaVu Sans, sans-serif"

typedef enum {
    WEFT_FORMAT_PNG,
    WEFT_FORMAT_SVG,
    WEFT_FORMAT_PDF,
} WeftFormat;

/* By the ending of @path. */
gboolean weft_export_find_format(const char *path, WeftFormat *format, GError **error);

/* Fails now with the error that writing to @path would end in, so that no long load is wasted. */
gboolean weft_export_check_target(const char *path, GError **error);

/* The request's measurer and scale are not used. The file appears whole or not at all. If the view
 * has nothing to show, the picture says why, and so does *@empty_reason. */
gboolean weft_export_write(const WeftView *view, WeftRequest request, WeftTypesetter *typesetter,
                           const char *path, char **empty_reason, GError **error);
