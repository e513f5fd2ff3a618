/* Sends, receives and probes. Each receive names the source and tag that it got. */
#include "config.h"

#include "parallel/replay/player.h"

/* The analyser cannot follow requests through tables. NOLINTBEGIN(clang-analyzer-optin.mpi*) */

typedef int (*BlockingSend)(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int (*StartedSend)(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

/* By WeftSendMode. */
static const BlockingSend blocking_sends[] = {MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend};
static const StartedSend started_sends[] = {MPI_Isend, MPI_Ibsend, MPI_Issend, MPI_Irsend};

#define ARGUMENTS(envelope)                                                                        \
    (envelope).elements.count, (envelope).elements.type, (envelope).peer, (envelope).tag

static WeftEnvelope
address_nobody(void)
{
    return (WeftEnvelope){{0, MPI_BYTE}, MPI_PROC_NULL, 0, MPI_COMM_WORLD};
}

void
weft_messages_attach(WeftPlayer *player)
{
    if (!player->is_attached)
        WEFT_CHECK(MPI_Buffer_attach(player->attached.bytes, (int)player->attached.size));
    player->is_attached = TRUE;
}

void
weft_messages_detach(WeftPlayer *player)
{
    void *buffer;
    int size;

    if (player->is_attached)
        WEFT_CHECK(MPI_Buffer_detach(&buffer, &size));
    player->is_attached = FALSE;
}

/* A receive that was cancelled, or that waited when the run ended, is posted for a tag that nobody
 * sends. */
static gboolean
address_in_vain(const WeftPlayer *player, const WeftAction *action, WeftEnvelope *envelope)
{
    if (action->kind != WEFT_ACTION_RECEIVE || action->fate == WEFT_FATE_DONE ||
        action->n_paused > 0 || action->object == WEFT_NONE || player->plan->unused_tag < 0 ||
        player->communicators[action->object] == MPI_COMM_NULL)
        return FALSE;
    *envelope = (WeftEnvelope){{0, MPI_BYTE},
                               action->peer < 0 ? MPI_ANY_SOURCE : action->peer,
                               player->plan->unused_tag,
                               player->communicators[action->object],
                               .is_in_vain = TRUE};
    return TRUE;
}

gboolean
weft_messages_address(WeftPlayer *player, const WeftAction *action, WeftEnvelope *envelope)
{
    if (!action->is_live)
        return address_in_vain(player, action, envelope);

    *envelope = (WeftEnvelope){
        weft_datatypes_describe(&player->datatypes, action->bytes, action->type_size), action->peer,
        weft_plan_fold_tag(action->tag), player->communicators[action->object]};
    if (action->kind == WEFT_ACTION_SEND) {
        envelope->mode = weft_plan_get_send_mode(player->plan, action);
        player->totals.messages++;
        player->totals.message_bytes += action->bytes;
    }
    if (envelope->mode == WEFT_SEND_BUFFERED && !player->is_attached) {
        weft_world_hide();
        weft_messages_attach(player);
        weft_world_reveal();
    }
    return TRUE;
}

/* The data never changes, so this is a buffered send that needs no buffer. */
static void
send_and_forget(const WeftPlayer *player, const WeftEnvelope *envelope)
{
    MPI_Request request;

    WEFT_CHECK(MPI_Isend(player->sent.bytes, ARGUMENTS(*envelope), envelope->comm, &request));
    WEFT_CHECK(MPI_Request_free(&request));
}

void
weft_messages_send(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *send)
{
    WeftEnvelope envelope;

    if (!weft_messages_address(player, send, &envelope))
        return;

    /* Without its function, nothing tells that it may block before what follows. */
    if (!send->has_request && weft_replay_call_get_family(call) != WEFT_FAMILY_SEND) {
        send_and_forget(player, &envelope);
        return;
    }

    WeftPendingRequest *request = send->has_request ? weft_requests_add(player, send) : NULL;
    const int code = request ? started_sends[envelope.mode](player->sent.bytes, ARGUMENTS(envelope),
                                                            envelope.comm, &request->handle)
                             : blocking_sends[envelope.mode](player->sent.bytes,
                                                             ARGUMENTS(envelope), envelope.comm);
    if (code == MPI_SUCCESS)
        return;
    if (envelope.mode != WEFT_SEND_BUFFERED)
        weft_world_fail(weft_functions[call->function].name, code);

    /* This rank is further ahead of its receivers than the buffer reaches. */
    send_and_forget(player, &envelope);
    if (request) {
        request->handle = MPI_REQUEST_NULL;
        request->is_done = TRUE;
    }
}

static void
match(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *receive,
      const WeftEnvelope *envelope)
{
    WeftPendingRequest *request = weft_requests_add(player, receive);

    if (call->function == WEFT_CALL_Mprobe)
        WEFT_CHECK(MPI_Mprobe(envelope->peer, envelope->tag, envelope->comm, &request->message,
                              MPI_STATUS_IGNORE));
    for (int is_found = call->function == WEFT_CALL_Mprobe; !is_found;)
        WEFT_CHECK(MPI_Improbe(envelope->peer, envelope->tag, envelope->comm, &is_found,
                               &request->message, MPI_STATUS_IGNORE));
    request->has_message = TRUE;
    if (receive->end_function != WEFT_CALL_Mrecv)
        g_queue_push_tail(&player->requests.matched, request);
}

void
weft_messages_receive(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *receive)
{
    WeftEnvelope envelope;

    if (!weft_messages_address(player, receive, &envelope))
        return;
    if (!receive->has_request) {
        WEFT_CHECK(MPI_Recv(player->received.bytes, ARGUMENTS(envelope), envelope.comm,
                            MPI_STATUS_IGNORE));
    } else if (!weft_functions_has(call->function, WEFT_MATCHES)) {
        WeftPendingRequest *request = weft_requests_add(player, receive);

        WEFT_CHECK(MPI_Irecv(player->received.bytes, ARGUMENTS(envelope), envelope.comm,
                             &request->handle));
        if (envelope.is_in_vain)
            weft_requests_set_in_vain(player, request);
    } else if (!envelope.is_in_vain) {
        match(player, call, receive, &envelope);
    }
}

gboolean
weft_messages_exchange(WeftPlayer *player, const WeftReplayCall *call)
{
    const WeftAction *send = weft_replay_call_find(call, WEFT_ACTION_SEND);
    const WeftAction *receive = weft_replay_call_find(call, WEFT_ACTION_RECEIVE);
    const gboolean sends = send && send->is_live;
    const gboolean receives = receive && receive->is_live;
    WeftEnvelope out = address_nobody();
    WeftEnvelope in = address_nobody();

    if (call->n_actions != (guint)(send != NULL) + (receive != NULL) ||
        (send && send->has_request) || (receive && receive->has_request) ||
        (sends && receives && send->object != receive->object) ||
        (call->n_actions > 0 && !sends && !receives))
        return FALSE;
    if (sends)
        weft_messages_address(player, send, &out);
    if (receives)
        weft_messages_address(player, receive, &in);

    MPI_Comm comm = sends ? out.comm : in.comm;
    const WeftElements both = sends ? out.elements : in.elements;
    if (call->function == WEFT_CALL_Sendrecv_replace &&
        (!sends || !receives || receive->bytes <= send->bytes))
        WEFT_CHECK(MPI_Sendrecv_replace(player->received.bytes, both.count, both.type, out.peer,
                                        out.tag, in.peer, in.tag, comm, MPI_STATUS_IGNORE));
    else
        WEFT_CHECK(MPI_Sendrecv(player->sent.bytes, ARGUMENTS(out), player->received.bytes,
                                ARGUMENTS(in), comm, MPI_STATUS_IGNORE));
    return TRUE;
}

void
weft_messages_address_nobody(WeftPlayer *player, const WeftReplayCall *call)
{
    const WeftEnvelope nobody = address_nobody();
    const WeftSendMode mode = weft_functions_get_send_mode(call->function);
    const gboolean is_send = weft_replay_call_get_family(call) == WEFT_FAMILY_SEND;
    MPI_Request *request = weft_functions_has(call->function, WEFT_GIVES_REQUEST)
                               ? weft_requests_add_null(player)
                               : NULL;

    if (is_send && request)
        WEFT_CHECK(
            started_sends[mode](player->sent.bytes, ARGUMENTS(nobody), nobody.comm, request));
    else if (is_send)
        WEFT_CHECK(blocking_sends[mode](player->sent.bytes, ARGUMENTS(nobody), nobody.comm));
    else if (request)
        WEFT_CHECK(MPI_Irecv(player->received.bytes, ARGUMENTS(nobody), nobody.comm, request));
    else
        WEFT_CHECK(
            MPI_Recv(player->received.bytes, ARGUMENTS(nobody), nobody.comm, MPI_STATUS_IGNORE));
}

gboolean
weft_messages_probe(WeftPlayer *player, const WeftReplayCall *call)
{
    const WeftAction *probe = weft_replay_call_find(call, WEFT_ACTION_PROBE);
    MPI_Message message;
    int is_found = TRUE;

    if (!probe || player->communicators[probe->object] == MPI_COMM_NULL)
        return TRUE;

    MPI_Comm comm = player->communicators[probe->object];
    const int source = probe->peer < 0 ? MPI_ANY_SOURCE : probe->peer;
    const int tag = probe->tag < 0 ? MPI_ANY_TAG : weft_plan_fold_tag(probe->tag);
    /* One that found nothing must not take a message now. */
    if (call->function == WEFT_CALL_Improbe && player->plan->unused_tag >= 0)
        WEFT_CHECK(MPI_Improbe(source, player->plan->unused_tag, comm, &is_found, &message,
                               MPI_STATUS_IGNORE));
    else if (call->function == WEFT_CALL_Probe && probe->is_live)
        WEFT_CHECK(MPI_Probe(source, tag, comm, MPI_STATUS_IGNORE));
    else
        WEFT_CHECK(MPI_Iprobe(source, tag, comm, &is_found, MPI_STATUS_IGNORE));
    return is_found;
}

/* NOLINTEND(clang-analyzer-optin.mpi*) */
