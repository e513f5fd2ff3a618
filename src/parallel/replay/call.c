#include "config.h"

#include "parallel/replay/call.h"

void
weft_replay_call_reset(WeftReplayCall *call, WeftReplayFunction function, OTF2_TimeStamp time)
{
    call->function = function;
    call->start = call->end = time;
    call->n_polls = 1;
    call->polled_time = call->idle_time = 0;
    call->n_actions = 0;
    if (call->shares && call->shares->len > 0)
        g_array_set_size(call->shares, 0);
}

void
weft_replay_call_clear(WeftReplayCall *call)
{
    g_free(call->actions);
    if (call->shares)
        g_array_unref(call->shares);
    *call = (WeftReplayCall){0};
}

void
weft_replay_call_swap(WeftReplayCall *a, WeftReplayCall *b)
{
    const WeftReplayCall held = *a;

    *a = *b;
    *b = held;
}

WeftAction *
weft_replay_call_add(WeftReplayCall *call, WeftActionKind kind, guint32 object)
{
    if (call->n_actions == call->capacity) {
        call->capacity = MAX(2 * call->capacity, 1);
        call->actions = g_renew(WeftAction, call->actions, call->capacity);
    }
    call->actions[call->n_actions] = (WeftAction){kind, object};
    return &call->actions[call->n_actions++];
}

WeftAction *
weft_replay_call_find(const WeftReplayCall *call, WeftActionKind kind)
{
    WEFT_EACH_ACTION (action, call) {
        if (action->kind == kind)
            return action;
    }
    return NULL;
}

gboolean
weft_replay_call_is_fruitless(const WeftReplayCall *call)
{
    if (!weft_functions_has(call->function, WEFT_POLLS))
        return FALSE;
    WEFT_EACH_ACTION (action, call) {
        if (action->kind != WEFT_ACTION_AWAIT && action->kind != WEFT_ACTION_PROBE)
            return FALSE;
    }
    return TRUE;
}
