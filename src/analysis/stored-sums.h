/* The sums over a whole run that are kept with its index, so that its summaries need no pass over
 * the events. Any other scope has none. */
#pragma once

#include "analysis/scope.h"

/* An array of rows without pointers. */
typedef struct {
    const char *name; /* of its file */
    guint row_size;
    GArray *(*compute)(const WeftScope *scope);
} WeftStoredSum;

gboolean weft_stored_sums_cover(const WeftScope *scope);

/* What is stored for @scope; else it is computed, and stored if that is possible. */
GArray *weft_stored_sum_get(const WeftStoredSum *sum, const WeftScope *scope);

/* Makes sure that it is stored, for a scope that they cover. */
gboolean weft_stored_sum_prepare(const WeftStoredSum *sum, const WeftScope *scope, GError **error);
