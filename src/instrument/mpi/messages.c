#include "config.h"

#include "instrument/mpi/messages.h"

#include "instrument/mpi/communicators.h"

void
weft_mpi_describe_message(WeftMpiCall *call, WeftRecordType type, MPI_Count count,
                          MPI_Datatype datatype, int peer, int tag, MPI_Comm handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle);
    const bool is_any = type == WEFT_RECORD_RECEIVE && peer == MPI_ANY_SOURCE;

    /* This leaves out MPI_PROC_NULL, and the ranks that MPI is about to refuse. */
    if (comm.id == WEFT_NO_COMM || (!is_any && (peer < 0 || peer >= comm.n_peers))) {
        call->posting.head.type = WEFT_RECORD_NONE;
        return;
    }

    uint64_t type_size = weft_mpi_get_type_size(count, datatype);
    /* More elements than the record can count are one large one. */
    if (count > UINT32_MAX) {
        type_size *= (uint64_t)count;
        count = 1;
    }
    call->posting.message = (WeftPostRecord){
        .head = {.type = (uint8_t)type, .small = (uint16_t)(type_size >> 32), .value = comm.id},
        .peer = is_any ? WEFT_ANY : peer,
        .tag = tag == MPI_ANY_TAG ? WEFT_ANY : tag,
        .count = count > 0 ? (uint32_t)count : 0,
        .type_size = (uint32_t)type_size,
    };
}

void
weft_mpi_post_send(WeftMpiCall *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                   MPI_Comm handle)
{
    weft_mpi_describe_message(call, WEFT_RECORD_SEND, count, type, peer, tag, handle);
    weft_mpi_call_post(call);
}

void
weft_mpi_post_receive(WeftMpiCall *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                      MPI_Comm handle)
{
    weft_mpi_describe_message(call, WEFT_RECORD_RECEIVE, count, type, peer, tag, handle);
    weft_mpi_call_post(call);
}

void
weft_mpi_write_received(WeftMpiCall *call, WeftLocalComm comm, const MPI_Status *status,
                        WeftRequestId request)
{
    if (status->MPI_SOURCE < 0)
        return;

    WeftReceivedRecord record = {{.type = WEFT_RECORD_RECEIVED, .value = comm},
                                 status->MPI_SOURCE,
                                 status->MPI_TAG,
                                 weft_mpi_get_status_bytes(status),
                                 request};
    if (request)
        weft_mpi_call_write(call, &record);
    else
        weft_stream_writer_append(&call->thread->stream, &record.head,
                                  offsetof(WeftReceivedRecord, request));
}

void
weft_mpi_receive(WeftMpiCall *call, const MPI_Status *status)
{
    if (call->posting.head.type == WEFT_RECORD_RECEIVE &&
        weft_mpi_has_received(call->error_class)) {
        call->error_class = MPI_SUCCESS;
        weft_mpi_write_received(call, call->posting.head.value, status, 0);
    }
}
