#include "config.h"

#include "trace/packed/schedule.h"

enum {
    EVENTS_PER_TURN = 1 << 16,
    /* A wait gives up one of so many parts for a lag that arose elsewhere. With more, a rank whose
     * means are a little too short would move all its waiting into its receives. */
    FOREIGN_PARTS = 32,
};

struct WeftSchedule {
    WeftBytes *delays; /* by location */
    gsize n_locations;
};

typedef struct Runner Runner;

/* Sends that are not yet received, from one rank to another with one communicator and tag. */
typedef struct {
    GArray *times;
    guint n_received;
    Runner *waiting;
} Channel;

/* One collective, or one start or end of a team. */
typedef struct {
    guint64 latest;
    guint64 root_time;
    guint32 n_arrived;
    gboolean has_root;
    Runner *waiting;
} Meeting;

typedef enum {
    NEEDS_NOBODY,
    NEEDS_ROOT,
    NEEDS_ALL,
} Need;

typedef struct {
    guint64 key;
    guint32 member;
    guint32 n_members;
    guint64 arrival;
    gboolean is_root;
    Need need;
} Visit;

struct Runner {
    WeftUnfolder *unfolder;
    WeftPace pace;
    WeftBytes *delays;
    guint32 number;
    WeftProcessId process;
    guint64 begin; /* of its latest collective */
    gboolean has_forked;
    /* While it stands at an event. */
    const WeftUnfolded *event;
    guint64 time;
    Visit visit;
    gboolean has_arrived;
    guint64 turn; /* of its meeting */
    gboolean is_let_go;
    Runner **queue; /* That it waits in, or NULL. */
    Runner *next;
};

typedef struct {
    const WeftCatalog *catalog;
    Runner *runners;
    gsize n_runners;
    Runner *ready;
    WeftIdMap channel_of_key; /* These give positions in the arrays. */
    GPtrArray *channels;
    GArray *vacant_channels;
    WeftIdMap agenda_of_key;
    GPtrArray *agendas; /* Each has the meetings of one kind on one communicator. */
    WeftIdMap turns;
} Plan;

static inline gboolean
may_wait(WeftEventKind kind)
{
    return kind == WEFT_EVENT_MPI_RECV || kind == WEFT_EVENT_MPI_IRECV ||
           kind == WEFT_EVENT_MPI_COLLECTIVE_END || kind == WEFT_EVENT_THREAD_TEAM_BEGIN ||
           kind == WEFT_EVENT_THREAD_TEAM_END;
}

/* The event's time unless it must wait. No wait gets shorter than the shortest that was seen. */
static inline guint64
catch_up(WeftPace *pace, const WeftUnfolded *unfolded)
{
    const WeftStatistic *statistic = unfolded->statistic;

    if (statistic && statistic->is_wait) {
        const guint64 interval = unfolded->event.time - pace->planned;
        const guint64 slack = interval - MIN(interval, (guint64)statistic->least);

        pace->last_debt = (guint)((guintptr)statistic / sizeof(WeftPackSlot) % WEFT_PACE_DEBTS);

        struct WeftPaceDebt *debt = &pace->debts[pace->last_debt];
        if (debt->wait != statistic)
            *debt = (struct WeftPaceDebt){statistic};

        const guint64 gain = MIN(MIN(pace->lag, slack), debt->ticks + interval / FOREIGN_PARTS);
        debt->ticks -= MIN(debt->ticks, gain);
        pace->lag -= gain;
    }
    pace->planned = unfolded->event.time;
    return pace->planned + pace->lag;
}

static inline void
fall_behind(WeftPace *pace, guint64 delay)
{
    pace->lag += delay;
    pace->debts[pace->last_debt].ticks += delay;
}

guint64
weft_pace_next(WeftPace *pace, const WeftUnfolded *unfolded)
{
    catch_up(pace, unfolded);
    if (may_wait(unfolded->event.kind))
        fall_behind(pace, weft_read_number(&pace->delays));
    return pace->planned + pace->lag;
}

static void
enqueue(Runner **queue, Runner *runner)
{
    runner->next = *queue;
    *queue = runner;
}

static void
wake(Plan *plan, Runner **queue)
{
    while (*queue) {
        Runner *runner = *queue;

        *queue = runner->next;
        runner->queue = NULL;
        enqueue(&plan->ready, runner);
    }
}

static gboolean
wait_in(Runner **queue, Runner *runner)
{
    runner->queue = queue;
    enqueue(queue, runner);
    return FALSE;
}

/* NULL if the definitions do not know the peer. */
static Channel *
find_channel(Plan *plan, const Runner *runner, gboolean sends, guint64 *key)
{
    const WeftEvent *event = &runner->event->event;
    const WeftCommunicatorId communicator =
        weft_catalog_find_communicator(plan->catalog, event->message.communicator);
    const WeftRank peer = communicator == WEFT_NONE
                              ? WEFT_NONE
                              : weft_catalog_find_peer(plan->catalog, communicator, runner->process,
                                                       event->message.peer);

    if (peer == WEFT_NONE)
        return NULL;
    *key = weft_id_hash(sends ? weft_id_pair(runner->process, peer)
                              : weft_id_pair(peer, runner->process)) +
           weft_id_pair(communicator, (guint32)event->message.tag);

    guint64 position = weft_id_map_lookup(&plan->channel_of_key, *key);
    if (position != WEFT_ID_ABSENT)
        return plan->channels->pdata[position];
    if (plan->vacant_channels->len > 0) {
        position = g_array_index(plan->vacant_channels, guint64, --plan->vacant_channels->len);
    } else {
        Channel *channel = g_new0(Channel, 1);

        channel->times = g_array_new(FALSE, FALSE, sizeof(guint64));
        position = plan->channels->len;
        g_ptr_array_add(plan->channels, channel);
    }
    weft_id_map_insert(&plan->channel_of_key, *key, position);
    return plan->channels->pdata[position];
}

static void
send_message(Plan *plan, const Runner *runner)
{
    guint64 key;
    Channel *channel = find_channel(plan, runner, TRUE, &key);

    if (channel) {
        g_array_append_vals(channel->times, &runner->time, 1);
        wake(plan, &channel->waiting);
    }
}

/* These return FALSE if the runner must wait; else they may put its time later. */
static gboolean
receive_message(Plan *plan, Runner *runner)
{
    guint64 key;
    Channel *channel = find_channel(plan, runner, FALSE, &key);

    if (!channel)
        return TRUE;
    if (channel->n_received < channel->times->len) {
        const guint64 sent = g_array_index(channel->times, guint64, channel->n_received++);

        runner->time = MAX(runner->time, sent);
    } else if (!runner->is_let_go) {
        return wait_in(&channel->waiting, runner);
    }
    if (channel->n_received == channel->times->len && !channel->waiting) {
        const guint64 position = weft_id_map_remove(&plan->channel_of_key, key);

        channel->n_received = channel->times->len = 0;
        g_array_append_val(plan->vacant_channels, position);
    }
    return TRUE;
}

static Need
find_need(OTF2_CollectiveOp operation, gboolean is_root)
{
    switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLGATHERV:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK:
        return NEEDS_ALL;
    case OTF2_COLLECTIVE_OP_REDUCE:
    case OTF2_COLLECTIVE_OP_GATHER:
        return is_root ? NEEDS_ALL : NEEDS_NOBODY;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
        return NEEDS_ROOT;
    default:
        return NEEDS_NOBODY;
    }
}

/* A visit with no members is none. */
static Visit
plan_collective(const Plan *plan, const Runner *runner)
{
    const WeftCatalog *catalog = plan->catalog;
    const WeftEvent *event = &runner->event->event;
    const OTF2_CollectiveOp operation = (OTF2_CollectiveOp)event->collective.operation;
    const WeftCommunicatorId id =
        weft_catalog_find_communicator(catalog, event->collective.communicator);

    if (id == WEFT_NONE || catalog->model->communicators[id].kind != WEFT_COMMUNICATOR_INTRA ||
        find_need(operation, TRUE) == NEEDS_NOBODY ||
        weft_catalog_find_attribute(catalog, runner->event->values, WEFT_ATTRIBUTE_NEIGHBOURHOOD))
        return (Visit){0};

    const gboolean is_root = weft_catalog_find_peer(catalog, id, runner->process,
                                                    event->collective.root) == runner->process;
    return (Visit){weft_id_pair(event->kind, id),
                   runner->process,
                   catalog->model->communicators[id].n_members,
                   runner->begin,
                   is_root,
                   find_need(operation, is_root)};
}

static Visit
plan_team(const Plan *plan, const Runner *runner)
{
    const WeftGlobalDefinitions *definitions = plan->catalog->definitions;
    const WeftEvent *event = &runner->event->event;
    const guint32 team =
        weft_global_definitions_find(definitions, WEFT_DEFINED_COMMS, event->field[0]);
    const guint32 group =
        team == WEFT_NONE
            ? WEFT_NONE
            : weft_global_definitions_find(
                  definitions, WEFT_DEFINED_GROUPS,
                  WEFT_DEFINITION(definitions, WEFT_DEFINED_COMMS, WeftCommDefinition, team)
                      ->group);

    if (group == WEFT_NONE)
        return (Visit){0};
    return (Visit){weft_id_pair(event->kind, team),
                   runner->number,
                   WEFT_DEFINITION(definitions, WEFT_DEFINED_GROUPS, WeftGroupDefinition, group)
                       ->members.length,
                   runner->time,
                   runner->has_forked,
                   event->kind == WEFT_EVENT_THREAD_TEAM_BEGIN ? NEEDS_ROOT : NEEDS_ALL};
}

static guint64
find_agenda(Plan *plan, guint64 key)
{
    if (weft_id_map_lookup(&plan->agenda_of_key, key) == WEFT_ID_ABSENT) {
        weft_id_map_insert(&plan->agenda_of_key, key, plan->agendas->len);
        g_ptr_array_add(plan->agendas, g_ptr_array_new_with_free_func(g_free));
    }
    return weft_id_map_lookup(&plan->agenda_of_key, key);
}

static gboolean
meet(Plan *plan, Runner *runner)
{
    const Visit *visit = &runner->visit;
    const guint64 position = find_agenda(plan, visit->key);
    GPtrArray *meetings = plan->agendas->pdata[position];

    if (!runner->has_arrived) {
        const guint64 key = weft_id_pair((guint32)position, visit->member);

        /* An absent one is one less than 0. */
        runner->turn = weft_id_map_lookup(&plan->turns, key) + 1;
        weft_id_map_insert(&plan->turns, key, runner->turn);
        if (runner->turn == meetings->len)
            g_ptr_array_add(meetings, g_new0(Meeting, 1));
    }

    Meeting *meeting = meetings->pdata[runner->turn];
    if (!runner->has_arrived) {
        runner->has_arrived = TRUE;
        meeting->latest = MAX(meeting->latest, visit->arrival);
        meeting->root_time = visit->is_root ? visit->arrival : meeting->root_time;
        meeting->has_root |= visit->is_root;
        if (++meeting->n_arrived == visit->n_members || visit->is_root)
            wake(plan, &meeting->waiting);
    }
    if (visit->need == NEEDS_NOBODY)
        return TRUE;
    if (!runner->is_let_go && meeting->n_arrived < visit->n_members &&
        (visit->need == NEEDS_ALL || !meeting->has_root))
        return wait_in(&meeting->waiting, runner);
    runner->time =
        MAX(runner->time, visit->need == NEEDS_ALL ? meeting->latest : meeting->root_time);
    return TRUE;
}

static gboolean
pass(Plan *plan, Runner *runner)
{
    const WeftEventKind kind = runner->event->event.kind;

    if (kind == WEFT_EVENT_MPI_RECV || kind == WEFT_EVENT_MPI_IRECV)
        return receive_message(plan, runner);
    if (!runner->has_arrived)
        runner->visit = kind == WEFT_EVENT_MPI_COLLECTIVE_END ? plan_collective(plan, runner)
                                                              : plan_team(plan, runner);
    return runner->visit.n_members < 2 || meet(plan, runner);
}

/* Until it must wait, ends, or has had its turn. */
static void
run(Plan *plan, Runner *runner)
{
    for (guint n_events = 0; n_events < EVENTS_PER_TURN; n_events++) {
        if (!runner->event) {
            runner->event = weft_unfolder_next(runner->unfolder);
            if (!runner->event) {
                g_clear_pointer(&runner->unfolder, weft_unfolder_free);
                return;
            }
            runner->time = catch_up(&runner->pace, runner->event);
        }

        const WeftEventKind kind = runner->event->event.kind;
        if (may_wait(kind)) {
            if (!pass(plan, runner))
                return;

            const guint64 delay = runner->time - runner->pace.planned - runner->pace.lag;
            weft_bytes_put_number(runner->delays, delay);
            fall_behind(&runner->pace, delay);
            runner->has_arrived = runner->is_let_go = runner->has_forked = FALSE;
        } else if (kind == WEFT_EVENT_MPI_SEND || kind == WEFT_EVENT_MPI_ISEND) {
            send_message(plan, runner);
        } else if (kind == WEFT_EVENT_MPI_COLLECTIVE_BEGIN) {
            runner->begin = runner->time;
        } else if (kind == WEFT_EVENT_THREAD_FORK) {
            runner->has_forked = TRUE;
        }
        runner->event = NULL;
    }
    enqueue(&plan->ready, runner);
}

/* What all wait for is not in the trace. The earliest of them goes on without it. */
static gboolean
let_one_go(Plan *plan)
{
    Runner *earliest = NULL;

    for (Runner *runner = plan->runners; runner < plan->runners + plan->n_runners; runner++) {
        if (runner->queue && (!earliest || runner->time < earliest->time))
            earliest = runner;
    }
    if (!earliest)
        return FALSE;
    earliest->is_let_go = TRUE;
    wake(plan, earliest->queue);
    return TRUE;
}

static void
free_channel(gpointer channel)
{
    g_array_unref(((Channel *)channel)->times);
    g_free(channel);
}

static void
clear_plan(Plan *plan)
{
    for (gsize i = 0; i < plan->n_runners; i++)
        g_clear_pointer(&plan->runners[i].unfolder, weft_unfolder_free);
    g_free(plan->runners);
    g_ptr_array_unref(plan->channels);
    g_array_unref(plan->vacant_channels);
    g_ptr_array_unref(plan->agendas);
    weft_id_map_clear(&plan->channel_of_key);
    weft_id_map_clear(&plan->agenda_of_key);
    weft_id_map_clear(&plan->turns);
}

WeftSchedule *
weft_schedule_new(const WeftPack *pack, const WeftCatalog *catalog, WeftProgress *progress)
{
    if (!pack || pack->is_exact)
        return NULL;

    const WeftModel *model = catalog->model;
    WeftSchedule *schedule = g_new(WeftSchedule, 1);
    Plan plan = {catalog,
                 g_new0(Runner, model->n_locations + 1),
                 model->n_locations,
                 .channels = g_ptr_array_new_with_free_func(free_channel),
                 .vacant_channels = g_array_new(FALSE, FALSE, sizeof(guint64)),
                 .agendas = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};

    *schedule = (WeftSchedule){g_new0(WeftBytes, pack->n_locations + 1), pack->n_locations};
    for (WeftLocationId id = model->n_locations; id-- > 0;) {
        const gsize position = weft_pack_find_location(pack, model->locations[id].archive_id);

        if (position == SIZE_MAX)
            continue;
        plan.runners[id] =
            (Runner){weft_unfolder_new(pack, position), .delays = &schedule->delays[position],
                     .number = id, .process = model->locations[id].process};
        enqueue(&plan.ready, &plan.runners[id]);
    }
    while (!weft_progress_is_cancelled(progress) && (plan.ready || let_one_go(&plan)) &&
           plan.ready) {
        Runner *runner = plan.ready;

        plan.ready = runner->next;
        run(&plan, runner);
    }
    clear_plan(&plan);
    return schedule;
}

void
weft_schedule_free(WeftSchedule *schedule)
{
    for (gsize i = 0; i < schedule->n_locations; i++)
        weft_bytes_clear(&schedule->delays[i]);
    g_free(schedule->delays);
    g_free(schedule);
}

WeftPace
weft_schedule_get_pace(const WeftSchedule *schedule, gsize location)
{
    const WeftBytes *delays = &schedule->delays[location];

    return (WeftPace){weft_byte_reader_of(delays->data, delays->length)};
}
