#include "config.h"

#include "analysis/diagnosis/replay.h"

#include "analysis/meeting.h"

enum {
    CHECK_INTERVAL = 4096,
};

/* Lists of sleepers hold 1 + a location, and end in 0. */
typedef struct {
    guint32 turn; /* It has reached this one. */
    guint32 ending;
    WeftRow next_part;
    WeftTicks value;
    guint32 *sleepers; /* By turn: who waits for it to be reached. */
    guint32 next_sleeper;
    guint32 *bed; /* The list that it sleeps in, or NULL. */
} Runner;

typedef struct {
    WeftTicks latest;
    guint32 n_arrived;
    guint32 sleepers;
} Meeting;

typedef struct {
    WeftReplay *replay;
    const WeftTurns *turns;
    Runner *runners;
    Meeting *meetings;
    WeftLocationId *ready;
    guint32 n_ready;
} Run;

gboolean
weft_bond_is_kept(const WeftTurns *turns, const WeftBond *bond)
{
    return weft_turns_get(turns, bond->other)->enter <= weft_turns_get_leave(turns, bond->own);
}

gboolean
weft_bond_is_certain(const WeftTurns *turns, const WeftBond *bond)
{
    return bond->kind == WEFT_BOND_RECEIVE ||
           (bond->kind == WEFT_BOND_PART &&
            weft_collective_is_binding(weft_turns_get_collective(turns, bond)));
}

static void
wake(Run *run, guint32 *sleepers)
{
    for (; *sleepers; *sleepers = run->runners[*sleepers - 1].next_sleeper) {
        run->runners[*sleepers - 1].bed = NULL;
        run->ready[run->n_ready++] = *sleepers - 1;
    }
}

static inline void
arrive(Run *run, WeftTurnId id)
{
    WeftReplay *replay = run->replay;
    const WeftTurnList *list = &run->turns->lists[id.location];
    const WeftCollectiveParts *parts = &run->turns->model->locations[id.location].parts;
    Runner *runner = &run->runners[id.location];
    const WeftTicks arrival = replay->arrivals[id.location][id.turn] =
        runner->value + replay->get_gap(replay, id);

    runner->turn = id.turn;
    runner->value =
        arrival +
        (replay->get_length && id.turn < list->n_turns ? replay->get_length(replay, id) : 0);
    wake(run, &runner->sleepers[id.turn]);
    for (; runner->next_part < parts->start.length &&
           list->postings[WEFT_BOND_PART][runner->next_part] <= id.turn;
         runner->next_part++) {
        if (weft_column_get(&parts->communicator, runner->next_part) == 0 ||
            weft_column_get(&parts->skipped, runner->next_part) > 0)
            continue;

        const WeftRow row = weft_column_get(&parts->collective, runner->next_part);
        Meeting *meeting = &run->meetings[row];
        meeting->latest = meeting->n_arrived++ ? MAX(meeting->latest, arrival) : arrival;
        if (meeting->n_arrived == run->turns->model->collectives[row].n_ranks)
            wake(run, &meeting->sleepers);
    }
}

/* NULL if the bond is met, and then *@value is that of its other end. Else the list to sleep in. */
static inline guint32 *
look_at(const Run *run, const WeftBond *bond, WeftTicks *value)
{
    if (bond->is_of_all) {
        const WeftCollective *collective = weft_turns_get_collective(run->turns, bond);
        Meeting *meeting = &run->meetings[collective - run->turns->model->collectives];

        *value = meeting->latest;
        return meeting->n_arrived < collective->n_ranks ? &meeting->sleepers : NULL;
    }
    if (run->runners[bond->other.location].turn < bond->other.turn)
        return &run->runners[bond->other.location].sleepers[bond->other.turn];
    *value = run->replay->arrivals[bond->other.location][bond->other.turn];
    return NULL;
}

static void
advance(Run *run, WeftLocationId location)
{
    const WeftTurnList *list = &run->turns->lists[location];
    Runner *runner = &run->runners[location];

    while (runner->turn < list->n_turns) {
        const WeftTurnId id = {location, runner->turn};

        for (; runner->ending < list->turns[id.turn + 1].first_ending; runner->ending++) {
            const WeftBond bond = weft_turns_get_bond(run->turns, id, runner->ending);
            WeftTicks lag = 0;
            WeftTicks value = 0;

            if (bond.other.location == WEFT_NONE || !run->replay->binds(run->replay, &bond, &lag))
                continue;
            if ((runner->bed = look_at(run, &bond, &value))) {
                runner->next_sleeper = *runner->bed;
                *runner->bed = location + 1;
                return;
            }
            runner->value = MIN(MAX(runner->value, value + lag), WEFT_MAX_TICKS);
        }
        arrive(run, (WeftTurnId){location, id.turn + 1});
    }
}

/* With a rank that has not come as its other end. */
static WeftBond
get_unmet(const Run *run, WeftLocationId location)
{
    const Runner *runner = &run->runners[location];
    WeftBond bond =
        weft_turns_get_bond(run->turns, (WeftTurnId){location, runner->turn}, runner->ending);
    const WeftCollective *collective =
        bond.is_of_all ? weft_turns_get_collective(run->turns, &bond) : NULL;

    for (guint32 i = 0; collective && i < collective->n_ranks; i++) {
        const WeftCollectivePart part =
            weft_collective_table_get_part(run->turns->model, collective, i);

        if (run->runners[part.location].next_part <= part.row) {
            bond.other = (WeftTurnId){
                part.location, run->turns->lists[part.location].postings[WEFT_BOND_PART][part.row]};
            break;
        }
    }
    return bond;
}

/* Whom a sleeper waits for sleeps too, so following them leads into a cycle. */
static GArray *
find_cycle(const Run *run, WeftLocationId location)
{
    g_autofree guint32 *positions = g_new0(guint32, run->turns->model->n_locations);
    GArray *cycle = g_array_new(FALSE, FALSE, sizeof(WeftBond));

    while (positions[location] == 0 && run->runners[location].bed) {
        const WeftBond bond = get_unmet(run, location);

        g_array_append_val(cycle, bond);
        positions[location] = cycle->len;
        location = bond.other.location;
    }
    return positions[location] > 1 ? g_array_remove_range(cycle, 0, positions[location] - 1)
                                   : cycle;
}

/* The others in its list only go back to sleep. */
static void
release(Run *run, WeftLocationId location)
{
    run->runners[location].ending++;
    wake(run, run->runners[location].bed);
}

void
weft_replay_run(WeftReplay *replay)
{
    const WeftModel *model = replay->turns->model;
    g_autoptr(WeftStore) scratch = weft_store_new();
    Run run = {replay, replay->turns, weft_store_new_rows(scratch, Runner, model->n_locations + 1),
               weft_store_new_rows(scratch, Meeting, model->n_collectives + 1),
               weft_store_new_rows(scratch, WeftLocationId, model->n_locations + 1)};

    replay->store = weft_store_new();
    replay->arrivals = weft_store_new_rows(replay->store, WeftTicks *, model->n_locations + 1);
    for (WeftLocationId id = model->n_locations; id-- > 0;) {
        replay->arrivals[id] =
            weft_store_new_rows(replay->store, WeftTicks, replay->turns->lists[id].n_turns + 1);
        run.runners[id].sleepers =
            weft_store_new_rows(scratch, guint32, replay->turns->lists[id].n_turns + 1);
        run.ready[run.n_ready++] = id;
        arrive(&run, (WeftTurnId){id, 0});
    }
    for (WeftLocationId next = 0, n_awake = 0; n_awake < model->n_locations;
         next = (next + 1) % model->n_locations) {
        for (guint count = 1; run.n_ready > 0; count++) {
            if (count % CHECK_INTERVAL == 0 && weft_progress_is_cancelled(replay->progress))
                return;
            advance(&run, run.ready[--run.n_ready]);
        }
        n_awake = run.runners[next].bed ? 0 : n_awake + 1;
        if (n_awake > 0)
            continue;
        if (replay->n_cycles++ == 0)
            replay->cycle = find_cycle(&run, next);
        if (replay->stops_at_cycle)
            return;
        release(&run, next);
    }
}

void
weft_replay_clear(WeftReplay *replay)
{
    g_clear_pointer(&replay->store, weft_store_free);
    g_clear_pointer(&replay->cycle, g_array_unref);
}
