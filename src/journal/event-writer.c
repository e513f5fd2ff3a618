#include "config.h"

#include "journal/event-writer.h"

#include "journal/attributes.h"

#include <stdlib.h>

/* An MPI call, read to its end before any of it is written: what it posted counts only if it did
 * not fail, and needs attributes only where its outcome does not tell the same. */
typedef struct {
    const WeftTimeRecord *enter;
    const WeftTimeRecord *leave; /* NULL if it never returned. */
    const WeftRecord **records;
    size_t n_records;
    size_t capacity;
    const WeftReceivedRecord *received; /* by a blocking receive */
    bool has_failed;
    bool awaits;
} Call;

typedef struct {
    OTF2_EvtWriter *events;
    OTF2_AttributeList *attributes;
    WeftNanoseconds time;
    Call call;
} Writer;

#define AS(Type, record) ((const Type *)(const void *)(record))

/* libotf2 refuses a time that falls, as one in a damaged journal might. */
static void
advance(Writer *writer, WeftNanoseconds time)
{
    if (time > writer->time)
        writer->time = time;
}

static WeftRequestId
get_received_request(const WeftReceivedRecord *received)
{
    return weft_record_get_size(&received->head) >= sizeof *received ? received->request : 0;
}

/* The request that was made for what the call's record at @position posted, or 0. */
static WeftRequestId
get_posted_request(const Call *call, size_t position)
{
    if (position + 1 < call->n_records && call->records[position + 1]->type == WEFT_RECORD_REQUEST)
        return AS(WeftRequestRecord, call->records[position + 1])->request;
    return 0;
}

/* Returns the record that follows the call. */
static const WeftRecord *
read_call(Call *call, const WeftRecord *enter, WeftStream *stream)
{
    const WeftRecord *record;

    *call = (Call){
        .enter = AS(WeftTimeRecord, enter), .records = call->records, .capacity = call->capacity};
    while ((record = weft_stream_next(stream)) && record->type != WEFT_RECORD_ENTER) {
        if (record->type == WEFT_RECORD_LEAVE) {
            call->leave = AS(WeftTimeRecord, record);
            call->has_failed = record->value != 0;
            return weft_stream_next(stream);
        }
        if (record->type == WEFT_RECORD_RECEIVED &&
            !get_received_request(AS(WeftReceivedRecord, record)))
            call->received = AS(WeftReceivedRecord, record);
        call->awaits |= record->type == WEFT_RECORD_AWAIT;
        if (call->n_records == call->capacity)
            call->records = weft_grow(call->records, call->capacity++, sizeof(const WeftRecord *));
        call->records[call->n_records++] = record;
    }
    return record;
}

static void
add_type_size(Writer *writer, uint64_t type_size)
{
    if (type_size > 1)
        OTF2_AttributeList_AddUint64(writer->attributes, WEFT_ATTRIBUTE_TYPE_SIZE, type_size);
}

/* Leaves out what @outcome, which may be NULL, tells as well. */
static void
add_posted_receive(Writer *writer, const WeftPostRecord *post, const WeftReceivedRecord *outcome)
{
    uint64_t capacity = post->count * weft_post_record_get_type_size(post);

    if (!outcome || outcome->peer != post->peer)
        OTF2_AttributeList_AddInt32(writer->attributes, WEFT_ATTRIBUTE_SOURCE, post->peer);
    if (!outcome || outcome->tag != post->tag)
        OTF2_AttributeList_AddInt32(writer->attributes, WEFT_ATTRIBUTE_TAG, post->tag);
    if (!outcome)
        OTF2_AttributeList_AddCommRef(writer->attributes, WEFT_ATTRIBUTE_COMMUNICATOR,
                                      post->head.value);
    if (outcome ? outcome->bytes != capacity : capacity > 0)
        OTF2_AttributeList_AddUint64(writer->attributes, WEFT_ATTRIBUTE_CAPACITY, capacity);
    add_type_size(writer, weft_post_record_get_type_size(post));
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

static void
write_enter(Writer *writer)
{
    const Call *call = &writer->call;

    for (size_t i = 0; i < call->n_records && !call->has_failed; i++) {
        if (call->records[i]->type == WEFT_RECORD_RECEIVE && !get_posted_request(call, i)) {
            add_posted_receive(writer, AS(WeftPostRecord, call->records[i]), call->received);
            break;
        }
    }
    advance(writer, call->enter->time);
    OTF2_EvtWriter_Enter(writer->events, writer->attributes, writer->time, call->enter->head.small);
}

static void
write_send(Writer *writer, const WeftPostRecord *post, WeftRequestId request)
{
    uint64_t type_size = weft_post_record_get_type_size(post);

    add_type_size(writer, type_size);
    if (request)
        OTF2_EvtWriter_MpiIsend(writer->events, writer->attributes, writer->time,
                                (uint32_t)post->peer, post->head.value, (uint32_t)post->tag,
                                post->count * type_size, request);
    else
        OTF2_EvtWriter_MpiSend(writer->events, writer->attributes, writer->time,
                               (uint32_t)post->peer, post->head.value, (uint32_t)post->tag,
                               post->count * type_size);
}

static void
write_collective_start(Writer *writer, const WeftCollectiveRecord *collective,
                       WeftRequestId request)
{
    if (request || !writer->call.leave) {
        OTF2_AttributeList_AddCommRef(writer->attributes, WEFT_ATTRIBUTE_COMMUNICATOR,
                                      collective->head.value);
        OTF2_AttributeList_AddUint8(writer->attributes, WEFT_ATTRIBUTE_OPERATION,
                                    (uint8_t)collective->head.small);
        OTF2_AttributeList_AddUint32(writer->attributes, WEFT_ATTRIBUTE_ROOT, get_root(collective));
    }
    add_type_size(writer, collective->type_size);
    if (request)
        OTF2_EvtWriter_NonBlockingCollectiveRequest(writer->events, writer->attributes,
                                                    writer->time, request);
    else
        OTF2_EvtWriter_MpiCollectiveBegin(writer->events, writer->attributes, writer->time);
}

static void
write_posted(Writer *writer, const WeftRecord *record, WeftRequestId request)
{
    if (record->type == WEFT_RECORD_SEND) {
        write_send(writer, AS(WeftPostRecord, record), request);
    } else if (record->type == WEFT_RECORD_COLLECTIVE) {
        write_collective_start(writer, AS(WeftCollectiveRecord, record), request);
    } else if (record->type == WEFT_RECORD_RECEIVE && request) {
        add_posted_receive(writer, AS(WeftPostRecord, record), NULL);
        OTF2_EvtWriter_MpiIrecvRequest(writer->events, writer->attributes, writer->time, request);
    }
}

static WeftRequestId
get_ended_request(const WeftRecord *record)
{
    switch (record->type) {
    case WEFT_RECORD_RECEIVED:
        return get_received_request(AS(WeftReceivedRecord, record));
    case WEFT_RECORD_SENT:
    case WEFT_RECORD_CANCELLED:
        return AS(WeftRequestRecord, record)->request;
    case WEFT_RECORD_COLLECTED:
        return AS(WeftCollectiveRecord, record)->request;
    default:
        return 0;
    }
}

static int
compare_requests(const void *left, const void *right)
{
    return (*(const WeftRequestId *)left > *(const WeftRequestId *)right) -
           (*(const WeftRequestId *)left < *(const WeftRequestId *)right);
}

static void
write_test(Writer *writer, WeftRequestId first, WeftRequestId end)
{
    if (end - first > 1)
        OTF2_AttributeList_AddUint32(writer->attributes, WEFT_ATTRIBUTE_AWAITED,
                                     (uint32_t)(end - first));
    if (end > first)
        OTF2_EvtWriter_MpiRequestTest(writer->events, writer->attributes, writer->time, first);
}

/* A test record for the requests that the call awaited and did not end. */
static void
write_tests(Writer *writer)
{
    const Call *call = &writer->call;
    size_t n_awaited = 0;
    size_t n_ended = 0;

    for (size_t i = 0; i < call->n_records; i++) {
        n_awaited += call->records[i]->type == WEFT_RECORD_AWAIT ? call->records[i]->value : 0;
        n_ended += get_ended_request(call->records[i]) != 0;
    }
    if (n_ended >= n_awaited)
        return;

    WeftRequestId *ended = weft_allocate(n_ended, sizeof *ended);
    for (size_t i = 0, next = 0; i < call->n_records; i++) {
        if (get_ended_request(call->records[i]))
            ended[next++] = get_ended_request(call->records[i]);
    }
    qsort(ended, n_ended, sizeof *ended, compare_requests);

    for (size_t i = 0; i < call->n_records; i++) {
        if (call->records[i]->type != WEFT_RECORD_AWAIT)
            continue;

        WeftRequestId first = AS(WeftRequestRecord, call->records[i])->request;
        const WeftRequestId end = first + call->records[i]->value;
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

static void
write_received(Writer *writer, const WeftReceivedRecord *received)
{
    WeftRequestId request = get_received_request(received);

    if (request)
        OTF2_EvtWriter_MpiIrecv(writer->events, NULL, writer->time, (uint32_t)received->peer,
                                received->head.value, (uint32_t)received->tag, received->bytes,
                                request);
    else
        OTF2_EvtWriter_MpiRecv(writer->events, NULL, writer->time, (uint32_t)received->peer,
                               received->head.value, (uint32_t)received->tag, received->bytes);
}

static void
write_outcome(Writer *writer, const WeftRecord *record)
{
    const WeftCollectiveRecord *collective = AS(WeftCollectiveRecord, record);

    switch (record->type) {
    case WEFT_RECORD_RECEIVED:
        write_received(writer, AS(WeftReceivedRecord, record));
        break;
    case WEFT_RECORD_SENT:
        OTF2_EvtWriter_MpiIsendComplete(writer->events, NULL, writer->time,
                                        AS(WeftRequestRecord, record)->request);
        break;
    case WEFT_RECORD_CANCELLED:
        OTF2_EvtWriter_MpiRequestCancelled(writer->events, NULL, writer->time,
                                           AS(WeftRequestRecord, record)->request);
        break;
    case WEFT_RECORD_COLLECTED:
        OTF2_EvtWriter_NonBlockingCollectiveComplete(
            writer->events, NULL, writer->time, (OTF2_CollectiveOp)record->small, record->value,
            get_root(collective), collective->sent, collective->received, collective->request);
        break;
    case WEFT_RECORD_COMM_CREATED:
        OTF2_EvtWriter_CommCreate(writer->events, NULL, writer->time, record->value);
        break;
    case WEFT_RECORD_COMM_DESTROYED:
        OTF2_EvtWriter_CommDestroy(writer->events, NULL, writer->time, record->value);
        break;
    default:
        break;
    }
}

static void
write_leave(Writer *writer)
{
    const Call *call = &writer->call;

    for (size_t i = 0; i < call->n_records && call->leave && !call->has_failed; i++) {
        const WeftCollectiveRecord *collective = AS(WeftCollectiveRecord, call->records[i]);

        if (call->records[i]->type == WEFT_RECORD_COLLECTIVE && !get_posted_request(call, i))
            OTF2_EvtWriter_MpiCollectiveEnd(writer->events, NULL, writer->time,
                                            (OTF2_CollectiveOp)collective->head.small,
                                            collective->head.value, get_root(collective),
                                            collective->sent, collective->received);
    }
    if (call->has_failed)
        OTF2_AttributeList_AddInt32(writer->attributes, WEFT_ATTRIBUTE_ERROR,
                                    (int32_t)call->leave->head.value);
    OTF2_EvtWriter_Leave(writer->events, writer->attributes, writer->time, call->enter->head.small);
}

/* A call without a LEAVE that is not the last was left by an exception or a long jump. */
static void
write_call(Writer *writer, bool is_last)
{
    const Call *call = &writer->call;

    write_enter(writer);
    for (size_t i = 0; i < call->n_records && !call->has_failed && (call->leave || is_last); i++)
        write_posted(writer, call->records[i], get_posted_request(call, i));

    if (call->leave)
        advance(writer, call->leave->time);
    if (call->awaits)
        write_tests(writer);
    for (size_t i = 0; i < call->n_records; i++)
        write_outcome(writer, call->records[i]);
    if (call->leave || !is_last)
        write_leave(writer);
}

WeftNanoseconds
weft_event_writer_write_thread(WeftJournal *journal, uint32_t thread, OTF2_EvtWriter *events)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_FIRST_THREAD_STREAM + thread);
    Writer writer = {events, OTF2_AttributeList_New(), journal->header.start_time};

    if (thread == 0)
        OTF2_EvtWriter_ProgramBegin(events, NULL, writer.time, WEFT_LOCAL_PROGRAM_NAME, 0, NULL);

    for (const WeftRecord *record = weft_stream_next(&stream); record;) {
        if (record->type == WEFT_RECORD_ENTER) {
            record = read_call(&writer.call, record, &stream);
            write_call(&writer, record == NULL);
        } else {
            record = weft_stream_next(&stream);
        }
    }

    if (thread == 0 && journal->header.end_time && (writer.call.leave || !writer.call.enter)) {
        advance(&writer, journal->header.end_time);
        OTF2_EvtWriter_ProgramEnd(events, NULL, writer.time, OTF2_UNDEFINED_INT64);
    }
    free(writer.call.records);
    OTF2_AttributeList_Delete(writer.attributes);
    return writer.time;
}
