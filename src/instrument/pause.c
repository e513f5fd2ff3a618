#include "config.h"

#include "instrument/pause.h"

#include "instrument/options.h"
#include "instrument/packing.h"

#include <stdlib.h>

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

enum {
    COUNT_BITS = 10,
    EPOCH_BITS = 8,
    WORD_BITS = 64,
};

/* A count in the thread's current segment. A channel that needs a taken one begins a new record. */
typedef struct {
    WeftSkippedRecord *record;
    uint32_t n_segments;
    uint32_t epoch;
} Count;

struct WeftAbsorbed {
    Count counts[1 << COUNT_BITS];
    /* The beginnings of phases that are the last records. */
    const char *phases_end;
    uint32_t n_phases;
    uint32_t n_segments;
};

atomic_uint weft_gate;
bool weft_is_excluded[WEFT_N_MPI_FUNCTIONS];

static _Atomic WeftNanoseconds last_change;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The sum of these two changes when a count may no longer rise. */
static atomic_uint n_changes;
static atomic_uint epochs[1 << EPOCH_BITS];

void
weft_pause_set(WeftGate reason, bool is_on, WeftNanoseconds time)
{
    const WeftTimeRecord record = {{.type = WEFT_RECORD_PAUSE, .small = is_on}, time};

    pthread_mutex_lock(&lock);

    const bool was_on = weft_pause_is_on();
    if (is_on)
        weft_gate |= reason;
    else
        weft_gate &= ~(unsigned)reason;
    if (weft_pause_is_on() != was_on) {
        n_changes++;
        last_change = time;
        weft_recorder_define(&record.head, sizeof record, NULL, 0);
        if (weft_options.packing)
            weft_packing_note_pause(&record);
    }
    pthread_mutex_unlock(&lock);
}

static atomic_uint *
find_epoch(WeftRecordType type, WeftLocalComm comm)
{
    return &epochs[((uint64_t)comm << CHAR_BIT | type) * GOLDEN_RATIO >> (WORD_BITS - EPOCH_BITS)];
}

void
weft_pause_note_recorded(WeftRecordType type, WeftLocalComm comm)
{
    atomic_fetch_add_explicit(find_epoch(type, comm), 1, memory_order_relaxed);
}

static uint32_t
get_epoch(const WeftSkippedRecord *tally)
{
    return atomic_load_explicit(&n_changes, memory_order_relaxed) +
           atomic_load_explicit(find_epoch(tally->head.small, tally->head.value),
                                memory_order_relaxed);
}

static Count *
find_count(WeftThread *thread, const WeftSkippedRecord *tally)
{
    const uint64_t kind = (uint64_t)tally->head.value << CHAR_BIT | tally->head.small;
    const uint64_t channel =
        (uint64_t)(uint32_t)tally->peer << WORD_BITS / 2 | (uint32_t)tally->tag;

    return &thread->absorbed->counts[(kind * GOLDEN_RATIO + channel) * GOLDEN_RATIO >>
                                     (WORD_BITS - COUNT_BITS)];
}

static bool
raise_count(WeftThread *thread, const WeftSkippedRecord *tally)
{
    const Count *count = find_count(thread, tally);
    WeftSkippedRecord *record = count->record;

    if (!record || count->n_segments != thread->stream.n_segments ||
        count->epoch != get_epoch(tally) || record->head.small != tally->head.small ||
        record->head.value != tally->head.value || record->peer != tally->peer ||
        record->tag != tally->tag)
        return false;
    record->count++;
    return true;
}

static const WeftRecord *
skip(const WeftRecord *record)
{
    return (const void *)((const char *)record + weft_record_get_size(record));
}

/* MPI_Pcontrol keeps all accesses to files. Later offsets depend on those at the shared pointer. */
static bool
must_stay(const WeftRecord *record, bool keeps_accesses)
{
    WeftRequestId ended = weft_record_get_ended_request(record);

    switch (record->type) {
    case WEFT_RECORD_ENTER:
    case WEFT_RECORD_SEND:
    case WEFT_RECORD_RECEIVE:
    case WEFT_RECORD_AWAIT:
    case WEFT_RECORD_TRANSFER:
        return false;
    case WEFT_RECORD_REQUEST:
        return !(WEFT_RECORD_AS(WeftRequestRecord, record)->request & WEFT_REQUEST_UNSEEN);
    case WEFT_RECORD_COLLECTIVE:
        /* Also on a rank that gets no communicator from it, since the others' calls stay. */
        return record->small == WEFT_OPERATION_CREATE_HANDLE;
    case WEFT_RECORD_WINDOW:
        return record->small <= WEFT_WINDOW_DESTROY;
    case WEFT_RECORD_RECEIVED:
        return ended && !(ended & WEFT_REQUEST_UNSEEN);
    case WEFT_RECORD_ACCESS:
        return keeps_accesses || record->small & WEFT_FILE_SHARED;
    case WEFT_RECORD_ACCESSED:
    case WEFT_RECORD_FILE_ARGUMENT:
        return keeps_accesses || ended;
    default:
        return !(ended & WEFT_REQUEST_UNSEEN);
    }
}

static bool
has_memory(WeftThread *thread)
{
    if (!thread->absorbed)
        thread->absorbed = calloc(1, sizeof *thread->absorbed);
    return thread->absorbed != NULL;
}

bool
weft_pause_absorb(WeftThread *thread, char *start, bool has_failed)
{
    WeftStreamWriter *stream = &thread->stream;
    const WeftRecord *const end = (const void *)stream->next;
    const WeftNanoseconds time = WEFT_RECORD_AS(WeftTimeRecord, start)->time;
    const bool keeps_accesses = weft_gate_get() & WEFT_GATE_PAUSED_BY_PROGRAM;

    /* A whole window may have come and gone during the call. */
    if (time < atomic_load_explicit(&last_change, memory_order_relaxed))
        return false;
    for (const WeftRecord *record = (const void *)start; record < end; record = skip(record)) {
        if (must_stay(record, keeps_accesses))
            return false;
    }
    /* New counts are written after the call, and then moved to where that began. */
    if (stream->end - stream->next < 2 * (stream->next - start) || !has_memory(thread))
        return false;

    for (const WeftRecord *record = (const void *)start; record < end; record = skip(record)) {
        const WeftTimedSkippedRecord tally = {weft_record_to_skipped(record), time};

        if (tally.skipped.count > 0 && (!has_failed || record->type == WEFT_RECORD_RECEIVED) &&
            !raise_count(thread, &tally.skipped))
            weft_stream_writer_append(stream, &tally.skipped.head, sizeof tally);
    }

    const size_t size = (size_t)(stream->next - (const char *)end);
    memmove(start, end, size);
    weft_stream_writer_roll_back(stream, start + size);
    for (WeftTimedSkippedRecord *tally = (void *)start; (char *)tally < start + size; tally++)
        *find_count(thread, &tally->skipped) =
            (Count){&tally->skipped, stream->n_segments, get_epoch(&tally->skipped)};
    return true;
}

void
weft_pause_note_phase(WeftThread *thread)
{
    const WeftStreamWriter *stream = &thread->stream;

    if (!(weft_gate_get() & WEFT_GATE_OUTSIDE_WINDOW) || !stream->segment || thread->counters ||
        !has_memory(thread))
        return;

    WeftAbsorbed *absorbed = thread->absorbed;
    if (absorbed->n_segments != stream->n_segments ||
        absorbed->phases_end != stream->next - sizeof(WeftTimeRecord))
        absorbed->n_phases = 0;
    absorbed->n_phases++;
    absorbed->n_segments = stream->n_segments;
    absorbed->phases_end = stream->next;
}

bool
weft_pause_absorb_phase(WeftThread *thread)
{
    WeftStreamWriter *stream = &thread->stream;
    WeftAbsorbed *absorbed = thread->absorbed;

    if (!(weft_gate_get() & WEFT_GATE_OUTSIDE_WINDOW) || !absorbed || absorbed->n_phases == 0 ||
        absorbed->n_segments != stream->n_segments || absorbed->phases_end != stream->next)
        return false;
    weft_stream_writer_roll_back(stream, stream->next - sizeof(WeftTimeRecord));
    absorbed->n_phases--;
    absorbed->phases_end = stream->next;
    return true;
}
