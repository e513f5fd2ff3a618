/* Reads the values of options, the same in every locale. Errors name @option. */
#pragma once

#include "layout/view.h"

/* Seconds, or a number with a unit: "1.5ms", "20 µs", "2min". */
gboolean weft_values_parse_time(const char *option, const char *text, double *seconds,
                                GError **error);

/* Bytes, or a number with a unit: "500MB", "1.5 GiB". A bare K, M or G counts in 1024s, as du does.
 */
gboolean weft_values_parse_bytes(const char *option, const char *text, guint64 *bytes,
                                 GError **error);

/* "1920x1080" */
gboolean weft_values_parse_size(const char *option, const char *text, double *width, double *height,
                                GError **error);

/* "0-7,12" as an array of WeftRankRange, or NULL. */
GArray *weft_values_parse_ranks(const char *option, const char *text, GError **error);
