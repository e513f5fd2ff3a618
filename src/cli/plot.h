/* The pictures that commands other than `weft export` write beside their results. */
#pragma once

#include "layout/view.h"

/* Of the whole run, at the size that suits it. The settings of @content are not read. */
gboolean weft_command_plot(const WeftView *view, WeftRequest content, const char *path,
                           GError **error);
