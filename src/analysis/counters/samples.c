#include "config.h"

#include "analysis/counters/samples.h"

#include <math.h>

WeftSamples
weft_samples_find(const WeftModel *model, WeftLocationId location, WeftCounterId counter)
{
    const WeftLocation *sampler = &model->locations[location];

    for (const WeftSeries *series = sampler->series; series < sampler->series + sampler->n_series;
         series++) {
        if (series->counter == counter && series->scope == WEFT_SERIES_OF_LOCATION &&
            series->owner == location)
            return (WeftSamples){series, location, sampler->calls.span.start};
    }
    return (WeftSamples){NULL};
}

WeftRow
weft_samples_count_until(const WeftSamples *samples, WeftTicks time)
{
    WeftRow low = 0;

    for (WeftRow high = samples->series->length; low < high;) {
        const WeftRow middle = low + (high - low) / 2;

        if (samples->origin + samples->series->times[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double
weft_samples_count_within(const WeftSamples *samples, WeftSpan span, WeftTicks *covered)
{
    const WeftSeries *series = samples->series;
    const WeftRow first = series ? weft_samples_count_until(samples, span.start - 1) : 0;
    const WeftRow end = series ? weft_samples_count_until(samples, span.end) : 0;

    *covered = first < end ? series->times[end - 1] - series->times[first] : 0;
    return first < end ? series->sums[end - 1] - series->sums[first] : 0;
}

static double
sum_until(const WeftSamples *samples, WeftTicks time)
{
    const WeftSeries *series = samples->series;
    const WeftRow next = weft_samples_count_until(samples, time);

    if (next == 0 || next == series->length)
        return next ? series->sums[next - 1] : 0;
    return series->sums[next - 1] + (series->sums[next] - series->sums[next - 1]) *
                                        (double)(time - samples->origin - series->times[next - 1]) /
                                        (double)(series->times[next] - series->times[next - 1]);
}

double
weft_samples_get_mean(const WeftSamples *samples, WeftCounterMode mode, WeftSpan span)
{
    const WeftSeries *series = samples->series;
    const WeftTicks last = samples->origin + series->times[series->length - 1];
    const WeftSpan covered = {MAX(span.start, samples->origin + series->times[0]),
                              MIN(span.end, last)};

    if (mode == WEFT_COUNTER_LEVEL) {
        const WeftRow first = weft_samples_count_until(samples, span.start - 1);
        const WeftRow end = weft_samples_count_until(samples, span.end);

        return first < end ? (series->values[first] + series->sums[end - 1] - series->sums[first]) /
                                 (double)(end - first)
                           : NAN;
    }

    const WeftTicks beyond =
        mode == WEFT_COUNTER_LEVEL_UNTIL_NEXT ? MAX(span.end - MAX(last, span.start), 0) : 0;
    const WeftTicks ticks = MAX(covered.end - covered.start, 0) + beyond;
    return ticks > 0 ? (sum_until(samples, span.end) - sum_until(samples, span.start) +
                        series->values[series->length - 1] * (double)beyond) /
                           (double)ticks
                     : NAN;
}

double
weft_samples_get_total(const WeftSamples *samples, WeftCounterMode mode, WeftTicks time)
{
    const WeftRow next = weft_samples_count_until(samples, time);

    if (next == 0)
        return NAN;
    return samples->series->sums[next - 1] +
           (mode == WEFT_COUNTER_UNTIL_NEXT ? 0 : samples->series->values[0]);
}

static double
get_sum_at(const WeftSamples *samples, WeftTicks time)
{
    const WeftRow next = weft_samples_count_until(samples, time);

    return next > 0 && samples->origin + samples->series->times[next - 1] == time
               ? samples->series->sums[next - 1]
               : NAN;
}

double
weft_samples_count(const WeftSamples *samples, WeftSpan span)
{
    return samples->series ? get_sum_at(samples, span.end) - get_sum_at(samples, span.start) : NAN;
}

char *
weft_samples_dup_owner_label(const WeftModel *model, const WeftSeries *series)
{
    if (series->scope == WEFT_SERIES_OF_NODE)
        return g_strdup(weft_model_get_name(model, model->nodes[series->owner].name));
    return series->scope == WEFT_SERIES_OF_PROCESS
               ? weft_model_dup_process_label(model, series->owner)
               : weft_model_dup_location_label(model, series->owner);
}

void
weft_samples_write_owner(const WeftModel *model, const WeftSeries *series, WeftCsv *csv)
{
    static const char *const scopes[] = {"location", "process", "node", "group"};
    const WeftLocation *location =
        series->scope == WEFT_SERIES_OF_LOCATION ? &model->locations[series->owner] : NULL;
    const WeftProcessId process = location                                  ? location->process
                                  : series->scope == WEFT_SERIES_OF_PROCESS ? series->owner
                                                                            : WEFT_NONE;
    const WeftNodeId node = process != WEFT_NONE                   ? model->processes[process].node
                            : series->scope == WEFT_SERIES_OF_NODE ? series->owner
                                                                   : WEFT_NONE;

    weft_csv_add_text(csv, scopes[series->scope]);
    weft_csv_add_number(csv, process == WEFT_NONE ? NAN : (double)process);
    weft_csv_add_number(csv, location ? (double)location->thread : NAN);
    weft_csv_add_text(csv,
                      node == WEFT_NONE ? "" : weft_model_get_name(model, model->nodes[node].name));
}
