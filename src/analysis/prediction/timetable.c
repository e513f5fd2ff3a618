#include "config.h"

#include "analysis/prediction/timetable.h"

#include "analysis/main-phase.h"
#include "analysis/prediction/tethers.h"
#include "trace/workers.h"

enum {
    /* How many steps may lie between a probe or a poll and the call that it waits for. */
    MAX_STEPS_BETWEEN = 4,
    /* A loop spins if what lies between two polls is at most this many times as long as one. */
    SPIN_FACTOR = 2,
};

typedef struct {
    WeftTimetable *timetable;
    WeftProgress *progress;
} Work;

static WeftRoles
get_roles(const WeftTurns *turns, const WeftCallTable *table, WeftRow step)
{
    return weft_roles_of_path(turns->roles, weft_call_table_get_step_path(table, step));
}

static gboolean
has_role(const WeftTurns *turns, const WeftCallTable *table, WeftRoles roles)
{
    for (WeftPathId path = 0; path < table->n_paths; path++) {
        if (weft_roles_of_path(turns->roles, &table->paths[path]) & roles)
            return TRUE;
    }
    return FALSE;
}

/* The last step of @steps that is in MPI, if it is near their end and is a probe or a poll. */
static gboolean
find_look(const WeftTurns *turns, const WeftCallTable *table, WeftRowRange steps, WeftRow *step)
{
    for (*step = steps.end; (*step)-- > steps.first && steps.end - *step <= MAX_STEPS_BETWEEN;) {
        if (get_roles(turns, table, *step) & (WEFT_ROLE_POLL | WEFT_ROLE_PROBE))
            return TRUE;
    }
    return FALSE;
}

/* When the polls began that lead up to the step @last without any work between them. */
static WeftTicks
find_start_of_spin(const WeftTurns *turns, const WeftCallTable *table, WeftRow floor, WeftRow last)
{
    WeftTicks start = weft_call_table_get_step_span(table, last).start;

    for (WeftRow step; find_look(turns, table, (WeftRowRange){floor, last}, &step); last = step) {
        const WeftSpan poll = weft_call_table_get_step_span(table, step);

        if (!(get_roles(turns, table, step) & WEFT_ROLE_POLL) ||
            start - poll.end > SPIN_FACTOR * (poll.end - poll.start))
            break;
        start = poll.start;
    }
    return start;
}

/* Without a length if no probe waits in the place of the turn at the end of @steps. */
static WeftSpan
find_probing(const WeftTurns *turns, const WeftCallTable *table, WeftRowRange steps)
{
    WeftRow step;

    if (!find_look(turns, table, steps, &step))
        return (WeftSpan){0};

    const WeftSpan last = weft_call_table_get_step_span(table, step);
    if (get_roles(turns, table, step) & WEFT_ROLE_PROBE)
        return last;

    /* A single poll may have been in vain. */
    const WeftTicks start = find_start_of_spin(turns, table, steps.first, step);
    const char *name = weft_model_get_region_name(
        turns->model, weft_call_table_get_step_path(table, step)->region);
    return g_str_has_suffix(name, "probe") &&
                   (start < last.start ||
                    weft_call_table_count_repeats(table, &(WeftCall){.step = step}) > 1)
               ? (WeftSpan){start, last.end}
               : (WeftSpan){0};
}

static void
add_finalization(const WeftTurns *turns, WeftLocationId id, WeftLane *lane)
{
    const WeftCallTable *table = &turns->model->locations[id].calls;
    const WeftTicks time = weft_main_phase_find_own(turns->model, id).end;
    const WeftLaneStop *last = lane->n_stops > 0 ? &lane->stops[lane->n_stops - 1] : NULL;
    WeftRow step;

    if (!weft_call_table_find_step(table, time, &step) ||
        !(get_roles(turns, table, step) & WEFT_ROLE_FINALIZE))
        return;

    const WeftSpan span = weft_call_table_get_step_span(table, step);
    if (!last || last->span.end <= span.start)
        lane->stops[lane->n_stops++] = (WeftLaneStop){span, .turn = WEFT_NONE};
    else if (last->span.start != span.start)
        return;
    lane->finalization = lane->n_stops - 1;
    lane->stops[lane->finalization].joins_meeting = TRUE;
}

static void
list_stops(const WeftTimetable *timetable, WeftLocationId id)
{
    const WeftTurns *turns = timetable->turns;
    const WeftTurnList *list = &turns->lists[id];
    const WeftLocation *location = &timetable->model->locations[id];
    const WeftCallTable *table = &location->calls;
    const gboolean looks = has_role(turns, table, WEFT_ROLE_POLL | WEFT_ROLE_PROBE);
    WeftLane *lane = &timetable->lanes[id];

    lane->stops = weft_store_new_rows(timetable->store, WeftLaneStop,
                                      (gsize)list->n_turns * (looks ? 2 : 1) + 2);
    lane->stop_of_turn = weft_store_new_rows(timetable->store, guint32, list->n_turns + 1);
    lane->finalization = WEFT_NONE;
    lane->follows = location->thread > 0 && list->n_turns == 0 &&
                    timetable->model->locations[id - location->thread].n_events > 0;
    for (guint32 number = 0; number < list->n_turns; number++) {
        const WeftTurn *turn = &list->turns[number];
        const WeftPath *path = weft_call_table_get_step_path(table, turn->step);
        const WeftRowRange before = {number > 0 ? turn[-1].step + 1 : 0, turn->step};
        WeftSpan span = {turn->enter, weft_turns_get_leave(turns, (WeftTurnId){id, number})};

        if (looks && turn->first_ending < turn[1].first_ending) {
            const WeftSpan probing = find_probing(turns, table, before);

            if (weft_roles_of_path(turns->roles, path) & WEFT_ROLE_POLL) {
                span.start = find_start_of_spin(turns, table, before.first, turn->step);
                lane->n_polling++;
            } else if (probing.start < probing.end) {
                lane->stops[lane->n_stops++] =
                    (WeftLaneStop){probing, .turn = WEFT_NONE, .is_communication = TRUE};
            }
        }
        lane->stop_of_turn[number] = lane->n_stops;
        lane->stops[lane->n_stops++] = (WeftLaneStop){
            span, .turn = number, .is_communication = path->category != WEFT_CATEGORY_MPI_OTHER};
    }
    for (WeftRow row = 0; row < location->parts.start.length; row++)
        lane->stops[lane->stop_of_turn[list->postings[WEFT_BOND_PART][row]]].joins_meeting = TRUE;
    if (!lane->follows && table->time.length > 0)
        add_finalization(turns, id, lane);
    lane->stops[lane->n_stops] =
        (WeftLaneStop){{table->span.end, table->span.end}, .turn = WEFT_NONE};
}

static void
list_all_stops(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;

    for (gsize id; weft_tasks_take(tasks, &id) && !weft_progress_is_cancelled(work->progress);)
        list_stops(work->timetable, (WeftLocationId)id);
}

static void
list_all_tethers(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;

    for (gsize id; weft_tasks_take(tasks, &id) && !weft_progress_is_cancelled(work->progress);)
        weft_tethers_list(work->timetable, (WeftLocationId)id);
}

static void
survey_lanes(WeftTimetable *timetable)
{
    const WeftModel *model = timetable->model;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];
        const WeftLane *lane = &timetable->lanes[id];
        const WeftLocationId first = id - location->thread;

        if (lane->finalization != WEFT_NONE) {
            timetable->n_finalizing++;
            timetable->last_finalization =
                MAX(timetable->last_finalization, lane->stops[lane->finalization].span.start);
        }
        if (lane->follows && location->n_events > 0)
            timetable->lanes[first].overhang =
                MAX(timetable->lanes[first].overhang,
                    location->calls.span.end - model->locations[first].calls.span.end);
        timetable->has_synchronous_sends |=
            has_role(timetable->turns, &location->calls, WEFT_ROLE_SYNCHRONOUS);
        timetable->has_threaded_senders |= id != first && timetable->turns->lists[id].n_turns > 0;
    }
}

WeftTimetable *
weft_timetable_new(const WeftTurns *turns, guint64 eager_limit, WeftProgress *progress)
{
    const WeftModel *model = turns->model;
    g_autoptr(WeftTimetable) timetable = g_new(WeftTimetable, 1);
    Work work = {timetable, progress};

    *timetable = (WeftTimetable){turns, model, weft_store_new(), weft_network_fit(turns)};
    timetable->lanes = weft_store_new_rows(timetable->store, WeftLane, model->n_locations + 1);
    if (eager_limit != WEFT_FITTED_LIMIT)
        timetable->network.eager_limit = eager_limit;
    weft_workers_run(model->n_locations, list_all_stops, &work);
    if (weft_progress_is_cancelled(progress))
        return NULL;
    survey_lanes(timetable);
    weft_workers_run(model->n_locations, list_all_tethers, &work);
    return weft_progress_is_cancelled(progress) ? NULL : g_steal_pointer(&timetable);
}

void
weft_timetable_free(WeftTimetable *timetable)
{
    weft_store_free(timetable->store);
    g_free(timetable);
}
