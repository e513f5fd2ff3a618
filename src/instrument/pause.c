#include "config.h"

#include "instrument/pause.h"

#include "base/hash.h"
#include "instrument/options.h"
#include "instrument/packing.h"

enum {
    N_TALLIES = 1024,
};

atomic_bool weft_pause_is_on;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A channel that needs a taken slot pushes the other's count out to the journal. */
static WeftSkippedRecord tallies[N_TALLIES];

static void
flush(WeftStreamWriter *stream, WeftSkippedRecord *tally)
{
    if (tally->count > 0)
        weft_stream_writer_append(stream, &tally->head, sizeof *tally);
    tally->count = 0;
}

void
weft_pause_set(WeftStreamWriter *stream, bool is_on, WeftNanoseconds time)
{
    WeftTimeRecord record = {{.type = WEFT_RECORD_PAUSE, .small = is_on}, time};

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < N_TALLIES && weft_pause_is_on && !is_on; i++)
        flush(stream, &tallies[i]);
    if (atomic_exchange(&weft_pause_is_on, is_on) != is_on) {
        weft_recorder_define(&record.head, sizeof record, NULL, 0);
        if (weft_options.packing)
            weft_packing_note_pause(&record);
    }
    pthread_mutex_unlock(&lock);
}

static const WeftRecord *
skip(const WeftRecord *record)
{
    return (const void *)((const char *)record + weft_record_get_size(record));
}

static bool
must_stay(const WeftRecord *record)
{
    WeftRequestId ended = weft_record_get_ended_request(record);

    switch (record->type) {
    case WEFT_RECORD_ENTER:
    case WEFT_RECORD_SEND:
    case WEFT_RECORD_RECEIVE:
    case WEFT_RECORD_REQUEST:
    case WEFT_RECORD_AWAIT:
    case WEFT_RECORD_TRANSFER:
        return false;
    case WEFT_RECORD_COLLECTIVE:
        /* Also on a rank that gets no communicator from it, since the others' calls stay. */
        return record->small == WEFT_OPERATION_CREATE_HANDLE;
    case WEFT_RECORD_WINDOW:
        return record->small <= WEFT_WINDOW_DESTROY;
    case WEFT_RECORD_RECEIVED:
        return ended && !(ended & WEFT_REQUEST_UNSEEN);
    default:
        return !(ended & WEFT_REQUEST_UNSEEN);
    }
}

static bool
absorb(WeftStreamWriter *stream, char *start, bool has_failed)
{
    const size_t key_size = offsetof(WeftSkippedRecord, count);
    const WeftRecord *const end = (const void *)stream->next;
    char *pushed_out = start;

    for (const WeftRecord *record = (const void *)start; record < end; record = skip(record)) {
        if (must_stay(record))
            return false;
    }

    /* A count that is pushed out is written after the call, and then moved to where that began. */
    const size_t most = (size_t)(stream->next - start) * 2;
    if ((size_t)(stream->end - stream->next) < most)
        return false;

    for (const WeftRecord *record = (const void *)start; record < end; record = skip(record)) {
        WeftSkippedRecord tally = weft_record_to_skipped(record);

        if (tally.count == 0 || (has_failed && record->type != WEFT_RECORD_RECEIVED))
            continue;

        WeftSkippedRecord *slot =
            &tallies[weft_hash_bytes(WEFT_HASH_START, &tally, key_size) % N_TALLIES];
        if (memcmp(slot, &tally, key_size) != 0)
            flush(stream, slot);
        tally.count += slot->count;
        *slot = tally;
    }
    pushed_out += stream->next - (const char *)end;
    memmove(start, end, (size_t)(pushed_out - start));
    if (pushed_out < stream->next)
        weft_stream_writer_roll_back(stream, pushed_out);
    return true;
}

bool
weft_pause_absorb(WeftStreamWriter *stream, char *start, bool has_failed)
{
    pthread_mutex_lock(&lock);
    bool is_absorbed = weft_pause_is_on && absorb(stream, start, has_failed);
    pthread_mutex_unlock(&lock);
    return is_absorbed;
}
