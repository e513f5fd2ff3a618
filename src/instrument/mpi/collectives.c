#include "config.h"

#include "instrument/mpi/collectives.h"

#include "instrument/mpi/communicators.h"
#include "instrument/mpi/topology.h"

/* The posting in the making, or NULL if the communicator is not known. */
static WeftCollectiveRecord *
begin(WeftMpiCall *call, WeftOperation operation, const WeftComm *comm)
{
    call->posting.collective = (WeftCollectiveRecord){
        .head = {.type = comm->id == WEFT_NO_COMM ? WEFT_RECORD_NONE : WEFT_RECORD_COLLECTIVE,
                 .small = (uint16_t)operation,
                 .value = comm->id},
        .root = WEFT_NOBODY,
    };
    return comm->id == WEFT_NO_COMM ? NULL : &call->posting.collective;
}

/* The bytes for the ranks from @first up to @end. */
static uint64_t
measure(WeftCollectiveRecord *record, const WeftData *data, int first, int end)
{
    uint64_t type_size = 0;
    uint64_t bytes = 0;

    if (!data->counts) {
        type_size = weft_mpi_get_type_size(data->count, data->type);
        bytes = type_size * (uint64_t)data->count * (uint64_t)(end - first);
    }
    for (int rank = first; data->counts && rank < end; rank++) {
        const MPI_Count count = data->are_large ? ((const MPI_Count *)data->counts)[rank]
                                                : ((const int *)data->counts)[rank];

        if (data->types || type_size == 0)
            type_size = weft_mpi_get_type_size(count, data->types ? data->types[rank] : data->type);
        bytes += count > 0 ? type_size * (uint64_t)count : 0;
    }
    if (record->type_size == 0 && !data->types && type_size <= UINT32_MAX)
        record->type_size = (uint32_t)type_size;
    return bytes;
}

/* What goes to each peer cannot be told from the total where it is listed. */
static void
write_shares(WeftMpiCall *call, const WeftData *data, int n_peers)
{
    const size_t size = sizeof(WeftRecord) + (size_t)n_peers * sizeof(uint64_t);
    const WeftRecord head = {.type = WEFT_RECORD_SHARES,
                             .value = (uint32_t)(size / WEFT_JOURNAL_WORD)};
    WeftCollectiveRecord unused = {0};
    WeftRecord *record = NULL;

    if (data->counts && call->is_preparing)
        record = call->shares = weft_mpi_call_get_scratch(call, size);
    else if (data->counts && !call->is_paused)
        record = weft_stream_writer_reserve(&call->thread->stream, size);
    if (!record)
        return;
    for (int peer = 0; peer < n_peers; peer++)
        ((uint64_t *)(void *)(record + 1))[peer] = measure(&unused, data, peer, peer + 1);
    if (call->is_preparing)
        *record = head;
    else
        weft_stream_writer_commit(&call->thread->stream, head);
}

void
weft_mpi_post_operation(WeftMpiCall *call, WeftOperation operation, MPI_Comm handle)
{
    WeftComm comm = weft_mpi_find_comm(handle);

    begin(call, operation, &comm);
    weft_mpi_call_post(call);
}

void
weft_mpi_post_rooted(WeftMpiCall *call, WeftOperation operation, const WeftData *many,
                     const WeftData *own, int root, MPI_Comm handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle);
    WeftCollectiveRecord *record = begin(call, operation, &comm);

    if (!record)
        return;

    const bool is_root = root == (comm.is_inter ? MPI_ROOT : comm.rank);
    const bool has_share = root >= 0 && root < comm.n_peers;
    uint64_t as_root = is_root ? measure(record, many, 0, comm.n_peers) : 0;
    uint64_t as_member = 0;

    if (has_share && own->buffer != MPI_IN_PLACE)
        as_member = measure(record, own, 0, 1);
    else if (has_share && is_root)
        as_member = measure(record, many, comm.rank, comm.rank + 1);

    const bool spreads = operation == WEFT_OPERATION_BCAST || operation == WEFT_OPERATION_SCATTER ||
                         operation == WEFT_OPERATION_SCATTERV;
    record->sent = spreads ? as_root : as_member;
    record->received = spreads ? as_member : as_root;
    if (is_root && spreads)
        write_shares(call, many, comm.n_peers);
    record->root = root;
    if (!has_share)
        record->root = is_root ? WEFT_ROOT_SELF : WEFT_ROOT_IN_OWN_GROUP;
    weft_mpi_call_post(call);
}

void
weft_mpi_post_exchange(WeftMpiCall *call, WeftOperation operation, const WeftData *send,
                       const WeftData *receive, MPI_Comm handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle);
    WeftCollectiveRecord *record = begin(call, operation, &comm);

    if (!record)
        return;

    record->received = measure(record, receive, 0, comm.n_peers);
    if (send->buffer != MPI_IN_PLACE)
        record->sent = measure(record, send, 0, comm.n_peers);
    else if (operation == WEFT_OPERATION_ALLGATHERV && !comm.is_inter)
        record->sent = measure(record, receive, comm.rank, comm.rank + 1) * (uint64_t)comm.size;
    else
        record->sent = record->received;
    if (operation != WEFT_OPERATION_ALLGATHERV)
        write_shares(call, send->buffer == MPI_IN_PLACE ? receive : send, comm.n_peers);
    weft_mpi_call_post(call);
}

void
weft_mpi_post_reduce_scatter(WeftMpiCall *call, WeftOperation operation, const WeftData *data,
                             MPI_Comm handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle);
    WeftCollectiveRecord *record = begin(call, operation, &comm);

    if (!record)
        return;
    record->sent = measure(record, data, 0, comm.size);
    record->received = measure(record, data, comm.rank, comm.rank + 1) * (uint64_t)comm.n_peers;
    weft_mpi_call_post(call);
}

void
weft_mpi_post_scan(WeftMpiCall *call, WeftOperation operation, const WeftData *data,
                   MPI_Comm handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle);
    const int own = operation == WEFT_OPERATION_SCAN;
    WeftCollectiveRecord *record = begin(call, operation, &comm);

    if (!record)
        return;
    record->sent = measure(record, data, comm.rank + 1 - own, comm.size);
    record->received = measure(record, data, 0, comm.rank + own);
    weft_mpi_call_post(call);
}

/* A neighbour beyond the edge of a grid has a place in the arguments, and gets nothing. */
static uint64_t
measure_neighbours(WeftCollectiveRecord *record, const WeftData *data, MPI_Comm handle, int count,
                   bool is_grid)
{
    uint64_t bytes = 0;

    for (int i = 0; i < count; i++)
        bytes += !is_grid || weft_topology_has_grid_neighbour(handle, i)
                     ? measure(record, data, i, i + 1)
                     : 0;
    return bytes;
}

void
weft_mpi_post_neighbourhood(WeftMpiCall *call, WeftOperation operation, const WeftData *send,
                            const WeftData *receive, MPI_Comm handle)
{
    const WeftComm comm = weft_mpi_find_comm(handle);
    WeftCollectiveRecord *record = begin(call, operation | WEFT_OPERATION_AMONG_NEIGHBOURS, &comm);

    if (!record)
        return;

    const WeftDegrees degrees = weft_topology_get_degrees(handle);
    record->sent = measure_neighbours(record, send, handle, degrees.out, degrees.is_grid);
    record->received = measure_neighbours(record, receive, handle, degrees.in, degrees.is_grid);
    write_shares(call, send, degrees.out);
    weft_mpi_call_post(call);
}
