#include "config.h"

#include "analysis/outliers.h"

#include <stdlib.h>

/* The least gap: in distances from the median to the last tenth, and as shares of the median and
 * of the run. */
#define GAP_IN_SPREADS 1.5
#define GAP_SHARE_OF_MEDIAN 0.1
#define GAP_SHARE_OF_RUN 0.01

enum {
    TENTH = 10,
};

static WeftTicks
measure_work(const WeftCallTable *table)
{
    WeftTicks work = 0;

    for (WeftPathId path = 0; path < table->n_paths; path++)
        work += weft_category_is_work(table->paths[path].category) ? table->path_ticks[path] : 0;
    return work;
}

/* The most extreme work that is no outlier, going from the median of @sorted in @direction. */
static WeftTicks
find_fence(const WeftModel *model, const WeftTicks *sorted, guint count, int direction)
{
    const WeftTicks median = sorted[count / 2];
    const WeftTicks *last = direction > 0 ? sorted + count - 1 : sorted;
    const WeftTicks *fence = last - (gssize)(count / TENTH) * direction;
    const double least_gap =
        MAX(GAP_IN_SPREADS * (double)ABS(*fence - median),
            MAX(GAP_SHARE_OF_MEDIAN * (double)median, GAP_SHARE_OF_RUN * (double)model->duration));

    while (fence != last && (double)ABS(fence[direction] - *fence) <= least_gap)
        fence += direction;
    return *fence;
}

GArray *
weft_outliers_find(const WeftScope *scope)
{
    const WeftModel *model = scope->model;
    GArray *outliers = g_array_new(FALSE, FALSE, sizeof(WeftOutlier));
    g_autofree WeftOutlier *ranks = g_new(WeftOutlier, scope->locations->len + 1);
    g_autofree WeftTicks *sorted = g_new(WeftTicks, scope->locations->len + 1);
    guint count = 0;

    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);
        const WeftLocation *location = &model->locations[id];

        if (location->thread == 0 && location->n_events > 0 &&
            location->process < weft_model_count_ranks(model)) {
            sorted[count] = measure_work(&location->calls);
            ranks[count] = (WeftOutlier){id, location->process, sorted[count]};
            count++;
        }
    }
    if (count <= WEFT_FEW_RANKS)
        return outliers;
    qsort(sorted, count, sizeof *sorted, weft_compare_ticks);

    const WeftTicks least = find_fence(model, sorted, count, -1);
    const WeftTicks most = find_fence(model, sorted, count, 1);
    for (WeftOutlier *rank = ranks; rank < ranks + count; rank++) {
        rank->median = sorted[count / 2];
        if (rank->work < least || rank->work > most)
            g_array_append_val(outliers, *rank);
    }
    return outliers;
}

static int
compare_with_process(const void *process, const void *outlier)
{
    return WEFT_COMPARE(*(const WeftProcessId *)process, ((const WeftOutlier *)outlier)->process);
}

const WeftOutlier *
weft_outliers_look_up(const GArray *outliers, WeftProcessId process)
{
    return outliers->len > 0 ? bsearch(&process, outliers->data, outliers->len, sizeof(WeftOutlier),
                                       compare_with_process)
                             : NULL;
}
