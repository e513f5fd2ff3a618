/* Reads a journal, also one that is cut short, damaged or still being written. Every record that
 * it gives is as long as its type needs. */
#pragma once

#include "journal/failure.h"
#include "journal/thread-format.h"

typedef struct {
    uint32_t stream;
    uint32_t generation;
    char *start; /* Its header. */
    size_t size;
    size_t n_cut; /* The bytes of its first records, which are passed over. */
} WeftSegment;

typedef struct {
    WeftJournalHeader header;
    char *bytes;
    size_t size;
    bool is_mapped;        /* Its pages may be given back, and read again. */
    WeftSegment *segments; /* by stream, then in order */
    size_t n_segments;
    uint32_t n_threads;
    bool is_damaged; /* Something was skipped so far. */
} WeftJournal;

/* A copy reads on from the same place. */
typedef struct {
    WeftJournal *journal;
    uint32_t stream;
    size_t next_segment;
    const char *at;
    const char *end;
} WeftStream;

/* A process that no launcher gave a rank is a world by itself. */
static inline uint32_t
weft_journal_header_get_rank(const WeftJournalHeader *header)
{
    return header->rank < 0 ? 0 : (uint32_t)header->rank;
}

static inline uint32_t
weft_journal_header_get_world_size(const WeftJournalHeader *header)
{
    return header->rank < 0 ? 1 : header->world_size;
}

/* In nanoseconds since 1970. */
static inline uint64_t
weft_journal_header_get_start(const WeftJournalHeader *header)
{
    return header->start_time + (uint64_t)header->realtime_offset;
}

bool weft_journal_read_header(const char *path, WeftJournalHeader *header, WeftFailure *failure);
bool weft_journal_open(WeftJournal *journal, const char *path, WeftFailure *failure);
/* How many threads it can have, by its size. A higher number is damage. */
size_t weft_journal_get_most_threads(const WeftJournal *journal);
void weft_journal_close(WeftJournal *journal);

/* Whether the process that writes it still lives. */
bool weft_journal_is_live(const char *path);

WeftStream weft_journal_get_stream(WeftJournal *journal, uint32_t stream);

/* How much of a @copy of a segment that is being written is alike in a @later one, up to the start
 * of a call. */
size_t weft_segment_measure_settled(const char *copy, const char *later, size_t size);

/* Over records that lie in no journal. */
static inline WeftStream
weft_stream_of_records(WeftJournal *journal, const void *records, size_t size)
{
    return (WeftStream){journal, WEFT_DEFINITIONS_STREAM, SIZE_MAX, records,
                        (const char *)records + size};
}

/* The least size of each type's records. */
extern const uint8_t weft_record_sizes[UINT8_MAX + 1];

const WeftRecord *weft_stream_next_segment(WeftStream *stream);

/* NULL at the end. */
static inline const WeftRecord *
weft_stream_next(WeftStream *stream)
{
    const WeftRecord *record = (const void *)stream->at;

    if (stream->at == stream->end ||
        __atomic_load_n(&record->type, __ATOMIC_ACQUIRE) == WEFT_RECORD_NONE)
        return weft_stream_next_segment(stream);

    size_t size = weft_record_get_size(record);
    if (size == 0 || size < weft_record_sizes[record->type] ||
        size > (size_t)(stream->end - stream->at)) {
        stream->journal->is_damaged = true;
        return weft_stream_next_segment(stream);
    }
    stream->at += size;
    return record;
}

/* The text that begins at @offset in a record; empty if it has no end. */
const char *weft_record_get_text(const WeftRecord *record, size_t offset);

/* Whether a record of @fixed_size has room after that for @count items. */
static inline bool
weft_record_holds(const WeftRecord *record, size_t fixed_size, uint64_t count, size_t item_size)
{
    return count <= (weft_record_get_size(record) - fixed_size) / item_size;
}
