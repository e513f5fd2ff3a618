#include "config.h"

#include "analysis/diagnosis/habits.h"

#include "analysis/diagnosis/replay.h"

#define MAX_GAP_S 1e-6

typedef struct {
    const WeftTurns *turns;
    const WeftWaits *waits;
    WeftHabits *habits;
    WeftLocationId id;
    guint8 *is_tiny; /* by step */
} Survey;

static guint64
get_bytes(const WeftModel *model, WeftLocationId location, WeftRow send)
{
    return weft_column_get(&model->locations[location].ends[WEFT_SENDS].bytes, send);
}

static void
count_at(const Survey *survey, WeftLedger *ledger, guint32 turn)
{
    const WeftTurnId id = {survey->id, turn};

    weft_ledger_add(ledger, weft_place_of_path(weft_turns_get_path(survey->turns, id)), 1,
                    (WeftInstance){id.location, weft_turns_get(survey->turns, id)->step});
}

/* Two sends could be one if the rank has taken in nothing between them. */
static void
find_tiny(const Survey *survey)
{
    const WeftModel *model = survey->turns->model;
    const WeftTurnList *list = &survey->turns->lists[survey->id];
    const WeftMessageEnds *sends = &model->locations[survey->id].ends[WEFT_SENDS];
    g_autofree guint32 *last_runs = g_new0(guint32, sends->n_channels + 1);
    guint32 run = 1;
    WeftRow row = 0;

    for (guint32 turn = 0; turn < list->n_turns; turn++) {
        guint n_tiny = 0;
        guint n_other = 0;

        for (; row < sends->posted.length && list->postings[WEFT_BOND_SEND][row] <= turn; row++) {
            guint32 *last_run = &last_runs[weft_column_get(&sends->channel, row)];

            if (get_bytes(model, survey->id, row) > WEFT_TINY_MESSAGE ||
                weft_column_get(&sends->partner, row) == 0) {
                n_other++;
                continue;
            }
            if (*last_run == run)
                count_at(survey, &survey->habits->mergeable, turn);
            *last_run = run;
            n_tiny++;
        }
        survey->habits->n_tiny += n_tiny;
        for (guint32 ending = list->turns[turn].first_ending;
             ending < list->turns[turn + 1].first_ending; ending++) {
            run += list->endings[ending] % WEFT_N_BOND_KINDS != WEFT_BOND_SEND;
            if (n_other > 0)
                continue;

            const WeftBond bond =
                weft_turns_get_bond(survey->turns, (WeftTurnId){survey->id, turn}, ending);
            const gboolean is_send = bond.kind == WEFT_BOND_SEND;
            ++*(bond.kind != WEFT_BOND_PART &&
                        get_bytes(model, is_send ? survey->id : bond.other.location,
                                  is_send ? bond.row : bond.other_row) <= WEFT_TINY_MESSAGE
                    ? &n_tiny
                    : &n_other);
        }
        survey->is_tiny[list->turns[turn].step] = n_tiny > 0 && n_other == 0;
    }
}

static void
add_to(WeftEntry *entry, WeftTicks ticks, guint64 count, WeftInstance instance)
{
    entry->ticks += (double)ticks;
    entry->count += count;
    if ((double)ticks >= entry->worst_ticks) {
        entry->worst_ticks = (double)ticks;
        entry->worst = instance;
    }
}

static void
add_sums(const Survey *survey, WeftEntry *sums)
{
    const WeftLocation *location = &survey->turns->model->locations[survey->id];

    for (guint i = 0; i < 2 * location->calls.n_paths; i++) {
        const WeftPath *path = &location->calls.paths[i / 2];
        const WeftRoles roles = weft_roles_of_path(survey->turns->roles, path);

        if (sums[i].count == 0)
            continue;
        sums[i].key = location->process;
        if (path->category == WEFT_CATEGORY_IO)
            weft_ledger_merge(&survey->habits->io, &sums[i]);
        sums[i].key = weft_place_of_path(path);
        weft_ledger_merge(roles & WEFT_ROLE_POLL ? &survey->habits->polls
                          : i % 2                ? &survey->habits->tiny
                                                 : &survey->habits->transfers,
                          &sums[i]);
    }
}

/* From one call for a tiny message to the next, if that is only the loop going round. */
static WeftTicks
measure_gap(const Survey *survey, WeftRow step)
{
    const WeftModel *model = survey->turns->model;
    const WeftCallTable *table = &model->locations[survey->id].calls;

    if (!survey->is_tiny[step] || step + 2 >= table->time.length || !survey->is_tiny[step + 2] ||
        !weft_path_is_useful(survey->turns->roles, weft_call_table_get_step_path(table, step + 1)))
        return 0;

    const WeftSpan gap = weft_call_table_get_step_span(table, step + 1);
    return weft_model_to_seconds(model, gap.end - gap.start) < MAX_GAP_S ? gap.end - gap.start : 0;
}

/* Its call began or ended in a pause, so what it waited for is not known. */
static gboolean
is_cut_by_pause(const WeftCallTable *table, WeftRow step)
{
    const WeftPath *path = weft_call_table_get_step_path(table, step);
    const WeftPath *neighbours[] = {weft_call_table_get_step_path(table, step - (step > 0)),
                                    weft_call_table_get_step_path(table, step + 1)};

    for (guint i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        if (neighbours[i]->category == WEFT_CATEGORY_UNRECORDED &&
            neighbours[i]->depth == path->depth)
            return TRUE;
    }
    return FALSE;
}

/* A last call that never returns is the hang's. */
static void
sum_calls(const Survey *survey)
{
    const WeftCallTable *table = &survey->turns->model->locations[survey->id].calls;
    const WeftWaitList *waits = &survey->waits->lists[survey->id];
    const WeftRowRange steps = weft_call_table_find_steps(table, survey->waits->phase);
    g_autofree WeftEntry *sums = g_new0(WeftEntry, 2 * (gsize)table->n_paths + 1);
    guint32 next = 0;

    for (WeftRow step = steps.first; step < steps.end; step++) {
        const WeftPath *path = weft_call_table_get_step_path(table, step);
        const WeftRoles roles = weft_roles_of_path(survey->turns->roles, path);

        if ((!roles && path->category != WEFT_CATEGORY_IO) ||
            roles & (WEFT_ROLE_INIT | WEFT_ROLE_FINALIZE) || step + 1 == table->time.length ||
            (survey->turns->model->is_windowed && is_cut_by_pause(table, step)))
            continue;

        const WeftSpan span = weft_call_table_get_step_span(table, step);
        WeftTicks ticks = span.end - span.start + measure_gap(survey, step);
        for (; next < waits->length && waits->waits[next].step <= step; next++) {
            if (waits->waits[next].step == step && waits->waits[next].kind < WEFT_WAIT_POLLING)
                ticks -= waits->waits[next].span.end - waits->waits[next].span.start;
        }
        add_to(&sums[2 * (path - table->paths) + survey->is_tiny[step]], ticks,
               roles & WEFT_ROLE_POLL
                   ? weft_call_table_count_repeats(table, &(WeftCall){.step = step})
                   : 1,
               (WeftInstance){survey->id, step});
    }
    add_sums(survey, sums);
}

/* Some producers record no completions at all. */
static void
find_loose_ends(const Survey *survey, WeftSide side)
{
    const WeftModel *model = survey->turns->model;
    const WeftMessageEnds *ends = &model->locations[survey->id].ends[side];
    const gboolean knows_completions = model->n_sites > 0 || ends->pending.width > 0;

    if (ends->traits.width == 0 && (side != WEFT_SENDS || model->totals.unmatched[WEFT_SENDS] == 0))
        return;
    for (WeftMessageEnd end = {survey->id, side, 0}; end.row < ends->posted.length; end.row++) {
        const guint32 turn = survey->turns->lists[survey->id].postings[side][end.row];

        if (side == WEFT_SENDS && weft_message_table_is_left_open(model, end))
            count_at(survey, &survey->habits->unreceived, turn);
        else if (weft_message_table_get_traits(model, end) & WEFT_END_UNFINISHED &&
                 knows_completions && weft_column_get(&ends->skipped, end.row) == 0)
            count_at(survey, &survey->habits->unfinished, turn);
    }
}

static void
find_loose_parts(const Survey *survey)
{
    const WeftColumn *operations = &survey->turns->model->locations[survey->id].parts.operation;

    for (WeftRow row = 0; operations->width > 1 && row < operations->length; row++) {
        if (weft_column_get(operations, row) & WEFT_PART_UNFINISHED)
            count_at(survey, &survey->habits->unfinished,
                     survey->turns->lists[survey->id].postings[WEFT_BOND_PART][row]);
    }
}

#define LEDGERS(habits)                                                                            \
    {                                                                                              \
        &(habits)->transfers, &(habits)->polls, &(habits)->tiny, &(habits)->mergeable,             \
            &(habits)->io, &(habits)->unfinished, &(habits)->unreceived                            \
    }

WeftHabits
weft_habits_find(const WeftTurns *turns, const WeftWaits *waits, WeftProgress *progress)
{
    WeftHabits habits = {0};
    WeftLedger *const ledgers[] = LEDGERS(&habits);

    for (WeftLocationId id = 0;
         id < turns->model->n_locations && !weft_progress_is_cancelled(progress); id++) {
        g_auto(WeftBulk) is_tiny = weft_bulk_new(turns->model->locations[id].calls.time.length + 1);
        const Survey survey = {turns, waits, &habits, id, is_tiny.bytes};

        find_tiny(&survey);
        sum_calls(&survey);
        find_loose_ends(&survey, WEFT_SENDS);
        find_loose_ends(&survey, WEFT_RECEIVES);
        find_loose_parts(&survey);
    }
    for (guint i = 0; i < G_N_ELEMENTS(ledgers); i++)
        weft_ledger_sort(ledgers[i]);
    return habits;
}

void
weft_habits_clear(WeftHabits *habits)
{
    WeftLedger *const ledgers[] = LEDGERS(habits);

    for (guint i = 0; i < G_N_ELEMENTS(ledgers); i++)
        weft_ledger_clear(ledgers[i]);
}

void
weft_habits_pass(WeftTape *tape, WeftHabits *habits)
{
    WeftLedger *const ledgers[] = LEDGERS(habits);

    weft_tape_pass(tape, habits);
    for (guint i = 0; i < G_N_ELEMENTS(ledgers); i++)
        weft_ledger_pass(tape, ledgers[i]);
}

static WeftTicks
get_no_gap(WeftReplay *replay, WeftTurnId id)
{
    return 0;
}

/* Where the program could have gone on with something else, or a wildcard could have matched
 * otherwise, nothing is claimed. */
static gboolean
binds_unbuffered(WeftReplay *replay, const WeftBond *bond, WeftTicks *lag)
{
    const WeftTurns *turns = replay->turns;
    const WeftTurnId posting = {bond->own.location,
                                turns->lists[bond->own.location].postings[bond->kind][bond->row]};
    const gboolean is_send = bond->kind == WEFT_BOND_SEND;
    const WeftMessageEnd receive = {is_send ? bond->other.location : bond->own.location,
                                    WEFT_RECEIVES, is_send ? bond->other_row : bond->row};

    if (weft_roles_of_path(turns->roles, weft_turns_get_path(turns, bond->own)) &
            (WEFT_ROLE_POLL | WEFT_ROLE_ANY) ||
        (bond->kind != WEFT_BOND_PART && turns->model->traits & WEFT_END_ANY_SOURCE &&
         weft_message_table_get_traits(turns->model, receive) & WEFT_END_ANY_SOURCE))
        return FALSE;
    return is_send ? !(weft_roles_of_path(turns->roles, weft_turns_get_path(turns, posting)) &
                       WEFT_ROLE_BUFFERED) &&
                         weft_category_is_mpi(weft_turns_get_path(turns, bond->own)->category)
                   : weft_bond_is_certain(turns, bond);
}

GArray *
weft_habits_find_unsafe_cycle(const WeftTurns *turns, WeftProgress *progress)
{
    WeftReplay replay = {turns, get_no_gap, NULL, binds_unbuffered, TRUE, progress};
    gboolean has_send = FALSE;

    weft_replay_run(&replay);
    for (guint i = 0; replay.cycle && i < replay.cycle->len; i++)
        has_send |= g_array_index(replay.cycle, WeftBond, i).kind == WEFT_BOND_SEND;

    GArray *cycle = has_send ? g_steal_pointer(&replay.cycle) : NULL;
    weft_replay_clear(&replay);
    return cycle;
}
