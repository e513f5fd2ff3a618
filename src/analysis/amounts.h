/* Reads times, sizes, rates and counts, the same in every locale. Errors name @option. */
#pragma once

#include <glib.h>

/* Seconds, or a number with a unit: "1.5ms", "20 µs", "2min", "3 hours"; or "1:30:00" and
 * "2-12:00:00", as Slurm has them. */
gboolean weft_values_parse_time(const char *option, const char *text, double *seconds,
                                GError **error);

/* The same where seconds would seldom be meant: from 1 on, a number needs its unit. */
gboolean weft_values_parse_delay(const char *option, const char *text, double *seconds,
                                 GError **error);

/* Bytes, or a number with a unit: "500MB", "1.5 GiB". A bare K, M or G counts in 1024s, as du does.
 */
gboolean weft_values_parse_bytes(const char *option, const char *text, guint64 *bytes,
                                 GError **error);

/* Bytes a second, at least 1: "1GB/s", "500 MiB/s", "10Gbit/s". */
gboolean weft_values_parse_rate(const char *option, const char *text, double *rate, GError **error);

/* How often in a second, from @least to @most: "100", "100Hz", "1 kHz"; or how far apart: "10ms".
 */
gboolean weft_values_parse_frequency(const char *option, const char *text, guint least, guint most,
                                     double *hertz, GError **error);

gboolean weft_values_parse_count(const char *option, const char *text, guint32 least, guint32 most,
                                 guint32 *count, GError **error);
