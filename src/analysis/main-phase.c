#include "config.h"

#include "analysis/main-phase.h"

enum {
    MAX_OUTER_STEPS = 8,
};

static WeftRegionId
find_region(const WeftModel *model, const char *name)
{
    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        if (g_str_equal(weft_model_get_region_name(model, region), name))
            return region;
    }
    return WEFT_NONE;
}

static gboolean
calls(const WeftCallTable *table, WeftRegionId region)
{
    for (WeftPathId path = 0; path < table->n_paths && region != WEFT_NONE; path++) {
        if (table->paths[path].region == region)
            return TRUE;
    }
    return FALSE;
}

/* Searches from the end at which the call is expected, so that this costs next to nothing. */
static gboolean
find_call(const WeftCallTable *table, WeftRegionId region, gboolean from_end, WeftSpan *span)
{
    if (!calls(table, region))
        return FALSE;

    for (WeftRow i = 0; i < table->time.length; i++) {
        WeftRow step = from_end ? table->time.length - 1 - i : i;
        const WeftPath *path = weft_call_table_get_step_path(table, step);

        if (path->region == region) {
            const WeftRow call = weft_call_table_find_call_of_step(table, path->depth, step);

            *span = weft_call_table_get_call(table, call).span;
            return TRUE;
        }
    }
    return FALSE;
}

/* The steps in which nothing is recorded, if they begin among the first or the last few. */
static WeftSpan
find_outer_gap(const WeftCallTable *table, gboolean from_end)
{
    WeftSpan gap = {0};

    for (WeftRow i = 0; i < table->time.length && (i < MAX_OUTER_STEPS || gap.start < gap.end);
         i++) {
        const WeftRow step = from_end ? table->time.length - 1 - i : i;
        const WeftCategory category = weft_call_table_get_step_path(table, step)->category;
        const WeftSpan span = weft_call_table_get_step_span(table, step);

        if (category == WEFT_CATEGORY_UNRECORDED)
            gap = gap.start < gap.end
                      ? (WeftSpan){MIN(gap.start, span.start), MAX(gap.end, span.end)}
                      : span;
        else if (gap.start < gap.end && span.start < span.end)
            break;
    }
    return gap;
}

/* To the time that every rank has recorded. */
static WeftSpan
narrow_to_window(const WeftModel *model, WeftSpan phase)
{
    WeftSpan window = phase;

    for (const WeftProcess *process = model->processes;
         process < model->processes + model->n_processes; process++) {
        const WeftLocation *location = &model->locations[process->first_location];

        if (process->n_locations == 0 || location->n_events == 0)
            continue;

        const WeftSpan before = find_outer_gap(&location->calls, FALSE);
        const WeftSpan after = find_outer_gap(&location->calls, TRUE);
        if (before.start <= phase.start)
            window.start = MAX(window.start, before.end);
        if (after.start < after.end && after.start > phase.start)
            window.end = MIN(window.end, after.start);
    }
    return window.start < window.end ? window : phase;
}

WeftSpan
weft_main_phase_find(const WeftModel *model)
{
    const WeftRegionId init = find_region(model, "MPI_Init");
    const WeftRegionId init_thread = find_region(model, "MPI_Init_thread");
    const WeftRegionId finalize = find_region(model, "MPI_Finalize");
    WeftSpan phase = {model->duration, 0};
    WeftRank n_finalized = 0;

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        WeftSpan span;

        if (find_call(&location->calls, init, FALSE, &span) ||
            find_call(&location->calls, init_thread, FALSE, &span))
            phase.start = MIN(phase.start, span.end);
        if (find_call(&location->calls, finalize, TRUE, &span)) {
            phase.end = MAX(phase.end, span.start);
            n_finalized++;
        }
    }
    if (phase.start == model->duration)
        phase.start = 0;
    if (n_finalized < MAX(model->n_ranks - MIN(model->n_absent_ranks, model->n_ranks), 1) ||
        phase.end <= phase.start)
        phase.end = model->duration;
    if (model->is_windowed && !model->has_only_totals)
        phase = narrow_to_window(model, phase);
    return weft_span_cut(phase, weft_model_get_span(model));
}

WeftSpan
weft_main_phase_find_own(const WeftModel *model, WeftLocationId location)
{
    const WeftCallTable *table = &model->locations[location].calls;
    WeftSpan phase = table->span;
    WeftSpan span;

    for (const WeftPath *path = table->paths; path < table->paths + table->n_paths; path++) {
        const char *name = path->category == WEFT_CATEGORY_MPI_OTHER && path->region != WEFT_NONE
                               ? weft_model_get_region_name(model, path->region)
                               : "";

        if ((g_str_equal(name, "MPI_Init") || g_str_equal(name, "MPI_Init_thread")) &&
            find_call(table, path->region, FALSE, &span))
            phase.start = span.end;
        if (g_str_equal(name, "MPI_Finalize") && find_call(table, path->region, TRUE, &span))
            phase.end = span.start;
    }
    return phase.start < phase.end ? phase : table->span;
}
