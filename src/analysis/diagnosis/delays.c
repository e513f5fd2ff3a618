#include "config.h"

#include "analysis/diagnosis/delays.h"

#include "trace/workers.h"

enum {
    /* How many of its waits back a rank is searched for when it was in step with another. */
    MAX_WAITS_BACK = 64,
    /* A stretch of more steps is sampled at so many times, unless its wait is long. */
    MAX_STEPS = 256,
};

/* A wait of this share of the run is worth every step. There can only be so many on a location. */
#define LONG_WAIT 0.01

typedef struct {
    const WeftWaits *waits;
    WeftDelay **delays;
    WeftStore *store;
    WeftProgress *progress;
} Work;

/* Of one region: the late rank's time less the other's. */
typedef struct {
    double excess;
    double longest;
    guint32 step;
    gboolean is_touched;
} Balance;

typedef struct {
    const WeftWaits *waits;
    Balance *balances; /* By 1 + the region, so that WEFT_NONE is the first. */
    guint32 *touched;
    guint32 n_touched;
} Scales;

static inline void
weigh(Scales *scales, const WeftCallTable *table, WeftRow step, double ticks)
{
    const guint32 slot = weft_call_table_get_step_path(table, step)->region + 1;
    Balance *balance = &scales->balances[slot];

    if (!balance->is_touched) {
        *balance = (Balance){.is_touched = TRUE};
        scales->touched[scales->n_touched++] = slot;
    }
    balance->excess += ticks;
    if (ticks > balance->longest) {
        balance->longest = ticks;
        balance->step = (guint32)step;
    }
}

static void
weigh_sample(Scales *scales, WeftLocationId location, WeftSpan span, double sign)
{
    const WeftCallTable *table = &scales->waits->model->locations[location].calls;
    const WeftWaitList *list = &scales->waits->lists[location];
    const double share = (double)(span.end - span.start) / MAX_STEPS;

    for (guint i = 0; i < MAX_STEPS; i++) {
        const WeftTicks time = span.start + (WeftTicks)(share * (i + 0.5));
        const guint32 next = weft_wait_list_count_ended(list, time);
        WeftRow step;

        if ((next == list->length || list->waits[next].span.start > time) &&
            weft_call_table_find_step(table, time, &step))
            weigh(scales, table, step, sign * share);
    }
}

/* All but its waiting. @next is its first wait that ends after the span's start. */
static void
weigh_span(Scales *scales, WeftLocationId location, WeftSpan span, guint32 next, double sign,
           gboolean is_exact)
{
    const WeftCallTable *table = &scales->waits->model->locations[location].calls;
    const WeftWaitList *list = &scales->waits->lists[location];

    if (table->time.length == 0 || span.start >= span.end)
        return;

    const WeftRow first = weft_call_table_find_step_of_event(
        table, span.start, TRUE, list->length ? list->waits[MIN(next, list->length - 1)].step : 0);
    if (!is_exact && first + MAX_STEPS < table->time.length &&
        weft_call_table_get_step_span(table, first + MAX_STEPS).start < span.end) {
        weigh_sample(scales, location, span, sign);
        return;
    }
    for (WeftRow step = first; step < table->time.length; step++) {
        const WeftSpan own = weft_call_table_get_step_span(table, step);
        WeftTicks ticks = weft_span_measure_within(own, span);

        for (; next < list->length && list->waits[next].step <= step; next++)
            ticks -= MAX(MIN(list->waits[next].span.end, span.end) -
                             MAX(list->waits[next].span.start, span.start),
                         0);
        if (ticks > 0)
            weigh(scales, table, step, sign * (double)ticks);
        if (own.end >= span.end)
            break;
    }
}

/* The end of the latest of the first @count waits that @other was in too; or @floor. */
static WeftTicks
find_common_wait(const WeftWaits *waits, const WeftWaitList *list, guint32 count,
                 WeftLocationId other, const WeftWait *present, WeftTicks floor)
{
    for (guint32 i = count; i-- > 0 && list->waits[i].span.end > floor;) {
        const WeftWait *wait = &list->waits[i];
        const gboolean is_mutual =
            wait->kind == WEFT_WAIT_BARRIER || wait->kind == WEFT_WAIT_ALL_TO_ALL;

        if (wait->span.end <= present->span.start &&
            (wait->cause == other || count - i >= MAX_WAITS_BACK ||
             (is_mutual && (wait->communicator == present->communicator ||
                            waits->model->communicators[wait->communicator].n_members >=
                                waits->model->n_ranks))))
            return wait->span.end;
    }
    return floor;
}

static WeftDelay
explain(Scales *scales, WeftLocationId location, guint32 position)
{
    const WeftWaits *waits = scales->waits;
    const WeftWaitList *own = &waits->lists[location];
    const WeftWait *wait = &own->waits[position];
    const WeftWaitList *other = &waits->lists[wait->cause];
    const gboolean is_exact = (double)(wait->span.end - wait->span.start) >
                              LONG_WAIT * (double)(waits->phase.end - waits->phase.start);
    WeftDelay delay = {.end_wait = weft_wait_list_count_ended(other, wait->span.end)};
    WeftTicks start = find_common_wait(waits, own, position, wait->cause, wait,
                                       MIN(waits->phase.start, wait->span.start));
    guint32 own_first = position;
    double excess = 0;
    double most = 0;

    start = find_common_wait(waits, other, delay.end_wait, location, wait, start);
    for (delay.first_wait = delay.end_wait;
         delay.first_wait > 0 && other->waits[delay.first_wait - 1].span.end > start;)
        delay.first_wait--;
    while (own_first > 0 && own->waits[own_first - 1].span.end > start)
        own_first--;
    weigh_span(scales, wait->cause, (WeftSpan){start, wait->span.end}, delay.first_wait, 1,
               is_exact);
    weigh_span(scales, location, (WeftSpan){start, wait->span.start}, own_first, -1, is_exact);
    while (scales->n_touched > 0) {
        Balance *balance = &scales->balances[scales->touched[--scales->n_touched]];

        excess += MAX(balance->excess, 0);
        delay.culprit = balance->excess > most ? balance->step : delay.culprit;
        most = MAX(most, balance->excess);
        balance->is_touched = FALSE;
    }

    const WeftTicks waited = delay.first_wait == delay.end_wait
                                 ? 0
                                 : other->waits[delay.end_wait].before -
                                       other->waits[delay.first_wait].before -
                                       MAX(start - other->waits[delay.first_wait].span.start, 0);
    const double waited_more =
        (double)MAX(waited - (wait->before - own->waits[own_first].before -
                              MAX(start - own->waits[own_first].span.start, 0)),
                    0);
    delay.passed_on = waited_more > 0 ? (float)(waited_more / (waited_more + excess)) : 0;
    return delay;
}

static void
explain_locations(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;
    const guint32 n_slots = work->waits->model->n_regions + 1;
    g_autofree Balance *balances = g_new0(Balance, n_slots);
    g_autofree guint32 *touched = g_new(guint32, n_slots);
    Scales scales = {work->waits, balances, touched};

    for (gsize id; weft_tasks_take(tasks, &id) && !weft_progress_is_cancelled(work->progress);) {
        WeftDelay *delays = work->delays[id] =
            weft_store_new_rows(work->store, WeftDelay, work->waits->lists[id].length + 1);

        for (guint32 i = 0; i < work->waits->lists[id].length; i++)
            delays[i] = explain(&scales, (WeftLocationId)id, i);
    }
}

WeftDelay **
weft_delays_find(const WeftWaits *waits, WeftStore *store, WeftProgress *progress)
{
    WeftDelay **delays = weft_store_new_rows(store, WeftDelay *, waits->model->n_locations + 1);

    weft_workers_run(waits->model->n_locations, explain_locations,
                     &(Work){waits, delays, store, progress});
    return delays;
}
