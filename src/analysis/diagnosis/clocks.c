#include "config.h"

#include "analysis/diagnosis/clocks.h"

#include "analysis/diagnosis/replay.h"
#include "trace/retiming.h"

#include <glib/gi18n.h>

/* The offset of `to` must be at least that of `from` and this much. */
typedef struct {
    WeftProcessId from;
    WeftProcessId to;
    WeftTicks least;
} Limit;

typedef struct {
    WeftReplay replay;
    WeftTicks *offsets; /* by process */
    GArray *limits;
    WeftIdMap positions;
} Mending;

static WeftProcessId
get_process(const Mending *mending, WeftLocationId location)
{
    return mending->replay.turns->model->locations[location].process;
}

/* When the other end was posted, and when this one completed. */
static WeftSpan
get_flight(const WeftTurns *turns, const WeftBond *bond)
{
    const WeftModel *model = turns->model;

    if (bond->kind == WEFT_BOND_PART)
        return (WeftSpan){
            weft_turns_get(turns, bond->other)->enter,
            weft_collective_table_get_span(&model->locations[bond->own.location], bond->row).end};
    return (WeftSpan){
        weft_message_table_get_request(
            model, (WeftMessageEnd){bond->other.location, WEFT_SENDS, bond->other_row})
            .start,
        weft_message_table_get_request(
            model, (WeftMessageEnd){bond->own.location, WEFT_RECEIVES, bond->row})
            .end};
}

static void
add_limit(Mending *mending, WeftLocationId from, WeftLocationId to, WeftSpan flight)
{
    const Limit limit = {get_process(mending, from), get_process(mending, to),
                         flight.start - flight.end};
    const guint64 position =
        weft_id_map_lookup(&mending->positions, weft_id_pair(limit.from, limit.to));

    if (position != WEFT_ID_ABSENT) {
        g_array_index(mending->limits, Limit, position).least =
            MAX(g_array_index(mending->limits, Limit, position).least, limit.least);
    } else if (limit.from != limit.to) {
        weft_id_map_insert(&mending->positions, weft_id_pair(limit.from, limit.to),
                           mending->limits->len);
        g_array_append_val(mending->limits, limit);
    }
}

/* Who comes last to a collective is not known while clocks disagree. So each that needs all is tied
 * to its first rank, both ways if that needs all too. */
static void
add_limits(Mending *mending, const WeftBond *bond)
{
    const WeftTurns *turns = mending->replay.turns;

    if (!bond->is_of_all) {
        add_limit(mending, bond->other.location, bond->own.location, get_flight(turns, bond));
        return;
    }

    const WeftCollective *collective = weft_turns_get_collective(turns, bond);
    const WeftCollectivePart first = weft_collective_table_get_part(turns->model, collective, 0);
    const WeftSpan own =
        weft_collective_table_get_span(&turns->model->locations[bond->own.location], bond->row);
    add_limit(mending, first.location, bond->own.location, (WeftSpan){first.span.start, own.end});
    if (collective->root == WEFT_NONE && !(first.traits & WEFT_PART_UNFINISHED))
        add_limit(mending, bond->own.location, first.location,
                  (WeftSpan){own.start, first.span.end});
    for (guint32 i = 1; i < collective->n_ranks && collective->root != WEFT_NONE; i++) {
        const WeftCollectivePart part = weft_collective_table_get_part(turns->model, collective, i);

        add_limit(mending, part.location, bond->own.location, (WeftSpan){part.span.start, own.end});
    }
}

/* A process whose events do not even overlap the first one's has another origin. Until more is
 * known, they are taken to start together. */
static void
align_origins(const Mending *mending)
{
    const WeftModel *model = mending->replay.turns->model;
    const WeftSpan *first = NULL;

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        if (location->thread > 0 || location->n_events == 0)
            continue;
        first = first ? first : &location->calls.span;
        if (!weft_span_overlaps(*first, location->calls.span))
            mending->offsets[location->process] = first->start - location->calls.span.start;
    }
}

static WeftTicks
get_least(const Mending *mending, WeftProcessId from, WeftProcessId to)
{
    const guint64 position = weft_id_map_lookup(&mending->positions, weft_id_pair(from, to));

    return position == WEFT_ID_ABSENT ? -WEFT_NEVER
                                      : g_array_index(mending->limits, Limit, position).least;
}

/* It moves as little as it must. Only if it is further off than the limits lie apart does its clock
 * say less than they do, and then it takes their middle. */
static void
settle_pair(const Mending *mending, WeftProcessId known, WeftProcessId other)
{
    const WeftTicks low = get_least(mending, known, other);
    const WeftTicks high = -get_least(mending, other, known);
    const WeftTicks present = mending->offsets[other] - mending->offsets[known];
    const WeftTicks nearest = CLAMP(present, low, high);
    const gboolean is_far_off =
        low > -WEFT_NEVER && high < WEFT_NEVER && ABS(nearest - present) / 2 > high / 2 - low / 2;

    mending->offsets[other] = mending->offsets[known] + (is_far_off ? low / 2 + high / 2 : nearest);
}

/* Outwards from each process that is not settled yet. */
static void
settle_offsets(const Mending *mending)
{
    const WeftProcessId count = mending->replay.turns->model->n_processes;
    g_autofree guint32 *heads = g_new0(guint32, count + 1);
    g_autofree guint32 *links = g_new0(guint32, 2 * (gsize)mending->limits->len + 1);
    g_autofree WeftProcessId *queue = g_new0(WeftProcessId, count + 1);
    g_autofree guint8 *is_settled = g_new0(guint8, count + 1);
    guint32 n_queued = 0;

    for (guint32 i = 0; i < 2 * mending->limits->len; i++) {
        const Limit *limit = &g_array_index(mending->limits, Limit, i / 2);

        links[i] = heads[i % 2 ? limit->to : limit->from];
        heads[i % 2 ? limit->to : limit->from] = i + 1;
    }
    for (WeftProcessId root = 0, next = 0; root < count; root++) {
        if (!is_settled[root])
            is_settled[queue[n_queued++] = root] = TRUE;
        for (; next < n_queued; next++) {
            for (guint32 link = heads[queue[next]]; link > 0; link = links[link - 1]) {
                const Limit *limit = &g_array_index(mending->limits, Limit, (link - 1) / 2);
                const WeftProcessId other = limit->from == queue[next] ? limit->to : limit->from;

                if (!is_settled[other]) {
                    settle_pair(mending, queue[next], other);
                    is_settled[queue[n_queued++] = other] = TRUE;
                }
            }
        }
    }
}

static void
find_offsets(Mending *mending)
{
    const WeftTurns *turns = mending->replay.turns;

    for (WeftTurnId id = {0}; id.location < turns->model->n_locations; id.location++) {
        for (id.turn = 0; id.turn < turns->lists[id.location].n_turns; id.turn++) {
            for (guint32 ending = weft_turns_get(turns, id)->first_ending;
                 ending < weft_turns_get(turns, id)[1].first_ending; ending++) {
                const WeftBond bond = weft_turns_get_bond(turns, id, ending);

                if (bond.other.location != WEFT_NONE && weft_bond_is_certain(turns, &bond))
                    add_limits(mending, &bond);
            }
        }
    }
    align_origins(mending);
    settle_offsets(mending);
    weft_id_map_clear(&mending->positions);
}

static WeftTicks
get_gap(WeftReplay *replay, WeftTurnId id)
{
    const WeftTicks enter = weft_turns_get(replay->turns, id)->enter;

    return id.turn == 0
               ? enter + ((Mending *)replay)->offsets[get_process((Mending *)replay, id.location)]
               : enter -
                     weft_turns_get_leave(replay->turns, (WeftTurnId){id.location, id.turn - 1});
}

static WeftTicks
get_length(WeftReplay *replay, WeftTurnId id)
{
    return weft_turns_get_leave(replay->turns, id) - weft_turns_get(replay->turns, id)->enter;
}

static gboolean
binds(WeftReplay *replay, const WeftBond *bond, WeftTicks *lag)
{
    if (!weft_bond_is_certain(replay->turns, bond))
        return FALSE;

    const WeftSpan flight = get_flight(replay->turns, bond);
    *lag = flight.start - weft_turns_get(replay->turns, bond->other)->enter +
           weft_turns_get_leave(replay->turns, bond->own) - flight.end;
    return TRUE;
}

/* A turn is stretched just before the first thing that it completes. */
static GArray *
list_shifts(const WeftReplay *replay, WeftLocationId location)
{
    const WeftTurnList *list = &replay->turns->lists[location];
    GArray *shifts = g_array_new(FALSE, FALSE, sizeof(WeftShift));
    WeftShift shift = {0, replay->arrivals[location][0] - list->turns[0].enter};

    g_array_append_val(shifts, shift);
    for (WeftTurnId id = {location, 0}; id.turn < list->n_turns; id.turn++) {
        const WeftTurn *turn = &list->turns[id.turn];

        if (replay->arrivals[location][id.turn + 1] - turn[1].enter <= shift.shift)
            continue;
        shift = (WeftShift){turn[1].enter, replay->arrivals[location][id.turn + 1] - turn[1].enter};
        for (guint32 ending = turn->first_ending; ending < turn[1].first_ending; ending++) {
            const WeftBond bond = weft_turns_get_bond(replay->turns, id, ending);

            if (bond.other.location != WEFT_NONE && weft_bond_is_certain(replay->turns, &bond))
                shift.from = MIN(shift.from, get_flight(replay->turns, &bond).end);
        }
        g_array_append_val(shifts, shift);
    }
    return shifts;
}

WeftModel *
weft_clocks_fix(const WeftModel *model, WeftProgress *progress)
{
    WeftProgress unwatched = {0};
    g_auto(WeftTurns) turns = weft_turns_build(model, progress ? progress : &unwatched);
    g_autofree WeftTicks *offsets = g_new0(WeftTicks, model->n_processes + 1);
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    g_autoptr(GPtrArray) shifts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Mending mending = {
        {&turns, get_gap, get_length, binds, .progress = progress ? progress : &unwatched},
        offsets,
        limits};

    if (weft_progress_is_cancelled(mending.replay.progress))
        return NULL;
    find_offsets(&mending);
    weft_replay_run(&mending.replay);
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        g_ptr_array_add(shifts, list_shifts(&mending.replay, id));
    weft_replay_clear(&mending.replay);
    if (weft_progress_is_cancelled(mending.replay.progress))
        return NULL;

    WeftModel *fixed = weft_retiming_apply(model, shifts);
    if (fixed->totals.backward_messages > 0)
        weft_model_warn(fixed, _("No clocks could put all of this trace’s messages in order, so "
                                 "some still arrive before they are sent."));
    return fixed;
}
