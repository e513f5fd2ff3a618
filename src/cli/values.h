/* Reads the values of options, the same in every locale. Errors name @option. */
#pragma once

#include "layout/view.h"

/* Seconds, or a number with a unit: "1.5ms", "20 µs", "2min". */
gboolean weft_values_parse_time(const char *option, const char *text, double *seconds,
                                GError **error);

/* "1920x1080" */
gboolean weft_values_parse_size(const char *option, const char *text, double *width, double *height,
                                GError **error);

/* "0-7,12" as an array of WeftRankRange, or NULL. */
GArray *weft_values_parse_ranks(const char *option, const char *text, GError **error);
