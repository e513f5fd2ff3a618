/* The events of one-sided communication. */
#include "config.h"

#include "parallel/replay/translation.h"

/* NULL unless it is a window of MPI's. One on all ranks needs no @peer. */
static WeftAction *
add_on_window(const WeftTranslation *item, WeftActionKind kind, guint64 id, const guint64 *peer)
{
    const guint32 window = weft_part_find_window(item->part, id);
    gint32 rank = WEFT_ANY;

    if (weft_replay_call_get_family(item->call) != WEFT_FAMILY_WINDOW || window == WEFT_NONE)
        return NULL;
    if (peer && (kind == WEFT_ACTION_TRANSFER ||
                 !weft_functions_has(item->call->function, WEFT_REACHES_ALL)))
        rank = weft_part_find_peer(item->part,
                                   weft_part_get_window_communicator(item->part, window), *peer);
    /* Some producers have several records for one step. */
    if (rank == WEFT_NOBODY || weft_replay_call_find(item->call, kind))
        return NULL;

    WeftAction *action = weft_replay_call_add(item->call, kind, window);
    action->peer = rank;
    return action;
}

static void
add_transfer(const WeftTranslation *item)
{
    const guint64 *field = item->event->field;
    const gboolean is_atomic = item->event->kind == WEFT_EVENT_RMA_ATOMIC;
    WeftAction *action = add_on_window(item, WEFT_ACTION_TRANSFER, field[0], &field[1]);

    if (!action)
        return;
    if (is_atomic) {
        action->bytes = field[3];
        action->received = field[4];
        action->transfer =
            field[2] == OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP ? WEFT_TRANSFER_COMPARE_AND_SWAP
            : field[2] == OTF2_RMA_ATOMIC_TYPE_ACCUMULATE     ? WEFT_TRANSFER_ACCUMULATE
                                                              : WEFT_TRANSFER_FETCH_AND_ACCUMULATE;
    } else if (item->event->kind == WEFT_EVENT_RMA_PUT) {
        action->bytes = field[2];
        action->transfer = WEFT_TRANSFER_PUT;
    } else {
        action->received = field[2];
        action->transfer = WEFT_TRANSFER_GET;
    }
    action->type_size = weft_translation_take_type_size(item, FALSE);
    if (weft_functions_has(item->call->function, WEFT_GIVES_REQUEST))
        weft_action_set_request(action, WEFT_REQUEST_OF_TRANSFER, field[is_atomic ? 5 : 3]);
}

static void
add_epoch(const WeftTranslation *item)
{
    const WeftGlobalDefinitions *definitions = item->part->definitions;
    const WeftReplayFunction function = item->call->function;
    const guint32 window = weft_part_find_window(item->part, item->event->field[1]);
    const guint32 position =
        weft_global_definitions_find(definitions, WEFT_DEFINED_GROUPS, item->event->field[2]);

    if (function != WEFT_CALL_Win_post && function != WEFT_CALL_Win_start) {
        add_on_window(item, WEFT_ACTION_END_EPOCH, item->event->field[1], NULL);
        return;
    }
    if (window == WEFT_NONE || position == WEFT_NONE || item->call->n_actions > 0)
        return;

    const WeftIdRun members =
        WEFT_DEFINITION(definitions, WEFT_DEFINED_GROUPS, WeftGroupDefinition, position)->members;
    for (guint i = 0; i < members.length; i++) {
        const guint64 rank = weft_global_definitions_get_id(definitions, members, i);

        if (rank < item->part->model->n_ranks &&
            weft_part_locate(item->part, weft_part_get_window_communicator(item->part, window),
                             (WeftRank)rank) != WEFT_NOBODY)
            weft_replay_call_add(
                item->call,
                function == WEFT_CALL_Win_post ? WEFT_ACTION_EXPOSE : WEFT_ACTION_APPROACH, window)
                ->peer = (gint32)rank;
    }
}

void
weft_window_actions_add(const WeftTranslation *item)
{
    const guint64 *field = item->event->field;
    WeftAction *lock;

    switch (item->event->kind) {
    case WEFT_EVENT_RMA_WIN_CREATE:
        add_on_window(item, WEFT_ACTION_MAKE_WINDOW, field[0], NULL);
        break;
    case WEFT_EVENT_RMA_WIN_DESTROY:
        add_on_window(item, WEFT_ACTION_FREE_WINDOW, field[0], NULL);
        break;
    case WEFT_EVENT_RMA_COLLECTIVE_END:
        if (item->call->function == WEFT_CALL_Win_fence)
            add_on_window(item, WEFT_ACTION_FENCE, field[2], NULL);
        break;
    case WEFT_EVENT_RMA_GROUP_SYNC:
        add_epoch(item);
        break;
    case WEFT_EVENT_RMA_REQUEST_LOCK:
    case WEFT_EVENT_RMA_ACQUIRE_LOCK:
        if ((lock = add_on_window(item, WEFT_ACTION_LOCK, field[0], &field[1])))
            lock->is_exclusive = field[3] == OTF2_LOCK_EXCLUSIVE;
        break;
    case WEFT_EVENT_RMA_RELEASE_LOCK:
        add_on_window(item, WEFT_ACTION_UNLOCK, field[0], &field[1]);
        break;
    case WEFT_EVENT_RMA_SYNC:
        add_on_window(item, WEFT_ACTION_FLUSH, field[0], &field[1]);
        break;
    case WEFT_EVENT_RMA_PUT:
    case WEFT_EVENT_RMA_GET:
    case WEFT_EVENT_RMA_ATOMIC:
        add_transfer(item);
        break;
    case WEFT_EVENT_RMA_OP_COMPLETE_BLOCKING:
    case WEFT_EVENT_RMA_OP_COMPLETE_NON_BLOCKING:
        if (weft_replay_call_get_family(item->call) == WEFT_FAMILY_WAIT)
            weft_translation_add_completion(item, WEFT_REQUEST_OF_TRANSFER, field[1]);
        break;
    default:
        break;
    }
}
