/* One gauge, for each owner in a scope that has it, and for all of them together. */
#pragma once

#include "analysis/counters/gauges.h"
#include "analysis/counters/samples.h"
#include "analysis/scope.h"

typedef struct {
    WeftSamples samples;
    WeftSamples divisor; /* of a ratio */
} WeftMeterRow;

typedef struct {
    const WeftModel *model;
    WeftGauge gauge;
    gboolean shows_totals; /* Else a count is read as a rate per second. */
    GArray *rows;
} WeftMeter;

WeftMeter weft_meter_begin(const WeftScope *scope, WeftGauge gauge, gboolean shows_totals);
void weft_meter_clear(WeftMeter *meter);

static inline const WeftMeterRow *
weft_meter_get_row(const WeftMeter *meter, WeftRow row)
{
    return &g_array_index(meter->rows, WeftMeterRow, row);
}

static inline WeftRowRange
weft_meter_get_all(const WeftMeter *meter)
{
    return (WeftRowRange){0, meter->rows->len};
}

/* The mean of those @rows that have a figure for @span, or the ratio of their sums; else NAN. */
double weft_meter_read(const WeftMeter *meter, WeftRowRange rows, WeftSpan span);

/* The same, but for a count: that is the sum of all that ends in @span. */
double weft_meter_sum_up(const WeftMeter *meter, WeftRowRange rows, WeftSpan span);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMeter, weft_meter_clear)
