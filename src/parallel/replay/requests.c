/* Waits and tests. Each is given only the requests that it ended in the recorded run, and is
 * repeated until they have ended, so that the replay goes the same way. */
#include "config.h"

#include "parallel/replay/player.h"

enum {
    MAX_NULLS = 4096,
};

/* MPICH spells this as an address that gcc takes for an array which is too short. */
static MPI_Status *volatile ignored_statuses = MPI_STATUSES_IGNORE;

void
weft_requests_init(WeftRequests *requests)
{
    *requests = (WeftRequests){
        .nulls = g_array_new(FALSE, FALSE, sizeof(MPI_Request)),
        .batch = g_ptr_array_new(),
        .handles = g_array_new(FALSE, FALSE, sizeof(MPI_Request)),
        .positions = g_array_new(FALSE, FALSE, sizeof(int)),
    };
}

WeftPendingRequest *
weft_requests_add(WeftPlayer *player, const WeftAction *action)
{
    WeftPendingRequest *request = g_new(WeftPendingRequest, 1);

    *request = (WeftPendingRequest){MPI_REQUEST_NULL, *action};
    weft_id_map_insert(&player->requests.pending, action->request, (guintptr)request);
    return request;
}

static WeftPendingRequest *
find(const WeftPlayer *player, const WeftAction *action)
{
    const guint64 address = weft_id_map_lookup(&player->requests.pending, action->request);

    return address == WEFT_ID_ABSENT ? NULL : (WeftPendingRequest *)(guintptr)address;
}

static void
release(WeftPlayer *player, WeftPendingRequest *request)
{
    if (request->persistent)
        weft_persistent_requests_put_back(player, request);
    g_free(request->memory);
    g_free(request);
}

void
weft_requests_set_in_vain(WeftPlayer *player, WeftPendingRequest *request)
{
    request->is_in_vain = TRUE;
    if (request->action.fate == WEFT_FATE_CANCELLED)
        g_queue_push_tail(&player->requests.in_vain, request);
}

MPI_Request *
weft_requests_add_null(WeftPlayer *player)
{
    GArray *nulls = player->requests.nulls;

    if (nulls->len >= MAX_NULLS) {
        WEFT_CHECK(MPI_Waitall((int)nulls->len, (gpointer)nulls->data, ignored_statuses));
        g_array_set_size(nulls, 0);
    }
    g_array_set_size(nulls, nulls->len + 1);
    return &g_array_index(nulls, MPI_Request, nulls->len - 1);
}

static void
cancel(WeftPlayer *player, WeftPendingRequest *request)
{
    g_queue_remove(&player->requests.in_vain, request);
    request->is_in_vain = FALSE;
    WEFT_CHECK(MPI_Cancel(&request->handle));
}

void
weft_requests_cancel(WeftPlayer *player)
{
    if (player->requests.in_vain.head)
        cancel(player, player->requests.in_vain.head->data);
}

static void
receive_message(WeftPlayer *player, WeftPendingRequest *request, gboolean blocks)
{
    const WeftElements elements =
        weft_datatypes_describe(&player->datatypes, request->action.bytes, 1);

    g_queue_remove(&player->requests.matched, request);
    request->has_message = FALSE;
    request->is_done = blocks;
    if (blocks)
        WEFT_CHECK(MPI_Mrecv(player->received.bytes, elements.count, elements.type,
                             &request->message, MPI_STATUS_IGNORE));
    else
        WEFT_CHECK(MPI_Imrecv(player->received.bytes, elements.count, elements.type,
                              &request->message, &request->handle));
}

/* The trace does not tell which, and a sender may be waiting for any of them. */
void
weft_requests_receive_matched(WeftPlayer *player)
{
    while (player->requests.matched.head)
        receive_message(player, player->requests.matched.head->data, FALSE);
}

/* So that a wait for it ends. */
static void
prepare(WeftPlayer *player, WeftPendingRequest *request, WeftReplayFunction function)
{
    if (request->is_in_vain)
        cancel(player, request);
    if (request->has_message)
        receive_message(player, request, function == WEFT_CALL_Mrecv);
}

/* Makes the batch of those that the call's actions of that kind name, and that are under way. */
static void
gather(WeftPlayer *player, const WeftReplayCall *call, WeftActionKind kind)
{
    WeftRequests *requests = &player->requests;

    g_ptr_array_set_size(requests->batch, 0);
    g_array_set_size(requests->handles, 0);
    WEFT_EACH_ACTION (action, call) {
        WeftPendingRequest *request = action->kind == kind ? find(player, action) : NULL;

        if (request && kind == WEFT_ACTION_COMPLETE)
            prepare(player, request, call->function);
        if (request && !request->is_done && !request->has_message) {
            g_ptr_array_add(requests->batch, request);
            g_array_append_val(requests->handles, request->handle);
        }
    }
}

/* A wait that has nothing else was for one of these, and one for all may have been for all. */
static void
add_nulls(WeftRequests *requests, WeftReplayFunction function)
{
    GArray *nulls = requests->nulls;
    const guint count = function == WEFT_CALL_Waitall || function == WEFT_CALL_Testall
                            ? nulls->len
                            : requests->handles->len == 0 && nulls->len > 0;

    if (count > 0) {
        g_array_append_vals(requests->handles, nulls->data, count);
        g_array_remove_range(nulls, 0, count);
    }
}

/* Calls the function once, on the handles from @first on. Returns how many it ended, and leaves
 * their positions in the array. */
static int
try_once(WeftRequests *requests, WeftReplayFunction function, int first)
{
    const int count = (int)requests->handles->len;
    MPI_Request none = MPI_REQUEST_NULL;
    MPI_Request *handles = count > 0 ? (MPI_Request *)(gpointer)requests->handles->data : &none;
    int *positions = (gpointer)g_array_set_size(requests->positions, (guint)count + 1)->data;
    int n_done = 1;

    positions[0] = first;
    switch (function) {
    case WEFT_CALL_Wait:
        WEFT_CHECK(MPI_Wait(&handles[first], MPI_STATUS_IGNORE));
        return 1;
    case WEFT_CALL_Test:
        WEFT_CHECK(MPI_Test(&handles[first], &n_done, MPI_STATUS_IGNORE));
        return n_done != 0;
    case WEFT_CALL_Waitany:
        WEFT_CHECK(MPI_Waitany(count, handles, positions, MPI_STATUS_IGNORE));
        return positions[0] == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
    case WEFT_CALL_Testany:
        WEFT_CHECK(MPI_Testany(count, handles, positions, &n_done, MPI_STATUS_IGNORE));
        return n_done && positions[0] == MPI_UNDEFINED ? MPI_UNDEFINED : n_done != 0;
    case WEFT_CALL_Waitsome:
        WEFT_CHECK(MPI_Waitsome(count, handles, &n_done, positions, ignored_statuses));
        return n_done;
    case WEFT_CALL_Testsome:
        WEFT_CHECK(MPI_Testsome(count, handles, &n_done, positions, ignored_statuses));
        return n_done;
    case WEFT_CALL_Testall:
        WEFT_CHECK(MPI_Testall(count, handles, &n_done, ignored_statuses));
        break;
    default:
        WEFT_CHECK(MPI_Waitall(count, handles, ignored_statuses));
        break;
    }
    for (int i = 0; i < count; i++)
        positions[i] = i;
    return n_done ? count : 0;
}

static void
store_handles(const WeftRequests *requests)
{
    for (guint i = 0; i < requests->batch->len; i++)
        ((WeftPendingRequest *)requests->batch->pdata[i])->handle =
            g_array_index(requests->handles, MPI_Request, i);
}

static void
wait_for_batch(WeftRequests *requests, WeftReplayFunction function)
{
    int n_done = 0;

    do {
        const int more = try_once(requests, function, n_done);

        n_done = more == MPI_UNDEFINED ? (int)requests->handles->len : n_done + more;
    } while (n_done < (int)requests->handles->len);
}

static void
free_batch(WeftPlayer *player, gboolean ends_any)
{
    WeftRequests *requests = &player->requests;

    if (!ends_any && !weft_persistent_requests_free_one(player))
        add_nulls(requests, WEFT_CALL_Request_free);
    for (guint i = 0; i < requests->handles->len; i++) {
        const WeftPendingRequest *request =
            i < requests->batch->len ? requests->batch->pdata[i] : NULL;
        MPI_Request *handle = &g_array_index(requests->handles, MPI_Request, i);

        /* Only that of a message may be freed while it is under way. */
        if (!request || request->action.kind <= WEFT_ACTION_RECEIVE)
            WEFT_CHECK(MPI_Request_free(handle));
        else
            WEFT_CHECK(MPI_Wait(handle, MPI_STATUS_IGNORE));
    }
}

void
weft_requests_complete(WeftPlayer *player, const WeftReplayCall *call)
{
    WeftRequests *requests = &player->requests;
    const gboolean is_wait = weft_replay_call_get_family(call) == WEFT_FAMILY_WAIT &&
                             call->function != WEFT_CALL_Mrecv &&
                             !player->plan->options->is_only_io;
    const gboolean ends_any = weft_replay_call_find(call, WEFT_ACTION_COMPLETE) != NULL;

    if (!is_wait && !ends_any)
        return;
    gather(player, call, WEFT_ACTION_COMPLETE);
    if (call->function == WEFT_CALL_Request_free) {
        free_batch(player, ends_any);
    } else if (is_wait || requests->batch->len > 0) {
        if (is_wait && (!ends_any || requests->batch->len > 0))
            add_nulls(requests, call->function);
        wait_for_batch(requests, call->function);
    }
    store_handles(requests);

    WEFT_EACH_ACTION (action, call) {
        WeftPendingRequest *request =
            action->kind == WEFT_ACTION_COMPLETE ? find(player, action) : NULL;

        if (request) {
            weft_id_map_remove(&requests->pending, action->request);
            release(player, request);
        }
    }
}

gboolean
weft_requests_poll(WeftPlayer *player, const WeftReplayCall *call)
{
    WeftRequests *requests = &player->requests;
    int n_done = 0;

    gather(player, call, WEFT_ACTION_AWAIT);
    if (requests->batch->len == 0 && (call->n_actions > 0 || player->plan->options->is_only_io))
        return TRUE;
    if (call->function == WEFT_CALL_Request_get_status) {
        WEFT_CHECK(MPI_Request_get_status(requests->batch->len > 0
                                              ? g_array_index(requests->handles, MPI_Request, 0)
                                              : MPI_REQUEST_NULL,
                                          &n_done, MPI_STATUS_IGNORE));
        return n_done != 0;
    }
    if (call->n_actions == 0) {
        add_nulls(requests, call->function);
        wait_for_batch(requests, call->function);
        return TRUE;
    }

    n_done = try_once(requests, call->function, 0);
    store_handles(requests);
    for (int i = 0; i < n_done; i++)
        ((WeftPendingRequest *)requests->batch->pdata[g_array_index(requests->positions, int, i)])
            ->is_done = TRUE;
    return n_done == MPI_UNDEFINED || n_done == (int)requests->batch->len;
}

void
weft_requests_finish(WeftPlayer *player)
{
    WeftRequests *requests = &player->requests;
    guint64 id;
    guint64 address;

    for (gsize position = 0; weft_id_map_next(&requests->pending, &position, &id, &address);)
        prepare(player, (WeftPendingRequest *)(guintptr)address, WEFT_CALL_Wait);
    for (gsize position = 0; weft_id_map_next(&requests->pending, &position, &id, &address);) {
        WeftPendingRequest *request = (WeftPendingRequest *)(guintptr)address;

        WEFT_CHECK(MPI_Wait(&request->handle, MPI_STATUS_IGNORE));
        release(player, request);
    }
    for (guint i = 0; i < requests->nulls->len; i++)
        WEFT_CHECK(MPI_Wait(&g_array_index(requests->nulls, MPI_Request, i), MPI_STATUS_IGNORE));
    while (weft_persistent_requests_free_one(player))
        continue;

    weft_id_map_clear(&requests->pending);
    g_array_unref(requests->nulls);
    g_ptr_array_unref(requests->batch);
    g_array_unref(requests->handles);
    g_array_unref(requests->positions);
}
