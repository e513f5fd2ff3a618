/* One-sided communication. */
#include "config.h"

#include "journal/event-writer.h"

#define BOTH_LEVELS (OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY)

static uint64_t
join_open_transfers(WeftEventWriter *writer, WeftLocalWindow window, int32_t peer)
{
    for (size_t i = writer->n_transfers; i-- > 0;) {
        if (writer->transfers[i].window == window && writer->transfers[i].peer == peer)
            return writer->transfers[i].id;
    }
    *WEFT_APPEND(writer->transfers, writer->n_transfers) =
        (WeftOpenTransfers){window, peer, ++writer->last_id};
    return writer->last_id;
}

static void
complete_open_transfers(WeftEventWriter *writer, WeftLocalWindow window, int32_t peer)
{
    size_t n_left = 0;

    for (size_t i = 0; i < writer->n_transfers; i++) {
        const WeftOpenTransfers open = writer->transfers[i];

        if (open.window == window && (peer == WEFT_ANY || open.peer == peer))
            WEFT_EMIT(writer, RMA_OP_COMPLETE_NON_BLOCKING, window, open.id);
        else
            writer->transfers[n_left++] = open;
    }
    writer->n_transfers = n_left;
}

static void
write_transfer(WeftEventWriter *writer, const WeftTransferRecord *transfer, WeftRequestId request)
{
    const WeftLocalWindow window = transfer->head.value;
    const uint32_t peer = (uint32_t)transfer->peer;
    const uint64_t id = request ? request : join_open_transfers(writer, window, transfer->peer);
    OTF2_RmaAtomicType type = OTF2_RMA_ATOMIC_TYPE_ACCUMULATE;

    if (transfer->head.small == WEFT_TRANSFER_FETCH_AND_ACCUMULATE)
        type = OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE;
    if (transfer->head.small == WEFT_TRANSFER_COMPARE_AND_SWAP)
        type = OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP;

    weft_event_writer_add_type_size(writer, transfer->type_size);
    if (transfer->head.small == WEFT_TRANSFER_PUT)
        WEFT_EMIT(writer, RMA_PUT, window, peer, transfer->sent, id);
    else if (transfer->head.small == WEFT_TRANSFER_GET)
        WEFT_EMIT(writer, RMA_GET, window, peer, transfer->received, id);
    else
        WEFT_EMIT(writer, RMA_ATOMIC, window, peer, type, transfer->sent, transfer->received, id);
}

void
weft_window_events_start(WeftEventWriter *writer, WeftCallItem item)
{
    const WeftRecord *record = item.record;

    if (record->type == WEFT_RECORD_TRANSFER)
        write_transfer(writer, WEFT_RECORD_AS(WeftTransferRecord, record), item.request);
    else if (record->type == WEFT_RECORD_WINDOW && record->small <= WEFT_WINDOW_FENCE)
        WEFT_EMIT(writer, RMA_COLLECTIVE_BEGIN, 0);
    else if (record->type == WEFT_RECORD_WINDOW && (record->small == WEFT_WINDOW_LOCK_EXCLUSIVE ||
                                                    record->small == WEFT_WINDOW_LOCK_SHARED))
        WEFT_EMIT(writer, RMA_REQUEST_LOCK, record->value,
                  (uint32_t)WEFT_RECORD_AS(WeftWindowRecord, record)->peer, 0,
                  record->small == WEFT_WINDOW_LOCK_SHARED ? OTF2_LOCK_SHARED
                                                           : OTF2_LOCK_EXCLUSIVE);
}

static void
write_collective_end(WeftEventWriter *writer, OTF2_CollectiveOp operation, WeftLocalWindow window)
{
    WEFT_EMIT(writer, RMA_COLLECTIVE_END, operation, BOTH_LEVELS, window, OTF2_COLLECTIVE_ROOT_NONE,
              0, 0);
}

static void
end_action(WeftEventWriter *writer, const WeftWindowRecord *record)
{
    const WeftWindowAction action = record->head.small;
    const WeftLocalWindow window = record->head.value;

    if (action == WEFT_WINDOW_DESTROY || action == WEFT_WINDOW_FENCE ||
        action == WEFT_WINDOW_COMPLETE || action == WEFT_WINDOW_UNLOCK ||
        action == WEFT_WINDOW_FLUSH)
        complete_open_transfers(writer, window, record->peer);

    if (action == WEFT_WINDOW_CREATE) {
        WEFT_EMIT(writer, RMA_WIN_CREATE, window);
        write_collective_end(writer, OTF2_COLLECTIVE_OP_CREATE_HANDLE, window);
    } else if (action == WEFT_WINDOW_DESTROY) {
        WEFT_EMIT(writer, RMA_WIN_DESTROY, window);
        write_collective_end(writer, OTF2_COLLECTIVE_OP_DESTROY_HANDLE, window);
    } else if (action == WEFT_WINDOW_FENCE) {
        write_collective_end(writer, OTF2_COLLECTIVE_OP_BARRIER, window);
    } else if (action <= WEFT_WINDOW_WAIT && record->group != UINT32_MAX) {
        WEFT_EMIT(writer, RMA_GROUP_SYNC,
                  action >= WEFT_WINDOW_COMPLETE ? BOTH_LEVELS : OTF2_RMA_SYNC_LEVEL_NONE, window,
                  record->group);
    } else if (action == WEFT_WINDOW_UNLOCK) {
        WEFT_EMIT(writer, RMA_RELEASE_LOCK, window, (uint32_t)record->peer, 0);
    } else if (action == WEFT_WINDOW_FLUSH || action == WEFT_WINDOW_SYNC) {
        WEFT_EMIT(writer, RMA_SYNC, window, (uint32_t)record->peer, OTF2_RMA_SYNC_TYPE_MEMORY);
    }
}

void
weft_window_events_end(WeftEventWriter *writer, WeftCallItem item)
{
    const WeftRequestId request = weft_record_get_ended_request(item.record);

    if (item.record->type == WEFT_RECORD_TRANSFERRED && !(request & WEFT_REQUEST_UNSEEN))
        WEFT_EMIT(writer, RMA_OP_COMPLETE_NON_BLOCKING, item.record->value, request);
    else if (item.record->type == WEFT_RECORD_WINDOW && writer->call->leave &&
             !writer->call->has_failed)
        end_action(writer, WEFT_RECORD_AS(WeftWindowRecord, item.record));
}
