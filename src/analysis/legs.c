#include "config.h"

#include "analysis/legs.h"

enum {
    MAX_PAIRS = 256,
};

static void
add(GArray *legs, WeftLeg leg)
{
    if (leg.start != WEFT_NEVER && leg.start <= leg.end) {
        leg.taken = CLAMP(leg.taken, leg.start, leg.end);
        g_array_append_val(legs, leg);
    }
}

/* On an inter-communicator, data only crosses between the groups. */
static gboolean
can_reach(const WeftMeeting *meeting, guint32 from, guint32 to)
{
    const gboolean is_inter =
        meeting->model->communicators[meeting->collective->communicator].kind ==
        WEFT_COMMUNICATOR_INTER;

    return from != to &&
           (!is_inter || meeting->attendees[from].is_second != meeting->attendees[to].is_second);
}

/* @bytes is the mean, for traces that do not tell each peer's. */
static void
add_direct(GArray *legs, const WeftMeeting *meeting, WeftNeighbours pair, guint32 owner,
           guint64 bytes)
{
    const WeftCollectivePart *source = &meeting->attendees[pair.from].part;
    const WeftSpan there = meeting->attendees[pair.to].part.span;

    if (source->location != WEFT_NONE &&
        weft_collective_table_find_share(meeting->model, source, pair.slot, &bytes) && bytes == 0)
        return;
    if (can_reach(meeting, pair.from, pair.to))
        add(legs, (WeftLeg){pair.from, pair.to, WEFT_CARGO_PIECE, owner, bytes, source->span.start,
                            there.start, there.end});
}

static void
add_rooted(GArray *legs, const WeftMeeting *meeting)
{
    const guint32 root = meeting->root;

    for (guint32 i = 0; i < meeting->n_attendees && root != WEFT_NONE; i++) {
        const WeftCollectivePart *part = &meeting->attendees[i].part;

        if (meeting->kind == WEFT_FLOW_GATHER &&
            (part->sent > 0 || meeting->collective->bytes == 0 ||
             part->traits & WEFT_PART_UNFINISHED))
            add_direct(legs, meeting, (WeftNeighbours){i, root}, i, part->sent);
        else if (meeting->kind != WEFT_FLOW_GATHER)
            add_direct(legs, meeting, (WeftNeighbours){root, i, meeting->attendees[i].local_rank},
                       meeting->kind == WEFT_FLOW_SCATTER ? i : root, part->received);
    }
}

static void
add_all_pairs(GArray *legs, const WeftMeeting *meeting)
{
    const guint32 n = meeting->n_attendees;
    const guint32 stride = ((guint32)((guint64)n * (n - 1) / (MAX_PAIRS + 1)) + 1) | 1;

    for (guint32 from = 0; from < n; from++) {
        for (guint32 step = 1 + from * from % MIN(stride, n); step < n; step += stride)
            add_direct(legs, meeting,
                       (WeftNeighbours){from, (from + step) % n,
                                        meeting->attendees[(from + step) % n].local_rank},
                       from, meeting->attendees[from].part.sent / meeting->n_members);
    }
}

static void
add_neighbours(GArray *legs, const WeftMeeting *meeting)
{
    g_autofree guint32 *degrees = g_new0(guint32, meeting->n_attendees);
    const GArray *pairs = meeting->neighbours;

    for (guint i = 0; i < pairs->len; i++)
        degrees[g_array_index(pairs, WeftNeighbours, i).from]++;
    for (guint i = 0; i < pairs->len; i++) {
        const WeftNeighbours pair = g_array_index(pairs, WeftNeighbours, i);

        add_direct(legs, meeting, pair, pair.from,
                   meeting->attendees[pair.from].part.sent / degrees[pair.from]);
    }
}

/* Each leg waits for the one before, and they share the time that is left. */
static void
add_chain(GArray *legs, const WeftMeeting *meeting)
{
    const guint32 n = meeting->n_attendees;
    g_autofree WeftTicks *deadlines = g_new(WeftTicks, n + 1);
    WeftTicks time = meeting->attendees[0].part.span.start;

    deadlines[n] = WEFT_NEVER;
    for (guint32 i = n; i-- > 0;)
        deadlines[i] = MIN(deadlines[i + 1], meeting->attendees[i].part.span.end);
    for (guint32 i = 1; i < n; i++) {
        const WeftCollectivePart *part = &meeting->attendees[i].part;
        const WeftTicks taken = MAX(time, part->span.start);
        const WeftTicks end = deadlines[i] == WEFT_NEVER
                                  ? WEFT_NEVER
                                  : taken + MAX(deadlines[i] - taken, 0) / (n - i);

        add(legs, (WeftLeg){i - 1, i, i == 1 ? WEFT_CARGO_PIECE : WEFT_CARGO_COMBINED, 0,
                            part->received / i, time, taken, end});
        time = end;
    }
}

static void
add_through_hub(GArray *legs, const WeftMeeting *meeting)
{
    static const WeftCargo results[] = {
        [WEFT_FLOW_BARRIER] = WEFT_CARGO_SIGNAL,       [WEFT_FLOW_REDUCE] = WEFT_CARGO_COMBINED,
        [WEFT_FLOW_ALLREDUCE] = WEFT_CARGO_COMBINED,   [WEFT_FLOW_ALLGATHER] = WEFT_CARGO_ALL,
        [WEFT_FLOW_REDUCE_SCATTER] = WEFT_CARGO_PIECE,
    };
    const WeftFlowKind kind = meeting->kind;
    const gboolean is_rooted = kind == WEFT_FLOW_REDUCE;
    const WeftTicks turn = meeting->release == WEFT_NEVER
                               ? WEFT_NEVER
                               : meeting->complete + (meeting->release - meeting->complete) / 2;

    /* Traces count bytes once for each rank that they go to, or come from. */
    for (guint32 i = 0; i < meeting->n_attendees; i++) {
        const WeftCollectivePart *part = &meeting->attendees[i].part;
        const gboolean is_whole = is_rooted || kind == WEFT_FLOW_REDUCE_SCATTER;

        if (!is_rooted || meeting->root == WEFT_NONE || i == meeting->root ||
            can_reach(meeting, i, meeting->root))
            add(legs, (WeftLeg){i, WEFT_HUB,
                                kind == WEFT_FLOW_BARRIER ? WEFT_CARGO_SIGNAL : WEFT_CARGO_PIECE, i,
                                part->sent / (is_whole ? 1 : meeting->n_members), part->span.start,
                                meeting->complete, turn});
        if (part->location != WEFT_NONE && (!is_rooted || i == meeting->root))
            add(legs,
                (WeftLeg){WEFT_HUB, i, results[kind], i,
                          part->received / (kind == WEFT_FLOW_ALLGATHER ? 1 : meeting->n_members),
                          turn, turn, part->span.end});
    }
}

GArray *
weft_legs_list(const WeftMeeting *meeting)
{
    GArray *legs = g_array_new(FALSE, FALSE, sizeof(WeftLeg));

    switch (meeting->kind) {
    case WEFT_FLOW_BROADCAST:
    case WEFT_FLOW_SCATTER:
    case WEFT_FLOW_GATHER:
        add_rooted(legs, meeting);
        break;
    case WEFT_FLOW_ALLTOALL:
        add_all_pairs(legs, meeting);
        break;
    case WEFT_FLOW_NEIGHBOURS:
        add_neighbours(legs, meeting);
        break;
    case WEFT_FLOW_SCAN:
        add_chain(legs, meeting);
        break;
    default:
        add_through_hub(legs, meeting);
    }
    return legs;
}
