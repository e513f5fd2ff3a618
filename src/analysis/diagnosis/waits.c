#include "config.h"

#include "analysis/diagnosis/waits.h"

#include "analysis/main-phase.h"
#include "analysis/meeting.h"
#include "analysis/subject.h"
#include "analysis/threads/thread-waits.h"
#include "trace/workers.h"

#include <glib/gi18n.h>

/* A shorter rest of a call may well be its transfer. */
#define LEAST_STALL_S 1e-4

enum {
    /* How many steps before a receive its probe or its polls are looked for. */
    MAX_STEPS_BACK = 8,
    /* A stall is this many times as long as what follows it. */
    STALL_FACTOR = 4,
};

typedef struct {
    const WeftTurns *turns;
    WeftWaits *waits;
    WeftProgress *progress;
    const WeftInstance
        *ends; /* By location: where it stops taking part; without a location if it does not. */
} Work;

typedef struct {
    const WeftTurns *turns;
    WeftPile *found;         /* The latest first. */
    WeftTicks earliest_send; /* Of the messages that later calls receive. */
} Search;

static const struct {
    const char *key;
    const char *label;
} kinds[WEFT_N_WAIT_KINDS] = {
    {"late_sender_s", N_("Late sender")},
    {"late_receiver_s", N_("Late receiver")},
    {"barrier_s", N_("At a barrier")},
    {"all_to_all_s", N_("At an all-to-all collective")},
    {"late_broadcast_s", N_("Late broadcast")},
    {"early_reduce_s", N_("Early reduce")},
    {"early_scan_s", N_("Early scan")},
    {"progress_s", N_("Peer outside MPI")},
    {"polling_s", N_("Polling for a late sender")},
    {"at_end_s", N_("Finished early")},
    {"thread_barrier_s", N_("At a barrier of threads")},
    {"lock_s", N_("For a lock")},
    {"task_s", N_("For a task")},
    {"idle_thread_s", N_("Idle outside teams")},
};

const char *
weft_wait_kind_get_key(WeftWaitKind kind)
{
    return kinds[kind].key;
}

const char *
weft_wait_kind_get_label(WeftWaitKind kind)
{
    return _(kinds[kind].label);
}

static WeftWaitKind
get_kind(const WeftCollective *collective)
{
    switch (weft_collective_get_flow_kind(collective)) {
    case WEFT_FLOW_BARRIER:
        return WEFT_WAIT_BARRIER;
    case WEFT_FLOW_BROADCAST:
    case WEFT_FLOW_SCATTER:
        return WEFT_WAIT_LATE_BROADCAST;
    case WEFT_FLOW_GATHER:
    case WEFT_FLOW_REDUCE:
        return WEFT_WAIT_EARLY_REDUCE;
    case WEFT_FLOW_SCAN:
        return WEFT_WAIT_EARLY_SCAN;
    default:
        return WEFT_WAIT_ALL_TO_ALL;
    }
}

static void
add(const Search *search, WeftWait wait)
{
    if (wait.span.end > wait.span.start)
        *weft_pile_add(search->found, WeftWait) = wait;
}

/* A probe or a run of polls waits in the place of the receive that follows it. */
static void
add_before_receive(const Search *search, WeftTurnId id, WeftWait wait, WeftTicks sent)
{
    const WeftCallTable *table = &search->turns->model->locations[id.location].calls;
    const guint32 floor = id.turn > 0 ? weft_turns_get(search->turns, id)[-1].step + 1 : 0;

    for (guint32 step = wait.step, n_back = 0; step-- > floor && n_back++ < MAX_STEPS_BACK;) {
        const WeftRoles roles =
            weft_roles_of_path(search->turns->roles, weft_call_table_get_step_path(table, step));
        const WeftSpan span = weft_call_table_get_step_span(table, step);

        if (roles && !(roles & (WEFT_ROLE_POLL | WEFT_ROLE_PROBE)) && span.end < sent)
            return;
        if (roles & WEFT_ROLE_PROBE ||
            (roles & WEFT_ROLE_POLL &&
             weft_call_table_count_repeats(table, &(WeftCall){.step = step}) > 1))
            add(search,
                (WeftWait){{span.start, MIN(span.end, sent)},
                           0,
                           step,
                           wait.cause,
                           WEFT_NONE,
                           roles & WEFT_ROLE_PROBE ? WEFT_WAIT_LATE_SENDER : WEFT_WAIT_POLLING});
    }
}

/* Most MPIs move a message only while both ranks are in MPI. A call stalled on that if it ends just
 * after a peer, whose end was posted and is still open, comes back from computing. */
static void
add_stall(const Search *search, WeftTurnId id, WeftSpan rest)
{
    const WeftTurns *turns = search->turns;
    const WeftTurn *turn = weft_turns_get(turns, id);
    WeftWait wait = {{rest.start, rest.start}, 0, turn->step, WEFT_NONE, WEFT_NONE,
                     WEFT_WAIT_PROGRESS};

    if (weft_model_to_seconds(turns->model, rest.end - rest.start) < LEAST_STALL_S)
        return;
    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
        const WeftBond bond = weft_turns_get_bond(turns, id, ending);
        const guint32 end = bond.kind == WEFT_BOND_PART
                                ? 0
                                : weft_turns_find_after(turns, bond.other.location, rest.end);

        if (end <= bond.other.turn + 1)
            continue;

        const WeftMessageEnd other = {bond.other.location,
                                      bond.kind == WEFT_BOND_SEND ? WEFT_RECEIVES : WEFT_SENDS,
                                      bond.other_row};
        /* Its calls in a row count as one return to MPI. */
        for (WeftTurnId back = {other.location, end - 1};
             back.turn > bond.other.turn && end - back.turn <= MAX_STEPS_BACK; back.turn--) {
            const WeftSpan away = {
                MAX(weft_turns_get_leave(turns, (WeftTurnId){back.location, back.turn - 1}),
                    rest.start),
                weft_turns_get(turns, back)->enter};

            if (away.end > wait.span.end &&
                away.end - away.start > STALL_FACTOR * (rest.end - away.end) &&
                away.end - away.start > (rest.end - rest.start) / 2 &&
                weft_message_table_get_request(turns->model, other).end >= away.end) {
                wait.span.end = away.end;
                wait.cause = other.location;
            }
        }
    }
    add(search, wait);
}

/* A call that waits for several things is charged once: for its senders first, and for a collective
 * or a receiver only beyond that. */
static void
search_turn(Search *search, WeftTurnId id)
{
    const WeftTurns *turns = search->turns;
    const WeftTurn *turn = weft_turns_get(turns, id);
    const WeftTicks leave = weft_turns_get_leave(turns, id);
    const WeftWait none = {{turn->enter, -1}, 0, turn->step, WEFT_NONE, WEFT_NONE};
    WeftWait latest[WEFT_N_BOND_KINDS] = {none, none, none};
    WeftTicks earliest_send = search->earliest_send;

    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
        const WeftBond bond = weft_turns_get_bond(turns, id, ending);
        const WeftTicks time =
            bond.other.location == WEFT_NONE ? -1 : weft_turns_get(turns, bond.other)->enter;
        WeftWait *wait = &latest[bond.kind];

        if (bond.kind == WEFT_BOND_RECEIVE)
            earliest_send = MIN(earliest_send, time);
        /* A send that returned before its receive was posted did not need it. */
        if (time <= wait->span.end || (bond.kind == WEFT_BOND_SEND && time > leave))
            continue;
        wait->span.end = time;
        wait->cause = bond.other.location;
        wait->kind = bond.kind == WEFT_BOND_SEND ? WEFT_WAIT_LATE_RECEIVER : WEFT_WAIT_LATE_SENDER;
        if (bond.kind == WEFT_BOND_PART) {
            wait->kind = (guint8)get_kind(weft_turns_get_collective(turns, &bond));
            wait->communicator = weft_turns_get_collective(turns, &bond)->communicator;
        }
    }

    const WeftTicks sent = latest[WEFT_BOND_RECEIVE].span.end;
    latest[WEFT_BOND_RECEIVE].is_in_wrong_order = search->earliest_send < sent;
    latest[WEFT_BOND_RECEIVE].span.end = MIN(sent, leave);
    latest[WEFT_BOND_PART].span =
        (WeftSpan){MAX(turn->enter, sent), MIN(latest[WEFT_BOND_PART].span.end, leave)};
    latest[WEFT_BOND_SEND].span.start =
        MAX(latest[WEFT_BOND_PART].span.start, latest[WEFT_BOND_PART].span.end);
    if (!(weft_roles_of_path(turns->roles, weft_turns_get_path(turns, id)) & WEFT_ROLE_POLL)) {
        add_stall(
            search, id,
            (WeftSpan){MAX(latest[WEFT_BOND_SEND].span.start, latest[WEFT_BOND_SEND].span.end),
                       leave});
        add(search, latest[WEFT_BOND_SEND]);
        add(search, latest[WEFT_BOND_PART]);
        add(search, latest[WEFT_BOND_RECEIVE]);
    }
    if (sent >= 0)
        add_before_receive(search, id, latest[WEFT_BOND_RECEIVE], sent);
    search->earliest_send = earliest_send;
}

static WeftTicks
get_end(const WeftTurns *turns, WeftInstance end)
{
    const WeftSpan span = weft_instance_get_span(turns->model, end);

    return weft_roles_of_path(turns->roles, weft_instance_get_path(turns->model, end)) ? span.start
                                                                                       : span.end;
}

WeftWaitList
weft_wait_list_make(const WeftWait *found, gsize count, gboolean is_reversed, WeftStore *store)
{
    WeftWaitList list = {weft_store_new_rows(store, WeftWait, count + 1)};

    for (gsize i = 0; i < count; i++) {
        WeftWait wait = found[is_reversed ? count - 1 - i : i];

        if (list.length > 0 && wait.span.start < list.waits[list.length - 1].span.end)
            continue;
        wait.before = list.waits[list.length].before;
        list.waits[list.length++] = wait;
        list.waits[list.length].before = wait.before + wait.span.end - wait.span.start;
    }
    return list;
}

static void
search_location(const Work *work, WeftLocationId id, WeftPile *found)
{
    const WeftTurns *turns = work->turns;
    Search search = {turns, found, WEFT_NEVER};

    found->size = 0;
    if (work->ends[id].location != WEFT_NONE)
        add(&search, (WeftWait){{get_end(turns, work->ends[id]), work->waits->phase.end},
                                0,
                                (guint32)work->ends[id].step,
                                work->waits->last,
                                WEFT_NONE,
                                WEFT_WAIT_AT_END});
    for (guint32 turn = turns->lists[id].n_turns; turn-- > 0;) {
        if (turns->lists[id].turns[turn].first_ending <
            turns->lists[id].turns[turn + 1].first_ending)
            search_turn(&search, (WeftTurnId){id, turn});
    }

    work->waits->lists[id] =
        weft_wait_list_make(weft_pile_get_rows(found, WeftWait), weft_pile_count(found, WeftWait),
                            TRUE, work->waits->store);
}

static void
search_locations(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;
    g_auto(WeftPile) found = {0};

    for (gsize id; weft_tasks_take(tasks, &id) && !weft_progress_is_cancelled(work->progress);)
        search_location(work, (WeftLocationId)id, &found);
}

/* Its MPI_Finalize, or else its last step. */
static WeftInstance
find_end(const WeftTurns *turns, WeftLocationId id)
{
    const WeftCallTable *table = &turns->model->locations[id].calls;
    gboolean finalizes = FALSE;
    WeftInstance end = {id, table->time.length - 1};

    for (WeftPathId path = 0; path < table->n_paths; path++)
        finalizes |=
            (weft_roles_of_path(turns->roles, &table->paths[path]) & WEFT_ROLE_FINALIZE) != 0;
    while (finalizes && end.step > 0 &&
           !(weft_roles_of_path(turns->roles, weft_call_table_get_step_path(table, end.step)) &
             WEFT_ROLE_FINALIZE))
        end.step--;
    return finalizes ? (WeftInstance){id, weft_subject_for_step(turns->model, id, end.step, 0).row}
                     : end;
}

/* Only where all ranks finish does one that is early wait for the last. */
static WeftInstance *
find_ends(const WeftTurns *turns, WeftWaits *waits)
{
    const WeftModel *model = turns->model;
    WeftInstance *ends = g_new(WeftInstance, model->n_locations + 1);
    gboolean is_finished = TRUE;
    WeftTicks latest = -1;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        ends[id].location = WEFT_NONE;
        if (location->thread > 0 || location->n_events == 0 ||
            (model->n_ranks > 0 && location->process >= model->n_ranks))
            continue;
        ends[id] = find_end(turns, id);

        const WeftPath *path = weft_instance_get_path(model, ends[id]);
        is_finished &=
            path->depth == 0 || weft_roles_of_path(turns->roles, path) & WEFT_ROLE_FINALIZE;
        waits->last = get_end(turns, ends[id]) > latest ? id : waits->last;
        latest = MAX(latest, get_end(turns, ends[id]));
    }
    for (WeftLocationId id = 0;
         id < model->n_locations && (!is_finished || latest != waits->phase.end); id++)
        ends[id].location = WEFT_NONE;
    return ends;
}

static void
add_to_totals(WeftWaits *waits, const WeftWaitList *list)
{
    for (const WeftWait *wait = list->waits; wait < list->waits + list->length; wait++) {
        const double ticks = (double)(wait->span.end - wait->span.start);

        waits->totals[wait->kind] += ticks;
        waits->wrong_order += wait->is_in_wrong_order ? ticks : 0;
    }
}

WeftWaits
weft_waits_find(const WeftTurns *turns, WeftProgress *progress)
{
    const WeftModel *model = turns->model;
    WeftWaits waits = {model, weft_main_phase_find(model), WEFT_NONE,
                       g_new0(WeftWaitList, model->n_locations + 1), .store = weft_store_new()};
    g_autofree WeftInstance *ends = find_ends(turns, &waits);

    weft_workers_run(model->n_locations, search_locations, &(Work){turns, &waits, progress, ends});
    waits.thread_lists = weft_thread_waits_find(model, waits.phase, waits.store);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        add_to_totals(&waits, &waits.lists[id]);
        add_to_totals(&waits, &waits.thread_lists[id]);
    }
    return waits;
}

void
weft_waits_clear(WeftWaits *waits)
{
    g_clear_pointer(&waits->store, weft_store_free);
    g_clear_pointer(&waits->lists, g_free);
    g_clear_pointer(&waits->thread_lists, g_free);
}

guint32
weft_wait_list_count_ended(const WeftWaitList *list, WeftTicks time)
{
    guint32 low = 0;

    for (guint32 high = list->length; low < high;) {
        const guint32 middle = low + (high - low) / 2;

        if (list->waits[middle].span.end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static WeftTicks
measure_until(const WeftWaitList *list, WeftTicks time)
{
    const guint32 next = weft_wait_list_count_ended(list, time);

    return list->waits[next].before +
           (next < list->length ? MAX(time - list->waits[next].span.start, 0) : 0);
}

WeftTicks
weft_wait_list_measure(const WeftWaitList *list, WeftSpan span)
{
    return measure_until(list, span.end) - measure_until(list, span.start);
}
