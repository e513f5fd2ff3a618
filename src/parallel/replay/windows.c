/* One-sided communication. A trace does not tell where in a window data went, so all goes to its
 * start. Each window follows its epochs, and what a pause has left outside any is not issued.
 *
 * A torn window does without fences and epochs, which no longer pair. Its transfers lock their
 * targets instead, and since that must never wait, all its locks are shared. */
#include "config.h"

#include "parallel/replay/player.h"

enum {
    LEAST_WINDOW_SIZE = 64,
};

typedef enum {
    TARGET_IS_LOCKED = 1 << 0,
    TARGET_IS_APPROACHED = 1 << 1, /* since MPI_Win_start */
} TargetTraits;

struct WeftReplayWindow {
    MPI_Win handle;
    guint32 n_ranks;
    guint8 *targets;     /* TargetTraits, by rank */
    MPI_Aint *addresses; /* By rank, if it is dynamic; else NULL. */
    guint32 n_locked;
    gboolean is_all_locked;
    gboolean is_fenced;
    gboolean awaits_fence; /* Transfers have been started since the last. */
    gboolean is_approaching;
    gboolean is_exposed;
};

static void
make_dynamic(const WeftPlayer *player, WeftReplayWindow *window, MPI_Comm comm, MPI_Aint size)
{
    MPI_Aint address;

    WEFT_CHECK(MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &window->handle));
    WEFT_CHECK(MPI_Win_attach(window->handle, player->exposed.bytes, size));
    MPI_Get_address(player->exposed.bytes, &address);
    window->addresses = g_new(MPI_Aint, window->n_ranks);
    WEFT_HIDDEN(MPI_Allgather(&address, 1, MPI_AINT, window->addresses, 1, MPI_AINT, comm));
}

static gboolean
is_on_one_host(MPI_Comm comm, guint32 n_ranks)
{
    MPI_Comm host;
    int size = 0;

    WEFT_HIDDEN(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    MPI_Comm_size(host, &size);
    WEFT_HIDDEN(MPI_Comm_free(&host));
    return (guint32)size == n_ranks;
}

static void
make(WeftPlayer *player, WeftReplayFunction function, guint32 id)
{
    const WeftCommunicatorId communicator = weft_part_get_window_communicator(player->part, id);
    const MPI_Aint size = (MPI_Aint)MAX(player->plan->window_sizes[id], LEAST_WINDOW_SIZE);
    MPI_Comm comm = player->communicators[communicator];
    WeftReplayWindow *window = player->windows[id] = g_new0(WeftReplayWindow, 1);
    void *memory;

    window->n_ranks = weft_part_get_membership(player->part, communicator)->peers.length;
    window->targets = g_new0(guint8, window->n_ranks);
    if (function == WEFT_CALL_Win_create_dynamic)
        make_dynamic(player, window, comm, size);
    else if (function == WEFT_CALL_Win_allocate_shared && is_on_one_host(comm, window->n_ranks))
        WEFT_CHECK(MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, comm, &memory, &window->handle));
    /* An MPI may be unable to expose the program's own memory on this network. */
    else if (function != WEFT_CALL_Win_create ||
             MPI_Win_create(player->exposed.bytes, size, 1, MPI_INFO_NULL, comm, &window->handle) !=
                 MPI_SUCCESS)
        WEFT_CHECK(MPI_Win_allocate(size, 1, MPI_INFO_NULL, comm, &memory, &window->handle));
    MPI_Win_set_errhandler(window->handle, MPI_ERRORS_RETURN);
}

static void
unlock(WeftReplayWindow *window, gint32 peer)
{
    if (peer == WEFT_ANY && window->is_all_locked) {
        WEFT_CHECK(MPI_Win_unlock_all(window->handle));
        window->is_all_locked = FALSE;
    } else if (peer != WEFT_ANY && window->targets[peer] & TARGET_IS_LOCKED) {
        WEFT_CHECK(MPI_Win_unlock(peer, window->handle));
        window->targets[peer] &= (guint8)~TARGET_IS_LOCKED;
        window->n_locked--;
    }
}

static void
unlock_all(WeftReplayWindow *window)
{
    unlock(window, WEFT_ANY);
    for (gint32 peer = 0; window->n_locked > 0; peer++)
        unlock(window, peer);
}

static void
complete(WeftReplayWindow *window)
{
    if (!window->is_approaching)
        return;
    WEFT_CHECK(MPI_Win_complete(window->handle));
    window->is_approaching = FALSE;
    for (guint32 peer = 0; peer < window->n_ranks; peer++)
        window->targets[peer] &= (guint8)~TARGET_IS_APPROACHED;
}

static void
end_exposure(WeftReplayWindow *window, gboolean polls)
{
    int is_over = !window->is_exposed;

    if (!is_over && !polls)
        WEFT_CHECK(MPI_Win_wait(window->handle));
    while (!is_over && polls)
        WEFT_CHECK(MPI_Win_test(window->handle, &is_over));
    window->is_exposed = FALSE;
}

static void
free_window(WeftPlayer *player, guint32 id)
{
    WeftReplayWindow *window = g_steal_pointer(&player->windows[id]);

    unlock_all(window);
    complete(window);
    end_exposure(window, FALSE);
    WEFT_CHECK(MPI_Win_free(&window->handle));
    g_free(window->targets);
    g_free(window->addresses);
    g_free(window);
}

/* With those of the call's group that take part. */
static void
begin_epoch(WeftPlayer *player, WeftReplayWindow *window, const WeftReplayCall *call,
            const WeftAction *first)
{
    const WeftCommunicatorId communicator =
        weft_part_get_window_communicator(player->part, first->object);
    const gboolean exposes = first->kind == WEFT_ACTION_EXPOSE;
    g_autofree int *ranks = g_new(int, call->n_actions);
    int count = 0;
    MPI_Group group;

    if (exposes)
        end_exposure(window, FALSE);
    else
        complete(window);
    WEFT_EACH_ACTION (action, call) {
        if (action->kind != first->kind || !action->is_live)
            continue;
        ranks[count++] = action->peer;
        if (!exposes)
            window->targets[weft_part_locate(player->part, communicator, (WeftRank)action->peer)] |=
                TARGET_IS_APPROACHED;
    }
    window->is_fenced = FALSE;
    if (count == 0)
        return;
    WEFT_CHECK(MPI_Group_incl(player->world_group, count, ranks, &group));
    if (exposes)
        WEFT_CHECK(MPI_Win_post(group, 0, window->handle));
    else
        WEFT_CHECK(MPI_Win_start(group, 0, window->handle));
    *(exposes ? &window->is_exposed : &window->is_approaching) = TRUE;
    MPI_Group_free(&group);
}

static gboolean
is_locked(const WeftReplayWindow *window, gint32 peer)
{
    return window->is_all_locked ||
           (peer == WEFT_ANY ? window->n_locked > 0 : window->targets[peer] & TARGET_IS_LOCKED);
}

static void
lock(WeftReplayWindow *window, gint32 peer, gboolean is_exclusive)
{
    if (is_locked(window, peer))
        return;
    window->is_fenced = FALSE;
    if (peer == WEFT_ANY) {
        WEFT_CHECK(MPI_Win_lock_all(0, window->handle));
        window->is_all_locked = TRUE;
    } else {
        WEFT_CHECK(MPI_Win_lock(is_exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, peer, 0,
                                window->handle));
        window->targets[peer] |= TARGET_IS_LOCKED;
        window->n_locked++;
    }
}

static void
flush(const WeftReplayWindow *window, WeftReplayFunction function, gint32 peer)
{
    if (!is_locked(window, peer))
        return;
    if (function == WEFT_CALL_Win_sync)
        WEFT_CHECK(MPI_Win_sync(window->handle));
    else if (function == WEFT_CALL_Win_flush_local_all)
        WEFT_CHECK(MPI_Win_flush_local_all(window->handle));
    else if (peer == WEFT_ANY)
        WEFT_CHECK(MPI_Win_flush_all(window->handle));
    else if (function == WEFT_CALL_Win_flush_local)
        WEFT_CHECK(MPI_Win_flush_local(peer, window->handle));
    else
        WEFT_CHECK(MPI_Win_flush(peer, window->handle));
}

#define ISSUE(Name, name, ...)                                                                     \
    (request ? MPI_R##name(__VA_ARGS__, window->handle, request)                                   \
             : MPI_##Name(__VA_ARGS__, window->handle))
#define TARGET action->peer, address, data.count, data.type

static int
issue_transfer(WeftPlayer *player, const WeftReplayWindow *window, WeftReplayFunction function,
               const WeftAction *action, MPI_Request *request)
{
    const guint64 bytes = MAX(action->bytes, action->received);
    const MPI_Aint address = window->addresses ? window->addresses[action->peer] : 0;
    const WeftElements data =
        action->transfer <= WEFT_TRANSFER_GET
            ? weft_datatypes_describe(&player->datatypes, bytes, action->type_size)
            : weft_datatypes_describe_integers(bytes);
    MPI_Op operation = action->bytes > 0 ? MPI_SUM : MPI_NO_OP;
    const char *out = player->sent.bytes;
    char *in = player->received.bytes;

    if (action->transfer == WEFT_TRANSFER_PUT)
        return ISSUE(Put, put, out, data.count, data.type, TARGET);
    if (action->transfer == WEFT_TRANSFER_GET)
        return ISSUE(Get, get, in, data.count, data.type, TARGET);
    if (action->transfer == WEFT_TRANSFER_ACCUMULATE)
        return ISSUE(Accumulate, accumulate, out, data.count, data.type, TARGET, MPI_SUM);
    if (data.count == 1 && function == WEFT_CALL_Compare_and_swap)
        return MPI_Compare_and_swap(out, out + bytes, in, data.type, action->peer, address,
                                    window->handle);
    if (data.count == 1 && function == WEFT_CALL_Fetch_and_op)
        return MPI_Fetch_and_op(out, in, data.type, action->peer, address, operation,
                                window->handle);
    return ISSUE(Get_accumulate, get_accumulate, out, data.count, data.type, in, data.count,
                 data.type, TARGET, operation);
}

static void
transfer(WeftPlayer *player, WeftReplayWindow *window, WeftReplayFunction function,
         const WeftAction *action)
{
    const gboolean takes_lock =
        player->plan->torn_windows[action->object] && !is_locked(window, action->peer);

    if (takes_lock)
        lock(window, action->peer, FALSE);
    if (!window->is_fenced && !window->is_all_locked && !window->targets[action->peer]) {
        player->totals.skipped++;
        return;
    }

    MPI_Request *request = action->has_request && !takes_lock && is_locked(window, action->peer)
                               ? &weft_requests_add(player, action)->handle
                               : NULL;
    const int code = issue_transfer(player, window, function, action, request);
    if (code != MPI_SUCCESS)
        weft_world_fail(weft_functions[function].name, code);
    if (takes_lock)
        unlock(window, action->peer);
    window->awaits_fence |= window->is_fenced;
    player->totals.transfers++;
    player->totals.transfer_bytes += MAX(action->bytes, action->received);
}

static void
fence(WeftReplayWindow *window)
{
    WEFT_CHECK(MPI_Win_fence(0, window->handle));
    window->is_fenced = TRUE;
    window->awaits_fence = FALSE;
}

void
weft_windows_issue(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action)
{
    WeftReplayWindow *window = player->windows[action->object];
    const gboolean is_torn = player->plan->torn_windows[action->object] != 0;

    if (!window && action->kind == WEFT_ACTION_MAKE_WINDOW && action->is_live)
        make(player, call->function, action->object);
    if (!window)
        return;
    if (is_torn && action->kind >= WEFT_ACTION_FENCE && action->kind <= WEFT_ACTION_END_EPOCH) {
        player->totals.skipped += action->is_live != FALSE;
        return;
    }
    if (action->kind == WEFT_ACTION_EXPOSE || action->kind == WEFT_ACTION_APPROACH) {
        if (action == call->actions)
            begin_epoch(player, window, call, action);
        return;
    }
    if (!action->is_live)
        return;

    if (action->kind == WEFT_ACTION_TRANSFER)
        transfer(player, window, call->function, action);
    else if (action->kind == WEFT_ACTION_FENCE)
        fence(window);
    else if (action->kind == WEFT_ACTION_LOCK)
        lock(window, action->peer, action->is_exclusive && !is_torn);
    else if (action->kind == WEFT_ACTION_UNLOCK)
        unlock(window, action->peer);
    else if (action->kind == WEFT_ACTION_FLUSH)
        flush(window, call->function, action->peer);
    else if (action->kind == WEFT_ACTION_FREE_WINDOW)
        free_window(player, action->object);
    else if (call->function == WEFT_CALL_Win_complete)
        complete(window);
    else if (action->kind == WEFT_ACTION_END_EPOCH)
        end_exposure(window, call->function == WEFT_CALL_Win_test);
}

void
weft_windows_suspend(WeftPlayer *player)
{
    for (guint32 id = 0; id < player->part->n_windows; id++) {
        if (player->windows[id]) {
            unlock_all(player->windows[id]);
            player->windows[id]->is_fenced = FALSE;
        }
    }
}

void
weft_windows_let_go(WeftPlayer *player)
{
    weft_windows_suspend(player);
    for (guint32 id = 0; id < player->part->n_windows; id++) {
        if (player->windows[id])
            complete(player->windows[id]);
    }
}

void
weft_windows_finish(WeftPlayer *player)
{
    const guint32 n_windows = player->part->n_windows;
    g_autofree guint64 *await_fences = g_new(guint64, n_windows);

    for (guint32 id = 0; id < n_windows; id++)
        await_fences[id] = player->windows[id] && player->windows[id]->awaits_fence;
    weft_world_combine(await_fences, n_windows, WEFT_COMBINE_OR);
    for (guint32 id = 0; id < n_windows; id++) {
        if (player->windows[id] && await_fences[id])
            fence(player->windows[id]);
        if (player->windows[id])
            free_window(player, id);
    }
}
