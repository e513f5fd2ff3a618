/* A trace tells of a persistent request only when it starts. So one is made at its first start, and
 * used again by any later start with the same arguments. */
#include "config.h"

#include "parallel/replay/player.h"

enum {
    MAX_IDLE = 4096,
};

struct WeftPersistentRequest {
    MPI_Request handle;
    WeftAction action; /* that it was made for */
    GList link;
};

static gboolean
is_alike(const WeftAction *a, const WeftAction *b)
{
    return a->peer == b->peer && a->tag == b->tag && a->object == b->object && a->kind == b->kind &&
           a->bytes == b->bytes && a->mode == b->mode && a->is_live == b->is_live;
}

static WeftPersistentRequest *
take(WeftPlayer *player, const WeftAction *action, const WeftEnvelope *envelope)
{
    /* By WeftSendMode. */
    static int (*const inits[])(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                                MPI_Request *) = {MPI_Send_init, MPI_Bsend_init, MPI_Ssend_init,
                                                  MPI_Rsend_init};
    const WeftElements elements = envelope->elements;

    /* A loop starts them in the same order each time, so the first mostly fits. */
    for (GList *link = player->requests.idle.head; link; link = link->next) {
        if (is_alike(&((WeftPersistentRequest *)link->data)->action, action)) {
            g_queue_unlink(&player->requests.idle, link);
            return link->data;
        }
    }

    WeftPersistentRequest *made = g_new(WeftPersistentRequest, 1);
    *made = (WeftPersistentRequest){MPI_REQUEST_NULL, *action, {made}};
    if (action->kind == WEFT_ACTION_RECEIVE) {
        WEFT_CHECK(MPI_Recv_init(player->received.bytes, elements.count, elements.type,
                                 envelope->peer, envelope->tag, envelope->comm, &made->handle));
        return made;
    }

    const int code =
        inits[envelope->mode](player->sent.bytes, elements.count, elements.type, envelope->peer,
                              envelope->tag, envelope->comm, &made->handle);
    if (code != MPI_SUCCESS)
        weft_world_fail("MPI_Send_init", code);
    return made;
}

void
weft_persistent_requests_start(WeftPlayer *player, const WeftReplayCall *call)
{
    GPtrArray *batch = player->requests.batch;
    GArray *handles = player->requests.handles;
    WeftEnvelope envelope;

    g_ptr_array_set_size(batch, 0);
    g_array_set_size(handles, 0);
    WEFT_EACH_ACTION (action, call) {
        if (action->kind > WEFT_ACTION_RECEIVE || !action->has_request ||
            !weft_messages_address(player, action, &envelope))
            continue;

        WeftPendingRequest *request = weft_requests_add(player, action);
        request->persistent = take(player, action, &envelope);
        if (envelope.is_in_vain)
            weft_requests_set_in_vain(player, request);
        g_ptr_array_add(batch, request);
        g_array_append_val(handles, request->persistent->handle);
    }

    MPI_Request *all = (gpointer)handles->data;
    if (handles->len == 1 && call->function == WEFT_CALL_Start)
        WEFT_CHECK(MPI_Start(all));
    else if (handles->len > 0)
        WEFT_CHECK(MPI_Startall((int)handles->len, all));
    /* Open MPI may swap a request when it starts. */
    for (guint i = 0; i < batch->len; i++)
        ((WeftPendingRequest *)batch->pdata[i])->handle = all[i];
}

static void
free_idle(WeftPlayer *player, GList *link)
{
    WeftPersistentRequest *persistent = link->data;

    g_queue_unlink(&player->requests.idle, link);
    WEFT_CHECK(MPI_Request_free(&persistent->handle));
    g_free(persistent);
}

void
weft_persistent_requests_put_back(WeftPlayer *player, WeftPendingRequest *request)
{
    WeftPersistentRequest *persistent = g_steal_pointer(&request->persistent);

    if (request->handle == MPI_REQUEST_NULL) {
        g_free(persistent);
        return;
    }
    persistent->handle = request->handle;
    g_queue_push_tail_link(&player->requests.idle, &persistent->link);
    if (player->requests.idle.length > MAX_IDLE)
        free_idle(player, player->requests.idle.head);
}

/* The trace does not tell which. A wrong guess only has one made again. */
gboolean
weft_persistent_requests_free_one(WeftPlayer *player)
{
    if (!player->requests.idle.tail)
        return FALSE;
    free_idle(player, player->requests.idle.tail);
    return TRUE;
}
