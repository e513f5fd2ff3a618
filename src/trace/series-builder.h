/* Collects the samples of one location. */
#pragma once

#include "trace/catalog.h"

/* Set the catalog, and leave the rest zero. */
typedef struct {
    const WeftCatalog *catalog;
    GArray *growing;
    WeftIdMap firsts; /* By metric: the position of its first member among those. */
} WeftSeriesBuilder;

void weft_series_builder_take(WeftSeriesBuilder *builder, WeftLocationId location,
                              const WeftEvent *event, WeftEventValues values, WeftTicks time);

/* It is then ready for the next location, and holds no memory. */
void weft_series_builder_finish(WeftSeriesBuilder *builder, WeftLocation *location,
                                WeftStore *store);

/* Makes its sums from its times and values. */
void weft_series_sum_up(WeftSeries *series, WeftCounterMode mode, WeftStore *store);
