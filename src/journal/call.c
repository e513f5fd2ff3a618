#include "config.h"

#include "journal/call.h"

static bool
stands_between_calls(const WeftRecord *record)
{
    return record->type == WEFT_RECORD_ENTER || record->type == WEFT_RECORD_REPEAT ||
           weft_record_is_annotation(record) || weft_record_is_of_thread(record);
}

/* A stall may have come between a posting and its request, or what MPI_Comm_idup makes. */
static void
attach_request(WeftJournalCall *call, WeftRequestId request)
{
    size_t position = call->n_items;

    while (position > 0 && (call->items[position - 1].record->type == WEFT_RECORD_STALL ||
                            call->items[position - 1].record->type == WEFT_RECORD_COMM_CREATED))
        position--;
    if (position == 0)
        return;
    call->items[position - 1].request = request;
    if ((const void *)call->items[position - 1].record == call->receive)
        call->receive = NULL;
}

static inline void
add(WeftJournalCall *call, const WeftRecord *record)
{
    const bool ends_request = weft_record_get_ended_request(record) != 0;

    call->n_ended += ends_request;
    if (record->type == WEFT_RECORD_RECEIVE)
        call->receive = WEFT_RECORD_AS(WeftPostRecord, record);
    else if (record->type == WEFT_RECORD_RECEIVED && !ends_request)
        call->received = WEFT_RECORD_AS(WeftReceivedRecord, record);
    else if (record->type == WEFT_RECORD_AWAIT)
        call->n_awaited += record->value;
    else if (record->type == WEFT_RECORD_POLLS)
        call->polls = WEFT_RECORD_AS(WeftPollsRecord, record);

    call->has_stall |= record->type == WEFT_RECORD_STALL;
    if (call->n_items == call->capacity)
        call->items = weft_grow(call->items, call->capacity++, sizeof *call->items);
    call->items[call->n_items++] = (WeftCallItem){record, 0};
}

static void
skip_inner_call(WeftJournalCall *call, WeftStream *stream)
{
    const WeftRecord *record;

    if (call->n_inner++ == 0)
        call->inner = *stream;
    do
        record = weft_stream_next(stream);
    while (record && record->type != WEFT_RECORD_LEAVE);
}

const WeftRecord *
weft_journal_call_read(WeftJournalCall *call, const WeftRecord *enter, WeftStream *stream)
{
    const WeftRecord *record;

    *call = (WeftJournalCall){.enter = WEFT_RECORD_AS(WeftTimeRecord, enter),
                              .items = call->items,
                              .capacity = call->capacity};
    call->start = call->enter->time;
    call->end = UINT64_MAX;
    while ((record = weft_stream_next(stream)) && !stands_between_calls(record)) {
        if (record->type == WEFT_RECORD_LEAVE) {
            call->leave = WEFT_RECORD_AS(WeftTimeRecord, record);
            call->end = call->leave->time;
            call->has_failed = record->value != 0;
            call->is_in_pause = record->small != 0;
            call->is_hidden = record->small & WEFT_LEAVE_IS_HIDDEN;
            return weft_stream_next(stream);
        }
        if (record->type == WEFT_RECORD_INNER)
            skip_inner_call(call, stream);
        else if (record->type == WEFT_RECORD_COUNTERS)
            call->counted[record->small != 0] = record;
        else if (record->type == WEFT_RECORD_REQUEST)
            attach_request(call, WEFT_RECORD_AS(WeftRequestRecord, record)->request);
        else
            add(call, record);
    }
    return record;
}

bool
weft_journal_call_read_next(WeftJournalCall *call, const WeftRecord **record, WeftStream *stream)
{
    while (*record && (*record)->type != WEFT_RECORD_ENTER)
        *record = weft_stream_next(stream);
    if (!*record)
        return false;
    *record = weft_journal_call_read(call, *record, stream);
    return true;
}

bool
weft_journal_call_repeat(WeftJournalCall *call, const WeftRecord *repeat, const WeftStream *stream)
{
    const WeftRecord *original = weft_record_get_original(repeat);

    if ((const void *)call->enter != original) {
        const WeftSegment *segment = &stream->journal->segments[stream->next_segment - 1];
        /* It ends before the repeat, and has no further segment. */
        WeftStream earlier = {stream->journal, stream->stream, SIZE_MAX, (const char *)original,
                              (const char *)repeat};

        if (earlier.at < segment->start || weft_stream_next(&earlier) != original ||
            original->type != WEFT_RECORD_ENTER) {
            stream->journal->is_damaged = true;
            return false;
        }
        weft_journal_call_read(call, original, &earlier);
    }
    call->start = WEFT_RECORD_AS(WeftTimeRecord, repeat)->time;
    call->end = call->start + repeat->value;
    call->is_repeat = call->enter->head.value != 0;
    return call->leave != NULL;
}
