/* Writes a view to a file: a picture, a film, or the table of its figures. */
#pragma once

#include "render/format.h"
#include "render/typesetter.h"

/* The same on every machine that has it, whatever the desktop's own font. */
#define WEFT_EXPORT_FONT "Cantarell, DejaVu Sans, sans-serif"

/* Fails now with the error that writing would end in, as far as that can be told. */
gboolean weft_export_check(const char *path, const WeftView *view, GError **error);

/* @content, with the size of @figure and this thread's way to measure text. */
WeftRequest weft_export_plan(const WeftFigure *figure, const WeftRequest *content);

/* The file appears whole or not at all. If the view has nothing to show, the picture says why, and
 * so does *@empty_reason. */
gboolean weft_export_write(const WeftFigure *figure, const WeftRequest *request, const char *path,
                           char **empty_reason, GError **error);
