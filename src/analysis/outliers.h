/* The few ranks that work much longer or shorter than all others, and that any mean would hide.
 *
 * A rank's work is the time of its first thread outside MPI, in the whole run. Outliers are those
 * beyond a gap among the last tenth on either side, which is wide against the spread of the rest.
 * So a smooth spread has none however long its tail, and more ranks do not make more by chance. */
#pragma once

#include "analysis/scope.h"

enum {
    /* Up to so many, each rank can be seen and named. */
    WEFT_FEW_RANKS = 256,
};

typedef struct {
    WeftLocationId location;
    WeftProcessId process;
    WeftTicks work;
    WeftTicks median; /* of all ranks */
} WeftOutlier;

/* An array of WeftOutlier among the scope's ranks, in their order. Its time does not matter. */
GArray *weft_outliers_find(const WeftScope *scope);

/* NULL if it is none. */
const WeftOutlier *weft_outliers_look_up(const GArray *outliers, WeftProcessId process);

static inline gboolean
weft_outlier_is_slow(const WeftOutlier *outlier)
{
    return outlier->work > outlier->median;
}

static inline gboolean
weft_category_is_work(WeftCategory category)
{
    return !weft_category_is_mpi(category) && category != WEFT_CATEGORY_IDLE &&
           category != WEFT_CATEGORY_UNRECORDED;
}
