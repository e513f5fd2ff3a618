#include "config.h"

#include "parallel/replay/replay.h"

#include "parallel/guard.h"
#include "parallel/replay/pacer.h"
#include "parallel/replay/player.h"

#define NANOSECONDS_PER_SECOND 1e9

enum {
    /* Beyond this, buffered sends do without the buffer. */
    MAX_ATTACHED = 1 << 30,
    LEAST_ATTACHED = 1 << 16,
    /* A run of polls may take this many times as long as it should, before the rest is dropped. */
    POLLING_SLACK = 2,
};

typedef struct {
    WeftPlayer player;
    WeftPacer pacer;
    double tick;  /* in nanoseconds */
    double scale; /* The same for computation. */
} Replay;

static void
issue_action(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action)
{
    if (action->kind == WEFT_ACTION_SEND)
        weft_messages_send(player, call, action);
    else if (action->kind == WEFT_ACTION_RECEIVE)
        weft_messages_receive(player, call, action);
    else if (action->kind == WEFT_ACTION_COLLECTIVE && action->is_live)
        weft_collectives_issue(player, call, action);
    else if (action->kind == WEFT_ACTION_MAKE_COMM && action->is_live)
        weft_communicators_make(player, call, action);
    else if (action->kind == WEFT_ACTION_FREE_COMM && action->is_live)
        weft_communicators_free(player, call, action);
    else if (action->kind >= WEFT_ACTION_MAKE_WINDOW && action->kind <= WEFT_ACTION_TRANSFER)
        weft_windows_issue(player, call, action);
    else if (action->kind >= WEFT_ACTION_OPEN && action->kind <= WEFT_ACTION_DELETE)
        weft_file_calls_issue(player, call, action);
    else if (action->kind == WEFT_ACTION_COMPLETE && player->split_accesses.length > 0)
        weft_file_calls_end_split(player, action);
    else if (action->kind == WEFT_ACTION_PAUSE)
        weft_windows_suspend(player);
}

/* Returns FALSE if the call's actions are to be issued one by one. */
static gboolean
issue_whole(WeftPlayer *player, const WeftReplayCall *call)
{
    switch (weft_replay_call_get_family(call)) {
    case WEFT_FAMILY_SEND:
    case WEFT_FAMILY_RECEIVE:
        if (call->n_actions == 0)
            weft_messages_address_nobody(player, call);
        return FALSE;
    case WEFT_FAMILY_EXCHANGE:
        return weft_messages_exchange(player, call);
    case WEFT_FAMILY_START:
        weft_persistent_requests_start(player, call);
        return TRUE;
    case WEFT_FAMILY_BUFFER:
        (call->function == WEFT_CALL_Buffer_attach ? weft_messages_attach
                                                   : weft_messages_detach)(player);
        return FALSE;
    case WEFT_FAMILY_PROBE:
        weft_messages_probe(player, call);
        return FALSE;
    case WEFT_FAMILY_MATCHED_RECEIVE:
        weft_requests_receive_matched(player);
        return FALSE;
    case WEFT_FAMILY_CANCEL:
        weft_requests_cancel(player);
        return FALSE;
    default:
        return FALSE;
    }
}

static gboolean
poll_once(WeftPlayer *player, const WeftReplayCall *call)
{
    return weft_replay_call_get_family(call) == WEFT_FAMILY_WAIT
               ? weft_requests_poll(player, call)
               : weft_messages_probe(player, call);
}

/* Polls that found nothing are time that passed, and are scaled as computation is. If what they
 * wait for comes sooner now, only the time between them is left. */
static void
issue_polls(Replay *replay, const WeftReplayCall *call)
{
    const double factor = MIN(replay->player.plan->options->compute, 1);
    const double count = MAX((double)call->n_polls * factor, 1);
    const double idle = (double)call->idle_time * replay->scale;
    const double total = idle + (double)call->polled_time * replay->scale;
    const gint64 start = replay->pacer.mark;

    for (guint64 n_made = 0; (double)n_made < count; n_made++) {
        weft_guard_note(NULL);
        if (poll_once(&replay->player, call)) {
            weft_pacer_delay(&replay->pacer, idle * (1 - (double)n_made / count));
            return;
        }
        if (total == 0)
            return;
        weft_pacer_delay(&replay->pacer, total / count);
        if ((double)(replay->pacer.mark - start) > POLLING_SLACK * total)
            return;
    }
}

static gboolean
is_about_files(const WeftPlayer *player, const WeftReplayCall *call)
{
    /* No other requests are under way then. */
    WEFT_EACH_ACTION (action, call) {
        if (action->has_request &&
            weft_id_map_lookup(&player->requests.pending, action->request) != WEFT_ID_ABSENT)
            return TRUE;
    }
    return weft_replay_call_get_family(call) == WEFT_FAMILY_FILE;
}

static void
count_call(WeftReplayTotals *totals, const WeftReplayCall *call)
{
    if (call->n_actions == 0 && weft_replay_call_get_family(call) >= WEFT_FAMILY_COLLECTIVE)
        totals->undescribed++;
    else if (call->function != WEFT_CALL_UNNAMED)
        totals->calls++;
    WEFT_EACH_ACTION (action, call) {
        totals->skipped += !action->is_live && action->n_paused == 0 &&
                           action->fate == WEFT_FATE_DONE && action->kind != WEFT_ACTION_PROBE &&
                           action->kind < WEFT_ACTION_COMPLETE;
    }
}

static void
issue(Replay *replay, const WeftReplayCall *call)
{
    WeftPlayer *player = &replay->player;

    count_call(&player->totals, call);
    if (weft_replay_call_is_fruitless(call)) {
        issue_polls(replay, call);
        return;
    }
    weft_guard_note(weft_functions[call->function].name);
    weft_datatypes_trim(&player->datatypes);
    if (!issue_whole(player, call)) {
        WEFT_EACH_ACTION (action, call)
            issue_action(player, call, action);
    }
    weft_requests_complete(player, call);
    weft_guard_note(NULL);
}

static guint64
to_nanoseconds(const Replay *replay, guint64 ticks)
{
    return (guint64)MIN((double)ticks * replay->tick, (double)WEFT_MAX_TICKS);
}

/* From the end of MPI_Init to the start of MPI_Finalize. */
static WeftReplayTimes
play(Replay *replay)
{
    WeftPlayer *player = &replay->player;
    WeftReplayLedger *ledger = player->plan->ledger;
    WeftReplayTimes times = {0};

    weft_replay_ledger_rewind(ledger);

    const WeftReplayCall *call = weft_replay_ledger_next(ledger);
    const gboolean has_init = call && weft_replay_call_get_family(call) == WEFT_FAMILY_INIT;
    const OTF2_TimeStamp origin = has_init ? call->end : call ? call->start : 0;
    OTF2_TimeStamp time = origin;
    guint64 computed = 0; /* since the last call that was issued */
    guint64 in_calls = 0;
    call = has_init ? weft_replay_ledger_next(ledger) : call;

    weft_world_meet();
    const gint64 start = replay->pacer.mark = weft_pacer_read_clock();
    for (; call; call = weft_replay_ledger_next(ledger)) {
        const OTF2_TimeStamp call_start = MAX(call->start, time);

        computed += call_start - time;
        time = call_start;
        if (weft_replay_call_get_family(call) == WEFT_FAMILY_FINALIZE)
            break;
        time = MAX(call->end, time);
        if (player->plan->options->is_only_io && !is_about_files(player, call))
            continue;

        weft_pacer_delay(&replay->pacer, (double)computed * replay->scale);
        computed = 0;

        const gint64 before = replay->pacer.mark;
        issue(replay, call);
        weft_pacer_mark(&replay->pacer);
        times.replayed_in_calls += (guint64)(replay->pacer.mark - before);
        in_calls += time - call_start;
    }
    weft_pacer_delay(&replay->pacer, (double)computed * replay->scale);
    times.replayed = (guint64)(replay->pacer.mark - start);
    times.recorded = to_nanoseconds(replay, time - origin);
    times.recorded_in_calls = to_nanoseconds(replay, in_calls);
    return times;
}

/* Ends what the run left open, as one that was killed does. */
static void
tidy_up(WeftPlayer *player)
{
    weft_world_hide();
    weft_guard_note("MPI_Wait");
    weft_windows_let_go(player);
    weft_requests_finish(player);
    weft_guard_note(NULL);
    weft_world_meet();
    weft_guard_note("MPI_Finalize");
    weft_messages_detach(player);
    weft_windows_finish(player);
    weft_file_calls_finish(player);
    weft_guard_note(NULL);
    weft_datatypes_clear(&player->datatypes);
    MPI_Group_free(&player->world_group);
    weft_world_reveal();
}

static gboolean
map_payloads(WeftPlayer *player, GError **error)
{
    const WeftPlan *plan = player->plan;
    guint64 exposed = 0;

    for (guint32 window = 0; window < player->part->n_windows; window++)
        exposed = MAX(exposed, plan->window_sizes[window]);
    return weft_payload_map(&player->sent, plan->largest_sent, plan->largest_sent, error) &&
           weft_payload_map(&player->received, plan->largest_room, plan->largest_received, error) &&
           weft_payload_map(&player->exposed, exposed, exposed, error) &&
           weft_payload_reserve(&player->attached,
                                MIN(plan->buffered, MAX_ATTACHED) + LEAST_ATTACHED, error);
}

static void
clear_player(WeftPlayer *player)
{
    g_hash_table_unref(player->orders);
    g_free(player->communicators);
    g_free(player->windows);
    g_free(player->files);
}

gboolean
weft_replay_run(WeftPlan *plan, const WeftScratch *scratch, WeftReplayOutcome *outcome,
                GError **error)
{
    WeftReplayPart *part = plan->part;
    const double tick = NANOSECONDS_PER_SECOND / (double)part->model->ticks_per_second;
    Replay replay = {
        {plan, part, scratch, .orders = g_hash_table_new_full(NULL, NULL, NULL, g_free),
         .windows = g_new0(WeftReplayWindow *, part->n_windows),
         .files = g_new0(WeftReplayFile *, part->model->n_open_files)},
        {weft_world_is_crowded()},
        tick,
        tick * plan->options->compute,
    };
    WeftPlayer *player = &replay.player;

    map_payloads(player, error);

    const gboolean is_ready = weft_world_agree(error);
    if (is_ready) {
        weft_requests_init(&player->requests);
        weft_guard_note("MPI_Comm_create_group");
        weft_communicators_start(player);
        weft_guard_note(NULL);
        outcome->times = play(&replay);
        tidy_up(player);
        outcome->totals = player->totals;
        outcome->totals.unfinished = weft_replay_ledger_ends_early(plan->ledger) != FALSE;
        weft_world_combine((gpointer)&outcome->totals, sizeof outcome->totals / sizeof(guint64),
                           WEFT_COMBINE_SUM);
        weft_world_combine((gpointer)&outcome->times, sizeof outcome->times / sizeof(guint64),
                           WEFT_COMBINE_MAX);
    }
    clear_player(player);
    return is_ready;
}
