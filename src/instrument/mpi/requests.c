#include "config.h"

#include "instrument/mpi/requests.h"

#include "instrument/mpi/communicators.h"
#include "instrument/mpi/files.h"
#include "instrument/mpi/messages.h"
#include "instrument/mpi/request-table.h"

#include <stdlib.h>

static WeftRequestTable requests;
static WeftRequestTable messages;
static atomic_bool expects_cancellations;

static void
write_request(WeftMpiCall *call, WeftRecordType type, WeftRequestId id, uint32_t count)
{
    WeftRequestRecord record = {{.type = (uint8_t)type, .value = count}, id};

    weft_mpi_call_write(call, &record);
}

WeftRequestId
weft_mpi_start_request(WeftMpiCall *call)
{
    if (call->posting.head.type == WEFT_RECORD_NONE)
        return 0;

    /* Accesses to files are recorded during a pause too, since later offsets depend on them. */
    const bool is_unseen = call->is_paused && call->posting.head.type != WEFT_RECORD_ACCESS;
    const WeftRequestId id = ++call->thread->last_request | (is_unseen ? WEFT_REQUEST_UNSEEN : 0);
    write_request(call, WEFT_RECORD_REQUEST, id, 0);
    return id;
}

static inline void
note_unseen(const WeftPosting *posting, WeftRequestId id)
{
    if (__builtin_expect((id & WEFT_REQUEST_UNSEEN) != 0, 0) &&
        posting->head.type == WEFT_RECORD_RECEIVE &&
        !(weft_gate_get() & WEFT_GATE_HAS_UNSEEN_RECEIVES))
        weft_gate |= WEFT_GATE_HAS_UNSEEN_RECEIVES;
}

/* A request that moves nothing is kept too, as it takes its turn on a shared handle. */
static WeftMpiRequest *
track(WeftRequestTable *table, WeftHandle handle, const WeftPosting *posting, WeftRequestId id,
      bool is_persistent)
{
    weft_mpi_lock();
    WeftMpiRequest *request = weft_request_table_new_request(&requests, posting);
    if (request) {
        request->id = id;
        request->is_persistent = is_persistent;
        weft_request_table_add(table, handle, request);
    }
    weft_mpi_unlock();
    note_unseen(posting, id);
    return request;
}

void
weft_mpi_track_request(WeftMpiCall *call, const MPI_Request *handle)
{
    track(&requests, WEFT_HANDLE(*handle), &call->posting, weft_mpi_start_request(call), false);
}

void
weft_mpi_prepare_send(WeftMpiCall *call, WeftSendMode mode, MPI_Count count, MPI_Datatype type,
                      int peer, int tag, MPI_Comm comm, const MPI_Request *handle)
{
    weft_mpi_describe_message(call, WEFT_RECORD_SEND, count, type, peer, tag, comm);
    call->posting.persistent_send.mode = mode;
    track(&requests, WEFT_HANDLE(*handle), &call->posting, 0, true);
}

void
weft_mpi_prepare_receive(WeftMpiCall *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                         MPI_Comm comm, const MPI_Request *handle)
{
    weft_mpi_describe_message(call, WEFT_RECORD_RECEIVE, count, type, peer, tag, comm);
    track(&requests, WEFT_HANDLE(*handle), &call->posting, 0, true);
}

/* Ranks may start these in any order, so each pairs only with its own kind: its lane. */
void
weft_mpi_prepare_collective(WeftMpiCall *call, const MPI_Request *handle)
{
    if (call->posting.head.type == WEFT_RECORD_COLLECTIVE)
        call->posting.collective.lane = weft_mpi_add_lane(call->posting.head.value);

    WeftMpiRequest *request = track(&requests, WEFT_HANDLE(*handle), &call->posting, 0, true);
    if (request && call->shares && (request->shares = malloc(weft_record_get_size(call->shares))))
        memcpy(request->shares, call->shares, weft_record_get_size(call->shares));
}

void
weft_mpi_claim_requests(WeftMpiCall *call, int count, const MPI_Request *handles)
{
    if (count <= 0 || !handles)
        return;

    /* The scratch memory also has room for a status for each. */
    call->claimed =
        count == 1 ? &call->only_claimed
                   : weft_mpi_call_get_scratch(
                         call, (size_t)count * (sizeof(WeftMpiRequest *) + sizeof(MPI_Status)));
    if (!call->claimed)
        return;

    call->n_claimed = count;
    weft_mpi_lock();
    for (int i = 0; i < count; i++)
        call->claimed[i] = handles[i] == MPI_REQUEST_NULL
                               ? NULL
                               : weft_request_table_take(&requests, WEFT_HANDLE(handles[i]));
    weft_mpi_unlock();
}

MPI_Status *
weft_mpi_keep_statuses(WeftMpiCall *call, MPI_Status *statuses)
{
    if (statuses != MPI_STATUSES_IGNORE || call->n_claimed == 0)
        return statuses;
    return call->n_claimed == 1 ? &call->status
                                : (MPI_Status *)(void *)(call->claimed + call->n_claimed);
}

void
weft_mpi_await(WeftMpiCall *call, int count, const MPI_Request *handles)
{
    WeftRequestId first = 0;
    uint32_t length = 0;

    weft_mpi_claim_requests(call, count, handles);
    for (int i = 0; i < call->n_claimed; i++) {
        WeftRequestId id = call->claimed[i] ? call->claimed[i]->id : 0;

        if (id != 0 && id != first + length) {
            if (length > 0)
                write_request(call, WEFT_RECORD_AWAIT, first, length);
            first = id;
            length = 0;
        }
        length += id != 0;
    }
    if (length > 0)
        write_request(call, WEFT_RECORD_AWAIT, first, length);
}

/* @handles, unless NULL, are as MPI left them. Those that it set to null are gone. */
static void
release(WeftMpiCall *call, const MPI_Request *handles)
{
    weft_mpi_lock();
    for (int i = call->n_claimed; i-- > 0;) {
        WeftMpiRequest *request = call->claimed[i];

        if (!request)
            continue;
        if (handles && handles[i] == MPI_REQUEST_NULL) {
            weft_request_table_recycle(&requests, request);
        } else if (handles && WEFT_HANDLE(handles[i]) != request->entry.handle) {
            /* Open MPI may swap a persistent request when it starts. */
            weft_request_table_add(&requests, WEFT_HANDLE(handles[i]), request);
        } else {
            weft_request_table_put_back(&requests, request);
        }
    }
    weft_mpi_unlock();
}

void
weft_mpi_release_requests(WeftMpiCall *call)
{
    release(call, NULL);
}

static void
start_persistent(WeftMpiCall *call, WeftMpiRequest *request)
{
    WeftStreamWriter *stream = &call->thread->stream;
    const WeftRecord *shares = request->shares;

    call->posting = request->posting;
    if (shares && !call->is_paused)
        weft_stream_writer_append_long(stream, shares, sizeof *shares, shares + 1,
                                       weft_record_get_size(shares) - sizeof *shares);
    if (call->posting.head.type == WEFT_RECORD_SEND &&
        call->posting.persistent_send.mode != WEFT_SEND_STANDARD) {
        weft_mpi_call_note_posting(call);
        weft_stream_writer_append(stream, &call->posting.head,
                                  sizeof call->posting.persistent_send);
    } else {
        weft_mpi_call_post(call);
    }
    request->id = weft_mpi_start_request(call);
}

void
weft_mpi_start_requests(WeftMpiCall *call, const MPI_Request *handles)
{
    for (int i = 0; i < call->n_claimed && call->result == MPI_SUCCESS; i++) {
        if (call->claimed[i]) {
            start_persistent(call, call->claimed[i]);
            note_unseen(&call->posting, call->claimed[i]->id);
        }
    }
    release(call, handles);
}

void
weft_mpi_expect_cancellations(void)
{
    expects_cancellations = true;
}

static bool
is_cancelled(const WeftMpiRequest *request, const MPI_Status *status)
{
    int flag = 0;

    if (atomic_load_explicit(&expects_cancellations, memory_order_relaxed) &&
        (request->posting.head.type == WEFT_RECORD_SEND ||
         request->posting.head.type == WEFT_RECORD_RECEIVE))
        weft_mpi.Test_cancelled(status, &flag);
    return flag;
}

static void
complete(WeftMpiCall *call, WeftMpiRequest *request, const MPI_Status *status, int error_class)
{
    if (!request || request->id == 0)
        return;

    WeftPosting *posting = &request->posting;
    if (!weft_mpi_has_received(error_class) || is_cancelled(request, status)) {
        write_request(call, WEFT_RECORD_CANCELLED, request->id, 0);
    } else if (posting->head.type == WEFT_RECORD_RECEIVE) {
        weft_mpi_write_received(call, posting->head.value, status, request->id);
    } else if (posting->head.type == WEFT_RECORD_SEND) {
        write_request(call, WEFT_RECORD_SENT, request->id, 0);
    } else if (posting->head.type == WEFT_RECORD_TRANSFER) {
        write_request(call, WEFT_RECORD_TRANSFERRED, request->id, posting->head.value);
    } else if (posting->head.type == WEFT_RECORD_ACCESS) {
        weft_mpi_write_accessed(call, &posting->access, status, request->id);
    } else {
        WeftCollectiveRecord record = posting->collective;

        record.head.type = WEFT_RECORD_COLLECTED;
        record.request = request->id;
        weft_mpi_call_write(call, &record);
    }
    request->id = 0;
}

void
weft_mpi_complete_one(WeftMpiCall *call, const MPI_Request *handles, const int *position,
                      const int *flag, const MPI_Status *status)
{
    /* After any other error, the flag and the position may not have been set. */
    if (weft_mpi_has_received(call->error_class) && (!flag || *flag)) {
        int done = position ? *position : 0;

        if (done >= 0 && done < call->n_claimed)
            complete(call, call->claimed[done], status, call->error_class);
    }
    release(call, handles);
}

static void
complete_among_many(WeftMpiCall *call, int position, const MPI_Status *status)
{
    int error_class = MPI_SUCCESS;

    if (call->error_class == MPI_ERR_IN_STATUS && status->MPI_ERROR != MPI_SUCCESS)
        error_class = weft_mpi_classify_error(status->MPI_ERROR);
    if (error_class != MPI_ERR_PENDING && position >= 0 && position < call->n_claimed)
        complete(call, call->claimed[position], status, error_class);
}

static bool
has_statuses(const WeftMpiCall *call)
{
    return call->n_claimed > 0 &&
           (call->error_class == MPI_SUCCESS || call->error_class == MPI_ERR_IN_STATUS);
}

void
weft_mpi_complete_all(WeftMpiCall *call, const MPI_Request *handles, const int *flag,
                      const MPI_Status *statuses)
{
    if (has_statuses(call) && (!flag || *flag || call->error_class == MPI_ERR_IN_STATUS)) {
        for (int i = 0; i < call->n_claimed; i++)
            complete_among_many(call, i, &statuses[i]);
    }
    release(call, handles);
}

void
weft_mpi_complete_some(WeftMpiCall *call, const MPI_Request *handles, const int *n_done,
                       const int *positions, const MPI_Status *statuses)
{
    for (int i = 0; has_statuses(call) && i < *n_done; i++)
        complete_among_many(call, positions[i], &statuses[i]);
    release(call, handles);
}

void
weft_mpi_claim_for_freeing(WeftMpiCall *call, const MPI_Request *handle)
{
    int is_complete = 0;

    weft_mpi_claim_requests(call, 1, handle);
    if (call->n_claimed > 0 && call->only_claimed && call->only_claimed->id != 0)
        weft_mpi.Request_get_status(*handle, &is_complete, &call->status);
    call->has_status = is_complete;
}

/* MPI will never say when such a request completes. It counts as complete now, because the later
 * messages of its channel would pair wrongly without it. */
static void
complete_unseen(WeftMpiCall *call, const WeftMpiRequest *request)
{
    const WeftPostRecord *post = &request->posting.message;

    if (post->head.type == WEFT_RECORD_SEND) {
        write_request(call, WEFT_RECORD_SENT, request->id, 0);
    } else if (post->head.type == WEFT_RECORD_RECEIVE && post->peer != WEFT_ANY &&
               post->tag != WEFT_ANY) {
        WeftReceivedRecord record = {{.type = WEFT_RECORD_RECEIVED, .value = post->head.value},
                                     post->peer,
                                     post->tag,
                                     post->count * weft_post_record_get_type_size(post),
                                     request->id};

        weft_mpi_call_write(call, &record);
    }
}

void
weft_mpi_free_request(WeftMpiCall *call)
{
    const MPI_Request gone = MPI_REQUEST_NULL;

    if (call->result == MPI_SUCCESS && call->n_claimed > 0 && call->only_claimed &&
        call->only_claimed->id != 0) {
        if (call->has_status)
            complete(call, call->only_claimed, &call->status, MPI_SUCCESS);
        else
            complete_unseen(call, call->only_claimed);
    }
    release(call, call->result == MPI_SUCCESS ? &gone : NULL);
}

void
weft_mpi_track_message(WeftMpiCall *call, const MPI_Message *handle)
{
    if (call->posting.head.type != WEFT_RECORD_NONE)
        track(&messages, WEFT_HANDLE(*handle), &call->posting, weft_mpi_start_request(call), false);
}

void
weft_mpi_claim_message(WeftMpiCall *call, const MPI_Message *handle)
{
    weft_mpi_lock();
    call->only_claimed = handle ? weft_request_table_take(&messages, WEFT_HANDLE(*handle)) : NULL;
    weft_mpi_unlock();
}

/* Moves the claimed message to @request, or drops it if that is NULL; unless the call failed. */
static void
release_message(WeftMpiCall *call, const MPI_Request *request)
{
    if (!call->only_claimed)
        return;

    weft_mpi_lock();
    if (!weft_mpi_has_received(call->error_class))
        weft_request_table_put_back(&messages, call->only_claimed);
    else if (request)
        weft_request_table_add(&requests, WEFT_HANDLE(*request), call->only_claimed);
    else
        weft_request_table_recycle(&requests, call->only_claimed);
    weft_mpi_unlock();
}

void
weft_mpi_end_message(WeftMpiCall *call, const MPI_Status *status)
{
    if (weft_mpi_has_received(call->error_class))
        complete(call, call->only_claimed, status, call->error_class);
    release_message(call, NULL);
}

void
weft_mpi_pass_message(WeftMpiCall *call, const MPI_Request *handle)
{
    release_message(call, handle);
}

static void
reveal_receives(WeftMpiCall *call, const WeftRequestTable *table, WeftNanoseconds time)
{
    for (size_t bucket = 0; table->map.buckets && bucket <= table->map.mask; bucket++) {
        for (WeftHandleEntry *entry = table->map.buckets[bucket]; entry; entry = entry->next) {
            WeftMpiRequest *request = (WeftMpiRequest *)entry;
            const WeftPostRecord *post = &request->posting.message;

            if (request->id & WEFT_REQUEST_UNSEEN && post->head.type == WEFT_RECORD_RECEIVE) {
                request->id = ++call->thread->last_request;

                WeftTimedSkippedRecord record = {
                    {{WEFT_RECORD_SKIPPED, 0, WEFT_RECORD_RECEIVE, post->head.value},
                     post->peer,
                     post->tag,
                     .request = request->id},
                    time};
                weft_stream_writer_append(&call->thread->stream, &record.skipped.head,
                                          sizeof record);
            }
        }
    }
}

void
weft_mpi_reveal_receives(WeftMpiCall *call, WeftNanoseconds time)
{
    weft_mpi_lock();
    weft_gate &= ~(unsigned)WEFT_GATE_HAS_UNSEEN_RECEIVES;
    reveal_receives(call, &requests, time);
    reveal_receives(call, &messages, time);
    weft_mpi_unlock();
}
