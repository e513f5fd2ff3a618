#include "config.h"

#include "journal/event-writer.h"

#include "journal/nesting.h"

#include <stdlib.h>

enum {
    OWN_IDS_BIT = 62,
    N_KEPT_CALLS = 61,
};

typedef struct WeftThreadWriter {
    WeftEventWriter writer;
    const WeftJournalHeader *header;
    WeftJournalCall calls[N_KEPT_CALLS]; /* by their address, for their repeats */
    WeftRepeater *repeater;              /* or NULL */
    WeftNesting nesting;
    const WeftRecord *counted; /* Counters that wait for their event. */
    WeftStream definitions;
    const WeftTimeRecord *pause; /* The next; pauses are the whole process's. */
    size_t n_pauses;             /* that are written */
    bool is_paused;
    const WeftSampleRecord *sample; /* The next. */
    size_t n_samples;               /* from that on */
    WeftNanoseconds next_aside;     /* The time of the next pause or sample. */
    bool has_begun;
    bool is_in_call; /* at the end */
} Thread;

static WeftNanoseconds
get_pause_time(const Thread *thread)
{
    return thread->pause ? thread->pause->time : UINT64_MAX;
}

static void
find_next_aside(Thread *thread)
{
    thread->next_aside =
        thread->n_samples > 0 && thread->sample->timed.time < get_pause_time(thread)
            ? thread->sample->timed.time
            : get_pause_time(thread);
}

static void
find_next_pause(Thread *thread)
{
    const WeftRecord *record;

    do
        record = weft_stream_next(&thread->definitions);
    while (record && record->type != WEFT_RECORD_PAUSE);
    thread->pause = WEFT_RECORD_AS(WeftTimeRecord, record);
    find_next_aside(thread);
}

static void
write_pause(Thread *thread)
{
    thread->n_pauses++;
    thread->is_paused = thread->pause->head.small;
    WEFT_EMIT(&thread->writer, MEASUREMENT_ON_OFF,
              thread->is_paused ? OTF2_MEASUREMENT_OFF : OTF2_MEASUREMENT_ON);
    find_next_pause(thread);
}

/* Whether a frame has been left since the last sample is not known, which is a distance of 0. */
static void
write_sample(Thread *thread)
{
    const WeftRecord sample = thread->sample->timed.head;

    if (!thread->is_paused || sample.small == 0) {
        if (sample.small != 1)
            weft_event_writer_add(&thread->writer, WEFT_ATTRIBUTE_REPEATS, sample.small);
        WEFT_EMIT(&thread->writer, CALLING_CONTEXT_SAMPLE, WEFT_LOCAL_FRAME_CONTEXT(sample.value),
                  0, WEFT_SAMPLER);
    }
    thread->sample++;
    thread->n_samples--;
    find_next_aside(thread);
}

/* What happened up to @time, and is not among the thread's own records. */
static __attribute__((noinline)) void
write_asides(Thread *thread, WeftNanoseconds time)
{
    WeftEventWriter *writer = &thread->writer;

    while (thread->next_aside <= time && (thread->pause || thread->n_samples > 0)) {
        writer->time = thread->next_aside > writer->time ? thread->next_aside : writer->time;
        if (thread->pause && thread->pause->time == thread->next_aside)
            write_pause(thread);
        else
            write_sample(thread);
    }
}

/* Time never falls: the later polls of a run so come to lie at the end of the first. */
static inline void
advance(Thread *thread, WeftNanoseconds time)
{
    if (__builtin_expect(thread->next_aside <= time, 0))
        write_asides(thread, time);
    thread->writer.time = time > thread->writer.time ? time : thread->writer.time;
}

static void
write_stall(Thread *thread, const WeftStallRecord *stall)
{
    if (stall->end <= thread->writer.time)
        return;
    advance(thread, stall->start);
    WEFT_EMIT(&thread->writer, ENTER, WEFT_LOCAL_STALL_REGION);
    advance(thread, stall->end);
    WEFT_EMIT(&thread->writer, LEAVE, WEFT_LOCAL_STALL_REGION);
}

/* Those that began from @start up to @end. */
static void
write_stalls(Thread *thread, WeftNanoseconds start, WeftNanoseconds end)
{
    const WeftJournalCall *call = thread->writer.call;

    for (size_t i = 0; i < call->n_items; i++) {
        const WeftStallRecord *stall = WEFT_RECORD_AS(WeftStallRecord, call->items[i].record);

        if (stall->head.type == WEFT_RECORD_STALL && stall->start >= start && stall->start < end)
            write_stall(thread, stall);
    }
}

static void
write_enter(Thread *thread)
{
    WeftEventWriter *writer = &thread->writer;
    const WeftJournalCall *call = writer->call;

    advance(thread, call->start);
    if (call->is_hidden)
        return;
    weft_event_writer_write_counters(writer, call->counted[0]);
    if (call->enter->head.value)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_SITE, call->enter->head.value);
    if (call->receive && !call->has_failed)
        weft_message_events_add_posted(writer, call->receive, call->received);
    if (call->polls && call->polls->count > 1) {
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_POLLS, call->polls->count);
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_POLLED_TIME, call->polls->inside);
    }
    WEFT_EMIT(writer, ENTER, call->enter->head.small);
}

static inline void
write_item(WeftEventWriter *writer, WeftCallItem item, bool is_end)
{
    if (item.record->type < WEFT_RECORD_TRANSFER || item.record->type == WEFT_RECORD_SKIPPED)
        (is_end ? weft_message_events_end : weft_message_events_start)(writer, item);
    else if (item.record->type < WEFT_RECORD_ACCESS)
        (is_end ? weft_window_events_end : weft_window_events_start)(writer, item);
    else
        (is_end ? weft_file_events_end : weft_file_events_start)(writer, item);
}

static void write_call(Thread *thread, bool is_last);

static void
write_inner_calls(Thread *thread, bool is_last)
{
    const WeftJournalCall *host = thread->writer.call;
    WeftStream stream = host->inner;
    WeftJournalCall inner = {0};
    const WeftRecord *record = weft_stream_next(&stream);

    thread->writer.call = &inner;
    for (size_t i = 0; i < host->n_inner && weft_journal_call_read_next(&inner, &record, &stream);
         i++) {
        inner.n_inner = 0;
        write_call(thread, is_last && !record);
    }
    thread->writer.call = host;
    free(inner.items);
}

/* A call without a LEAVE is open if it is the last. Any other was left by an exception or a long
 * jump; or the recording stopped in it. */
static void
write_call(Thread *thread, bool is_last)
{
    WeftEventWriter *writer = &thread->writer;
    const WeftJournalCall *call = writer->call;
    const WeftNanoseconds end = call->end;

    write_enter(thread);
    for (size_t i = 0; i < call->n_items && !call->has_failed && (call->leave || is_last); i++)
        write_item(writer, call->items[i], false);
    if (call->n_inner > 0)
        write_inner_calls(thread, is_last);
    if (call->has_stall)
        write_stalls(thread, 0, end);

    if (call->leave)
        advance(thread, end);
    if (call->n_awaited > call->n_ended && !call->is_hidden)
        weft_message_events_write_tests(writer);
    for (size_t i = 0; i < call->n_items; i++)
        write_item(writer, call->items[i], true);

    thread->is_in_call = !call->leave && is_last && thread->header->stop_cause == WEFT_STOP_NONE;
    if (call->leave)
        weft_event_writer_write_counters(writer, call->counted[1]);
    if (call->leave && call->has_failed && !call->is_hidden)
        weft_event_writer_add(writer, WEFT_ATTRIBUTE_ERROR, call->leave->head.value);
    if (!thread->is_in_call && !call->is_hidden)
        WEFT_EMIT(writer, LEAVE, call->enter->head.small);
    if (call->has_stall)
        write_stalls(thread, end, UINT64_MAX);
}

static inline void
leave_joined_team(Thread *thread, const WeftRecord *next)
{
    if (thread->nesting.join == 0 || !weft_nesting_has_joined(&thread->nesting, next))
        return;
    advance(thread, thread->nesting.join);
    weft_nesting_end(&thread->nesting, thread->nesting.n_outside);
}

void
weft_thread_writer_join(Thread *thread, WeftNanoseconds time)
{
    const size_t n_outside = weft_nesting_count_outside_team(&thread->nesting);

    if (time == 0 || n_outside == thread->nesting.n_items)
        return;
    advance(thread, time);
    weft_nesting_end(&thread->nesting, n_outside);
}

/* A stall on the way to writing a JOINED lies before that record, and long after its time. */
static void
follow_join(Thread *thread, const WeftRecord *record, WeftStream rest)
{
    if (record->type == WEFT_RECORD_STALL && thread->header->totals.are_kept)
        record = weft_stream_next(&rest);
    if (record && record->type == WEFT_RECORD_JOINED)
        weft_thread_writer_join(thread, WEFT_RECORD_AS(WeftTimeRecord, record)->time);
}

static void
write_between_calls(Thread *thread, const WeftRecord *record)
{
    if (weft_record_is_annotation(record) || weft_record_is_of_thread(record)) {
        advance(thread, WEFT_RECORD_AS(WeftTimeRecord, record)->time);
        weft_event_writer_write_counters(&thread->writer, thread->counted);
        thread->counted = NULL;
    }

    if (record->type == WEFT_RECORD_COUNTERS) {
        thread->counted = record;
    } else if (record->type == WEFT_RECORD_MARKER || record->type == WEFT_RECORD_DECLARATION) {
        WEFT_EMIT(&thread->writer, PARAMETER_STRING,
                  record->type == WEFT_RECORD_MARKER ? WEFT_PARAMETER_MARKER
                                                     : WEFT_PARAMETER_DECLARATION,
                  record->value ? record->value : WEFT_LOCAL_EMPTY_TEXT);
    } else if (record->type == WEFT_RECORD_TASK) {
        WEFT_EMIT(&thread->writer, PARAMETER_INT,
                  record->small ? WEFT_PARAMETER_TASK_END : WEFT_PARAMETER_TASK_BEGIN,
                  (uint64_t)WEFT_RECORD_AS(WeftTaskRecord, record)->id);
    } else if (record->type == WEFT_RECORD_SKIPPED) {
        if (weft_record_as_timed_skipped(record))
            advance(thread, weft_record_as_timed_skipped(record)->time);
        weft_message_events_write_skipped(&thread->writer,
                                          WEFT_RECORD_AS(WeftSkippedRecord, record));
    } else if (record->type == WEFT_RECORD_STALL) {
        write_stall(thread, WEFT_RECORD_AS(WeftStallRecord, record));
    } else {
        weft_nesting_write(&thread->nesting, record);
    }
}

static void
write_ending(Thread *thread, bool is_first, WeftPulse pulse)
{
    const WeftJournalHeader *header = thread->header;
    const bool has_exited = header->end_time && !thread->is_in_call;

    if (thread->n_samples > 0 && header->stop_cause == WEFT_STOP_NONE)
        advance(thread, thread->sample[thread->n_samples - 1].timed.time);
    if (header->stop_cause != WEFT_STOP_NONE) {
        advance(thread, header->stop_time);
        thread->pause = NULL;
        thread->n_samples = 0;
    } else if (has_exited && (is_first || thread->nesting.n_items > 0)) {
        advance(thread, header->end_time);
    }
    if (has_exited || header->stop_cause != WEFT_STOP_NONE)
        weft_nesting_end(&thread->nesting, 0);
    if (header->stop_cause != WEFT_STOP_NONE)
        WEFT_EMIT(&thread->writer, MEASUREMENT_ON_OFF, OTF2_MEASUREMENT_OFF);

    if (is_first && has_exited) {
        advance(thread, header->end_time);
        WEFT_EMIT(&thread->writer, PROGRAM_END, (uint64_t)OTF2_UNDEFINED_INT64);
    } else if (pulse.realtime_ns && !header->end_time &&
               (thread->is_in_call || (thread->nesting.n_items > 0 && !pulse.has_ended) ||
                (is_first && !pulse.has_ended))) {
        const int64_t time = (int64_t)(pulse.realtime_ns - (uint64_t)header->realtime_offset);

        advance(thread, time > 0 ? (WeftNanoseconds)time : 0);
        WEFT_EMIT(&thread->writer, PARAMETER_UNSIGNED_INT, WEFT_PARAMETER_ALIVE, 1);
    }
}

static WeftJournalCall *
take_call(Thread *thread, const WeftRecord *enter)
{
    WeftJournalCall *call = &thread->calls[(uintptr_t)enter % N_KEPT_CALLS];

    thread->writer.call = call;
    return call;
}

static void
write_repeat(Thread *thread, const WeftRecord *repeat, const WeftStream *stream)
{
    const WeftRecord *original = weft_record_get_original(repeat);
    const WeftNanoseconds start = WEFT_RECORD_AS(WeftTimeRecord, repeat)->time;
    const WeftNanoseconds end = start + repeat->value;

    if (thread->repeater && start >= thread->writer.time && thread->next_aside > end &&
        thread->repeater->repeat(thread->repeater, original, start, end))
        thread->writer.time = end;
    else if (weft_journal_call_repeat(take_call(thread, original), repeat, stream))
        write_call(thread, false);
}

void
weft_thread_writer_set_repeater(Thread *thread, WeftRepeater *repeater)
{
    thread->repeater = repeater;
}

void
weft_thread_writer_set_samples(Thread *thread, const WeftSampleRecord *samples, size_t count)
{
    thread->sample = samples;
    thread->n_samples = count;
}

void
weft_thread_writer_write(Thread *thread, WeftStream records, WeftStream definitions, bool are_last)
{
    thread->definitions = definitions;
    find_next_pause(thread);
    /* Other records may now lie where theirs were. */
    for (size_t i = 0; i < N_KEPT_CALLS; i++)
        thread->calls[i].enter = NULL;
    thread->counted = NULL;
    if (thread->nesting.thread == 0 && !thread->has_begun)
        WEFT_EMIT(&thread->writer, PROGRAM_BEGIN, WEFT_LOCAL_PROGRAM_NAME, 0);
    thread->has_begun = true;

    for (const WeftRecord *record = weft_stream_next(&records); record;) {
        leave_joined_team(thread, record);
        if (record->type == WEFT_RECORD_ENTER) {
            record = weft_journal_call_read(take_call(thread, record), record, &records);
            write_call(thread, !record && are_last);
        } else {
            if (record->type == WEFT_RECORD_STALL || record->type == WEFT_RECORD_JOINED)
                follow_join(thread, record, records);
            if (record->type != WEFT_RECORD_REPEAT)
                write_between_calls(thread, record);
            else
                write_repeat(thread, record, &records);
            record = weft_stream_next(&records);
        }
    }
}

void
weft_thread_writer_end(Thread *thread, WeftPulse pulse)
{
    leave_joined_team(thread, NULL);
    write_ending(thread, thread->nesting.thread == 0, pulse);
}

Thread *
weft_thread_writer_new(const WeftJournalHeader *header, const WeftTeams *teams, uint32_t number,
                       WeftEventOutput *output)
{
    Thread *thread = weft_allocate(1, sizeof *thread);

    thread->writer = (WeftEventWriter){output, header->start_time,
                                       .last_id = UINT64_C(1) << OWN_IDS_BIT |
                                                  (uint64_t)number << WEFT_REQUEST_THREAD_SHIFT};
    thread->header = header;
    thread->next_aside = UINT64_MAX;
    thread->nesting = (WeftNesting){&thread->writer, teams, number};
    return thread;
}

void
weft_thread_writer_free(Thread *thread)
{
    weft_nesting_clear(&thread->nesting);
    for (size_t i = 0; i < N_KEPT_CALLS; i++)
        free(thread->calls[i].items);
    free(thread->writer.transfers);
    free(thread);
}

size_t
weft_thread_writer_count_pauses(const Thread *thread)
{
    return thread->n_pauses;
}

WeftNanoseconds
weft_thread_writer_get_time(const Thread *thread)
{
    return thread->writer.time;
}

void
weft_thread_writer_save(const Thread *thread, WeftBytes *bytes)
{
    const WeftEventWriter *writer = &thread->writer;

    weft_bytes_put_number(bytes, writer->time);
    weft_bytes_put_number(bytes, writer->last_id);
    weft_bytes_put_number(bytes, thread->n_pauses);
    weft_bytes_put_number(bytes, writer->n_transfers);
    for (size_t i = 0; i < writer->n_transfers; i++) {
        weft_bytes_put_number(bytes, writer->transfers[i].window);
        weft_bytes_put_number(bytes, (uint32_t)writer->transfers[i].peer);
        weft_bytes_put_number(bytes, writer->transfers[i].id);
    }
    weft_nesting_save(&thread->nesting, bytes);
}

bool
weft_thread_writer_restore(Thread *thread, WeftByteReader *bytes)
{
    WeftEventWriter *writer = &thread->writer;

    thread->has_begun = true;
    writer->time = weft_read_number(bytes);
    writer->last_id = weft_read_number(bytes);
    thread->n_pauses = weft_read_number(bytes);
    for (size_t n_left = weft_read_count(bytes); n_left > 0; n_left--) {
        WeftOpenTransfers *open = WEFT_APPEND(writer->transfers, writer->n_transfers);

        open->window = (WeftLocalWindow)weft_read_number(bytes);
        open->peer = (int32_t)weft_read_number(bytes);
        open->id = weft_read_number(bytes);
    }
    weft_nesting_restore(&thread->nesting, bytes);
    return !bytes->is_damaged;
}
