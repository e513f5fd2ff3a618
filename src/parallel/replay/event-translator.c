#include "config.h"

#include "parallel/replay/event-translator.h"

enum {
    /* A poll that is given fewer requests than it had still does its job. */
    MAX_AWAITED = 1024,
};

/* One event on its way. */
typedef struct {
    WeftEventTranslator *translator;
    WeftPart *part;
    WeftCallDraft *draft;
    WeftReplayCall *call;
    const WeftEvent *event;
    WeftEventValues values;
} Job;

static guint64
get(const Job *job, WeftAttribute attribute, guint64 otherwise)
{
    return weft_catalog_get_attribute(job->part->catalog, job->values, attribute, otherwise);
}

static guint32
take_type_size(const Job *job, gboolean is_receive)
{
    WeftIdMap *sizes = &job->translator->type_sizes;
    const guint64 key = job->draft->site << 1 | (is_receive ? 1U : 0U);
    guint64 size = get(job, WEFT_ATTRIBUTE_TYPE_SIZE, 0);

    if (size == 0)
        size = weft_id_map_lookup(sizes, key);
    else if (size <= G_MAXINT32)
        weft_id_map_insert(sizes, key, size);
    return size <= G_MAXINT32 ? (guint32)size : 0;
}

static WeftAction *
set_request(WeftAction *action, WeftRequestSort sort, guint64 request)
{
    action->has_request = TRUE;
    action->sort = sort;
    action->request = request;
    return action;
}

static WeftAction *
add_completion(const Job *job, WeftRequestSort sort, guint64 request)
{
    return set_request(weft_replay_call_add(job->call, WEFT_ACTION_COMPLETE, WEFT_NONE), sort,
                       request);
}

/* Leaves it without a communicator unless all is valid. */
static gboolean
set_envelope(const Job *job, WeftAction *action, guint64 communicator, guint64 peer, guint64 tag)
{
    const WeftCommunicatorId id = weft_part_find_communicator(job->part, communicator);

    action->peer = weft_part_find_peer(job->part, id, peer);
    action->tag = (gint32)(tag & G_MAXINT32);
    action->object = action->peer == WEFT_NOBODY || tag > G_MAXINT32 ? WEFT_NONE : id;
    return action->object != WEFT_NONE;
}

/* From the attributes of a receive or probe, which may hold wildcards. */
static void
set_wish(const Job *job, WeftAction *action)
{
    const guint64 source = get(job, WEFT_ATTRIBUTE_SOURCE, G_MAXUINT32);
    const guint64 tag = get(job, WEFT_ATTRIBUTE_TAG, G_MAXUINT32);

    action->object =
        weft_part_find_communicator(job->part, get(job, WEFT_ATTRIBUTE_COMMUNICATOR, G_MAXUINT64));
    action->peer = MAX(weft_part_find_peer(job->part, action->object, source), WEFT_ANY);
    action->tag = tag > G_MAXINT32 ? WEFT_ANY : (gint32)tag;
}

static WeftSendMode
get_send_mode(const Job *job)
{
    const guint64 mode =
        get(job, WEFT_ATTRIBUTE_SEND_MODE, weft_functions_get_send_mode(job->call->function));

    return mode <= WEFT_SEND_READY ? (WeftSendMode)mode : WEFT_SEND_STANDARD;
}

static void
add_message(const Job *job)
{
    const WeftEvent *event = job->event;
    const gboolean is_send =
        event->kind == WEFT_EVENT_MPI_SEND || event->kind == WEFT_EVENT_MPI_ISEND;
    WeftAction *action =
        event->kind == WEFT_EVENT_MPI_IRECV
            ? add_completion(job, WEFT_REQUEST_OF_MESSAGE, event->message.request)
            : weft_replay_call_add(job->call, is_send ? WEFT_ACTION_SEND : WEFT_ACTION_RECEIVE, 0);

    if (!set_envelope(job, action, event->message.communicator, event->message.peer,
                      event->message.tag)) {
        /* Some producers record a receive from MPI_PROC_NULL. */
        action->fate = WEFT_FATE_CANCELLED;
        job->call->n_actions -= action->kind != WEFT_ACTION_COMPLETE;
    } else if (is_send) {
        action->bytes = event->message.bytes;
        action->mode = get_send_mode(job);
        action->type_size = take_type_size(job, FALSE);
        if (event->kind == WEFT_EVENT_MPI_ISEND)
            set_request(action, WEFT_REQUEST_OF_MESSAGE, event->message.request);
    } else {
        action->ends = WEFT_ACTION_RECEIVE;
        action->received = event->message.bytes;
        action->bytes = job->draft->has_capacity ? job->draft->capacity : action->received;
        action->type_size = job->draft->type_size;
    }
}

static void
add_posted_receive(const Job *job)
{
    WeftAction *action = weft_replay_call_add(job->call, WEFT_ACTION_RECEIVE, WEFT_NONE);

    set_wish(job, set_request(action, WEFT_REQUEST_OF_MESSAGE, job->event->request));
    action->bytes = get(job, WEFT_ATTRIBUTE_CAPACITY, 0);
    action->type_size = take_type_size(job, TRUE);
    action->n_paused = get(job, WEFT_ATTRIBUTE_SKIPPED, 0) != 0;
}

static void
add_awaited(const Job *job, WeftRequestSort sort, guint64 first)
{
    const guint64 count = get(job, WEFT_ATTRIBUTE_REPEATS, 1);

    for (guint64 i = 0; weft_functions_has(job->call->function, WEFT_POLLS) && i < count &&
                        job->call->n_actions < MAX_AWAITED;
         i++)
        set_request(weft_replay_call_add(job->call, WEFT_ACTION_AWAIT, WEFT_NONE), sort, first + i);
}

static gboolean
is_rooted(guint64 operation)
{
    return (operation >= WEFT_OPERATION_BCAST && operation <= WEFT_OPERATION_SCATTERV) ||
           operation == WEFT_OPERATION_REDUCE;
}

static gint32
find_root(const Job *job, WeftCommunicatorId communicator)
{
    const guint64 root = job->event->collective.root;

    if (weft_part_get_membership(job->part, communicator)->is_inter && root > G_MAXINT32)
        return root == OTF2_COLLECTIVE_ROOT_SELF ? WEFT_ROOT_SELF : WEFT_ROOT_IN_OWN_GROUP;
    return weft_part_find_peer(job->part, communicator, root);
}

/* Leaves it without a communicator unless it can be replayed. */
static gboolean
set_collective(const Job *job, WeftAction *action, gboolean is_among_neighbours)
{
    const guint64 operation = job->event->collective.operation;
    const WeftCommunicatorId communicator =
        weft_part_find_communicator(job->part, job->event->collective.communicator);

    action->object = WEFT_NONE;
    action->ends = WEFT_ACTION_COLLECTIVE;
    if (communicator == WEFT_NONE || operation > WEFT_OPERATION_REDUCE_SCATTER_BLOCK)
        return FALSE;
    action->peer = is_rooted(operation) ? find_root(job, communicator) : 0;
    action->operation = (WeftOperation)operation;
    action->bytes = job->event->collective.sent;
    action->received = job->event->collective.received;
    if (is_among_neighbours || get(job, WEFT_ATTRIBUTE_NEIGHBOURHOOD, 0)) {
        if (operation < WEFT_OPERATION_ALLGATHER || operation > WEFT_OPERATION_ALLTOALLW)
            return FALSE;
        action->operation |= WEFT_OPERATION_AMONG_NEIGHBOURS;
    }
    action->object = action->peer == WEFT_NOBODY ? WEFT_NONE : communicator;
    return action->object != WEFT_NONE;
}

static void
add_collective(const Job *job)
{
    const WeftFamily family = weft_replay_call_get_family(job->call);
    const WeftCommunicatorId communicator =
        weft_part_find_communicator(job->part, job->event->collective.communicator);

    if (family == WEFT_FAMILY_MAKE_COMM || family == WEFT_FAMILY_FREE_COMM) {
        if (communicator != WEFT_NONE && job->call->n_actions == 0)
            weft_replay_call_add(job->call,
                                 family == WEFT_FAMILY_MAKE_COMM ? WEFT_ACTION_MAKE_COMM
                                                                 : WEFT_ACTION_FREE_COMM,
                                 communicator);
    } else if (family == WEFT_FAMILY_COLLECTIVE || family == WEFT_FAMILY_NONE) {
        job->call->n_actions -=
            !set_collective(job, weft_replay_call_add(job->call, WEFT_ACTION_COLLECTIVE, 0),
                            weft_functions_has(job->call->function, WEFT_IS_AMONG_NEIGHBOURS));
    }
}

static void
add_posted_collective(const Job *job)
{
    const gboolean makes = weft_replay_call_get_family(job->call) == WEFT_FAMILY_MAKE_COMM;
    const WeftCommunicatorId communicator =
        weft_part_find_communicator(job->part, get(job, WEFT_ATTRIBUTE_COMMUNICATOR, G_MAXUINT64));

    if (!makes || communicator != WEFT_NONE)
        set_request(weft_replay_call_add(job->call,
                                         makes ? WEFT_ACTION_MAKE_COMM : WEFT_ACTION_COLLECTIVE,
                                         communicator),
                    WEFT_REQUEST_OF_MESSAGE, job->event->request);
}

static void
add_paused(const Job *job, WeftActionKind kind)
{
    const guint64 communicator = get(job, WEFT_ATTRIBUTE_COMMUNICATOR, G_MAXUINT64);
    WeftAction *action =
        weft_replay_call_add(job->call, kind, weft_part_find_communicator(job->part, communicator));

    if (kind != WEFT_ACTION_COLLECTIVE)
        set_envelope(job, action, communicator, get(job, WEFT_ATTRIBUTE_PEER, G_MAXUINT64),
                     get(job, WEFT_ATTRIBUTE_TAG, G_MAXUINT64));
    action->n_paused = job->event->parameter.value;
    job->call->n_actions -= action->object == WEFT_NONE || action->n_paused == 0;
}

static void
add_share(const Job *job)
{
    const WeftShareRun run = {job->event->parameter.value,
                              (guint32)get(job, WEFT_ATTRIBUTE_REPEATS, 1)};

    if (!job->call->shares)
        job->call->shares = g_array_new(FALSE, FALSE, sizeof(WeftShareRun));
    if (job->call->shares->len <= job->part->model->n_ranks + (guint)G_MAXUINT16)
        g_array_append_val(job->call->shares, run);
}

/* NULL unless the event is the MPI function's own, and not of what that calls in turn. */
static WeftAction *
add_on_file(const Job *job, WeftActionKind kind, guint64 handle)
{
    const WeftOpenFileId file = weft_part_find_open_file(job->part, handle);

    if (weft_replay_call_get_family(job->call) != WEFT_FAMILY_FILE || job->draft->n_inner > 0 ||
        file == WEFT_NONE)
        return NULL;
    return weft_replay_call_add(job->call, kind, file);
}

static void
add_argument(const Job *job, guint64 handle, guint64 argument, guint64 whence)
{
    WeftAction *action =
        whence <= WEFT_SEEK_FROM_END ? add_on_file(job, WEFT_ACTION_ARGUMENT, handle) : NULL;

    if (action) {
        action->argument = (gint64)argument;
        action->whence = (WeftWhence)whence;
    }
}

static void
add_parameter(const Job *job)
{
    const OTF2_ParameterRef *known = job->part->catalog->parameters;
    const guint64 id = job->event->parameter.id;
    const guint64 value = job->event->parameter.value;
    const guint64 handle = get(job, WEFT_ATTRIBUTE_FILE, G_MAXUINT64);
    WeftAction *view;

    if (id == known[WEFT_PARAMETER_SHARE]) {
        add_share(job);
    } else if (id == known[WEFT_PARAMETER_SKIPPED_SENDS]) {
        add_paused(job, WEFT_ACTION_SEND);
    } else if (id == known[WEFT_PARAMETER_SKIPPED_RECEIVES]) {
        add_paused(job, WEFT_ACTION_RECEIVE);
    } else if (id == known[WEFT_PARAMETER_SKIPPED_COLLECTIVES]) {
        add_paused(job, WEFT_ACTION_COLLECTIVE);
    } else if (id == known[WEFT_PARAMETER_FILE_ARGUMENT]) {
        add_argument(job, handle, value, get(job, WEFT_ATTRIBUTE_WHENCE, WEFT_SEEK_FROM_START));
    } else if (id == known[WEFT_PARAMETER_DELETED_FILE]) {
        const guint32 file = weft_part_find_file(job->part, (OTF2_StringRef)value);

        if (file != WEFT_NONE)
            weft_replay_call_add(job->call, WEFT_ACTION_DELETE, file);
    } else if (id == known[WEFT_PARAMETER_VIEW] &&
               (view = add_on_file(job, WEFT_ACTION_VIEW, handle))) {
        view->shape = (OTF2_StringRef)value;
        view->offset = get(job, WEFT_ATTRIBUTE_OFFSET, WEFT_NO_OFFSET);
        view->type_size = take_type_size(job, FALSE);
    }
}

static void
add_open(const Job *job)
{
    const guint64 *field = job->event->field;
    WeftAction *action = add_on_file(job, WEFT_ACTION_OPEN, field[0]);

    if (action)
        action->flags =
            (field[1] == OTF2_IO_ACCESS_MODE_WRITE_ONLY ? 0 : WEFT_FILE_READS) |
            (field[1] == OTF2_IO_ACCESS_MODE_READ_ONLY ? 0 : WEFT_FILE_WRITES) |
            (field[2] & OTF2_IO_CREATION_FLAG_CREATE ? WEFT_FILE_CREATES : 0) |
            (field[3] & OTF2_IO_STATUS_FLAG_APPEND ? WEFT_FILE_APPENDS : 0) |
            (field[3] & OTF2_IO_STATUS_FLAG_DELETE_ON_CLOSE ? WEFT_FILE_DELETES_ON_CLOSE : 0);
}

static void
add_access(const Job *job)
{
    const WeftEvent *event = job->event;
    const WeftReplayFunction function = job->call->function;

    if (event->access.mode == OTF2_IO_OPERATION_MODE_FLUSH) {
        add_argument(job, event->access.handle, 0, WEFT_SEEK_FROM_START);
        return;
    }

    WeftAction *action = add_on_file(job, WEFT_ACTION_ACCESS, event->access.handle);
    if (!action)
        return;
    action->flags =
        (event->access.mode == OTF2_IO_OPERATION_MODE_READ ? WEFT_FILE_READS : WEFT_FILE_WRITES) |
        (weft_functions_has(function, WEFT_IS_COLLECTIVE) ? WEFT_FILE_COLLECTIVE : 0) |
        (weft_functions_has(function, WEFT_IS_SHARED) ? WEFT_FILE_SHARED : 0);
    action->offset = get(job, WEFT_ATTRIBUTE_OFFSET, WEFT_NO_OFFSET);
    if (weft_catalog_find_attribute(job->part->catalog, job->values, WEFT_ATTRIBUTE_SHARED_START)) {
        action->flags |= WEFT_FILE_SHARED_ANEW;
        action->offset = get(job, WEFT_ATTRIBUTE_SHARED_START, WEFT_NO_OFFSET);
    }
    action->bytes = action->received = event->access.bytes;
    action->type_size = take_type_size(job, FALSE);
    if (weft_functions_has(function, WEFT_GIVES_REQUEST | WEFT_IS_SPLIT))
        set_request(action, WEFT_REQUEST_OF_ACCESS, event->access.id);
}

static void
end_access(const Job *job)
{
    WeftAction *own = weft_replay_call_find(job->call, WEFT_ACTION_ACCESS);

    if (job->call->function == WEFT_CALL_UNNAMED || job->draft->n_inner > 0)
        return;
    if (own && !own->has_request)
        own->received = MIN(job->event->field[1], own->bytes);
    else
        add_completion(job, WEFT_REQUEST_OF_ACCESS, job->event->field[2])->received =
            job->event->field[1];
}

/* NULL unless it is a window of MPI's. One on all ranks needs no @peer. */
static WeftAction *
add_on_window(const Job *job, WeftActionKind kind, guint64 id, const guint64 *peer)
{
    const guint32 window = weft_part_find_window(job->part, id);
    gint32 rank = WEFT_ANY;

    if (weft_replay_call_get_family(job->call) != WEFT_FAMILY_WINDOW || window == WEFT_NONE)
        return NULL;
    if (peer && (kind == WEFT_ACTION_TRANSFER ||
                 !weft_functions_has(job->call->function, WEFT_REACHES_ALL)))
        rank = weft_part_find_peer(job->part, weft_part_get_window_communicator(job->part, window),
                                   *peer);
    /* Some producers have several records for one step. */
    if (rank == WEFT_NOBODY || weft_replay_call_find(job->call, kind))
        return NULL;

    WeftAction *action = weft_replay_call_add(job->call, kind, window);
    action->peer = rank;
    return action;
}

static void
add_transfer(const Job *job)
{
    const guint64 *field = job->event->field;
    const gboolean is_atomic = job->event->kind == WEFT_EVENT_RMA_ATOMIC;
    WeftAction *action = add_on_window(job, WEFT_ACTION_TRANSFER, field[0], &field[1]);

    if (!action)
        return;
    if (is_atomic) {
        action->bytes = field[3];
        action->received = field[4];
        action->transfer =
            field[2] == OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP ? WEFT_TRANSFER_COMPARE_AND_SWAP
            : field[2] == OTF2_RMA_ATOMIC_TYPE_ACCUMULATE     ? WEFT_TRANSFER_ACCUMULATE
                                                              : WEFT_TRANSFER_FETCH_AND_ACCUMULATE;
    } else if (job->event->kind == WEFT_EVENT_RMA_PUT) {
        action->bytes = field[2];
        action->transfer = WEFT_TRANSFER_PUT;
    } else {
        action->received = field[2];
        action->transfer = WEFT_TRANSFER_GET;
    }
    action->type_size = take_type_size(job, FALSE);
    if (weft_functions_has(job->call->function, WEFT_GIVES_REQUEST))
        set_request(action, WEFT_REQUEST_OF_TRANSFER, field[is_atomic ? 5 : 3]);
}

static void
add_epoch(const Job *job)
{
    const WeftGlobalDefinitions *definitions = job->part->definitions;
    const WeftReplayFunction function = job->call->function;
    const guint32 window = weft_part_find_window(job->part, job->event->field[1]);
    const guint32 position =
        weft_global_definitions_find(definitions, WEFT_DEFINED_GROUPS, job->event->field[2]);

    if (function != WEFT_CALL_Win_post && function != WEFT_CALL_Win_start) {
        add_on_window(job, WEFT_ACTION_END_EPOCH, job->event->field[1], NULL);
        return;
    }
    if (window == WEFT_NONE || position == WEFT_NONE || job->call->n_actions > 0)
        return;

    const WeftIdRun members =
        WEFT_DEFINITION(definitions, WEFT_DEFINED_GROUPS, WeftGroupDefinition, position)->members;
    for (guint i = 0; i < members.length; i++) {
        const guint64 rank = weft_global_definitions_get_id(definitions, members, i);

        if (rank < job->part->model->n_ranks &&
            weft_part_locate(job->part, weft_part_get_window_communicator(job->part, window),
                             (WeftRank)rank) != WEFT_NOBODY)
            weft_replay_call_add(
                job->call,
                function == WEFT_CALL_Win_post ? WEFT_ACTION_EXPOSE : WEFT_ACTION_APPROACH, window)
                ->peer = (gint32)rank;
    }
}

static void
add_one_sided(const Job *job)
{
    const guint64 *field = job->event->field;
    WeftAction *lock;

    switch (job->event->kind) {
    case WEFT_EVENT_RMA_WIN_CREATE:
        add_on_window(job, WEFT_ACTION_MAKE_WINDOW, field[0], NULL);
        break;
    case WEFT_EVENT_RMA_WIN_DESTROY:
        add_on_window(job, WEFT_ACTION_FREE_WINDOW, field[0], NULL);
        break;
    case WEFT_EVENT_RMA_COLLECTIVE_END:
        if (job->call->function == WEFT_CALL_Win_fence)
            add_on_window(job, WEFT_ACTION_FENCE, field[2], NULL);
        break;
    case WEFT_EVENT_RMA_GROUP_SYNC:
        add_epoch(job);
        break;
    case WEFT_EVENT_RMA_REQUEST_LOCK:
    case WEFT_EVENT_RMA_ACQUIRE_LOCK:
        if ((lock = add_on_window(job, WEFT_ACTION_LOCK, field[0], &field[1])))
            lock->is_exclusive = field[3] == OTF2_LOCK_EXCLUSIVE;
        break;
    case WEFT_EVENT_RMA_RELEASE_LOCK:
        add_on_window(job, WEFT_ACTION_UNLOCK, field[0], &field[1]);
        break;
    case WEFT_EVENT_RMA_SYNC:
        add_on_window(job, WEFT_ACTION_FLUSH, field[0], &field[1]);
        break;
    case WEFT_EVENT_RMA_PUT:
    case WEFT_EVENT_RMA_GET:
    case WEFT_EVENT_RMA_ATOMIC:
        add_transfer(job);
        break;
    case WEFT_EVENT_RMA_OP_COMPLETE_BLOCKING:
    case WEFT_EVENT_RMA_OP_COMPLETE_NON_BLOCKING:
        if (weft_replay_call_get_family(job->call) == WEFT_FAMILY_WAIT)
            add_completion(job, WEFT_REQUEST_OF_TRANSFER, field[1]);
        break;
    default:
        break;
    }
}

void
weft_event_translator_begin(WeftEventTranslator *translator, WeftCallDraft *draft,
                            WeftEventValues values)
{
    const Job job = {translator, translator->part, draft, &draft->call, NULL, values};
    const WeftFamily family = weft_replay_call_get_family(&draft->call);

    draft->n_inner = 0;
    draft->made = WEFT_NONE;
    draft->site = get(&job, WEFT_ATTRIBUTE_SITE, G_MAXUINT32);
    draft->capacity = get(&job, WEFT_ATTRIBUTE_CAPACITY, G_MAXUINT64);
    draft->has_capacity = draft->capacity != G_MAXUINT64;
    draft->type_size = family == WEFT_FAMILY_RECEIVE || family == WEFT_FAMILY_EXCHANGE
                           ? take_type_size(&job, TRUE)
                           : 0;
    draft->call.n_polls = MAX(get(&job, WEFT_ATTRIBUTE_POLLS, 1), 1);
    draft->call.polled_time = get(&job, WEFT_ATTRIBUTE_POLLED_TIME, 0);
    if (family == WEFT_FAMILY_PROBE) {
        WeftAction *probe = weft_replay_call_add(&draft->call, WEFT_ACTION_PROBE, WEFT_NONE);

        set_wish(&job, probe);
        draft->call.n_actions -= probe->object == WEFT_NONE;
    }
}

void
weft_event_translator_add(WeftEventTranslator *translator, WeftCallDraft *draft,
                          const WeftEvent *event, WeftEventValues values)
{
    const Job job = {translator, translator->part, draft, &draft->call, event, values};

    switch (event->kind) {
    case WEFT_EVENT_MPI_SEND:
    case WEFT_EVENT_MPI_ISEND:
    case WEFT_EVENT_MPI_RECV:
    case WEFT_EVENT_MPI_IRECV:
        add_message(&job);
        break;
    case WEFT_EVENT_MPI_IRECV_REQUEST:
        add_posted_receive(&job);
        break;
    case WEFT_EVENT_MPI_ISEND_COMPLETE:
        add_completion(&job, WEFT_REQUEST_OF_MESSAGE, event->request);
        break;
    case WEFT_EVENT_MPI_REQUEST_CANCELLED:
        add_completion(&job, WEFT_REQUEST_OF_ANY, event->request)->fate = WEFT_FATE_CANCELLED;
        break;
    case WEFT_EVENT_MPI_REQUEST_TEST:
        add_awaited(&job, WEFT_REQUEST_OF_ANY, event->request);
        break;
    case WEFT_EVENT_MPI_COLLECTIVE_END:
        add_collective(&job);
        break;
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
        add_posted_collective(&job);
        break;
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        set_collective(
            &job, add_completion(&job, WEFT_REQUEST_OF_MESSAGE, event->collective.request), FALSE);
        break;
    case WEFT_EVENT_COMM_CREATE:
        draft->made = weft_part_find_communicator(job.part, event->field[0]);
        break;
    case WEFT_EVENT_PARAMETER_STRING:
    case WEFT_EVENT_PARAMETER_INT:
    case WEFT_EVENT_PARAMETER_UNSIGNED_INT:
        add_parameter(&job);
        break;
    case WEFT_EVENT_MEASUREMENT_ON_OFF:
        if (event->measurement_mode == OTF2_MEASUREMENT_OFF)
            weft_replay_call_add(job.call, WEFT_ACTION_PAUSE, WEFT_NONE);
        break;
    case WEFT_EVENT_IO_CREATE_HANDLE:
        add_open(&job);
        break;
    case WEFT_EVENT_IO_DESTROY_HANDLE:
        add_on_file(&job, WEFT_ACTION_CLOSE, event->field[0]);
        break;
    case WEFT_EVENT_IO_SEEK:
        add_argument(&job, event->field[0], event->field[1], event->field[2]);
        break;
    case WEFT_EVENT_IO_OPERATION_BEGIN:
        add_access(&job);
        break;
    case WEFT_EVENT_IO_OPERATION_COMPLETE:
        end_access(&job);
        break;
    case WEFT_EVENT_IO_OPERATION_TEST:
        add_awaited(&job, WEFT_REQUEST_OF_ACCESS, event->field[1]);
        break;
    default:
        add_one_sided(&job);
        break;
    }
}
