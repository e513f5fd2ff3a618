#include "config.h"

#include "analysis/prediction/predicted-model.h"

#include "analysis/prediction/simulation.h"
#include "trace/retiming.h"
#include "trace/workers.h"

#include <math.h>

typedef struct {
    const WeftPacing *pacing;
    const WeftSimulation *simulation;
    GPtrArray *shifts;
} Work;

/* From the recorded time @from on, which becomes @to. */
static void
add_shift(GArray *shifts, WeftTicks from, double to, double stretch)
{
    const WeftShift *last = &g_array_index(shifts, WeftShift, shifts->len - 1);
    /* Rounding must not turn time back. */
    const WeftTicks least = weft_shift_apply(last, MAX(from - 1, last->from));
    const WeftTicks rounded = llrint(MIN(to, (double)WEFT_MAX_TICKS));
    const WeftShift shift = {from, MAX(rounded, least) - from, stretch};

    if (shift.shift != last->shift || stretch != 0 || last->stretch != 0)
        g_array_append_val(shifts, shift);
}

/* A call that grows does so just before the first thing that comes in, so that what it posts stays
 * at its start. */
static WeftTicks
find_pivot(const WeftTimetable *timetable, WeftStopId id)
{
    const WeftLaneStop *stop = &timetable->lanes[id.lane].stops[id.stop];
    const WeftTurnList *list = &timetable->turns->lists[id.lane];
    WeftTicks pivot = stop->span.end;

    if (stop->turn == WEFT_NONE)
        return pivot;
    for (guint32 ending = list->turns[stop->turn].first_ending;
         ending < list->turns[stop->turn + 1].first_ending; ending++) {
        const WeftBond bond =
            weft_turns_get_bond(timetable->turns, (WeftTurnId){id.lane, stop->turn}, ending);

        if (bond.kind == WEFT_BOND_RECEIVE)
            pivot =
                MIN(pivot, weft_message_table_get_request(
                               timetable->model, (WeftMessageEnd){id.lane, WEFT_RECEIVES, bond.row})
                               .end);
        else if (bond.kind == WEFT_BOND_PART)
            pivot = MIN(pivot, weft_collective_table_get_span(&timetable->model->locations[id.lane],
                                                              bond.row)
                                   .end);
    }
    /* A spin of polls grows as a whole; its last poll stays as short as it was. */
    if (stop->span.start < list->turns[stop->turn].enter)
        pivot = list->turns[stop->turn].enter;
    return CLAMP(pivot, MIN(stop->span.start + 1, stop->span.end), stop->span.end);
}

static double
find_departure(const Work *work, WeftStopId id)
{
    const WeftStopId next = {id.lane, id.stop + 1};
    const WeftSpan between = weft_timetable_get_work(work->pacing->timetable, next);

    return weft_simulation_get_arrival(work->simulation, next) -
           (double)(between.end - between.start) -
           (work->pacing->gains ? work->pacing->gains[id.lane][next.stop] : 0);
}

static void
add_stop(const Work *work, WeftStopId id, GArray *shifts)
{
    const WeftTimetable *timetable = work->pacing->timetable;
    const WeftSpan span = timetable->lanes[id.lane].stops[id.stop].span;
    const double arrival = weft_simulation_get_arrival(work->simulation, id);
    const double departure = find_departure(work, id);
    const double length = (double)(span.end - span.start);
    const double growth = round(departure - arrival - length);

    add_shift(shifts, span.start, arrival, growth < 0 && length > 0 ? MAX(growth / length, -1) : 0);
    if (growth > 0) {
        const WeftTicks pivot = find_pivot(timetable, id);

        add_shift(shifts, pivot, departure - (double)(span.end - pivot), 0);
    }
    add_shift(shifts, span.end, departure, 0);
}

static void
add_work(WeftWalker *walker, WeftSpan rest, double time, GArray *shifts)
{
    for (double last_stretch = 0; rest.start < rest.end;) {
        const WeftTicks start = rest.start;
        const double stretch = weft_walker_take(walker, &rest);

        if (stretch != last_stretch)
            add_shift(shifts, start, time, stretch);
        time += (1 + stretch) * (double)(rest.start - start);
        last_stretch = stretch;
    }
}

static GArray *
list_shifts(const Work *work, WeftLocationId lane)
{
    const WeftTimetable *timetable = work->pacing->timetable;
    const WeftCallTable *table = &timetable->model->locations[lane].calls;
    const guint32 n_stops = timetable->lanes[lane].n_stops;
    WeftWalker walker = {table, work->pacing->stretches ? work->pacing->stretches[lane] : NULL};
    GArray *shifts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WeftShift)), 1);
    double time = (double)table->span.start;

    for (WeftStopId id = {lane, 0}; id.stop <= n_stops && table->time.length > 0; id.stop++) {
        if (walker.stretches)
            add_work(&walker, weft_timetable_get_work(timetable, id), time, shifts);
        if (id.stop == n_stops) {
            add_shift(shifts, table->span.end, weft_simulation_get_arrival(work->simulation, id),
                      0);
        } else {
            add_stop(work, id, shifts);
            time = find_departure(work, id);
        }
    }
    return shifts;
}

static void
list_all_shifts(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;

    for (gsize lane; weft_tasks_take(tasks, &lane);)
        work->shifts->pdata[lane] = list_shifts(work, (WeftLocationId)lane);
}

/* NULL if it is cancelled. */
static GPtrArray *
simulate(const WeftTimetable *timetable, const WeftScenario *scenario, WeftProgress *progress)
{
    g_auto(WeftPacing) pacing = weft_pacing_find(timetable, scenario);
    g_autoptr(WeftSimulation) simulation = weft_simulation_new(&pacing, scenario, progress);

    weft_simulation_run(simulation, weft_timetable_get_added_latency(timetable, scenario));
    if (weft_progress_is_cancelled(progress))
        return NULL;

    GPtrArray *shifts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_set_size(shifts, (int)timetable->model->n_locations);
    weft_workers_run(shifts->len, list_all_shifts, &(Work){&pacing, simulation, shifts});
    return shifts;
}

WeftModel *
weft_predicted_model_new(const WeftTimetable *timetable, const WeftScenario *scenario,
                         WeftProgress *progress)
{
    g_autoptr(GPtrArray) shifts = simulate(timetable, scenario, progress);

    return shifts && !weft_progress_is_cancelled(progress)
               ? weft_retiming_apply(timetable->model, shifts)
               : NULL;
}
