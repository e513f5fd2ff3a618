#include "config.h"

#include "analysis/patterns/farm-figures.h"

#include "analysis/patterns/web.h"

/* A source's time inside MPI counts as its own work up to this much. More is taken for waiting that
 * the trace does not show, such as a send to a worker that is busy. */
#define MOST_MESSAGE_S 1e-5
#define LEAST_BYTES_PER_S 5e8

typedef struct {
    WeftSpan span;
    WeftRank worker;
} Errand;

static WeftTicks
measure_waiting(const WeftWaits *waits, WeftRank rank, WeftRank cause, WeftSpan span)
{
    const WeftProcess *process = &waits->model->processes[rank];
    const WeftWaitList *list =
        process->n_locations > 0 ? &waits->lists[process->first_location] : &(WeftWaitList){0};
    WeftTicks sum = 0;

    for (guint32 i = weft_wait_list_count_ended(list, span.start);
         i < list->length && list->waits[i].span.start < span.end; i++) {
        const WeftWait *wait = &list->waits[i];

        if (wait->cause != WEFT_NONE && waits->model->locations[wait->cause].process == cause &&
            !weft_wait_kind_is_collective(wait->kind))
            sum += weft_span_measure_within(wait->span, span);
    }
    return sum;
}

static int
compare_errands(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Errand *)a)->span.start, ((const Errand *)b)->span.start);
}

/* No task is out, and the worker that gets the next does not wait for it. */
static void
find_pauses(WeftPattern *pattern, const WeftWaits *waits)
{
    g_autoptr(GArray) errands = g_array_new(FALSE, FALSE, sizeof(Errand));
    WeftTicks returned = pattern->span.start;

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);

        for (guint j = 0; j < part->tasks->len; j++)
            g_array_append_vals(errands,
                                &(Errand){{weft_part_get_task(part, j)->sent,
                                           weft_part_get_task(part, j)->returned},
                                          part->rank},
                                1);
    }
    g_array_sort(errands, compare_errands);
    for (guint i = 0; i < errands->len; i++) {
        const Errand *errand = &g_array_index(errands, Errand, i);
        const WeftSpan gap = {returned, errand->span.start};

        if (gap.end - gap.start > errand->span.end - errand->span.start &&
            2 * measure_waiting(waits, errand->worker, pattern->farm.source, gap) <
                gap.end - gap.start)
            g_array_append_val(pattern->pauses, gap);
        returned = MAX(returned, errand->span.end);
    }
}

static WeftTicks
get_last_end(const WeftPattern *pattern, guint32 worker)
{
    const WeftPart *part = weft_pattern_get_part(pattern, worker);

    return part->tasks->len > 0 ? weft_part_get_task(part, part->tasks->len - 1)->work.end
                                : pattern->span.start;
}

static double
measure_source(const WeftPattern *pattern, const WeftWaits *waits)
{
    const WeftModel *model = waits->model;
    const WeftSpan serving = {pattern->span.start, pattern->farm.half_done};
    const WeftProcess *source = &model->processes[pattern->farm.source];
    const double length = (double)weft_pattern_measure_time(pattern, serving);

    if (length <= 0 || source->n_locations == 0)
        return 0;

    const WeftWaitList *list = &waits->lists[source->first_location];
    const double work =
        (double)weft_pattern_measure_work(pattern, model, pattern->farm.source, serving);
    double waiting = (double)weft_wait_list_measure(list, serving);
    for (guint i = 0; i < pattern->pauses->len; i++)
        waiting -=
            (double)weft_wait_list_measure(list, g_array_index(pattern->pauses, WeftSpan, i));

    const double most_inside =
        ((double)pattern->count * MOST_MESSAGE_S + pattern->bytes / LEAST_BYTES_PER_S) *
        (double)model->ticks_per_second;
    return CLAMP(MIN(length - waiting, work + most_inside) / length, 0, 1);
}

void
weft_farm_measure(WeftPattern *pattern, const WeftWaits *waits)
{
    WeftFarm *farm = &pattern->farm;
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint64));

    find_pauses(pattern, waits);
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        if (get_last_end(pattern, i) > get_last_end(pattern, farm->last_worker))
            farm->last_worker = i;
    }
    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftTicks end = MAX(get_last_end(pattern, i), farm->drained);

        farm->idle_between +=
            (double)measure_waiting(waits, weft_pattern_get_part(pattern, i)->rank, farm->source,
                                    (WeftSpan){pattern->span.start, end});
        farm->idle_after += (double)(get_last_end(pattern, farm->last_worker) - end);
        g_array_append_vals(ends, &(guint64){(guint64)end}, 1);
    }
    weft_numbers_take_median(ends);
    farm->half_done = (WeftTicks)g_array_index(ends, guint64, (ends->len - 1) / 2);
    farm->source_use = measure_source(pattern, waits);
}
