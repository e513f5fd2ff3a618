/* What a location does during a call. Each category has one colour and one name everywhere. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_CATEGORY_COMPUTE,
    WEFT_CATEGORY_OPENMP,
    WEFT_CATEGORY_DEVICE,
    WEFT_CATEGORY_IO,
    WEFT_CATEGORY_POINT_TO_POINT,
    WEFT_CATEGORY_WAITING,
    WEFT_CATEGORY_COLLECTIVE,
    WEFT_CATEGORY_MPI_OTHER,
    WEFT_CATEGORY_UNRECORDED, /* The recorder worked, or was switched off. */
    WEFT_CATEGORY_IDLE,
    WEFT_N_CATEGORIES,
} WeftCategory;

/* One bit per category. */
typedef guint32 WeftCategorySet;

static inline gboolean
weft_category_is_mpi(WeftCategory category)
{
    return category >= WEFT_CATEGORY_POINT_TO_POINT && category <= WEFT_CATEGORY_MPI_OTHER;
}

/* For JSON and CSV: never translated. */
const char *weft_category_get_key(WeftCategory category);
const char *weft_category_get_label(WeftCategory category);
