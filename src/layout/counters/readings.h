/* Gauges and their figures in words. */
#pragma once

#include "analysis/counters/gauges.h"

/* "Miss ratio (cache-misses)", "page-faults" */
char *weft_readings_dup_name(const WeftModel *model, const WeftGauge *gauge);

/* To three digits: "12.3 M", "0.25" */
char *weft_readings_dup_number(double number);

/* With its unit: "12%", "1.2 M/s". A level is never a rate. */
char *weft_readings_dup_figure(const WeftModel *model, const WeftGauge *gauge, double figure,
                               gboolean is_rate);
