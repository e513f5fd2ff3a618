/* OTF2 names a team by its members, and each member's Nth part in it is the same run of a region.
 */
#include "config.h"

#include "trace/team-table.h"

#include "trace/id-map.h"
#include "trace/thread-links.h"

typedef struct {
    WeftTeamMember member;
    guint32 team;
    gboolean is_master;
} Part;

typedef struct {
    WeftModel *model;
    GArray *teams; /* Of the process in hand, as they are first seen. */
    GArray *parts;
    WeftIdMap positions; /* by the archive's id and the repetition */
    GArray *all_teams;
    GArray *all_members;
} Builder;

static WeftTeam *
get_team(const Builder *builder, guint32 position)
{
    return &g_array_index(builder->teams, WeftTeam, position);
}

static guint32
find_team(Builder *builder, WeftIdMap *repetitions, guint64 id)
{
    /* An absent one counts up from 0. */
    const guint64 repetition = weft_id_map_lookup(repetitions, id) + 1;
    const guint64 key = weft_id_pair((guint32)id, (guint32)repetition);
    const guint64 position = weft_id_map_lookup(&builder->positions, key);

    weft_id_map_insert(repetitions, id, repetition);
    if (position != WEFT_ID_ABSENT)
        return (guint32)position;
    weft_id_map_insert(&builder->positions, key, builder->teams->len);
    return g_array_set_size(builder->teams, builder->teams->len + 1)->len - 1;
}

/* @teams_of_events gets the innermost team at each. */
static void
read_location(Builder *builder, WeftLocationId id, guint32 *teams_of_events)
{
    const WeftLocation *location = &builder->model->locations[id];
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_auto(WeftIdMap) repetitions = {0};
    guint32 ended = WEFT_NONE;

    for (WeftRow row = 0; row < location->n_thread_events; row++) {
        const WeftThreadEvent *event = &location->thread_events[row];
        const WeftTicks time = location->calls.span.start + event->time;
        Part *inner = open->len > 0 ? &g_array_index(builder->parts, Part,
                                                     g_array_index(open, guint, open->len - 1))
                                    : NULL;

        teams_of_events[row] = inner ? inner->team : WEFT_NONE;
        if (event->kind == WEFT_THREAD_TEAM_BEGIN) {
            const Part part = {{{time, location->calls.span.end}, id},
                               find_team(builder, &repetitions, event->key),
                               row > 0 && event[-1].kind == WEFT_THREAD_FORK};

            if (part.is_master)
                *get_team(builder, part.team) = (WeftTeam){
                    {location->calls.span.start + event[-1].time, location->calls.span.end},
                    .depth = open->len};
            g_array_append_val(open, builder->parts->len);
            g_array_append_val(builder->parts, part);
        } else if (event->kind == WEFT_THREAD_TEAM_END && inner) {
            inner->member.span.end = time;
            ended = inner->is_master ? inner->team : WEFT_NONE;
            g_array_set_size(open, open->len - 1);
        } else if (event->kind == WEFT_THREAD_JOIN && ended != WEFT_NONE) {
            get_team(builder, ended)->span.end = time;
            ended = WEFT_NONE;
        }
    }
}

/* A team's workers count from its fork to its join. Each change is twice its time, and 1 for a
 * start. */
static guint32
count_threads(const Builder *builder)
{
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(WeftTicks));
    gint64 count = 1;
    gint64 most = 1;
    gboolean nests = FALSE;

    for (guint32 i = 0; i < builder->teams->len; i++) {
        most = MAX(most, get_team(builder, i)->n_members);
        nests |= get_team(builder, i)->depth > 0;
    }
    for (guint32 i = 0; i < builder->teams->len && nests; i++) {
        for (guint32 worker = 1; worker < get_team(builder, i)->n_members; worker++)
            g_array_append_vals(changes,
                                (WeftTicks[]){2 * get_team(builder, i)->span.start + 1,
                                              2 * get_team(builder, i)->span.end},
                                2);
    }
    g_array_sort(changes, weft_compare_ticks);
    for (guint i = 0; i < changes->len; i++) {
        count += g_array_index(changes, WeftTicks, i) % 2 ? 1 : -1;
        most = MAX(most, count);
    }
    return (guint32)most;
}

/* The parts come by location and time, so the masters' are in the order that the teams need. A team
 * whose master is not in the trace is left out. */
static void
commit(Builder *builder)
{
    const Part *parts = (const Part *)(gconstpointer)builder->parts->data;
    g_autofree guint32 *n_placed = g_new0(guint32, builder->teams->len + 1);

    for (guint i = 0; i < builder->parts->len; i++)
        get_team(builder, parts[i].team)->n_members++;
    for (guint i = 0; i < builder->parts->len; i++) {
        WeftTeam *team = get_team(builder, parts[i].team);
        WeftRowRange *own = &builder->model->locations[parts[i].member.location].teams;

        if (!parts[i].is_master || n_placed[parts[i].team] > 0)
            continue;
        team->first_member = builder->all_members->len;
        g_array_set_size(builder->all_members, builder->all_members->len + team->n_members);
        g_array_index(builder->all_members, WeftTeamMember, team->first_member) = parts[i].member;
        n_placed[parts[i].team] = 1;
        *own = (WeftRowRange){own->first < own->end ? own->first : builder->all_teams->len,
                              builder->all_teams->len + 1};
        g_array_append_vals(builder->all_teams, team, 1);
    }
    for (guint i = 0; i < builder->parts->len; i++) {
        if (n_placed[parts[i].team] == 0)
            continue;

        WeftTeamMember *members = &g_array_index(builder->all_members, WeftTeamMember,
                                                 get_team(builder, parts[i].team)->first_member);
        if (members->location != parts[i].member.location)
            members[n_placed[parts[i].team]++] = parts[i].member;
    }
}

static void
build_process(Builder *builder, WeftProcess *process, GArray *links)
{
    g_autoptr(GPtrArray) teams_of_events = g_ptr_array_new_with_free_func(g_free);

    g_array_set_size(builder->teams, 0);
    g_array_set_size(builder->parts, 0);
    for (guint32 i = 0; i < process->n_locations; i++) {
        WeftLocation *location = &builder->model->locations[process->first_location + i];

        location->teams = (WeftRowRange){0};
        g_ptr_array_add(teams_of_events, g_new0(guint32, location->n_thread_events + 1));
        read_location(builder, process->first_location + i, teams_of_events->pdata[i]);
    }
    weft_id_map_clear(&builder->positions);
    commit(builder);
    process->n_threads = count_threads(builder);
    weft_thread_links_find(builder->model, process, (guint32 *const *)teams_of_events->pdata,
                           links);
}

void
weft_team_table_build(WeftModel *model)
{
    g_autoptr(GArray) teams = g_array_new(FALSE, TRUE, sizeof(WeftTeam));
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_autoptr(GArray) all_teams = g_array_new(FALSE, FALSE, sizeof(WeftTeam));
    g_autoptr(GArray) all_members = g_array_new(FALSE, TRUE, sizeof(WeftTeamMember));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftThreadLink));
    Builder builder = {model, teams, parts, {0}, all_teams, all_members};

    model->totals.tasks = 0;
    for (WeftProcessId id = 0; id < model->n_processes; id++)
        build_process(&builder, &model->processes[id], links);
    model->n_teams = all_teams->len;
    model->teams = weft_store_copy_array(model->store, WeftTeam, all_teams);
    model->n_team_members = all_members->len;
    model->team_members = weft_store_copy_array(model->store, WeftTeamMember, all_members);
    model->n_links = links->len;
    model->links = weft_store_copy_array(model->store, WeftThreadLink, links);
    for (WeftRow row = 0; row < model->n_links; row++)
        model->link_kinds |= 1U << model->links[row].kind;
}

WeftRow
weft_team_table_find_after(const WeftModel *model, WeftLocationId master, WeftTicks time)
{
    WeftRowRange rows = model->locations[master].teams;

    while (rows.first < rows.end) {
        const WeftRow middle = rows.first + (rows.end - rows.first) / 2;

        rows = model->teams[middle].span.start <= time ? (WeftRowRange){middle + 1, rows.end}
                                                       : (WeftRowRange){rows.first, middle};
    }
    return rows.first;
}

WeftRow
weft_team_table_find_link_after(const WeftModel *model, WeftLocationId location, WeftTicks time)
{
    WeftRowRange rows = model->locations[location].links;

    while (rows.first < rows.end) {
        const WeftRow middle = rows.first + (rows.end - rows.first) / 2;

        rows = model->links[middle].span.end <= time ? (WeftRowRange){middle + 1, rows.end}
                                                     : (WeftRowRange){rows.first, middle};
    }
    return rows.first;
}

const WeftPath *
weft_team_table_find_region(const WeftModel *model, const WeftCallTable *table,
                            const WeftPath *path)
{
    while (path->depth > 0 && weft_model_get_team_role(model, path) != WEFT_TEAM_ROLE_PARALLEL)
        path = &table->paths[path->parent];
    return path->depth > 0 ? path : NULL;
}
