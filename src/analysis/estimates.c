#include "config.h"

#include "analysis/estimates.h"

#include "analysis/stacks.h"
#include "trace/id-map.h"

/* The innermost frame that is the call itself, as for an instrumented function. */
static WeftFrameId
find_caller(const WeftModel *model, WeftFrameId frame, const WeftPath *path)
{
    while (frame != WEFT_NONE && model->frames[frame].region != path->region)
        frame = model->frames[frame].parent;
    return frame;
}

WeftEstimates
weft_estimates_make(const WeftScope *scope, WeftLocationId location, const WeftTicks *measured)
{
    const WeftCallTable *table = &scope->model->locations[location].calls;
    WeftEstimates estimates = {g_array_new(FALSE, FALSE, sizeof(WeftSampledShare)),
                               g_new0(WeftTicks, table->n_paths)};
    g_autofree double *sampled = g_new0(double, table->n_paths);
    WeftStackWalk walk = weft_stack_walk_begin(scope->model, location, scope->span);
    g_auto(WeftIdMap) positions = {0};

    for (const WeftStackSample *sample; (sample = weft_stack_walk_next(&walk));) {
        const WeftPathId path = (WeftPathId)weft_column_get(&table->path, walk.step);
        const WeftFrameId frame = (WeftFrameId)sample->frame;
        guint64 position = weft_id_map_lookup(&positions, weft_id_pair(path, frame));

        if (position == WEFT_ID_ABSENT) {
            position = estimates.shares->len;
            weft_id_map_insert(&positions, weft_id_pair(path, frame), position);
            g_array_append_vals(
                estimates.shares,
                &(WeftSampledShare){path, frame,
                                    find_caller(scope->model, frame, &table->paths[path])},
                1);
        }

        WeftSampledShare *share = &g_array_index(estimates.shares, WeftSampledShare, position);
        share->ticks = MIN(share->ticks + MIN(sample->ticks, WEFT_MAX_TICKS), WEFT_MAX_TICKS);
        sampled[path] += (double)sample->ticks;
    }
    for (guint i = 0; i < estimates.shares->len; i++) {
        WeftSampledShare *share = &g_array_index(estimates.shares, WeftSampledShare, i);

        share->ticks = (WeftTicks)((double)share->ticks *
                                   MIN((double)measured[share->path] / sampled[share->path], 1));
        if (share->caller != share->frame)
            estimates.ticks[share->path] += share->ticks;
    }
    return estimates;
}

void
weft_estimates_clear(WeftEstimates *estimates)
{
    g_clear_pointer(&estimates->shares, g_array_unref);
    g_free(estimates->ticks);
}
