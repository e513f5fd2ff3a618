/* Reads and writes the values of options and settings, the same in every locale. Errors name
 * @option. */
#pragma once

#include "analysis/bounds.h"

/* Seconds, or a number with a unit: "1.5ms", "20 µs", "2min". */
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

typedef enum {
    WEFT_QUANTITY_COUNT,
    WEFT_QUANTITY_BYTES,
    WEFT_QUANTITY_NANOSECONDS,
} WeftQuantity;

/* "7", "3-5", "1KiB..4KiB", ">=1ms", "<64"; or nothing, for no bounds. */
gboolean weft_values_parse_bounds(const char *option, const char *text, WeftQuantity quantity,
                                  WeftBounds *bounds, GError **error);
char *weft_values_dup_bounds(WeftBounds bounds, WeftQuantity quantity);

/* "0-7,12". Nothing is the empty set. */
gboolean weft_values_parse_ids(const char *option, const char *text, WeftIdSet **set,
                               GError **error);

/* A plain number from @least to @most, which @unit may follow. */
gboolean weft_values_parse_number(const char *option, const char *text, const char *unit,
                                  double least, double most, double *number, GError **error);

gboolean weft_values_parse_count(const char *option, const char *text, guint32 least, guint32 most,
                                 guint32 *count, GError **error);

/* The shortest text that reads back as @number. */
char *weft_values_dup_number(double number);

/* The position of @text among @words, which end in NULL. */
gboolean weft_values_parse_choice(const char *option, const char *text, const char *const *words,
                                  guint *choice, GError **error);
