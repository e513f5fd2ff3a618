/* What a series of samples says about a stretch of time. */
#pragma once

#include "analysis/csv.h"
#include "trace/model.h"

typedef struct {
    const WeftSeries *series; /* NULL for none */
    WeftLocationId sampler;
    WeftTicks origin;
} WeftSamples;

/* What @location counts for itself. */
WeftSamples weft_samples_find(const WeftModel *model, WeftLocationId location,
                              WeftCounterId counter);

/* How many are taken up to and at @time. */
WeftRow weft_samples_count_until(const WeftSamples *samples, WeftTicks time);

/* What is counted between the samples that lie in @span, and over how many ticks. */
double weft_samples_count_within(const WeftSamples *samples, WeftSpan span, WeftTicks *covered);

/* A rate per tick, or a level, as the mean over what the samples cover of @span; NAN if that is
 * nothing. Between two samples a rate is their mean one. */
double weft_samples_get_mean(const WeftSamples *samples, WeftCounterMode mode, WeftSpan span);

/* How far it has counted by the last sample up to @time; NAN before the first. */
double weft_samples_get_total(const WeftSamples *samples, WeftCounterMode mode, WeftTicks time);

/* Exactly what is counted during @span; NAN unless there is a sample at each end. */
double weft_samples_count(const WeftSamples *samples, WeftSpan span);

/* Whom it is of, such as "rank 3" or a host. */
char *weft_samples_dup_owner_label(const WeftModel *model, const WeftSeries *series);

/* The same as four cells: scope, rank, thread and node. */
void weft_samples_write_owner(const WeftModel *model, const WeftSeries *series, WeftCsv *csv);
