#include "config.h"

#include "analysis/profile.h"

typedef struct {
    guint64 calls;
    WeftTicks inclusive;
    WeftTicks exclusive;
} PathTotals;

/* Sums whole ticks per path first, so that nothing is lost to rounding. */
static void
add_location(const WeftModel *model, const WeftCallTable *table, WeftProfileRow *rows)
{
    g_autofree PathTotals *totals = g_new0(PathTotals, table->n_paths);

    for (WeftRow step = 0; step < table->time.length; step++)
        totals[weft_column_get(&table->path, step)].exclusive +=
            weft_call_table_get_step_offset(table, step + 1) -
            weft_call_table_get_step_offset(table, step);

    for (WeftRow call = 0; call < table->enter.length; call++) {
        PathTotals *path =
            &totals[weft_column_get(&table->path, weft_column_get(&table->enter, call))];
        WeftSpan span = weft_call_table_get_call(table, call).span;

        path->calls++;
        path->inclusive += span.end - span.start;
    }

    for (WeftPathId path = 0; path < table->n_paths; path++) {
        WeftRegionId region = table->paths[path].region;

        if (region != WEFT_NONE) {
            rows[region].calls += totals[path].calls;
            rows[region].inclusive_s += weft_model_to_seconds(model, totals[path].inclusive);
            rows[region].exclusive_s += weft_model_to_seconds(model, totals[path].exclusive);
        }
    }
}

static int
compare_rows(gconstpointer left, gconstpointer right)
{
    const WeftProfileRow *a = left;
    const WeftProfileRow *b = right;

    return WEFT_COMPARE(b->exclusive_s, a->exclusive_s);
}

GArray *
weft_profile_compute(const WeftModel *model)
{
    g_autofree WeftProfileRow *rows = g_new0(WeftProfileRow, model->n_regions);
    GArray *profile = g_array_new(FALSE, FALSE, sizeof(WeftProfileRow));

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        add_location(model, &model->locations[id].calls, rows);
    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        rows[region].region = region;
        if (rows[region].calls > 0)
            g_array_append_val(profile, rows[region]);
    }
    g_array_sort(profile, compare_rows);
    return profile;
}
