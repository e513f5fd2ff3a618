/* What a location does during a call. Each category has one colour and one name everywhere. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_CATEGORY_COMPUTE,
    WEFT_CATEGORY_OPENMP,
    WEFT_CATEGORY_DEVICE, /* A host's call to a GPU that neither copies nor waits. */
    WEFT_CATEGORY_IO,
    WEFT_CATEGORY_POINT_TO_POINT,
    WEFT_CATEGORY_WAITING,
    WEFT_CATEGORY_COLLECTIVE,
    WEFT_CATEGORY_MPI_OTHER,
    WEFT_CATEGORY_KERNEL,
    WEFT_CATEGORY_COPY,
    WEFT_CATEGORY_DEVICE_WAITING,
    WEFT_CATEGORY_UNRECORDED, /* The recorder worked, or was switched off. */
    WEFT_CATEGORY_IDLE,
    WEFT_N_CATEGORIES,
} WeftCategory;

/* One bit per category. */
typedef guint32 WeftCategorySet;

#define WEFT_COMPUTING_CATEGORIES (1U << WEFT_CATEGORY_COMPUTE | 1U << WEFT_CATEGORY_OPENMP)
#define WEFT_DEVICE_CATEGORIES                                                                     \
    (1U << WEFT_CATEGORY_DEVICE | 1U << WEFT_CATEGORY_KERNEL | 1U << WEFT_CATEGORY_COPY |          \
     1U << WEFT_CATEGORY_DEVICE_WAITING)

/* Threads also wait for each other in the category of MPI's Wait. */
static inline gboolean
weft_category_is_mpi(WeftCategory category)
{
    return category >= WEFT_CATEGORY_POINT_TO_POINT && category <= WEFT_CATEGORY_MPI_OTHER;
}

/* For JSON and CSV: never translated. */
const char *weft_category_get_key(WeftCategory category);
const char *weft_category_get_label(WeftCategory category);
