/* Writes a view to a file: a picture, or the table of its figures. */
#pragma once

#include "render/typesetter.h"

/* The same on every machine that has it, whatever the desktop's own font. */
#define WEFT_EXPORT_FONT "Cantarell, DejaVu Sans, sans-serif"

typedef enum {
    WEFT_FORMAT_PNG,
    WEFT_FORMAT_SVG,
    WEFT_FORMAT_PDF,
    WEFT_FORMAT_CSV,
} WeftFormat;

/* By the ending of @path. With a @view, the format must suit it. */
gboolean weft_export_find_format(const char *path, const WeftView *view, WeftFormat *format,
                                 GError **error);

/* The request for the scene of @figure, with this thread's way to measure text. */
WeftRequest weft_export_plan(const WeftFigure *figure, const WeftModel *model,
                             const WeftSettings *settings);

/* The file appears whole or not at all. If the view has nothing to show, the picture says why, and
 * so does *@empty_reason. */
gboolean weft_export_write(const WeftFigure *figure, const WeftRequest *request, const char *path,
                           char **empty_reason, GError **error);
