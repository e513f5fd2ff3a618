#include "config.h"

#include "analysis/diagnosis/critical-path.h"

static void
add_regions(WeftCriticalPath *path, const WeftModel *model, WeftStretch stretch)
{
    const WeftCallTable *table = &model->locations[stretch.location].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, stretch.span);

    for (WeftRow step = steps.first; step < steps.end; step++) {
        const WeftSpan span = weft_call_table_get_step_span(table, step);
        const WeftTicks ticks = weft_span_measure_within(span, stretch.span);
        /* A worker that is idle on the path is being woken for the region that follows. */
        const WeftRow named =
            step + (weft_call_table_get_step_path(table, step)->category == WEFT_CATEGORY_IDLE &&
                    step + 1 < table->time.length);

        if (ticks > 0)
            weft_ledger_add(&path->by_region, weft_call_table_get_step_path(table, named)->region,
                            (double)ticks, (WeftInstance){stretch.location, step});
    }
}

static void
reverse(GArray *stretches)
{
    for (guint i = 0; i < stretches->len / 2; i++) {
        const WeftStretch first = g_array_index(stretches, WeftStretch, i);

        g_array_index(stretches, WeftStretch, i) =
            g_array_index(stretches, WeftStretch, stretches->len - 1 - i);
        g_array_index(stretches, WeftStretch, stretches->len - 1 - i) = first;
    }
}

/* The latest that has ended by @time, of the first @n_unused; or NULL. */
static const WeftWait *
find_last(const WeftWaitList *list, guint32 *n_unused, WeftTicks time)
{
    while (*n_unused > 0 && list->waits[*n_unused - 1].span.end > time)
        --*n_unused;
    return *n_unused > 0 ? &list->waits[*n_unused - 1] : NULL;
}

typedef struct {
    guint32 of_ranks;
    guint32 of_threads;
} Unused;

static const WeftWait *
take_last(const WeftWaits *waits, WeftLocationId id, Unused *unused, WeftTicks time)
{
    const WeftWait *of_ranks = find_last(&waits->lists[id], &unused->of_ranks, time);
    const WeftWait *of_threads = find_last(&waits->thread_lists[id], &unused->of_threads, time);

    if (of_threads && (!of_ranks || of_threads->span.end > of_ranks->span.end)) {
        unused->of_threads--;
        return of_threads;
    }
    unused->of_ranks -= of_ranks != NULL;
    return of_ranks;
}

/* Backwards from the end: each wait hands the path to the thread that ended it. No wait is used
 * twice, so it ends even where the trace contradicts itself. */
WeftCriticalPath
weft_critical_path_find(const WeftWaits *waits)
{
    const WeftModel *model = waits->model;
    WeftCriticalPath path = {g_array_new(FALSE, FALSE, sizeof(WeftStretch)), 0,
                             g_new0(WeftTicks, model->n_processes + 1)};
    g_autofree Unused *unused = g_new0(Unused, model->n_locations + 1);
    WeftTicks time = waits->phase.end;

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        unused[id] = (Unused){waits->lists[id].length, waits->thread_lists[id].length};
    for (WeftLocationId id = waits->last; id != WEFT_NONE && time > waits->phase.start;) {
        const WeftLocation *location = &model->locations[id];
        const WeftWait *wait = take_last(waits, id, &unused[id], time);
        const WeftStretch stretch = {
            id,
            {CLAMP(wait ? wait->span.end : location->calls.span.start, waits->phase.start, time),
             time}};

        if (stretch.span.start < time) {
            g_array_append_val(path.stretches, stretch);
            path.length += time - stretch.span.start;
            path.by_process[location->process] += time - stretch.span.start;
            add_regions(&path, model, stretch);
        }
        time = stretch.span.start;
        id = wait ? wait->cause : location->thread > 0 ? id - location->thread : WEFT_NONE;
    }
    reverse(path.stretches);
    weft_ledger_sort(&path.by_region);
    return path;
}

void
weft_critical_path_clear(WeftCriticalPath *path)
{
    g_clear_pointer(&path->stretches, g_array_unref);
    g_clear_pointer(&path->by_process, g_free);
    weft_ledger_clear(&path->by_region);
}
