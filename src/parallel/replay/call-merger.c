#include "config.h"

#include "parallel/replay/call-merger.h"

#include "parallel/replay/call-parser.h"

typedef struct {
    WeftCallParser *parser;
    WeftReplayCall call; /* Its next. */
    gboolean has_call;
    OTF2_TimeStamp due;
} Thread;

struct WeftCallMerger {
    Thread *threads;
    guint n_threads;
    guint64 last_request;
};

static void
advance(Thread *thread)
{
    thread->has_call = weft_call_parser_next(thread->parser, &thread->call);
    thread->due = thread->call.start;
}

WeftCallMerger *
weft_call_merger_new(WeftReplayPart *part, const GArray *locations)
{
    WeftCallMerger *merger = g_new0(WeftCallMerger, 1);

    merger->n_threads = locations->len;
    merger->threads = g_new0(Thread, locations->len);
    for (guint i = 0; i < locations->len; i++) {
        merger->threads[i].parser =
            weft_call_parser_new(part, g_array_index(locations, WeftLocationId, i));
        if (locations->len > 1)
            advance(&merger->threads[i]);
    }
    return merger;
}

void
weft_call_merger_free(WeftCallMerger *merger)
{
    for (guint i = 0; i < merger->n_threads; i++) {
        weft_call_parser_free(merger->threads[i].parser);
        weft_replay_call_clear(&merger->threads[i].call);
    }
    g_free(merger->threads);
    g_free(merger);
}

gboolean
weft_call_merger_is_damaged(const WeftCallMerger *merger)
{
    for (guint i = 0; i < merger->n_threads; i++) {
        if (weft_call_parser_is_damaged(merger->threads[i].parser))
            return TRUE;
    }
    return FALSE;
}

static Thread *
find_earliest(const WeftCallMerger *merger, const Thread *but)
{
    Thread *earliest = NULL;

    for (Thread *thread = merger->threads; thread < merger->threads + merger->n_threads; thread++) {
        if (thread != but && thread->has_call && (!earliest || thread->due < earliest->due))
            earliest = thread;
    }
    return earliest;
}

static gboolean
blocks_on_partner(const WeftAction *action)
{
    return !action->has_request && action->n_paused == 0 &&
           (action->kind == WEFT_ACTION_SEND || action->kind == WEFT_ACTION_RECEIVE ||
            action->kind == WEFT_ACTION_COLLECTIVE);
}

static gboolean
can_split(const WeftReplayCall *call)
{
    WEFT_EACH_ACTION (action, call) {
        if (blocks_on_partner(action))
            return TRUE;
    }
    return FALSE;
}

/* What these waited for had happened by their end. */
static gboolean
is_due_at_end(const WeftReplayCall *call)
{
    const WeftFamily family = weft_replay_call_get_family(call);

    return family == WEFT_FAMILY_WAIT || family == WEFT_FAMILY_PROBE ||
           family == WEFT_FAMILY_BUFFER || family == WEFT_FAMILY_MAKE_COMM ||
           family == WEFT_FAMILY_FINALIZE ||
           (family == WEFT_FAMILY_WINDOW && !weft_replay_call_find(call, WEFT_ACTION_TRANSFER) &&
            !weft_replay_call_find(call, WEFT_ACTION_EXPOSE));
}

/* Gives the start of the thread's call as @call, and leaves the wait in its place. */
static void
split(WeftCallMerger *merger, Thread *thread, WeftReplayCall *call)
{
    weft_replay_call_swap(&thread->call, call);
    weft_replay_call_reset(&thread->call, WEFT_CALL_UNNAMED, call->start);
    thread->due = thread->call.end = call->end;
    call->end = call->start;
    call->function = WEFT_CALL_UNNAMED;
    WEFT_EACH_ACTION (action, call) {
        if (!blocks_on_partner(action))
            continue;
        action->has_request = TRUE;
        action->sort = WEFT_REQUEST_OF_THREAD;
        action->request = ++merger->last_request;

        WeftAction *completion = weft_replay_call_add(&thread->call, WEFT_ACTION_COMPLETE, 0);
        *completion = *action;
        completion->ends = action->kind;
        completion->kind = WEFT_ACTION_COMPLETE;
    }
}

gboolean
weft_call_merger_next(WeftCallMerger *merger, WeftReplayCall *call)
{
    if (merger->n_threads == 1)
        return weft_call_parser_next(merger->threads->parser, call);

    for (Thread *thread; (thread = find_earliest(merger, NULL));) {
        const Thread *other = find_earliest(merger, thread);
        const gboolean is_overlapped = other && other->due < thread->call.end;

        if (is_overlapped && can_split(&thread->call)) {
            split(merger, thread, call);
            return TRUE;
        }
        if (!is_overlapped || !is_due_at_end(&thread->call)) {
            weft_replay_call_swap(&thread->call, call);
            advance(thread);
            return TRUE;
        }
        thread->due = thread->call.end;
    }
    return FALSE;
}
