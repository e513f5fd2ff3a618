/* Plays a view into a file: a GIF, a video, or a folder of numbered frames. */
#pragma once

#include "layout/settings/figure.h"
#include "render/format.h"

/* Fails with WEFT_ERROR_NO_ENCODER if the format needs ffmpeg, and that is missing. */
gboolean weft_film_check(const char *path, WeftFormat format, GError **error);

/* The first frame is at the start of the range and the last at its end. The file appears whole or
 * not at all. The request's progress counts the frames, and cancels. */
gboolean weft_film_write(const WeftFigure *figure, const WeftRequest *request, WeftFormat format,
                         const char *path, char **empty_reason, GError **error);
