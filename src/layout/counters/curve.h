/* A gauge against time, as the mean of its owners. */
#pragma once

#include "analysis/counters/meter.h"
#include "layout/view.h"

/* Equal stretches of an axis. There are fewer where there are many owners to read. */
typedef struct {
    WeftTimeAxis axis;
    guint count;
    double width;
} WeftBins;

WeftBins weft_bins_plan(const WeftTimeAxis *axis, const WeftMeter *meter, double least_width);
WeftSpan weft_bins_get_span(const WeftBins *bins, const WeftModel *model, guint bin);

/* It fills the axis's area, and has its name inside and its scale at the left. */
void weft_curve_lay_out(const WeftRequest *request, const WeftMeter *meter,
                        const WeftTimeAxis *axis, WeftScene *scene);

/* The one that the settings ask for, or else the first. */
guint weft_curve_choose(const WeftRequest *request, const GArray *gauges);

/* The tracks under the timeline's rows: their height together, and themselves. */
double weft_curves_measure(const WeftRequest *request);
void weft_curves_lay_out(const WeftRequest *request, const WeftScope *scope,
                         const WeftTimeAxis *axis, WeftScene *scene);
