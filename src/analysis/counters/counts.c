#include "config.h"

#include "analysis/counters/counts.h"

#include <math.h>

void
weft_count_add(double *sum, double count)
{
    if (!isnan(count))
        *sum = isnan(*sum) ? count : *sum + count;
}

static WeftPathId
find_common_path(const WeftCallTable *table, WeftPathId a, WeftPathId b)
{
    while (a != b && table->paths[a].depth + table->paths[b].depth > 0) {
        if (table->paths[a].depth >= table->paths[b].depth)
            a = table->paths[a].parent;
        else
            b = table->paths[b].parent;
    }
    return a;
}

WeftCount *
weft_counts_by_path(const WeftModel *model, WeftLocationId location, WeftCounterId counter,
                    WeftSpan span)
{
    const WeftCallTable *table = &model->locations[location].calls;
    const WeftSamples samples = weft_samples_find(model, location, counter);
    const WeftSeries *series = samples.series;

    if (!series || weft_counter_is_level(&model->counters[counter]) || table->time.length == 0)
        return NULL;

    WeftCount *counts = g_new0(WeftCount, table->n_paths);
    const WeftRow first = MAX(weft_samples_count_until(&samples, span.start), 1);
    const WeftRow end = weft_samples_count_until(&samples, span.end);
    WeftRow step = 0;
    for (WeftPathId path = 0; path < table->n_paths; path++)
        counts[path] = (WeftCount){NAN, NAN};
    weft_call_table_find_step(table, samples.origin + series->times[first - 1], &step);
    for (WeftRow i = first; i < end; i++) {
        const double count = series->sums[i] - series->sums[i - 1];
        gboolean is_one_step = TRUE;

        while (step + 1 < table->time.length &&
               weft_call_table_get_step_offset(table, step + 1) <= series->times[i - 1])
            step++;

        WeftPathId path = (WeftPathId)weft_column_get(&table->path, step);
        for (; step + 1 < table->time.length &&
               weft_call_table_get_step_offset(table, step + 1) < series->times[i];
             is_one_step = FALSE)
            path = find_common_path(table, path, (WeftPathId)weft_column_get(&table->path, ++step));
        weft_count_add(&counts[path].exclusive, is_one_step ? count : NAN);
        weft_count_add(&counts[path].inclusive,
                       is_one_step || table->paths[path].depth > 0 ? count : NAN);
    }
    /* A path's parent comes before it. */
    for (WeftPathId path = table->n_paths; path-- > 0;) {
        if (table->paths[path].depth > 1)
            weft_count_add(&counts[table->paths[path].parent].inclusive, counts[path].inclusive);
    }
    return counts;
}
