#include "config.h"

#include "parallel/replay/event-translator.h"

#include "parallel/replay/translation.h"

enum {
    /* A poll that is given fewer requests than it had still does its item. */
    MAX_AWAITED = 1024,
};

/* Leaves it without a communicator unless all is valid. */
static gboolean
set_envelope(const WeftTranslation *item, WeftAction *action, guint64 communicator, guint64 peer,
             guint64 tag)
{
    const WeftCommunicatorId id = weft_part_find_communicator(item->part, communicator);

    action->peer = weft_part_find_peer(item->part, id, peer);
    action->tag = (gint32)(tag & G_MAXINT32);
    action->object = action->peer == WEFT_NOBODY || tag > G_MAXINT32 ? WEFT_NONE : id;
    return action->object != WEFT_NONE;
}

/* From the attributes of a receive or probe, which may hold wildcards. */
static void
set_wish(const WeftTranslation *item, WeftAction *action)
{
    const guint64 source = weft_translation_get(item, WEFT_ATTRIBUTE_SOURCE, G_MAXUINT32);
    const guint64 tag = weft_translation_get(item, WEFT_ATTRIBUTE_TAG, G_MAXUINT32);

    action->object = weft_part_find_communicator(
        item->part, weft_translation_get(item, WEFT_ATTRIBUTE_COMMUNICATOR, G_MAXUINT64));
    action->peer = MAX(weft_part_find_peer(item->part, action->object, source), WEFT_ANY);
    action->tag = tag > G_MAXINT32 ? WEFT_ANY : (gint32)tag;
}

static WeftSendMode
get_send_mode(const WeftTranslation *item)
{
    const guint64 mode = weft_translation_get(item, WEFT_ATTRIBUTE_SEND_MODE,
                                              weft_functions_get_send_mode(item->call->function));

    return mode <= WEFT_SEND_READY ? (WeftSendMode)mode : WEFT_SEND_STANDARD;
}

static void
add_message(const WeftTranslation *item)
{
    const WeftEvent *event = item->event;
    const gboolean is_send =
        event->kind == WEFT_EVENT_MPI_SEND || event->kind == WEFT_EVENT_MPI_ISEND;
    WeftAction *action =
        event->kind == WEFT_EVENT_MPI_IRECV
            ? weft_translation_add_completion(item, WEFT_REQUEST_OF_MESSAGE, event->message.request)
            : weft_replay_call_add(item->call, is_send ? WEFT_ACTION_SEND : WEFT_ACTION_RECEIVE, 0);

    if (!set_envelope(item, action, event->message.communicator, event->message.peer,
                      event->message.tag)) {
        /* Some producers record a receive from MPI_PROC_NULL. */
        action->fate = WEFT_FATE_CANCELLED;
        item->call->n_actions -= action->kind != WEFT_ACTION_COMPLETE;
    } else if (is_send) {
        action->bytes = event->message.bytes;
        action->mode = get_send_mode(item);
        action->type_size = weft_translation_take_type_size(item, FALSE);
        if (event->kind == WEFT_EVENT_MPI_ISEND)
            weft_action_set_request(action, WEFT_REQUEST_OF_MESSAGE, event->message.request);
    } else {
        action->ends = WEFT_ACTION_RECEIVE;
        action->received = event->message.bytes;
        action->bytes = item->draft->has_capacity ? item->draft->capacity : action->received;
        action->type_size = item->draft->type_size;
    }
}

static void
add_posted_receive(const WeftTranslation *item)
{
    WeftAction *action = weft_replay_call_add(item->call, WEFT_ACTION_RECEIVE, WEFT_NONE);

    set_wish(item, weft_action_set_request(action, WEFT_REQUEST_OF_MESSAGE, item->event->request));
    action->bytes = weft_translation_get(item, WEFT_ATTRIBUTE_CAPACITY, 0);
    action->type_size = weft_translation_take_type_size(item, TRUE);
    action->n_paused = weft_translation_get(item, WEFT_ATTRIBUTE_SKIPPED, 0) != 0;
}

static void
add_awaited(const WeftTranslation *item, WeftRequestSort sort, guint64 first)
{
    const guint64 count = weft_translation_get(item, WEFT_ATTRIBUTE_REPEATS, 1);

    for (guint64 i = 0; weft_functions_has(item->call->function, WEFT_POLLS) && i < count &&
                        item->call->n_actions < MAX_AWAITED;
         i++)
        weft_action_set_request(weft_replay_call_add(item->call, WEFT_ACTION_AWAIT, WEFT_NONE),
                                sort, first + i);
}

static gboolean
is_rooted(guint64 operation)
{
    return (operation >= WEFT_OPERATION_BCAST && operation <= WEFT_OPERATION_SCATTERV) ||
           operation == WEFT_OPERATION_REDUCE;
}

static gint32
find_root(const WeftTranslation *item, WeftCommunicatorId communicator)
{
    const guint64 root = item->event->collective.root;

    if (weft_part_get_membership(item->part, communicator)->is_inter && root > G_MAXINT32)
        return root == OTF2_COLLECTIVE_ROOT_SELF ? WEFT_ROOT_SELF : WEFT_ROOT_IN_OWN_GROUP;
    return weft_part_find_peer(item->part, communicator, root);
}

/* Leaves it without a communicator unless it can be replayed. */
static gboolean
set_collective(const WeftTranslation *item, WeftAction *action, gboolean is_among_neighbours)
{
    const guint64 operation = item->event->collective.operation;
    const WeftCommunicatorId communicator =
        weft_part_find_communicator(item->part, item->event->collective.communicator);

    action->object = WEFT_NONE;
    action->ends = WEFT_ACTION_COLLECTIVE;
    if (communicator == WEFT_NONE || operation > WEFT_OPERATION_REDUCE_SCATTER_BLOCK)
        return FALSE;
    action->peer = is_rooted(operation) ? find_root(item, communicator) : 0;
    action->operation = (WeftOperation)operation;
    action->bytes = item->event->collective.sent;
    action->received = item->event->collective.received;
    if (is_among_neighbours || weft_translation_get(item, WEFT_ATTRIBUTE_NEIGHBOURHOOD, 0)) {
        if (operation < WEFT_OPERATION_ALLGATHER || operation > WEFT_OPERATION_ALLTOALLW)
            return FALSE;
        action->operation |= WEFT_OPERATION_AMONG_NEIGHBOURS;
    }
    action->object = action->peer == WEFT_NOBODY ? WEFT_NONE : communicator;
    return action->object != WEFT_NONE;
}

static void
add_collective(const WeftTranslation *item)
{
    const WeftFamily family = weft_replay_call_get_family(item->call);
    const WeftCommunicatorId communicator =
        weft_part_find_communicator(item->part, item->event->collective.communicator);

    if (family == WEFT_FAMILY_MAKE_COMM || family == WEFT_FAMILY_FREE_COMM) {
        if (communicator != WEFT_NONE && item->call->n_actions == 0)
            weft_replay_call_add(item->call,
                                 family == WEFT_FAMILY_MAKE_COMM ? WEFT_ACTION_MAKE_COMM
                                                                 : WEFT_ACTION_FREE_COMM,
                                 communicator);
    } else if (family == WEFT_FAMILY_COLLECTIVE || family == WEFT_FAMILY_NONE) {
        item->call->n_actions -=
            !set_collective(item, weft_replay_call_add(item->call, WEFT_ACTION_COLLECTIVE, 0),
                            weft_functions_has(item->call->function, WEFT_IS_AMONG_NEIGHBOURS));
    }
}

static void
add_posted_collective(const WeftTranslation *item)
{
    const gboolean makes = weft_replay_call_get_family(item->call) == WEFT_FAMILY_MAKE_COMM;
    const WeftCommunicatorId communicator = weft_part_find_communicator(
        item->part, weft_translation_get(item, WEFT_ATTRIBUTE_COMMUNICATOR, G_MAXUINT64));

    if (!makes || communicator != WEFT_NONE)
        weft_action_set_request(
            weft_replay_call_add(item->call, makes ? WEFT_ACTION_MAKE_COMM : WEFT_ACTION_COLLECTIVE,
                                 communicator),
            WEFT_REQUEST_OF_MESSAGE, item->event->request);
}

static void
add_paused(const WeftTranslation *item, WeftActionKind kind)
{
    const guint64 communicator =
        weft_translation_get(item, WEFT_ATTRIBUTE_COMMUNICATOR, G_MAXUINT64);
    WeftAction *action = weft_replay_call_add(
        item->call, kind, weft_part_find_communicator(item->part, communicator));

    if (kind != WEFT_ACTION_COLLECTIVE)
        set_envelope(item, action, communicator,
                     weft_translation_get(item, WEFT_ATTRIBUTE_PEER, G_MAXUINT64),
                     weft_translation_get(item, WEFT_ATTRIBUTE_TAG, G_MAXUINT64));
    action->n_paused = item->event->parameter.value;
    item->call->n_actions -= action->object == WEFT_NONE || action->n_paused == 0;
}

static void
add_share(const WeftTranslation *item)
{
    const WeftShareRun run = {item->event->parameter.value,
                              (guint32)weft_translation_get(item, WEFT_ATTRIBUTE_REPEATS, 1)};

    if (!item->call->shares)
        item->call->shares = g_array_new(FALSE, FALSE, sizeof(WeftShareRun));
    if (item->call->shares->len <= item->part->model->n_ranks + (guint)G_MAXUINT16)
        g_array_append_val(item->call->shares, run);
}

static void
add_parameter(const WeftTranslation *item)
{
    const OTF2_ParameterRef *known = item->part->catalog->parameters;
    const guint64 id = item->event->parameter.id;

    if (id == known[WEFT_PARAMETER_SHARE])
        add_share(item);
    else if (id == known[WEFT_PARAMETER_SKIPPED_SENDS])
        add_paused(item, WEFT_ACTION_SEND);
    else if (id == known[WEFT_PARAMETER_SKIPPED_RECEIVES])
        add_paused(item, WEFT_ACTION_RECEIVE);
    else if (id == known[WEFT_PARAMETER_SKIPPED_COLLECTIVES])
        add_paused(item, WEFT_ACTION_COLLECTIVE);
    else
        weft_file_actions_add(item);
}

void
weft_event_translator_begin(WeftEventTranslator *translator, WeftCallDraft *draft,
                            WeftEventValues values)
{
    const WeftTranslation item = {translator, translator->part, draft, &draft->call, NULL, values};
    const WeftFamily family = weft_replay_call_get_family(&draft->call);

    draft->n_inner = 0;
    draft->made = WEFT_NONE;
    draft->site = weft_translation_get(&item, WEFT_ATTRIBUTE_SITE, G_MAXUINT32);
    draft->capacity = weft_translation_get(&item, WEFT_ATTRIBUTE_CAPACITY, G_MAXUINT64);
    draft->has_capacity = draft->capacity != G_MAXUINT64;
    draft->type_size = family == WEFT_FAMILY_RECEIVE || family == WEFT_FAMILY_EXCHANGE
                           ? weft_translation_take_type_size(&item, TRUE)
                           : 0;
    draft->call.n_polls = MAX(weft_translation_get(&item, WEFT_ATTRIBUTE_POLLS, 1), 1);
    draft->call.polled_time = weft_translation_get(&item, WEFT_ATTRIBUTE_POLLED_TIME, 0);
    if (family == WEFT_FAMILY_PROBE) {
        WeftAction *probe = weft_replay_call_add(&draft->call, WEFT_ACTION_PROBE, WEFT_NONE);

        set_wish(&item, probe);
        draft->call.n_actions -= probe->object == WEFT_NONE;
    }
}

void
weft_event_translator_add(WeftEventTranslator *translator, WeftCallDraft *draft,
                          const WeftEvent *event, WeftEventValues values)
{
    const WeftTranslation item = {translator, translator->part, draft, &draft->call, event, values};

    switch (event->kind) {
    case WEFT_EVENT_MPI_SEND:
    case WEFT_EVENT_MPI_ISEND:
    case WEFT_EVENT_MPI_RECV:
    case WEFT_EVENT_MPI_IRECV:
        add_message(&item);
        break;
    case WEFT_EVENT_MPI_IRECV_REQUEST:
        add_posted_receive(&item);
        break;
    case WEFT_EVENT_MPI_ISEND_COMPLETE:
        weft_translation_add_completion(&item, WEFT_REQUEST_OF_MESSAGE, event->request);
        break;
    case WEFT_EVENT_MPI_REQUEST_CANCELLED:
        weft_translation_add_completion(&item, WEFT_REQUEST_OF_ANY, event->request)->fate =
            WEFT_FATE_CANCELLED;
        break;
    case WEFT_EVENT_MPI_REQUEST_TEST:
        add_awaited(&item, WEFT_REQUEST_OF_ANY, event->request);
        break;
    case WEFT_EVENT_MPI_COLLECTIVE_END:
        add_collective(&item);
        break;
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
        add_posted_collective(&item);
        break;
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        set_collective(&item,
                       weft_translation_add_completion(&item, WEFT_REQUEST_OF_MESSAGE,
                                                       event->collective.request),
                       FALSE);
        break;
    case WEFT_EVENT_COMM_CREATE:
        draft->made = weft_part_find_communicator(item.part, event->field[0]);
        break;
    case WEFT_EVENT_PARAMETER_STRING:
    case WEFT_EVENT_PARAMETER_INT:
    case WEFT_EVENT_PARAMETER_UNSIGNED_INT:
        add_parameter(&item);
        break;
    case WEFT_EVENT_MEASUREMENT_ON_OFF:
        if (event->measurement_mode == OTF2_MEASUREMENT_OFF)
            weft_replay_call_add(item.call, WEFT_ACTION_PAUSE, WEFT_NONE);
        break;
    case WEFT_EVENT_IO_OPERATION_TEST:
        add_awaited(&item, WEFT_REQUEST_OF_ACCESS, event->field[1]);
        break;
    default:
        weft_file_actions_add(&item);
        weft_window_actions_add(&item);
        break;
    }
}
