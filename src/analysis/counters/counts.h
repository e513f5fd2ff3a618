/* What a location's counters count in each of its call paths.
 *
 * Nothing is shared out: what is counted between two samples goes to the calls that are under way
 * for all that time. It belongs to the range in which it ends, so that two ranges add up. */
#pragma once

#include "analysis/counters/samples.h"

/* Each is NAN where nothing is known. */
typedef struct {
    double exclusive;
    double inclusive;
} WeftCount;

/* One for each path. NULL if the location does not count that. */
WeftCount *weft_counts_by_path(const WeftModel *model, WeftLocationId location,
                               WeftCounterId counter, WeftSpan span);

/* NAN counts as nothing, unless both are. */
void weft_count_add(double *sum, double count);
