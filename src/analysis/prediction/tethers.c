/* Splits each call's recorded time into what it needs by itself and what it owes to others.
 *
 * The fitted network says when each thing that a call completes could have been there. If the last
 * of them is later than the call's start, the call waited for that, and its tether gets the whole
 * time that it really took. The others get the network's times, since the trace does not show
 * theirs. */
#include "config.h"

#include "analysis/prediction/tethers.h"

#include "analysis/meeting.h"

/* A shorter rest of a call is not worth explaining by a peer that was outside MPI. */
#define LEAST_STALL_S 5e-6

enum {
    /* A peer's calls in a row count as one return to MPI. */
    MAX_STOPS_BACK = 8,
    /* A stall is this many times as long as what follows it unexplained. */
    STALL_FACTOR = 4,
};

typedef struct {
    const WeftTimetable *timetable;
    const WeftTurns *turns;
    const WeftNetwork *network;
    WeftLocationId location;
    WeftLane *lane;
    guint32 n_tethers;

    /* Of the stop at hand. Until it is settled, the lags of its tethers are the network's flights.
     */
    WeftLaneStop *stop;
    GArray *posted;      /* By tether: the WeftTicks at which its source was reached. */
    WeftTether *awaited; /* The last to be there, or NULL if all were before the call. */
    double ready;        /* When that was. */
    double least_time;   /* What the call takes even if it need not wait. */
} Builder;

static WeftStopId
get_stop_id(const Builder *builder, WeftTurnId turn)
{
    return (WeftStopId){turn.location,
                        builder->timetable->lanes[turn.location].stop_of_turn[turn.turn]};
}

static guint32
get_posting(const Builder *builder, const WeftBond *bond)
{
    return builder->lane
        ->stop_of_turn[builder->turns->lists[builder->location].postings[bond->kind][bond->row]];
}

static inline WeftTether *
add_tether(Builder *builder, WeftTether tether, WeftTicks posted)
{
    const guint number = builder->n_tethers - builder->stop->first_tether;
    WeftTether *added = &builder->lane->tethers[builder->n_tethers++];

    if (number >= builder->posted->len)
        g_array_set_size(builder->posted, number + 1);
    g_array_index(builder->posted, WeftTicks, number) = posted;
    *added = tether;
    builder->lane->n_backward += posted > builder->stop->span.end;
    /* A receive that was there before its send cannot have held that up. */
    if ((double)posted + tether.lag > builder->ready &&
        (tether.kind != WEFT_TETHER_SEND ||
         posted > builder->lane->stops[tether.posting].span.start)) {
        builder->ready = (double)posted + tether.lag;
        builder->awaited = added;
    }
    return added;
}

/* It binds nothing, and is only there for a link that is slow to take its bytes. */
static void
add_tether_to_itself(Builder *builder, WeftTether tether)
{
    tether.source = (WeftStopId){builder->location, tether.posting};
    tether.lag = 0;
    tether.n_latencies = 0;
    add_tether(builder, tether, builder->lane->stops[tether.posting].span.start);
}

/* By its size or its mode, unless the send was seen to end before the receive was posted. */
static gboolean
is_rendezvous(const Builder *builder, const WeftBond *bond, guint64 bytes)
{
    if (bytes <= builder->network->eager_limit && !builder->timetable->has_synchronous_sends)
        return FALSE;

    const WeftTurns *turns = builder->turns;
    const gboolean is_send = bond->kind == WEFT_BOND_SEND;
    const WeftTurnId own = {builder->location,
                            turns->lists[builder->location].postings[bond->kind][bond->row]};
    const WeftTurnId sending = is_send ? own : bond->other;
    const WeftRoles roles = weft_roles_of_path(turns->roles, weft_turns_get_path(turns, sending));

    if (roles & WEFT_ROLE_BUFFERED ||
        (bytes <= builder->network->eager_limit && !(roles & WEFT_ROLE_SYNCHRONOUS)))
        return FALSE;
    if (is_send)
        return weft_turns_get(turns, bond->other)->enter <= builder->stop->span.end;

    const WeftMessageEnd send = {sending.location, WEFT_SENDS, bond->other_row};
    return weft_turns_get(turns, own)->enter <=
           MAX(weft_message_table_get_request(turns->model, send).end,
               weft_turns_get_leave(turns, sending));
}

static void
add_message(Builder *builder, const WeftBond *bond)
{
    const WeftModel *model = builder->turns->model;
    const WeftSpan span = builder->stop->span;
    const WeftTicks posted = weft_turns_get(builder->turns, bond->other)->enter;
    const guint64 bytes = weft_bond_get_bytes(model, bond);
    const gboolean is_send = bond->kind == WEFT_BOND_SEND;
    WeftTether tether = {weft_network_get_flight(builder->network, 1, (double)bytes),
                         get_stop_id(builder, bond->other),
                         get_posting(builder, bond),
                         {(guint32)(is_send ? bond->row : bond->other_row)},
                         (float)bytes,
                         is_send ? WEFT_TETHER_SEND : WEFT_TETHER_RECEIVE,
                         !is_send,
                         (guint8)is_rendezvous(builder, bond, bytes)};

    if (weft_bond_is_local(model, bond)) {
        if (!is_send || tether.is_rendezvous)
            add_tether(
                builder,
                (WeftTether){0, tether.source, tether.posting, .kind = WEFT_TETHER_NO_TRANSFER},
                posted);
        return;
    }
    builder->lane->has_rendezvous |= tether.is_rendezvous;
    if (tether.is_rendezvous && &builder->lane->stops[tether.posting] == builder->stop)
        builder->least_time =
            MAX(builder->least_time,
                builder->network->overhead + (double)bytes * builder->network->per_byte);

    /* A small send may wait too, as when buffers are full. That shows if it is all that a call
     * does. */
    const WeftTurn *turn = weft_turns_get(builder->turns, bond->own);
    const gboolean is_held = turn[1].first_ending - turn->first_ending == 1 && posted <= span.end &&
                             (double)(posted - span.start) > tether.lag &&
                             posted - span.start > span.end - posted;
    if (!is_send || tether.is_rendezvous || is_held)
        add_tether(builder, tether, posted);
    else
        add_tether_to_itself(builder, tether);
}

static guint32
count_flows(const WeftCollective *collective)
{
    switch (weft_collective_get_flow_kind(collective)) {
    case WEFT_FLOW_SCATTER:
    case WEFT_FLOW_GATHER:
        return 1;
    case WEFT_FLOW_BROADCAST:
    case WEFT_FLOW_REDUCE:
        return collective->n_ranks - 1;
    default:
        return collective->n_ranks;
    }
}

static void
add_part(Builder *builder, const WeftBond *bond)
{
    const WeftModel *model = builder->turns->model;
    const WeftCollective *collective = weft_turns_get_collective(builder->turns, bond);
    const WeftCollectiveCost cost = weft_bond_get_cost(builder->turns, bond);
    WeftTether tether = {weft_network_get_flight(builder->network, cost.n_latencies, cost.bytes),
                         .posting = get_posting(builder, bond),
                         .n_flows = count_flows(collective),
                         .bytes = (float)cost.bytes,
                         .kind = WEFT_TETHER_COLLECTIVE,
                         .n_latencies = (guint8)cost.n_latencies};

    if (cost.awaited == WEFT_AWAITS_NOBODY || bond->other.location == WEFT_NONE) {
        builder->lane->runs_ahead |= cost.bytes > (double)builder->network->eager_limit;
        add_tether_to_itself(builder, tether);
        return;
    }

    const WeftTicks posted = weft_turns_get(builder->turns, bond->other)->enter;
    tether.source = bond->is_of_all ? (WeftStopId){model->n_locations,
                                                   (guint32)(collective - model->collectives)}
                                    : get_stop_id(builder, bond->other);
    if (posted > builder->stop->span.end && !weft_collective_is_binding(collective))
        add_tether_to_itself(builder, tether);
    else
        add_tether(builder, tether, posted);
}

/* The last stop of @lane that is reached by @time, or else its first. It is mostly near @near. */
static guint32
find_stop(const WeftLane *lane, guint32 near, WeftTicks time)
{
    guint32 low = lane->stops[near].span.start <= time ? near : 0;
    guint32 high = low + 1;

    for (guint32 stride = 1; high < lane->n_stops && lane->stops[high].span.start <= time;
         stride *= 2) {
        low = high;
        high += MIN(stride, lane->n_stops - high);
    }
    while (high - low > 1) {
        const guint32 middle = low + (high - low) / 2;

        *(lane->stops[middle].span.start <= time ? &low : &high) = middle;
    }
    return low;
}

/* Most MPIs move a message only while both ranks are in MPI. A call that ends just after its peer
 * comes back from computing has waited for that, and not for the network. */
static void
find_stall(const Builder *builder, const WeftBond *bond, WeftStopId *source, WeftTicks *back)
{
    const WeftModel *model = builder->turns->model;
    const WeftLane *peer = &builder->timetable->lanes[bond->other.location];
    const WeftSpan rest = {(WeftTicks)builder->ready, builder->stop->span.end};
    const guint32 last = find_stop(peer, peer->stop_of_turn[bond->other.turn], rest.end);
    const double flight =
        weft_network_get_flight(builder->network, 1, (double)weft_bond_get_bytes(model, bond));

    for (guint32 stop = last; stop > 0 && last - stop < MAX_STOPS_BACK; stop--) {
        const WeftSpan away = {MAX(peer->stops[stop - 1].span.end, rest.start),
                               peer->stops[stop].span.start};
        const WeftTicks length = away.end - away.start;

        if (away.end <= *back || rest.end - away.end > away.end - rest.start + (WeftTicks)flight)
            return;
        if (2 * length > away.end - rest.start &&
            (double)length > STALL_FACTOR * ((double)(rest.end - away.end) - flight) &&
            (bond->kind == WEFT_BOND_SEND ||
             weft_message_table_get_request(
                 model, (WeftMessageEnd){bond->other.location, WEFT_SENDS, bond->other_row})
                     .end >= away.end)) {
            *source = (WeftStopId){bond->other.location, stop};
            *back = away.end;
        }
    }
}

static void
add_stall(Builder *builder, WeftTurnId id)
{
    const WeftModel *model = builder->turns->model;
    const WeftTurn *turn = weft_turns_get(builder->turns, id);
    WeftStopId source = {WEFT_NONE};
    WeftTicks back = (WeftTicks)builder->ready;

    if (weft_model_to_seconds(model, builder->stop->span.end - back) < LEAST_STALL_S)
        return;
    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
        const WeftBond bond = weft_turns_get_bond(builder->turns, id, ending);

        if (bond.kind != WEFT_BOND_PART && !weft_bond_is_local(model, &bond))
            find_stall(builder, &bond, &source, &back);
    }
    if (source.lane != WEFT_NONE)
        add_tether(builder, (WeftTether){0, source, .kind = WEFT_TETHER_NO_TRANSFER}, back);
}

static void
add_turn(Builder *builder, WeftTurnId id)
{
    const WeftTurn *turn = weft_turns_get(builder->turns, id);

    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
        const WeftBond bond = weft_turns_get_bond(builder->turns, id, ending);

        (bond.kind == WEFT_BOND_PART ? add_part : add_message)(builder, &bond);
    }
    if (turn->first_ending < turn[1].first_ending)
        add_stall(builder, id);
}

/* It has found the first message that the turn @id receives, if that was sent in time. */
static void
add_probe(Builder *builder, WeftTurnId id)
{
    const WeftTurn *turn = weft_turns_get(builder->turns, id);

    for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
        const WeftBond bond = weft_turns_get_bond(builder->turns, id, ending);

        if (bond.kind != WEFT_BOND_RECEIVE ||
            weft_turns_get(builder->turns, bond.other)->enter > builder->stop->span.end)
            continue;

        const guint8 n_latencies = !weft_bond_is_local(builder->turns->model, &bond);
        add_tether(builder,
                   (WeftTether){weft_network_get_flight(builder->network, n_latencies, 0),
                                get_stop_id(builder, bond.other), .kind = WEFT_TETHER_PROBE,
                                .n_latencies = n_latencies},
                   weft_turns_get(builder->turns, bond.other)->enter);
        return;
    }
}

static void
add_finalization(Builder *builder)
{
    const WeftTimetable *timetable = builder->timetable;
    const WeftStopId meeting = {timetable->model->n_locations,
                                (guint32)timetable->model->n_collectives};

    if (timetable->last_finalization <= builder->stop->span.end)
        add_tether(builder, (WeftTether){0, meeting, .kind = WEFT_TETHER_FINALIZATION},
                   timetable->last_finalization);
}

static void
settle(const Builder *builder)
{
    WeftLaneStop *stop = builder->stop;
    const double length = (double)(stop->span.end - stop->span.start);
    const double unexplained = MAX((double)stop->span.end - builder->ready, 0);

    stop->own = builder->awaited ? MIN(length, unexplained + builder->least_time) : length;
    for (guint32 i = stop->first_tether; i < builder->n_tethers; i++) {
        WeftTether *tether = &builder->lane->tethers[i];
        const double whole = (double)(stop->span.end - g_array_index(builder->posted, WeftTicks,
                                                                     i - stop->first_tether));

        tether->lag =
            tether == builder->awaited ? whole : MIN(whole, MAX(tether->lag, unexplained));
    }
}

void
weft_tethers_list(const WeftTimetable *timetable, WeftLocationId location)
{
    const WeftTurnList *list = &timetable->turns->lists[location];
    WeftLane *lane = &timetable->lanes[location];
    g_autoptr(GArray) posted = g_array_new(FALSE, FALSE, sizeof(WeftTicks));
    Builder builder = {timetable, timetable->turns, &timetable->network, location,
                       lane,      .posted = posted};
    /* One for each ending, and at most one more for each stop that has any. */
    gsize most = (gsize)list->turns[list->n_turns].first_ending + lane->n_stops - list->n_turns + 2;

    for (guint32 turn = 0; turn < list->n_turns; turn++)
        most += list->turns[turn].first_ending < list->turns[turn + 1].first_ending;
    if (most > WEFT_MAX_TETHERS)
        g_error("a thread has more messages than a prediction can hold");
    lane->tethers = weft_store_new_rows(timetable->store, WeftTether, most);
    for (guint32 number = 0; number < lane->n_stops; number++) {
        WeftLaneStop *stop = builder.stop = &lane->stops[number];

        stop->first_tether = builder.n_tethers & WEFT_MAX_TETHERS;
        builder.awaited = NULL;
        builder.ready = (double)stop->span.start;
        builder.least_time = stop->is_communication ? timetable->network.overhead : 0;
        if (stop->turn != WEFT_NONE)
            add_turn(&builder, (WeftTurnId){location, stop->turn});
        else if (number != lane->finalization)
            add_probe(&builder, (WeftTurnId){location, stop[1].turn});
        if (number == lane->finalization)
            add_finalization(&builder);
        settle(&builder);
    }
    lane->stops[lane->n_stops].first_tether = builder.n_tethers & WEFT_MAX_TETHERS;
}
