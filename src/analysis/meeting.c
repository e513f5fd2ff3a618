#include "config.h"

#include "analysis/meeting.h"

#include "analysis/topology.h"

WeftFlowKind
weft_collective_get_flow_kind(const WeftCollective *collective)
{
    static const WeftFlowKind kinds[] = {
        [OTF2_COLLECTIVE_OP_BCAST] = WEFT_FLOW_BROADCAST,
        [OTF2_COLLECTIVE_OP_GATHER] = WEFT_FLOW_GATHER,
        [OTF2_COLLECTIVE_OP_GATHERV] = WEFT_FLOW_GATHER,
        [OTF2_COLLECTIVE_OP_SCATTER] = WEFT_FLOW_SCATTER,
        [OTF2_COLLECTIVE_OP_SCATTERV] = WEFT_FLOW_SCATTER,
        [OTF2_COLLECTIVE_OP_ALLGATHER] = WEFT_FLOW_ALLGATHER,
        [OTF2_COLLECTIVE_OP_ALLGATHERV] = WEFT_FLOW_ALLGATHER,
        [OTF2_COLLECTIVE_OP_ALLTOALL] = WEFT_FLOW_ALLTOALL,
        [OTF2_COLLECTIVE_OP_ALLTOALLV] = WEFT_FLOW_ALLTOALL,
        [OTF2_COLLECTIVE_OP_ALLTOALLW] = WEFT_FLOW_ALLTOALL,
        [OTF2_COLLECTIVE_OP_ALLREDUCE] = WEFT_FLOW_ALLREDUCE,
        [OTF2_COLLECTIVE_OP_REDUCE] = WEFT_FLOW_REDUCE,
        [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = WEFT_FLOW_REDUCE_SCATTER,
        [OTF2_COLLECTIVE_OP_SCAN] = WEFT_FLOW_SCAN,
        [OTF2_COLLECTIVE_OP_EXSCAN] = WEFT_FLOW_SCAN,
        [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = WEFT_FLOW_REDUCE_SCATTER,
    };

    if (collective->is_among_neighbours)
        return WEFT_FLOW_NEIGHBOURS;
    return collective->operation < G_N_ELEMENTS(kinds) ? kinds[collective->operation]
                                                       : WEFT_FLOW_BARRIER;
}

gboolean
weft_collective_is_binding(const WeftCollective *collective)
{
    switch (collective->operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        return TRUE;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_REDUCE:
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
        return collective->bytes > 0 && !collective->is_among_neighbours;
    default:
        return FALSE;
    }
}

char *
weft_collective_dup_call_name(const WeftCollective *collective)
{
    const char *name = weft_collective_get_operation_name(collective);

    return collective->is_non_blocking ? g_strdup_printf("I%c%s", g_ascii_tolower(*name), name + 1)
                                       : g_strdup(name);
}

static WeftRank
get_rank(const WeftModel *model, const WeftCollective *collective, guint32 part)
{
    return model->locations[weft_column_get(&model->part_location, collective->first_part + part)]
        .process;
}

/* Parts are in the order of their ranks, and mostly the members are too. */
static WeftCollectivePart
find_part(const WeftModel *model, const WeftCollective *collective, WeftRank rank, guint32 guess)
{
    for (guint32 low = 0, high = collective->n_ranks; low < high; guess = low + (high - low) / 2) {
        const guint32 middle = MIN(guess, high - 1);

        if (get_rank(model, collective, middle) == rank)
            return weft_collective_table_get_part(model, collective, middle);
        if (get_rank(model, collective, middle) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return (WeftCollectivePart){WEFT_NONE, {WEFT_NEVER, WEFT_NEVER}};
}

static void
list_attendees(WeftMeeting *meeting, guint32 most)
{
    const WeftModel *model = meeting->model;
    const WeftCollective *collective = meeting->collective;
    const WeftCommunicator *communicator = &model->communicators[collective->communicator];
    const WeftRank last = model->locations[collective->last_to_arrive].process;
    const gboolean is_self = communicator->n_members == 0;
    const WeftRank *members =
        is_self ? &last : weft_model_get_members(model, collective->communicator);

    meeting->n_members = MAX(communicator->n_members, 1);

    /* An odd stride does not pick one column of a grid. */
    const guint32 stride = ((meeting->n_members - 1) / most + 1) | 1;
    meeting->attendees = g_new(WeftAttendee, meeting->n_members / stride + 3);
    for (guint32 i = 0, n_special = 0; i < meeting->n_members; i++) {
        if (i % stride != 0 &&
            ((members[i] != last && members[i] != collective->root) || n_special++ >= 2))
            continue;

        const gboolean is_second = !is_self && i >= communicator->n_first_group;
        WeftAttendee attendee = {members[i], is_second ? i - communicator->n_first_group : i,
                                 is_second, find_part(model, collective, members[i], i)};
        if (attendee.part.traits & WEFT_PART_UNFINISHED)
            attendee.part.span.end = WEFT_NEVER;
        meeting->root = members[i] == collective->root && members[i] != WEFT_NONE
                            ? meeting->n_attendees
                            : meeting->root;
        meeting->last = members[i] == last ? meeting->n_attendees : meeting->last;
        meeting->attendees[meeting->n_attendees++] = attendee;
    }
}

static void
list_neighbours(WeftMeeting *meeting)
{
    const WeftModel *model = meeting->model;
    g_auto(WeftLattice) lattice = weft_lattice_begin(model, meeting->collective->communicator);

    if (!lattice.topology || meeting->n_attendees < meeting->n_members)
        return;
    for (WeftRow row = lattice.topology->edges.first, first = row;
         row < lattice.topology->edges.end; row++) {
        const guint32 from = lattice.place_of_process[model->edges[row].source];
        const guint32 to = lattice.place_of_process[model->edges[row].destination];

        first = model->edges[first].source == model->edges[row].source ? first : row;
        if (from != WEFT_NONE && to != WEFT_NONE)
            g_array_append_vals(meeting->neighbours,
                                &(WeftNeighbours){from, to, (guint32)(row - first)}, 1);
    }
    for (guint32 from = 0; from < lattice.n_places; from++) {
        for (guint side = 0; side < 2 * lattice.n_axes; side++) {
            const guint32 to = weft_axis_step(&lattice.axes[side / 2], from, side % 2 ? 1 : -1);

            if (to != WEFT_NONE)
                g_array_append_vals(
                    meeting->neighbours,
                    &(WeftNeighbours){from, to, 2 * lattice.axes[side / 2].dimension + side % 2},
                    1);
        }
    }
}

/* A rank that left before another came did not need it, unless the operation rules that out and so
 * their clocks disagree. One that has no part in a collective that others finished was only not
 * recorded. */
static void
need(const WeftMeeting *meeting, WeftAttendee *attendee, WeftTicks arrival)
{
    if (arrival <= attendee->part.span.end ||
        (arrival != WEFT_NEVER && weft_collective_is_binding(meeting->collective)))
        attendee->ready = MAX(attendee->ready, MIN(arrival, attendee->part.span.end));
}

static void
find_needs(WeftMeeting *meeting)
{
    const WeftFlowKind kind = meeting->kind;
    WeftTicks before = 0;

    for (guint32 i = 0; i < meeting->n_attendees; i++) {
        WeftAttendee *attendee = &meeting->attendees[i];
        const WeftTicks root =
            meeting->root == WEFT_NONE ? 0 : meeting->attendees[meeting->root].part.span.start;

        attendee->ready = attendee->part.span.start;
        before = MAX(before, attendee->ready);
        if (kind == WEFT_FLOW_BROADCAST || kind == WEFT_FLOW_SCATTER)
            need(meeting, attendee, root);
        else if (kind == WEFT_FLOW_SCAN)
            need(meeting, attendee, before);
        else if (kind != WEFT_FLOW_NEIGHBOURS &&
                 ((kind != WEFT_FLOW_GATHER && kind != WEFT_FLOW_REDUCE) || i == meeting->root))
            need(meeting, attendee, meeting->complete);

        /* Whatever the operation means, one that never ends waits for those who never come. */
        if (attendee->part.span.end == WEFT_NEVER && kind != WEFT_FLOW_NEIGHBOURS)
            need(meeting, attendee, meeting->complete);
    }
    for (guint i = 0; i < meeting->neighbours->len; i++) {
        const WeftNeighbours pair = g_array_index(meeting->neighbours, WeftNeighbours, i);

        need(meeting, &meeting->attendees[pair.to], meeting->attendees[pair.from].part.span.start);
    }
}

WeftMeeting
weft_meeting_begin(const WeftModel *model, const WeftCollective *collective, guint32 most)
{
    WeftMeeting meeting = {model,
                           collective,
                           weft_collective_get_flow_kind(collective),
                           .root = WEFT_NONE,
                           .last = WEFT_NONE,
                           .complete = collective->last_arrival,
                           .release = WEFT_NEVER};
    gboolean is_stuck = FALSE;

    list_attendees(&meeting, most);
    for (guint32 i = 0; i < meeting.n_attendees; i++) {
        const WeftCollectivePart *part = &meeting.attendees[i].part;

        is_stuck |= (part->traits & WEFT_PART_UNFINISHED) != 0;
        if (part->span.end >= meeting.complete)
            meeting.release = MIN(meeting.release, part->span.end);
    }
    if (is_stuck && collective->n_ranks < meeting.n_members) {
        meeting.complete = meeting.release = WEFT_NEVER;
        meeting.last = WEFT_NONE;
    }
    meeting.neighbours = g_array_new(FALSE, FALSE, sizeof(WeftNeighbours));
    if (meeting.kind == WEFT_FLOW_NEIGHBOURS)
        list_neighbours(&meeting);
    find_needs(&meeting);
    return meeting;
}

gboolean
weft_meeting_needs(const WeftMeeting *meeting, const WeftAttendee *own, const WeftAttendee *other)
{
    for (guint i = 0; i < meeting->neighbours->len; i++) {
        const WeftNeighbours pair = g_array_index(meeting->neighbours, WeftNeighbours, i);

        if (&meeting->attendees[pair.to] == own && &meeting->attendees[pair.from] == other)
            return TRUE;
    }
    if (meeting->kind == WEFT_FLOW_NEIGHBOURS || own->part.span.end == WEFT_NEVER)
        return meeting->kind != WEFT_FLOW_NEIGHBOURS;
    if (meeting->kind == WEFT_FLOW_BROADCAST || meeting->kind == WEFT_FLOW_SCATTER)
        return other - meeting->attendees == meeting->root;
    return meeting->kind != WEFT_FLOW_SCAN || other < own;
}

void
weft_meeting_clear(WeftMeeting *meeting)
{
    g_free(meeting->attendees);
    g_array_unref(meeting->neighbours);
}
