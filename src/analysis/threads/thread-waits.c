#include "config.h"

#include "analysis/threads/thread-waits.h"

#include "trace/team-table.h"
#include "trace/workers.h"

/* The last step of a member in one barrier. It has run all its tasks by then. */
typedef struct {
    WeftSpan span;
    guint32 step;
} Arrival;

/* A worker's part in a team. */
typedef struct {
    WeftSpan span;
    WeftTicks fork;
    WeftLocationId master;
} Shift;

typedef struct {
    const WeftModel *model;
    WeftSpan phase;
    WeftWaitList *lists;
    WeftStore *store;
} Work;

/* The first four hold an array for each thread of the process. */
typedef struct {
    const WeftModel *model;
    WeftLocationId first;
    GPtrArray *found;
    GPtrArray *shifts;
    GPtrArray *arrivals; /* in the team in hand */
    GPtrArray *levels;   /* By path: how many parallel regions it holds. */
} Search;

static void
add(const Search *search, WeftLocationId id, WeftWait wait)
{
    wait.communicator = WEFT_NONE;
    if (wait.span.end > wait.span.start)
        g_array_append_val(search->found->pdata[id - search->first], wait);
}

/* Until the latest thing happens elsewhere that lets it go on during this step. */
static void
add_linked(const Search *search, WeftLocationId id, WeftRow step, WeftTeamRole role)
{
    const WeftModel *model = search->model;
    const WeftSpan span = weft_call_table_get_step_span(&model->locations[id].calls, step);
    WeftWait wait = {{span.start, span.start}, .step = (guint32)step};

    for (WeftRow row = weft_team_table_find_link_after(model, id, span.start);
         row < model->locations[id].links.end && model->links[row].span.end <= span.end; row++) {
        const WeftThreadLink *link = &model->links[row];

        if ((link->kind == WEFT_THREAD_LINK_LOCK) != (role == WEFT_TEAM_ROLE_LOCK) ||
            (link->kind == WEFT_THREAD_LINK_COMPLETION && role != WEFT_TEAM_ROLE_TASK_WAIT) ||
            link->span.start <= wait.span.end || link->source == id)
            continue;
        wait.span.end = link->span.start;
        wait.cause = link->source;
        wait.kind = role == WEFT_TEAM_ROLE_LOCK ? WEFT_WAIT_LOCK : WEFT_WAIT_TASK;
    }
    add(search, id, wait);
}

/* @level is how many teams it is in. What lies in a nested region is left to that one's team. */
static void
search_member(const Search *search, const WeftTeamMember *member, guint32 level)
{
    const WeftCallTable *table = &search->model->locations[member->location].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, member->span);
    const guint32 *levels = search->levels->pdata[member->location - search->first];
    GArray *arrivals =
        g_array_set_size(search->arrivals->pdata[member->location - search->first], 0);

    for (WeftRow step = steps.first; step < steps.end; step++) {
        const WeftPathId id = (WeftPathId)weft_column_get(&table->path, step);
        const WeftTeamRole role = weft_model_get_team_role(search->model, &table->paths[id]);
        const WeftSpan span = weft_call_table_get_step_span(table, step);

        if (role == WEFT_TEAM_ROLE_NONE || role == WEFT_TEAM_ROLE_TASK ||
            role == WEFT_TEAM_ROLE_PARALLEL || span.start < member->span.start ||
            MAX(levels[id], 1) != level)
            continue;
        if (role != WEFT_TEAM_ROLE_BARRIER ||
            (step + 1 < table->time.length &&
             weft_call_table_get_step_path(table, step + 1)->depth > table->paths[id].depth))
            add_linked(search, member->location, step, role);
        else if (span.start < member->span.end || span.end == span.start)
            g_array_append_vals(arrivals, &(Arrival){span, (guint32)step}, 1);
    }
}

static const Arrival *
get_arrival(const Search *search, const WeftTeamMember *member, guint position)
{
    const GArray *arrivals = search->arrivals->pdata[member->location - search->first];

    return position < arrivals->len ? &g_array_index(arrivals, Arrival, position) : NULL;
}

/* FALSE if no member has that many. One that never comes holds up the others to the end. */
static gboolean
search_barrier(const Search *search, const WeftTeam *team, guint position)
{
    const WeftTeamMember *members = weft_team_get_members(search->model, team);
    WeftTicks latest = -1;
    WeftLocationId last = WEFT_NONE;
    gboolean is_met = FALSE;

    for (guint32 i = 0; i < team->n_members; i++) {
        const Arrival *arrival = get_arrival(search, &members[i], position);
        const WeftTicks time = arrival ? arrival->span.start : members[i].span.end;

        is_met |= arrival != NULL;
        last = time > latest ? members[i].location : last;
        latest = MAX(latest, time);
    }
    for (guint32 i = 0; i < team->n_members; i++) {
        const Arrival *arrival = get_arrival(search, &members[i], position);

        if (arrival)
            add(search, members[i].location,
                (WeftWait){{arrival->span.start, MIN(arrival->span.end, latest)},
                           .step = arrival->step,
                           last,
                           .kind = WEFT_WAIT_TEAM_BARRIER});
    }
    return is_met;
}

static void
search_team(const Search *search, const WeftTeam *team)
{
    const WeftTeamMember *members = weft_team_get_members(search->model, team);

    for (guint32 i = 0; i < team->n_members; i++) {
        search_member(search, &members[i], i == 0 ? team->depth + 1 : 1);
        if (i > 0)
            g_array_append_vals(search->shifts->pdata[members[i].location - search->first],
                                &(Shift){members[i].span, team->span.start, members->location}, 1);
    }
    for (guint position = 0; search_barrier(search, team, position);)
        position++;
}

static void
add_idleness(const Search *search, WeftLocationId id, WeftSpan whole)
{
    GArray *shifts = search->shifts->pdata[id - search->first];
    WeftTicks since = whole.start;

    g_array_sort(shifts, weft_compare_starts);
    if (shifts->len > 0)
        g_array_append_vals(shifts, &(Shift){{whole.end, whole.end}, whole.end, search->first}, 1);
    for (guint i = 0; i < shifts->len; i++) {
        const Shift *shift = &g_array_index(shifts, Shift, i);
        WeftRow step = 0;

        weft_call_table_find_step(&search->model->locations[id].calls, since, &step);
        add(search, id,
            (WeftWait){{since, shift->fork},
                       .step = (guint32)step,
                       shift->master,
                       .kind = WEFT_WAIT_FORK});
        since = MAX(since, shift->span.end);
    }
}

static guint32 *
list_levels(const WeftModel *model, const WeftCallTable *table)
{
    guint32 *levels = g_new0(guint32, table->n_paths + 1);

    for (WeftPathId id = 0; id < table->n_paths; id++) {
        if (table->paths[id].depth > 0)
            levels[id] =
                levels[table->paths[id].parent] +
                (weft_model_get_team_role(model, &table->paths[id]) == WEFT_TEAM_ROLE_PARALLEL);
    }
    return levels;
}

static GPtrArray *
new_arrays(guint32 count, guint element_size)
{
    GPtrArray *arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    while (arrays->len < count)
        g_ptr_array_add(arrays, g_array_new(FALSE, FALSE, element_size));
    return arrays;
}

static void
search_process(const Work *work, const WeftProcess *process)
{
    const WeftModel *model = work->model;
    const WeftLocation *locations = &model->locations[process->first_location];
    g_autoptr(GPtrArray) found = new_arrays(process->n_locations, sizeof(WeftWait));
    g_autoptr(GPtrArray) shifts = new_arrays(process->n_locations, sizeof(Shift));
    g_autoptr(GPtrArray) arrivals = new_arrays(process->n_locations, sizeof(Arrival));
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);
    const Search search = {model, process->first_location, found, shifts, arrivals, levels};

    for (guint32 i = 0; i < process->n_locations && process->n_threads > 1; i++)
        g_ptr_array_add(levels, list_levels(model, &locations[i].calls));
    for (guint32 i = 0; i < levels->len; i++) {
        for (WeftRow row = locations[i].teams.first; row < locations[i].teams.end; row++)
            search_team(&search, &model->teams[row]);
    }
    for (guint32 i = 0; i < process->n_locations; i++) {
        add_idleness(&search, search.first + i,
                     (WeftSpan){MAX(work->phase.start, locations->calls.span.start),
                                MIN(work->phase.end, locations->calls.span.end)});

        GArray *own = found->pdata[i];
        g_array_sort(own, weft_compare_starts);
        work->lists[search.first + i] = weft_wait_list_make(
            (const WeftWait *)(gconstpointer)own->data, own->len, FALSE, work->store);
    }
}

static void
search_processes(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;

    for (gsize id; weft_tasks_take(tasks, &id);)
        search_process(work, &work->model->processes[id]);
}

WeftWaitList *
weft_thread_waits_find(const WeftModel *model, WeftSpan phase, WeftStore *store)
{
    Work work = {model, phase, g_new0(WeftWaitList, model->n_locations + 1), store};

    weft_workers_run(model->n_processes, search_processes, &work);
    return work.lists;
}
