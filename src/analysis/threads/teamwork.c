#include "config.h"

#include "analysis/threads/teamwork.h"

#include "analysis/subject.h"
#include "trace/team-table.h"

enum {
    /* How many steps back from the end of a wait its culprit is looked for. */
    MAX_STEPS_BACK = 32,
    MAX_HOPS = 4,
};

typedef struct {
    const WeftWaits *waits;
    const WeftModel *model;
    const guint8 *roles;
    WeftTeamwork *teamwork;
    WeftIdMap positions; /* Among the imbalances, by parallel region. */
} Finder;

static void
charge(const Finder *finder, WeftLoss *loss, double cost, WeftInstance place, WeftInstance culprit)
{
    loss->cost += cost;
    weft_ledger_add(&loss->places, weft_place_of_path(weft_instance_get_path(finder->model, place)),
                    cost, place);
    weft_ledger_add(&loss->culprits,
                    weft_place_of_path(weft_instance_get_path(finder->model, culprit)), cost,
                    culprit);
}

/* The step that takes most of @span, among its last ones. */
static WeftInstance
find_longest(const WeftModel *model, WeftLocationId id, WeftSpan span)
{
    const WeftCallTable *table = &model->locations[id].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, span);
    WeftInstance longest = {id, 0};
    WeftTicks most = 0;

    for (WeftRow step = steps.end - MIN(steps.end - steps.first, MAX_STEPS_BACK); step < steps.end;
         step++) {
        const WeftSpan own = weft_call_table_get_step_span(table, step);
        const WeftTicks ticks = weft_span_measure_within(own, span);

        longest.step = ticks > most ? step : longest.step;
        most = MAX(most, ticks);
    }
    return longest;
}

/* The thread that ends a wait may itself have waited for a task. */
static WeftInstance
find_culprit(const Finder *finder, const WeftWait *wait)
{
    WeftInstance culprit = find_longest(finder->model, wait->cause, wait->span);

    for (guint hop = 0; hop < MAX_HOPS; hop++) {
        const WeftWaitList *list = &finder->waits->thread_lists[culprit.location];
        const guint32 next =
            weft_wait_list_count_ended(list, weft_instance_get_span(finder->model, culprit).start);

        if (next == list->length || list->waits[next].step != culprit.step ||
            list->waits[next].kind != WEFT_WAIT_TASK)
            break;
        culprit = find_longest(finder->model, list->waits[next].cause, list->waits[next].span);
    }
    return culprit;
}

static WeftLoss *
get_imbalance(Finder *finder, WeftInstance instance)
{
    const WeftCallTable *table = &finder->model->locations[instance.location].calls;
    const WeftPath *path = weft_team_table_find_region(
        finder->model, table, weft_instance_get_path(finder->model, instance));
    const WeftRegionId region = path ? path->region : WEFT_NONE;
    GArray *imbalances = finder->teamwork->imbalances;

    if (weft_id_map_lookup(&finder->positions, region) == WEFT_ID_ABSENT) {
        weft_id_map_insert(&finder->positions, region, imbalances->len);
        g_array_set_size(imbalances, imbalances->len + 1);
    }
    return &g_array_index(imbalances, WeftLoss, weft_id_map_lookup(&finder->positions, region));
}

/* A thread that is late at a barrier because it communicates, waits for a lock or is slow to start,
 * passes that on.
 */
static void
add_wait(Finder *finder, WeftLocationId id, const WeftWait *wait, guint32 n_threads)
{
    const WeftModel *model = finder->model;
    const double cost = (double)(wait->span.end - wait->span.start) / n_threads;
    const WeftInstance waiter = {id, wait->step};
    const WeftInstance culprit = find_culprit(finder, wait);
    const WeftPath *path = weft_instance_get_path(model, culprit);

    if (wait->kind == WEFT_WAIT_LOCK) {
        charge(finder, &finder->teamwork->locks, cost, waiter, culprit);
    } else if (weft_roles_of_path(finder->roles, path)) {
        charge(finder, &finder->teamwork->communicating, cost, culprit, culprit);
        finder->teamwork->waiting_for_ranks +=
            (double)weft_wait_list_measure(&finder->waits->lists[wait->cause], wait->span) /
            n_threads;
    } else if (weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_LOCK) {
        charge(finder, &finder->teamwork->locks, cost, culprit, culprit);
    } else if (path->category == WEFT_CATEGORY_IDLE) {
        charge(finder, &finder->teamwork->overhead, cost, waiter, culprit);
    } else {
        WeftLoss *loss = get_imbalance(finder, waiter);

        charge(finder, loss, cost, waiter, culprit);
        loss->for_tasks += wait->kind == WEFT_WAIT_TASK ||
                                   (weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_TASK)
                               ? cost
                               : 0;
    }
}

/* The step that enters its parallel region; failing that, its first. */
static WeftInstance
find_first_step(const WeftModel *model, const WeftTeamMember *member)
{
    const WeftCallTable *table = &model->locations[member->location].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, member->span);

    for (WeftRow step = MAX(steps.first, 1); step < steps.end; step++) {
        const WeftPath *path = weft_call_table_get_step_path(table, step);

        if (weft_call_table_is_entry(table, step) &&
            weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_PARALLEL &&
            weft_call_table_get_step_span(table, step).start >= member->span.start)
            return (WeftInstance){member->location, step};
    }
    return (WeftInstance){member->location, MIN(steps.first, table->time.length - 1)};
}

/* What a thread spends in the runtime beyond its waits. Before an ordered block, that is a wait
 * whose cause the trace does not tell. */
static void
add_rests(const Finder *finder, WeftLocationId id, guint32 n_threads)
{
    const WeftModel *model = finder->model;
    const WeftCallTable *table = &model->locations[id].calls;
    const WeftWaitList *list = &finder->waits->thread_lists[id];
    guint32 next = 0;

    for (WeftInstance own = {id, 0}; own.step < table->time.length; own.step++) {
        const WeftPath *path = weft_call_table_get_step_path(table, own.step);
        const WeftSpan span = weft_call_table_get_step_span(table, own.step);
        WeftTicks ticks = span.end - span.start;

        for (; next < list->length && list->waits[next].step <= own.step; next++)
            ticks -= list->waits[next].step == own.step
                         ? list->waits[next].span.end - list->waits[next].span.start
                         : 0;
        if (ticks <= 0 || path->category != WEFT_CATEGORY_WAITING ||
            weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_NONE ||
            own.step + 1 == table->time.length)
            continue;
        charge(finder,
               weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_LOCK
                   ? &finder->teamwork->locks
                   : &finder->teamwork->overhead,
               (double)ticks / n_threads, own, own);
    }
}

/* Nested teams may take up the threads that an outer one leaves. */
static void
add_team(const Finder *finder, const WeftTeam *team, guint32 n_threads, gboolean nests)
{
    const WeftTeamMember *members = weft_team_get_members(finder->model, team);
    const WeftInstance place = find_first_step(finder->model, members);
    WeftTicks outside = 0;

    for (guint32 i = 0; i < team->n_members; i++)
        outside += MAX(members[i].span.start - team->span.start, 0) +
                   MAX(team->span.end - members[i].span.end, 0);
    if (outside > 0)
        charge(finder, &finder->teamwork->overhead, (double)outside / n_threads, place, place);
    if (team->n_members < n_threads && team->depth == 0 && !nests)
        charge(finder, &finder->teamwork->small_teams,
               (double)(team->span.end - team->span.start) * (n_threads - team->n_members) /
                   n_threads,
               place, place);
}

static void
add_teams(const Finder *finder, const WeftProcess *process)
{
    const WeftLocation *first = &finder->model->locations[process->first_location];
    gboolean nests = FALSE;

    for (const WeftLocation *master = first; master < first + process->n_locations; master++) {
        for (WeftRow row = master->teams.first; row < master->teams.end; row++)
            nests |= master > first || (finder->model->teams[row].depth > 0 &&
                                        finder->model->teams[row].n_members > 1);
    }
    for (const WeftLocation *master = first; master < first + process->n_locations; master++) {
        for (WeftRow row = master->teams.first; row < master->teams.end; row++)
            add_team(finder, &finder->model->teams[row], process->n_threads, nests);
    }
}

/* @next is the master's part in the team that follows, or NULL. */
static void
add_gap(const Finder *finder, WeftLocationId id, WeftSpan gap, const WeftTeamMember *next,
        double idle_share)
{
    const WeftCallTable *table = &finder->model->locations[id].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, gap);
    WeftTeamwork *teamwork = finder->teamwork;

    if (gap.end <= gap.start || steps.first == steps.end)
        return;

    const WeftInstance landmark =
        next ? find_first_step(finder->model, next) : (WeftInstance){WEFT_NONE};
    teamwork->waiting_for_ranks +=
        idle_share * (double)weft_wait_list_measure(&finder->waits->lists[id], gap);
    for (WeftInstance own = {id, steps.first}; own.step < steps.end; own.step++) {
        const WeftSpan span = weft_call_table_get_step_span(table, own.step);
        const WeftPath *path = weft_call_table_get_step_path(table, own.step);
        const WeftRoles roles = weft_roles_of_path(finder->roles, path);
        const double cost = idle_share * (double)(weft_span_measure_within(span, gap));

        if (cost <= 0 || roles & (WEFT_ROLE_INIT | WEFT_ROLE_FINALIZE) ||
            path->category == WEFT_CATEGORY_UNRECORDED || path->category == WEFT_CATEGORY_IDLE)
            continue;
        charge(finder, roles ? &teamwork->communicating : &teamwork->serial, cost,
               roles || !next ? own : landmark, own);
    }
}

/* Only the first thread's own teams count: what other threads fork may be meant to run beside it.
 */
static void
add_gaps(const Finder *finder, const WeftProcess *process)
{
    const WeftModel *model = finder->model;
    const WeftRowRange teams = model->locations[process->first_location].teams;
    const double idle_share = 1 - 1.0 / process->n_threads;
    WeftSpan rest = finder->waits->phase;

    for (const WeftTeam *team = &model->teams[teams.first]; team < &model->teams[teams.end];
         team++) {
        if (team->span.start < rest.start)
            continue;
        add_gap(finder, process->first_location,
                (WeftSpan){rest.start, MIN(team->span.start, rest.end)},
                weft_team_get_members(model, team), idle_share);
        rest.start = team->span.end;
    }
    if (teams.first < teams.end)
        add_gap(finder, process->first_location, rest, NULL, idle_share);
}

static void
sort_loss(WeftLoss *loss)
{
    weft_ledger_sort(&loss->places);
    weft_ledger_sort(&loss->culprits);
}

static void
clear_loss(gpointer data)
{
    weft_ledger_clear(&((WeftLoss *)data)->places);
    weft_ledger_clear(&((WeftLoss *)data)->culprits);
}

static int
compare_losses(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftLoss *)b)->cost, ((const WeftLoss *)a)->cost);
}

WeftTeamwork
weft_teamwork_find(const WeftWaits *waits, const guint8 *roles)
{
    const WeftModel *model = waits->model;
    WeftTeamwork teamwork = {g_array_new(FALSE, TRUE, sizeof(WeftLoss))};
    Finder finder = {waits, model, roles, &teamwork};

    g_array_set_clear_func(teamwork.imbalances, clear_loss);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftProcess *process = &model->processes[model->locations[id].process];
        const WeftWaitList *list = &waits->thread_lists[id];

        for (const WeftWait *wait = list->waits; wait < list->waits + list->length; wait++) {
            if (wait->kind != WEFT_WAIT_FORK)
                add_wait(&finder, id, wait, process->n_threads);
        }
        if (process->n_threads > 1)
            add_rests(&finder, id, process->n_threads);
        if (id == process->first_location && process->n_threads > 1) {
            add_teams(&finder, process);
            add_gaps(&finder, process);
        }
    }
    weft_id_map_clear(&finder.positions);
    g_array_sort(teamwork.imbalances, compare_losses);
    for (guint i = 0; i < teamwork.imbalances->len; i++)
        sort_loss(&g_array_index(teamwork.imbalances, WeftLoss, i));
    sort_loss(&teamwork.locks);
    sort_loss(&teamwork.overhead);
    sort_loss(&teamwork.small_teams);
    sort_loss(&teamwork.serial);
    sort_loss(&teamwork.communicating);
    return teamwork;
}

void
weft_teamwork_clear(WeftTeamwork *teamwork)
{
    g_clear_pointer(&teamwork->imbalances, g_array_unref);
    clear_loss(&teamwork->locks);
    clear_loss(&teamwork->overhead);
    clear_loss(&teamwork->small_teams);
    clear_loss(&teamwork->serial);
    clear_loss(&teamwork->communicating);
}

static void
pass_loss(WeftTape *tape, WeftLoss *loss)
{
    weft_ledger_pass(tape, &loss->places);
    weft_ledger_pass(tape, &loss->culprits);
}

void
weft_teamwork_pass(WeftTape *tape, WeftTeamwork *teamwork)
{
    weft_tape_pass(tape, teamwork);
    teamwork->imbalances = weft_tape_pass_array(tape, teamwork->imbalances, sizeof(WeftLoss));
    g_array_set_clear_func(teamwork->imbalances, clear_loss);
    for (guint i = 0; i < teamwork->imbalances->len; i++)
        pass_loss(tape, &g_array_index(teamwork->imbalances, WeftLoss, i));
    pass_loss(tape, &teamwork->locks);
    pass_loss(tape, &teamwork->overhead);
    pass_loss(tape, &teamwork->small_teams);
    pass_loss(tape, &teamwork->serial);
    pass_loss(tape, &teamwork->communicating);
}

WeftInstance
weft_teamwork_find_construct(const WeftModel *model, WeftInstance instance)
{
    const WeftPath *path = weft_instance_get_path(model, instance);

    if (path->depth > 1 && weft_model_get_team_role(model, path) == WEFT_TEAM_ROLE_BARRIER)
        instance.step =
            weft_subject_for_step(model, instance.location, instance.step, path->depth - 1).row;
    return instance;
}
