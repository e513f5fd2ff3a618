/* The one list of every array that a model points to. Whatever moves or stores a model goes by it,
 * so a new table needs one line here. */
#pragma once

#include "trace/model.h"

typedef struct {
    gpointer owner; /* The pointer to it, of whatever type. */
    gsize size;
} WeftArray;

static inline gpointer
weft_array_get_bytes(const WeftArray *array)
{
    gpointer bytes;

    memcpy(&bytes, array->owner, sizeof bytes);
    return bytes;
}

static inline void
weft_array_point_to(const WeftArray *array, gconstpointer bytes)
{
    memcpy(array->owner, &bytes, sizeof bytes);
}

enum {
    WEFT_MOST_ARRAYS = 80,
};

/* Each fills @arrays, which has room for WEFT_MOST_ARRAYS, and returns their number. None reads
 * through a pointer. Those that hold pointers themselves, the locations and series, are left out.
 */
guint weft_model_list_arrays(WeftModel *model, WeftArray *arrays);
guint weft_location_list_arrays(WeftLocation *location, WeftArray *arrays);
guint weft_series_list_arrays(WeftSeries *series, WeftArray *arrays);
