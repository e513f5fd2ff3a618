/* Writes a journal through shared mappings, so that what is written outlives the process without
 * a system call. Space is allocated before it is mapped: a full disk then fails a call here, and
 * never faults the program. No descriptor stays open for the program to close or reuse. */
#pragma once

#include "journal/format.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

/* No repeat stands for more than this many times its own size. */
#define WEFT_MAX_SHORTENING 6

typedef struct WeftRing WeftRing;
typedef struct WeftSpool WeftSpool;

typedef struct {
    char path[PATH_MAX];
    WeftJournalHeader *header; /* Mapped: the owner fills in what it learns later. */
    pthread_mutex_t lock;
    uint64_t size;
    uint64_t shortened;     /* What repeats have saved. The archive has them in full again. */
    uint64_t launch_limit;  /* on the bytes of all ranks' journals, and of their archive; or 0 */
    uint64_t free_at_first; /* on its disk */
    uint64_t ring_limit;    /* As the first, but the oldest events make way; or 0. */
    WeftRing *ring;         /* Either may be NULL. */
    WeftSpool *spool;
    atomic_bool is_stopped;
} WeftJournalWriter;

/* One thread at a time may use a stream. Set the first two fields and leave the rest zero. */
typedef struct {
    WeftJournalWriter *journal;
    uint32_t id;
    char *next;
    char *end;
    WeftSegmentHeader *segment;
    uint64_t shortened;  /* in the current segment */
    uint32_t n_segments; /* Changes whenever pointers into the segment become invalid. */
    /* Set it to 1 for a packed thread, whose records all stay in its current segment. */
    uint32_t generation;
    uint32_t n_taken; /* from a ring */
} WeftStreamWriter;

static inline WeftNanoseconds
weft_read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (WeftNanoseconds)now.tv_sec * 1000000000 + (WeftNanoseconds)now.tv_nsec;
}

static inline WeftNanoseconds
weft_now(void)
{
    return weft_read_clock(CLOCK_MONOTONIC);
}

/* Creates the file at journal->path, which must not exist, under the journal's two limits; and with
 * a @spool, that file too. Returns 0 or an errno. They are locked for as long as this process
 * lives.
 */
int weft_journal_writer_open(WeftJournalWriter *journal, const WeftJournalHeader *header,
                             const char *spool);

/* No stream gets a new segment after either. The second takes an errno. */
void weft_journal_writer_stop(WeftJournalWriter *journal, WeftStopCause cause);
void weft_journal_writer_fail(WeftJournalWriter *journal, int error);

/* Under its lock: a new segment of no stream yet, of @size bytes or as few as @least; or NULL. */
WeftSegmentHeader *weft_journal_writer_extend(WeftJournalWriter *journal, size_t least, size_t size,
                                              int *error);

/* Exported, because the adapters inline the functions below. */
__attribute__((visibility("default"))) bool weft_stream_writer_grow(WeftStreamWriter *stream,
                                                                    size_t size);
void weft_stream_writer_close(WeftStreamWriter *stream);

/* Empties the segment of a packed thread for its next generation. */
void weft_stream_writer_renew(WeftStreamWriter *stream);

/* Zeroed room for a record, or NULL if recording has stopped. */
static inline void *
weft_stream_writer_reserve(WeftStreamWriter *stream, size_t size)
{
    if (__builtin_expect((size_t)(stream->end - stream->next) < size, 0) &&
        !weft_stream_writer_grow(stream, size))
        return NULL;
    return stream->next;
}

/* Makes the reserved record count. */
static inline void
weft_stream_writer_commit(WeftStreamWriter *stream, WeftRecord head)
{
    uint64_t word;

    memcpy(&word, &head, sizeof word);
    __atomic_store_n((uint64_t *)(void *)stream->next, word, __ATOMIC_RELEASE);
    stream->next += weft_record_get_size(&head);
}

/* Copies a record of a fixed size. Its length is filled in here. */
static inline void
weft_stream_writer_append(WeftStreamWriter *stream, const WeftRecord *record, size_t size)
{
    char *room = weft_stream_writer_reserve(stream, size);
    WeftRecord head = *record;

    if (!room)
        return;
    head.words = (uint8_t)(size / WEFT_JOURNAL_WORD);
    memcpy(room + sizeof head, (const char *)record + sizeof head, size - sizeof head);
    weft_stream_writer_commit(stream, head);
}

/* Copies a record that ends in an array. Its length is filled in here. */
__attribute__((visibility("default"))) void
weft_stream_writer_append_long(WeftStreamWriter *stream, const WeftRecord *record, size_t size,
                               const void *array, size_t array_size);

/* Unwrites all from @start on, which lies in the current segment. */
static inline void
weft_stream_writer_roll_back(WeftStreamWriter *stream, char *start)
{
    __atomic_store_n((uint64_t *)(void *)start, 0, __ATOMIC_RELAXED);
    atomic_thread_fence(memory_order_release);
    memset(start, 0, (size_t)(stream->next - start));
    stream->next = start;
}

/* Marks the time since @start as the recorder's own, if it is long enough to matter. */
__attribute__((visibility("default"))) void weft_stream_writer_note_stall(WeftStreamWriter *stream,
                                                                          WeftNanoseconds start);
