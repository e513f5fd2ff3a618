#include "config.h"

#include "analysis/counters/meter.h"

#include <math.h>

/* What belongs to no thread passes with its process, or if it is of none that has threads. */
static gboolean
is_in_scope(const WeftScope *scope, const WeftSeries *series)
{
    const WeftModel *model = scope->model;
    const gboolean is_of_location = series->scope == WEFT_SERIES_OF_LOCATION;

    if (!is_of_location && series->scope != WEFT_SERIES_OF_PROCESS)
        return TRUE;
    if (is_of_location && model->locations[series->owner].kind != WEFT_LOCATION_METRIC)
        return scope->has_location[series->owner];

    const WeftProcess *process =
        &model->processes[is_of_location ? model->locations[series->owner].process : series->owner];
    return process->n_locations == 0 || scope->has_location[process->first_location] ||
           model->locations[process->first_location].kind == WEFT_LOCATION_METRIC;
}

static WeftSamples
find_divisor(const WeftLocation *location, WeftSamples samples, WeftCounterId counter)
{
    const WeftSeries *own = samples.series;

    samples.series = NULL;
    for (const WeftSeries *other = location->series; other < location->series + location->n_series;
         other++) {
        if (other->counter == counter && other->scope == own->scope && other->owner == own->owner)
            samples.series = other;
    }
    return samples;
}

WeftMeter
weft_meter_begin(const WeftScope *scope, WeftGauge gauge, gboolean shows_totals)
{
    const WeftModel *model = scope->model;
    const WeftMeter meter = {model, gauge,
                             shows_totals && gauge.kind == WEFT_GAUGE_PLAIN &&
                                 !weft_counter_is_level(&model->counters[gauge.counter]),
                             g_array_new(FALSE, FALSE, sizeof(WeftMeterRow))};

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        for (guint32 i = 0; i < location->n_series; i++) {
            WeftMeterRow row = {{&location->series[i], id, location->calls.span.start}};

            if (row.samples.series->counter != gauge.counter ||
                !is_in_scope(scope, row.samples.series))
                continue;
            row.divisor = find_divisor(location, row.samples, gauge.divisor);
            if (row.divisor.series || gauge.kind == WEFT_GAUGE_PLAIN)
                g_array_append_val(meter.rows, row);
        }
    }
    return meter;
}

void
weft_meter_clear(WeftMeter *meter)
{
    g_clear_pointer(&meter->rows, g_array_unref);
}

double
weft_meter_read(const WeftMeter *meter, WeftRowRange rows, WeftSpan span)
{
    const WeftCounter *counter = &meter->model->counters[meter->gauge.counter];
    double sum = 0;
    double divisor = 0;

    span.end = MAX(MIN(span.end, meter->model->duration), span.start);
    for (WeftRow i = rows.first; i < rows.end; i++) {
        const WeftMeterRow *row = weft_meter_get_row(meter, i);
        const double own = meter->shows_totals
                               ? weft_samples_get_total(&row->samples, counter->mode, span.end)
                               : weft_samples_get_mean(&row->samples, counter->mode, span);
        const double weight = row->divisor.series
                                  ? weft_samples_get_mean(&row->divisor, WEFT_COUNTER_TOTAL, span)
                                  : 1;

        sum += isnan(own + weight) ? 0 : own;
        divisor += isnan(own + weight) ? 0 : weight;
    }
    if (meter->gauge.kind == WEFT_GAUGE_PLAIN && !meter->shows_totals &&
        !weft_counter_is_level(counter))
        sum *= (double)meter->model->ticks_per_second;
    return weft_gauge_divide(&meter->gauge, sum, divisor);
}

static double
count(const WeftSamples *samples, WeftSpan span)
{
    const WeftRow first = weft_samples_count_until(samples, span.start);
    const WeftRow end = weft_samples_count_until(samples, span.end);

    return first < end ? samples->series->sums[end - 1] - samples->series->sums[MAX(first, 1) - 1]
                       : 0;
}

double
weft_meter_sum_up(const WeftMeter *meter, WeftRowRange rows, WeftSpan span)
{
    double sum = 0;
    double divisor = 0;

    if (weft_counter_is_level(&meter->model->counters[meter->gauge.counter]) ||
        rows.first == rows.end)
        return weft_meter_read(meter, rows, span);
    for (WeftRow i = rows.first; i < rows.end; i++) {
        const WeftMeterRow *row = weft_meter_get_row(meter, i);

        sum += count(&row->samples, span);
        divisor += row->divisor.series ? count(&row->divisor, span) : 0;
    }
    return meter->gauge.kind == WEFT_GAUGE_PLAIN ? sum
                                                 : weft_gauge_divide(&meter->gauge, sum, divisor);
}
