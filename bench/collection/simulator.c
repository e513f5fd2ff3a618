/* A simulator of discrete events. Each rank goes through the steps of the real code, and those that
 * need a core queue for one. */
#include "config.h"

#include "study.h"

typedef enum {
    STAGE_BEING_ASKED,
    STAGE_ASKING,
    STAGE_PREPARING,
    STAGE_HEARING,
    STAGE_WRITING,
    STAGE_ANSWERING,
    STAGE_DONE,
} Stage;

/* A step waits for its letter, is held up by the link, takes a core, and hands its letter over. */
typedef enum {
    PHASE_LINK,
    PHASE_CORE,
    PHASE_END,
} Phase;

typedef struct {
    Stage stage;
    Phase phase;
    guint child;   /* in hand */
    guint n_ranks; /* in its bundle so far */
    guint slowness;
    gboolean is_asked;
    gboolean is_waiting;
} Member;

typedef struct {
    double time;
    guint position;
} Event;

typedef struct {
    const Costs *costs;
    const WeftTreePlace *places;
    Member *members;
    Event *heap; /* from 1; a member has at most one */
    guint n_events;
    double *cores; /* when each is free */
    guint n_cores;
    double now;
} Simulation;

static void
schedule(Simulation *simulation, guint position, double time)
{
    Event *heap = simulation->heap;
    guint at = ++simulation->n_events;

    for (; at > 1 && heap[at / 2].time > time; at /= 2)
        heap[at] = heap[at / 2];
    heap[at] = (Event){time, position};
}

static Event
take_event(Simulation *simulation)
{
    Event *heap = simulation->heap;
    const Event first = heap[1];
    const Event last = heap[simulation->n_events--];
    guint at = 1;

    for (guint next = 2; next <= simulation->n_events; at = next, next *= 2) {
        next += next < simulation->n_events && heap[next + 1].time < heap[next].time;
        if (last.time <= heap[next].time)
            break;
        heap[at] = heap[next];
    }
    heap[at] = last;
    return first;
}

/* Returns when the work is done. */
static double
take_core(Simulation *simulation, double work)
{
    double *soonest = simulation->cores;

    if (simulation->n_cores == 0)
        return simulation->now + work;
    for (guint i = 1; i < simulation->n_cores; i++)
        soonest = simulation->cores[i] < *soonest ? &simulation->cores[i] : soonest;
    *soonest = MAX(*soonest, simulation->now) + work;
    return *soonest;
}

static void
wake(Simulation *simulation, guint position)
{
    if (simulation->members[position].is_waiting)
        schedule(simulation, position, simulation->now);
    simulation->members[position].is_waiting = FALSE;
}

/* The largest subtree is asked first, and heard last. */
static guint
get_child(const Simulation *simulation, guint position)
{
    const WeftTreePlace *place = &simulation->places[position];
    const Member *member = &simulation->members[position];

    return (guint)
        place->children[member->stage == STAGE_ASKING ? place->n_children - 1 - member->child
                                                      : member->child];
}

static void
end_step(Simulation *simulation, guint position)
{
    const WeftTreePlace *place = &simulation->places[position];
    Member *member = &simulation->members[position];
    const gboolean has_child = member->stage == STAGE_ASKING || member->stage == STAGE_HEARING;
    const guint child = has_child ? get_child(simulation, position) : 0;

    if (member->stage == STAGE_ASKING) {
        simulation->members[child].is_asked = TRUE;
        wake(simulation, child);
    } else if (member->stage == STAGE_HEARING) {
        member->n_ranks += simulation->members[child].n_ranks;
    } else if (member->stage == STAGE_ANSWERING) {
        wake(simulation, (guint)place->parent);
    }

    member->phase = PHASE_LINK;
    if (has_child && ++member->child < place->n_children)
        return;
    member->child = 0;
    member->stage++;
    if (place->n_children == 0 && (member->stage == STAGE_ASKING || member->stage == STAGE_HEARING))
        member->stage++;
    if (position == 0 && member->stage == STAGE_WRITING)
        member->stage = STAGE_DONE;
}

static double
find_work(const Costs *costs, const Member *member, const Member *child)
{
    if (member->stage == STAGE_PREPARING)
        return costs->preparing;
    if (member->stage == STAGE_WRITING)
        return grow(costs->writing, member->n_ranks);
    return costs->handling + (child ? grow(costs->merging, child->n_ranks) : 0);
}

static void
advance(Simulation *simulation, guint position)
{
    const Costs *costs = simulation->costs;
    Member *member = &simulation->members[position];

    if (member->phase == PHASE_END)
        end_step(simulation, position);
    if (member->stage == STAGE_DONE)
        return;

    const Member *child = member->stage == STAGE_HEARING
                              ? &simulation->members[get_child(simulation, position)]
                              : NULL;
    member->is_waiting = !member->is_asked || (child && child->stage != STAGE_DONE);
    if (member->is_waiting)
        return;
    if (member->phase == PHASE_LINK && member->stage != STAGE_PREPARING &&
        member->stage != STAGE_WRITING) {
        const double bytes = child ? grow(costs->bytes, child->n_ranks) : 0;

        member->phase = PHASE_CORE;
        schedule(simulation, position,
                 simulation->now + costs->waking +
                     member->slowness * (costs->latency + bytes / costs->data_rate));
    } else {
        member->phase = PHASE_END;
        schedule(simulation, position, take_core(simulation, find_work(costs, member, child)));
    }
}

double
simulator_run(const Setting *setting, const Costs *costs)
{
    const guint n_ranks = setting->n_ranks;
    g_autoptr(WeftTreePlan) plan = shape_new_plan(setting);
    g_autofree guint *slowness = g_new0(guint, n_ranks);
    g_autofree Member *members = g_new0(Member, n_ranks + 1);
    g_autofree Event *heap = g_new0(Event, n_ranks + 2);
    g_autofree double *cores = g_new0(double, setting->n_cores + 1);
    Simulation simulation = {costs, plan->places, members, heap, 0, cores, setting->n_cores};

    for (guint rank = 0; rank < n_ranks; rank++)
        slowness[rank] = get_slowness(setting, rank);

    g_autofree guint *ranks = shape_dup_ranks(setting, plan, slowness);
    for (guint position = 0; position < n_ranks; position++)
        members[position] =
            (Member){.n_ranks = 1, .slowness = slowness[ranks[position]], .is_waiting = TRUE};
    members[0].stage = STAGE_ASKING;
    members[0].is_asked = TRUE;
    wake(&simulation, 0);
    while (simulation.n_events > 0) {
        const Event event = take_event(&simulation);

        simulation.now = event.time;
        advance(&simulation, event.position);
    }
    g_assert_cmpuint(members[0].n_ranks, ==, n_ranks);
    return simulation.now;
}
