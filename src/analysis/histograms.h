/* How the messages of a scope are spread over sizes, and its calls over
 * durations. */
#pragma once

#include "analysis/traffic.h"

enum {
    /* Empty messages, then one bin for each power of two. */
    WEFT_N_SIZE_BINS = 65,
    /* Below a nanosecond, then from 1, 2 and 5 of each power of ten. */
    WEFT_N_DURATION_BINS = 49,
};

typedef struct {
    WeftTraffic traffic;
    double least_rate; /* In bytes a second, among those that have a time. */
    double most_rate;
} WeftSizeBin;

typedef struct {
    guint64 counts[WEFT_N_CATEGORIES];
    double ticks;
} WeftDurationBin;

typedef struct {
    WeftSizeBin sizes[WEFT_N_SIZE_BINS];
    WeftDurationBin durations[WEFT_N_DURATION_BINS];
} WeftHistograms;

/* With @has_region, only the calls of the regions that it marks count. */
WeftHistograms *weft_histograms_compute(const WeftScope *scope, const guint8 *has_region);

/* Stores them with the index, for a scope as in analysis/stored-sums.h. */
gboolean weft_histograms_prepare(const WeftScope *scope, GError **error);

WeftBounds weft_histograms_get_size_bounds(guint bin);

/* In nanoseconds. */
WeftBounds weft_histograms_get_duration_bounds(guint bin);

/* The lengths in ticks that, cut to whole nanoseconds, lie within @nanoseconds. */
WeftBounds weft_bounds_to_ticks(const WeftModel *model, WeftBounds nanoseconds);
