#include "config.h"

#include "parallel/replay/ledger.h"

#include "parallel/replay/channel-table.h"
#include "parallel/replay/collective-sizes.h"
#include "parallel/world.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    /* An end spreads by at least one rank a round, and in a real run never comes back round. */
    ROUNDS_PER_RANK = 4,
    SPARE_ROUNDS = 64,
    MAX_CHANNELS = 2,
    /* A receive is given no more room than this beyond its message. */
    MAX_SPARE_ROOM = 1 << 28,
};

/* Of all messages in one direction between this rank and another. */
typedef struct {
    guint64 count;
    guint64 digest; /* of their envelopes and sizes, in any order */
    guint64 is_doubtful;
} PairTally;

struct WeftReplayLedger {
    const WeftSurvey *survey;
    WeftReplayPart *part;
    gboolean is_only_io;
    WeftCallNumber cut;               /* The first call that is left out, or WEFT_NO_CALL. */
    PairTally (*pairs)[WEFT_N_SIDES]; /* by the other rank */
    guint64 n_pauses;                 /* that the counting has passed */
    gboolean doubts_receives;
    gboolean has_early_end; /* on any rank */
    gboolean is_faithful;
    WeftChannelTable *channels;
    WeftCallReader *reader;
    WeftCallNumber wanted_cut; /* What this walk has found. */
};

static WeftReplayCall *
read_call(WeftReplayLedger *ledger)
{
    WeftReplayCall *call = weft_call_reader_next(ledger->reader);

    return call && call->number < ledger->cut ? call : NULL;
}

void
weft_replay_ledger_rewind(WeftReplayLedger *ledger)
{
    g_clear_pointer(&ledger->reader, weft_call_reader_free);
    ledger->reader = weft_call_reader_new(ledger->survey);
    ledger->wanted_cut = ledger->cut;
    weft_channel_table_rewind(ledger->channels);
}

static gboolean
is_message(const WeftAction *action)
{
    return action->kind == WEFT_ACTION_SEND || action->kind == WEFT_ACTION_RECEIVE;
}

/* Whether it happened, as far as the trace tells with whom, and the replay is about such things. */
static gboolean
counts(const WeftReplayLedger *ledger, const WeftAction *action)
{
    if (action->kind >= WEFT_ACTION_COMPLETE || action->object == WEFT_NONE ||
        action->fate == WEFT_FATE_CANCELLED ||
        (ledger->is_only_io && action->kind < WEFT_ACTION_OPEN))
        return FALSE;
    return !is_message(action) || (action->peer >= 0 && action->tag >= 0);
}

static WeftRank
get_world_peer(WeftReplayLedger *ledger, const WeftAction *action)
{
    return weft_part_get_membership(ledger->part, action->object)->peers.ranks[action->peer];
}

static PairTally *
get_pair(WeftReplayLedger *ledger, const WeftAction *action)
{
    return &ledger->pairs[get_world_peer(ledger, action)]
                         [action->kind == WEFT_ACTION_SEND ? WEFT_SENDS : WEFT_RECEIVES];
}

static WeftSharedChannel *
get_sided(WeftReplayLedger *ledger, WeftChannelKind kind, const WeftAction *action, WeftRank other,
          gboolean is_destination)
{
    const WeftRank self = ledger->part->rank;

    return weft_channel_table_get(
        ledger->channels, &(WeftChannelKey){kind, action->object, is_destination ? other : self,
                                            is_destination ? self : other, (guint32)action->tag,
                                            is_destination != FALSE});
}

/* NULL where the pair's digests agree. */
static WeftSharedChannel *
get_envelope(WeftReplayLedger *ledger, const WeftAction *action)
{
    if (!get_pair(ledger, action)->is_doubtful)
        return NULL;
    return get_sided(ledger, WEFT_CHANNEL_MESSAGES, action, get_world_peer(ledger, action),
                     action->kind != WEFT_ACTION_SEND);
}

static WeftSharedChannel *
get_common(WeftReplayLedger *ledger, WeftChannelKind kind, guint32 object)
{
    return weft_channel_table_get(ledger->channels, &(WeftChannelKey){kind, object});
}

/* Those of anything but a message. Returns their number. */
static guint
list_channels(WeftReplayLedger *ledger, const WeftReplayCall *call, const WeftAction *action,
              WeftSharedChannel *channels[MAX_CHANNELS])
{
    WeftChannelKind kind = WEFT_CHANNEL_FILE_CALLS;
    guint count = 0;

    switch (action->kind) {
    case WEFT_ACTION_EXPOSE:
    case WEFT_ACTION_APPROACH:
        channels[0] = get_sided(ledger, WEFT_CHANNEL_EPOCHS, action, (WeftRank)action->peer,
                                action->kind == WEFT_ACTION_EXPOSE);
        return 1;
    case WEFT_ACTION_MAKE_COMM:
        if (action->made != WEFT_NONE)
            channels[count++] = get_common(ledger, WEFT_CHANNEL_BIRTH, action->made);
        if (call->function != WEFT_CALL_Comm_create_group)
            channels[count++] = get_common(ledger, WEFT_CHANNEL_CHILDREN, action->object);
        return count;
    case WEFT_ACTION_FREE_COMM:
        /* MPI_Comm_free waits for nobody. */
        if (call->function != WEFT_CALL_Comm_disconnect)
            return 0;
        kind = WEFT_CHANNEL_CHILDREN;
        break;
    case WEFT_ACTION_COLLECTIVE:
        kind = WEFT_CHANNEL_COLLECTIVES;
        break;
    case WEFT_ACTION_MAKE_WINDOW:
    case WEFT_ACTION_FREE_WINDOW:
        kind = WEFT_CHANNEL_WINDOW_LIFE;
        break;
    case WEFT_ACTION_FENCE:
        kind = WEFT_CHANNEL_FENCES;
        break;
    case WEFT_ACTION_OPEN:
    case WEFT_ACTION_CLOSE:
        kind = WEFT_CHANNEL_FILE_LIFE;
        break;
    case WEFT_ACTION_VIEW:
        break;
    case WEFT_ACTION_ACCESS:
    case WEFT_ACTION_ARGUMENT:
        if (!weft_functions_has(call->function, WEFT_IS_COLLECTIVE))
            return 0;
        break;
    default:
        return 0;
    }
    channels[0] = get_common(ledger, kind, action->object);
    return 1;
}

/* How many operations it holds the place of without being one that can be issued. */
static guint64
measure_gap(WeftReplayLedger *ledger, const WeftReplayCall *call, const WeftAction *action)
{
    if (action->n_paused > 0 || action->kind != WEFT_ACTION_COLLECTIVE)
        return action->n_paused;

    /* Only its end tells its sizes, and other producers do not tell a graph's edges. */
    return action->fate == WEFT_FATE_OPEN ||
           (action->operation & WEFT_OPERATION_AMONG_NEIGHBOURS
                ? !weft_part_get_membership(ledger->part, action->object)->topology
                : weft_functions_has(call->function, WEFT_IS_AMONG_NEIGHBOURS));
}

static void
count_in_pair(WeftReplayLedger *ledger, const WeftAction *action)
{
    PairTally *pair = get_pair(ledger, action);

    pair->count++;
    pair->digest +=
        weft_id_hash(weft_id_hash(weft_id_pair(action->object, (guint32)action->tag)) +
                     (action->kind == WEFT_ACTION_SEND ? action->bytes : action->received));
    /* Among threads, the order of two messages with one envelope is not certain. */
    pair->is_doubtful |= action->n_paused > 0 || ledger->survey->locations->len > 1;
}

static void
count_in_channel(WeftReplayLedger *ledger, const WeftReplayCall *call, const WeftAction *action,
                 WeftSharedChannel *channel)
{
    const guint64 gap = measure_gap(ledger, call, action);
    WeftChannelTally *own = &channel->own;

    if (gap > 0) {
        weft_shared_channel_add_gap(channel, gap);
        return;
    }
    own->count = weft_size_add(own->count, 1);
    if (action->kind == WEFT_ACTION_SEND)
        own->largest = MAX(own->largest, action->bytes);
    /* A pause does not count these, so they pair only if all have them between the same pauses. */
    if (action->kind >= WEFT_ACTION_FENCE && action->kind <= WEFT_ACTION_APPROACH)
        own->digest = weft_id_hash(own->digest + 1) + ledger->n_pauses;
    if (action->kind == WEFT_ACTION_COLLECTIVE)
        own->digest = weft_id_hash(own->digest + 1) +
                      weft_collective_sizes_get_common(
                          weft_part_get_membership(ledger->part, action->object), action);
}

static void
count_all_but_envelopes(WeftReplayLedger *ledger)
{
    WeftSharedChannel *channels[MAX_CHANNELS];

    memset(ledger->pairs, 0, ledger->part->model->n_ranks * sizeof *ledger->pairs);
    g_hash_table_remove_all(ledger->channels);
    ledger->n_pauses = 0;
    weft_replay_ledger_rewind(ledger);
    for (const WeftReplayCall *call; (call = read_call(ledger));) {
        WEFT_EACH_ACTION (action, call) {
            ledger->n_pauses += action->kind == WEFT_ACTION_PAUSE;
            if (!counts(ledger, action))
                continue;
            if (is_message(action))
                count_in_pair(ledger, action);
            for (guint i = list_channels(ledger, call, action, channels); i-- > 0;)
                count_in_channel(ledger, call, action, channels[i]);
        }
    }
}

/* Returns whether there is any doubt. */
static gboolean
compare_pairs(WeftReplayLedger *ledger)
{
    const guint32 n_ranks = ledger->part->model->n_ranks;
    WeftMail *outgoing = weft_mail_new();
    gboolean has_doubts = FALSE;

    for (WeftRank rank = 0; rank < n_ranks; rank++) {
        if (ledger->pairs[rank][WEFT_SENDS].count > 0 ||
            ledger->pairs[rank][WEFT_RECEIVES].count > 0)
            weft_mail_add(outgoing, rank, ledger->pairs[rank], sizeof ledger->pairs[rank]);
    }

    g_autoptr(WeftMail) incoming = weft_world_take_mail(outgoing);
    ledger->doubts_receives = FALSE;
    for (WeftRank rank = 0; rank < n_ranks; rank++) {
        const GArray *letter = incoming->pdata[rank];
        PairTally theirs[WEFT_N_SIDES] = {0};

        if (letter)
            memcpy(theirs, letter->data, sizeof theirs);
        for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
            PairTally *own = &ledger->pairs[rank][side];

            own->is_doubtful |= memcmp(own, &theirs[!side], sizeof *own) != 0;
            has_doubts |= own->is_doubtful != 0;
        }
        ledger->doubts_receives |= ledger->pairs[rank][WEFT_RECEIVES].is_doubtful != 0;
    }
    return has_doubts;
}

static void
count_envelopes(WeftReplayLedger *ledger)
{
    weft_replay_ledger_rewind(ledger);
    for (const WeftReplayCall *call; (call = read_call(ledger));) {
        WEFT_EACH_ACTION (action, call) {
            WeftSharedChannel *channel =
                counts(ledger, action) && is_message(action) ? get_envelope(ledger, action) : NULL;

            if (channel)
                count_in_channel(ledger, call, action, channel);
        }
    }
}

/* The call that cannot return without the action's partners, if there is one. A request blocks only
 * where it ends: to stop where it starts would take sends from ranks that do not depend on it. */
static WeftCallNumber
find_dependent_call(const WeftReplayCall *call, const WeftAction *action)
{
    if (action->kind == WEFT_ACTION_SEND || action->kind == WEFT_ACTION_EXPOSE ||
        action->n_paused > 0)
        return WEFT_NO_CALL;
    return action->kind == WEFT_ACTION_RECEIVE || action->kind == WEFT_ACTION_COLLECTIVE
               ? action->end_call
               : call->number;
}

static void
judge_in_channel(WeftReplayLedger *ledger, const WeftReplayCall *call, WeftAction *action,
                 WeftSharedChannel *channel)
{
    action->is_live &= weft_shared_channel_is_live(channel);
    action->is_doubtful = channel->verdict.is_doubtful != 0;
    if (channel->next >= channel->verdict.end)
        ledger->wanted_cut = MIN(ledger->wanted_cut, find_dependent_call(call, action));
    channel->next = weft_size_add(channel->next, MAX(action->n_paused, 1));
}

static void
judge_message(WeftReplayLedger *ledger, const WeftReplayCall *call, WeftAction *action)
{
    WeftSharedChannel *channel = get_envelope(ledger, action);

    if (channel)
        judge_in_channel(ledger, call, action, channel);
    if (action->kind != WEFT_ACTION_RECEIVE)
        return;
    /* Its own length may be garbage, or that of another message. */
    if (channel)
        action->bytes = action->received = channel->verdict.largest;
    else if (action->bytes < action->received || action->bytes - action->received > MAX_SPARE_ROOM)
        action->bytes = action->received;
}

/* A probe is live if it is certain to find a message. Where a trace ends early, two ranks may agree
 * on all their messages, and both lack the one that it found. */
static gboolean
judge_probe(WeftReplayLedger *ledger, const WeftReplayCall *call, const WeftAction *probe)
{
    WeftSharedChannel *channel =
        probe->peer >= 0 && probe->tag >= 0 ? get_envelope(ledger, probe) : NULL;

    if (channel)
        return weft_shared_channel_is_live(channel);
    if (probe->end_call > call->number)
        return probe->end_call < ledger->cut;
    return !ledger->has_early_end &&
           (probe->peer < 0 ? !ledger->doubts_receives : !get_pair(ledger, probe)->is_doubtful);
}

static void
judge(WeftReplayLedger *ledger, const WeftReplayCall *call, WeftAction *action)
{
    WeftSharedChannel *channels[MAX_CHANNELS];

    action->is_live = counts(ledger, action);
    if (!action->is_live)
        return;
    if (is_message(action))
        judge_message(ledger, call, action);
    else if (action->kind == WEFT_ACTION_PROBE)
        action->is_live = judge_probe(ledger, call, action);
    for (guint i = list_channels(ledger, call, action, channels); i-- > 0;)
        judge_in_channel(ledger, call, action, channels[i]);
}

WeftReplayCall *
weft_replay_ledger_next(WeftReplayLedger *ledger)
{
    WeftReplayCall *call = read_call(ledger);

    for (guint i = 0; call && i < call->n_actions; i++)
        judge(ledger, call, &call->actions[i]);
    return call;
}

/* Returns whether any rank had to end sooner, which takes partners from others in turn. */
static gboolean
settle_once(WeftReplayLedger *ledger)
{
    g_autofree guint8 *end_early = g_new(guint8, ledger->part->model->n_ranks);
    const guint8 ends_early = weft_replay_ledger_ends_early(ledger) != FALSE;

    weft_world_gather(&ends_early, end_early, sizeof ends_early);
    ledger->has_early_end = memchr(end_early, TRUE, ledger->part->model->n_ranks) != NULL;
    count_all_but_envelopes(ledger);

    const gboolean has_doubts = compare_pairs(ledger);
    if (has_doubts)
        count_envelopes(ledger);

    const gboolean is_whole = weft_channel_table_settle(ledger->channels, ledger->part, end_early);
    weft_replay_ledger_rewind(ledger);
    while (!is_whole && weft_replay_ledger_next(ledger))
        continue;

    const gboolean has_moved = ledger->wanted_cut < ledger->cut;
    ledger->cut = ledger->wanted_cut;
    ledger->is_faithful = !weft_world_any(!is_whole || ledger->survey->locations->len > 1);
    return weft_world_any(has_moved);
}

WeftReplayLedger *
weft_replay_ledger_new(const WeftSurvey *survey, gboolean is_only_io, GError **error)
{
    g_autoptr(WeftReplayLedger) ledger = g_new(WeftReplayLedger, 1);
    const guint32 n_ranks = survey->part->model->n_ranks;

    *ledger = (WeftReplayLedger){survey,
                                 survey->part,
                                 is_only_io,
                                 WEFT_NO_CALL,
                                 g_malloc_n(n_ranks, sizeof *ledger->pairs),
                                 .channels = weft_channel_table_new()};
    for (guint64 round = 0; round < (guint64)ROUNDS_PER_RANK * n_ranks + SPARE_ROUNDS; round++) {
        if (!settle_once(ledger))
            return g_steal_pointer(&ledger);
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_DAMAGED,
                _("The ranks’ calls contradict each other, so the trace cannot be replayed."));
    return NULL;
}

void
weft_replay_ledger_free(WeftReplayLedger *ledger)
{
    g_clear_pointer(&ledger->reader, weft_call_reader_free);
    g_hash_table_unref(ledger->channels);
    g_free(ledger->pairs);
    g_free(ledger);
}

gboolean
weft_replay_ledger_ends_early(const WeftReplayLedger *ledger)
{
    return ledger->survey->ends_early || ledger->cut != WEFT_NO_CALL;
}

gboolean
weft_replay_ledger_is_faithful(const WeftReplayLedger *ledger)
{
    return ledger->is_faithful;
}
