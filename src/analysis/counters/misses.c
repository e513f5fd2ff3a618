#include "config.h"

#include "analysis/counters/misses.h"

#include "analysis/counters/counts.h"

#include <math.h>

/* A region stands out if it has this share of the computing, this many times the rate of the rest,
 * and so many misses a second that at 100 ns each they would take 1% of its time. */
#define LEAST_SHARE 0.05
#define LEAST_FACTOR 3.0
#define LEAST_MISSES_A_SECOND 1e5

typedef struct {
    double misses;
    double divisor;
    double ticks;
    double most; /* The misses of the location that has most. */
    WeftLocationId location;
} Sum;

static void
add_location(const WeftModel *model, const WeftGauge *gauge, WeftLocationId id, WeftSpan span,
             Sum *sums)
{
    const WeftCallTable *table = &model->locations[id].calls;
    g_autofree WeftCount *misses = weft_counts_by_path(model, id, gauge->counter, span);
    g_autofree WeftCount *divisors = weft_counts_by_path(model, id, gauge->divisor, span);

    for (WeftPathId path = 0; misses && path < table->n_paths; path++) {
        const double ticks = (double)table->path_ticks[path];
        const double divisor = gauge->divisor == WEFT_NONE ? ticks / (double)model->ticks_per_second
                               : divisors                  ? divisors[path].exclusive
                                                           : NAN;
        /* The time outside all calls is the first. */
        Sum *sum = &sums[(WeftRegionId)(table->paths[path].region + 1)];

        if (isnan(misses[path].exclusive + divisor) ||
            !(WEFT_COMPUTING_CATEGORIES >> table->paths[path].category & 1))
            continue;
        sum->misses += misses[path].exclusive;
        sum->divisor += divisor;
        sum->ticks += ticks;
        sum->location = misses[path].exclusive > sum->most ? id : sum->location;
        sum->most = MAX(sum->most, misses[path].exclusive);
    }
}

static WeftInstance
find_longest(const WeftModel *model, WeftLocationId id, WeftRegionId region)
{
    WeftInstance longest = {id, 0};
    WeftTicks most = -1;

    for (WeftInstance at = longest; at.step < model->locations[id].calls.time.length; at.step++) {
        const WeftSpan span = weft_instance_get_span(model, at);

        if (weft_instance_get_path(model, at)->region == region && span.end - span.start > most) {
            most = span.end - span.start;
            longest = at;
        }
    }
    return longest;
}

WeftMisses
weft_misses_find(const WeftModel *model, WeftSpan span)
{
    g_autofree Sum *sums = g_new0(Sum, model->n_regions + 1);
    WeftMisses found = {{WEFT_NONE}};
    const Sum *worst = NULL;
    Sum all = {0};

    if (!weft_gauges_find_misses(model, &found.gauge))
        return found;
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        add_location(model, &found.gauge, id, span, sums);
    for (const Sum *sum = sums; sum <= sums + model->n_regions; sum++)
        all = (Sum){all.misses + sum->misses, all.divisor + sum->divisor, all.ticks + sum->ticks};
    for (const Sum *sum = sums; sum <= sums + model->n_regions; sum++) {
        const double rate = weft_gauge_divide(&found.gauge, sum->misses, sum->divisor);
        const double usual =
            weft_gauge_divide(&found.gauge, all.misses - sum->misses, all.divisor - sum->divisor);

        if (sum->ticks >= LEAST_SHARE * all.ticks && rate > LEAST_FACTOR * usual &&
            sum->misses >= LEAST_MISSES_A_SECOND * sum->ticks / (double)model->ticks_per_second &&
            (!worst || sum->misses > worst->misses)) {
            worst = sum;
            found = (WeftMisses){{WEFT_NONE}, found.gauge, rate, usual, sum->ticks};
        }
    }
    if (worst)
        found.instance = find_longest(model, worst->location, (WeftRegionId)(worst - sums - 1));
    return found;
}
