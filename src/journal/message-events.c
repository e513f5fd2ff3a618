/* Messages, requests, collectives and communicators. */
#include "config.h"

#include "journal/event-writer.h"

#include <stdlib.h>

void
weft_message_events_add_posted(WeftEventWriter *writer, const WeftPostRecord *post,
                               const WeftReceivedRecord *outcome)
{
    uint64_t capacity = post->count * weft_post_record_get_type_size(post);

    if (!outcome || outcome->peer != post->peer)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_SOURCE, (uint32_t)post->peer);
    if (!outcome || outcome->tag != post->tag)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_TAG, (uint32_t)post->tag);
    if (!outcome)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, post->head.value);
    if (outcome ? outcome->bytes != capacity : capacity > 0)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_CAPACITY, capacity);
    weft_event_writer_add_type_size(writer, weft_post_record_get_type_size(post));
}

static uint32_t
get_root(const WeftCollectiveRecord *collective)
{
    if (collective->root == WEFT_ROOT_SELF)
        return OTF2_COLLECTIVE_ROOT_SELF;
    if (collective->root == WEFT_ROOT_IN_OWN_GROUP)
        return OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    return collective->root < 0 ? OTF2_COLLECTIVE_ROOT_NONE : (uint32_t)collective->root;
}

/* Also adds the attribute that OTF2's operations need to tell it whole. */
static OTF2_CollectiveOp
take_operation(WeftEventWriter *writer, const WeftCollectiveRecord *collective)
{
    if (collective->head.small & WEFT_OPERATION_AMONG_NEIGHBOURS)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_NEIGHBOURHOOD, 1);
    return (OTF2_CollectiveOp)collective->head.small;
}

static void
write_send(WeftEventWriter *writer, const WeftPostRecord *post, WeftRequestId request)
{
    const uint64_t type_size = weft_post_record_get_type_size(post);

    weft_event_writer_add_type_size(writer, type_size);
    if (weft_record_get_size(&post->head) >= sizeof(WeftModalSendRecord))
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_SEND_MODE,
                              (uint8_t)WEFT_RECORD_AS(WeftModalSendRecord, post)->mode);
    if (request)
        WEFT_EMIT(writer, MPI_ISEND, (uint32_t)post->peer, post->head.value, (uint32_t)post->tag,
                  post->count * type_size, request);
    else
        WEFT_EMIT(writer, MPI_SEND, (uint32_t)post->peer, post->head.value, (uint32_t)post->tag,
                  post->count * type_size);
}

static void
write_collective_start(WeftEventWriter *writer, const WeftCollectiveRecord *collective,
                       WeftRequestId request)
{
    if (request || !writer->call->leave) {
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, collective->head.value);
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_OPERATION, take_operation(writer, collective));
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_ROOT, get_root(collective));
    }
    if (request && collective->lane)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_TAG, (uint32_t)collective->lane);
    weft_event_writer_add_type_size(writer, collective->type_size);
    if (request)
        WEFT_EMIT(writer, NON_BLOCKING_COLLECTIVE_REQUEST, request);
    else
        WEFT_EMIT(writer, MPI_COLLECTIVE_BEGIN, 0);
}

static void
write_shares(WeftEventWriter *writer, const WeftRecord *record)
{
    const uint64_t *shares = (const void *)(record + 1);
    const size_t count = weft_record_get_size(record) / sizeof *shares - 1;

    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && shares[end] == shares[first])
            end++;
        if (end - first > 1)
            weft_event_writer_add(writer, WEFT_ATTRIBUTE_REPEATS, (uint32_t)(end - first));
        WEFT_EMIT(writer, PARAMETER_UNSIGNED_INT, WEFT_PARAMETER_SHARE, shares[first]);
    }
}

static bool
moves_data(const WeftRecord *record)
{
    return record->type != WEFT_RECORD_COLLECTIVE ||
           (record->small != WEFT_OPERATION_CREATE_HANDLE &&
            record->small != WEFT_OPERATION_DESTROY_HANDLE);
}

void
weft_message_events_start(WeftEventWriter *writer, WeftCallItem item)
{
    if (writer->call->is_in_pause && moves_data(item.record)) {
        const WeftSkippedRecord skipped = weft_record_to_skipped(item.record);

        if (skipped.count > 0 && item.record->type != WEFT_RECORD_RECEIVED)
            weft_message_events_write_skipped(writer, &skipped);
    } else if (item.record->type == WEFT_RECORD_SEND) {
        write_send(writer, WEFT_RECORD_AS(WeftPostRecord, item.record), item.request);
    } else if (item.record->type == WEFT_RECORD_COLLECTIVE) {
        write_collective_start(writer, WEFT_RECORD_AS(WeftCollectiveRecord, item.record),
                               item.request);
    } else if (item.record->type == WEFT_RECORD_RECEIVE && item.request) {
        weft_message_events_add_posted(writer, WEFT_RECORD_AS(WeftPostRecord, item.record), NULL);
        WEFT_EMIT(writer, MPI_IRECV_REQUEST, item.request);
    } else if (item.record->type == WEFT_RECORD_SHARES) {
        write_shares(writer, item.record);
    }
}

void
weft_message_events_write_skipped(WeftEventWriter *writer, const WeftSkippedRecord *skipped)
{
    WeftParameter parameter = WEFT_PARAMETER_SKIPPED_COLLECTIVES;

    if (skipped->request) {
        if (weft_record_as_timed_skipped(&skipped->head)) {
            weft_event_writer_add(writer, WEFT_ATTRIBUTE_SOURCE, (uint32_t)skipped->peer);
            weft_event_writer_add(writer, WEFT_ATTRIBUTE_TAG, (uint32_t)skipped->tag);
            weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, skipped->head.value);
        }
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_SKIPPED, 1);
        WEFT_EMIT(writer, MPI_IRECV_REQUEST, skipped->request);
        return;
    }
    if (skipped->count == 0)
        return;
    weft_event_writer_add(writer, WEFT_ATTRIBUTE_COMMUNICATOR, skipped->head.value);
    if (skipped->head.small == WEFT_RECORD_COLLECTIVE && skipped->tag != 0)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_TAG, (uint32_t)skipped->tag);
    if (skipped->head.small != WEFT_RECORD_COLLECTIVE) {
        parameter = skipped->head.small == WEFT_RECORD_SEND ? WEFT_PARAMETER_SKIPPED_SENDS
                                                            : WEFT_PARAMETER_SKIPPED_RECEIVES;
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_PEER, (uint32_t)skipped->peer);
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_TAG, (uint32_t)skipped->tag);
    }
    WEFT_EMIT(writer, PARAMETER_UNSIGNED_INT, parameter, skipped->count);
}

static void
write_received(WeftEventWriter *writer, const WeftReceivedRecord *received, WeftRequestId request)
{
    const WeftSkippedRecord skipped = weft_record_to_skipped(&received->head);

    if (request ? (request & WEFT_REQUEST_UNSEEN) != 0 : writer->call->is_in_pause)
        weft_message_events_write_skipped(writer, &skipped);
    else if (request)
        WEFT_EMIT(writer, MPI_IRECV, (uint32_t)received->peer, received->head.value,
                  (uint32_t)received->tag, received->bytes, request);
    else
        WEFT_EMIT(writer, MPI_RECV, (uint32_t)received->peer, received->head.value,
                  (uint32_t)received->tag, received->bytes);
}

void
weft_message_events_end(WeftEventWriter *writer, WeftCallItem item)
{
    const WeftRecord *record = item.record;
    const WeftCollectiveRecord *collective = WEFT_RECORD_AS(WeftCollectiveRecord, record);
    const WeftRequestId request = weft_record_get_ended_request(record);

    if (record->type == WEFT_RECORD_RECEIVED)
        write_received(writer, WEFT_RECORD_AS(WeftReceivedRecord, record), request);
    else if (request & WEFT_REQUEST_UNSEEN || (record->type == WEFT_RECORD_COLLECTIVE &&
                                               writer->call->is_in_pause && moves_data(record)))
        return;
    else if (record->type == WEFT_RECORD_SENT)
        WEFT_EMIT(writer, MPI_ISEND_COMPLETE, request);
    else if (record->type == WEFT_RECORD_CANCELLED)
        WEFT_EMIT(writer, MPI_REQUEST_CANCELLED, request);
    else if (record->type == WEFT_RECORD_COLLECTED)
        WEFT_EMIT(writer, NON_BLOCKING_COLLECTIVE_COMPLETE, take_operation(writer, collective),
                  record->value, get_root(collective), collective->sent, collective->received,
                  request);
    else if (record->type == WEFT_RECORD_COLLECTIVE && !item.request && writer->call->leave &&
             !writer->call->has_failed)
        WEFT_EMIT(writer, MPI_COLLECTIVE_END, take_operation(writer, collective), record->value,
                  get_root(collective), collective->sent, collective->received);
    else if (record->type == WEFT_RECORD_COMM_CREATED)
        WEFT_EMIT(writer, COMM_CREATE, record->value);
    else if (record->type == WEFT_RECORD_COMM_DESTROYED)
        WEFT_EMIT(writer, COMM_DESTROY, record->value);
    else if (record->type == WEFT_RECORD_SKIPPED)
        weft_message_events_write_skipped(writer, WEFT_RECORD_AS(WeftSkippedRecord, record));
}

static int
compare_requests(const void *left, const void *right)
{
    const WeftRequestId a = *(const WeftRequestId *)left;
    const WeftRequestId b = *(const WeftRequestId *)right;

    return (a > b) - (a < b);
}

static void
write_test(WeftEventWriter *writer, WeftRequestId first, WeftRequestId end)
{
    if (end <= first || first & WEFT_REQUEST_UNSEEN)
        return;
    if (end - first > 1)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_REPEATS, (uint32_t)(end - first));
    WEFT_EMIT(writer, MPI_REQUEST_TEST, first);
}

void
weft_message_events_write_tests(WeftEventWriter *writer)
{
    const WeftJournalCall *call = writer->call;
    WeftRequestId *ended = weft_allocate(call->n_items, sizeof *ended);
    size_t n_ended = 0;

    for (size_t i = 0; i < call->n_items; i++) {
        ended[n_ended] = weft_record_get_ended_request(call->items[i].record);
        n_ended += ended[n_ended] != 0;
    }
    qsort(ended, n_ended, sizeof *ended, compare_requests);

    for (const WeftCallItem *item = call->items; item < call->items + call->n_items; item++) {
        if (item->record->type != WEFT_RECORD_AWAIT)
            continue;

        WeftRequestId first = WEFT_RECORD_AS(WeftRequestRecord, item->record)->request;
        const WeftRequestId end = first + item->record->value;
        for (size_t next = 0; next < n_ended && ended[next] < end; next++) {
            if (ended[next] >= first) {
                write_test(writer, first, ended[next]);
                first = ended[next] + 1;
            }
        }
        write_test(writer, first, end);
    }
    free(ended);
}
