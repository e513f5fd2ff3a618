/* Reads and writes the values of options and settings, the same in every locale. Errors name
 * @option. */
#pragma once

#include "analysis/amounts.h"
#include "analysis/bounds.h"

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

/* The shortest text that reads back as @number. */
char *weft_values_dup_number(double number);

/* The position of @text among @words, which end in NULL. */
gboolean weft_values_parse_choice(const char *option, const char *text, const char *const *words,
                                  guint *choice, GError **error);
