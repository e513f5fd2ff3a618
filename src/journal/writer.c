#include "config.h"

#include "journal/writer.h"

#include "journal/ring.h"
#include "journal/room.h"
#include "journal/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* Segments double between these, so that a thread with few calls costs little. */
    MIN_SEGMENT_BYTES = 1 << 14,
    MAX_SEGMENT_BYTES = 1 << 20,
    FILE_MODE = 0666,
    PRIVATE_FILE_MODE = 0600,
    LONG_STALL_NS = 1000000,
};

static uint32_t
choose_version(const WeftJournalHeader *header)
{
    if (header->traits)
        return WEFT_TRAITS_JOURNAL_VERSION;
    if (header->totals.are_kept)
        return WEFT_TOTALS_JOURNAL_VERSION;
    return header->packing ? WEFT_PACKED_JOURNAL_VERSION : WEFT_JOURNAL_VERSION;
}

/* The file that is written through mappings. */
static int
map_header(WeftJournalWriter *journal, const WeftJournalHeader *header, const char *spool)
{
    const char *path = spool ? spool : journal->path;
    const int descriptor =
        open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, spool ? PRIVATE_FILE_MODE : FILE_MODE);
    const size_t size = weft_room_round_to_pages(WEFT_SPOOL_PATH_OFFSET + WEFT_SPOOL_PATH_SIZE);
    void *bytes = NULL;

    if (descriptor < 0)
        return errno;

    /* The mapping keeps the lock. Where the file system has none, the journal works without. */
    flock(descriptor, LOCK_EX | LOCK_NB);
    journal->free_at_first = weft_room_get_free_bytes(descriptor);

    const int error = weft_room_extend(descriptor, 0, size, &bytes);
    close(descriptor);
    if (error || !bytes) {
        unlink(path);
        return error ? error : ENOMEM;
    }

    journal->size = size;
    journal->header = bytes;
    *journal->header = *header;
    journal->header->traits |=
        (spool ? WEFT_JOURNAL_IS_SPOOLED : 0U) | (journal->ring_limit ? WEFT_JOURNAL_IS_RING : 0U);
    journal->header->version = choose_version(journal->header);
    journal->header->first_segment = (uint32_t)size;
    if (spool)
        memcpy((char *)bytes + WEFT_SPOOL_PATH_OFFSET, spool, strlen(spool));
    atomic_thread_fence(memory_order_release);
    memcpy(journal->header->magic, WEFT_JOURNAL_MAGIC, sizeof header->magic);
    return 0;
}

int
weft_journal_writer_open(WeftJournalWriter *journal, const WeftJournalHeader *header,
                         const char *spool)
{
    if (spool && strlen(spool) >= WEFT_SPOOL_PATH_SIZE)
        return ENAMETOOLONG;
    if (journal->ring_limit && !journal->ring && !(journal->ring = weft_ring_new(journal)))
        return ENOMEM;

    int error = map_header(journal, header, spool);
    pthread_mutex_init(&journal->lock, NULL);
    if (!error && spool && (error = weft_spool_open(journal)) != 0) {
        munmap(journal->header, journal->size);
        unlink(spool);
        journal->header = NULL;
    }
    return error;
}

void
weft_journal_writer_stop(WeftJournalWriter *journal, WeftStopCause cause)
{
    if (!atomic_exchange(&journal->is_stopped, true)) {
        journal->header->stop_time = weft_now();
        journal->header->stop_cause = cause;
    }
}

static WeftStopCause
explain(int error)
{
    if (error == ENOSPC || error == EDQUOT)
        return WEFT_STOP_NO_SPACE;
    if (error == EFBIG)
        return WEFT_STOP_SIZE_LIMIT;
    return error == ENOMEM ? WEFT_STOP_NO_MEMORY : WEFT_STOP_FILE_ERROR;
}

void
weft_journal_writer_fail(WeftJournalWriter *journal, int error)
{
    weft_journal_writer_stop(journal, explain(error));
}

static int
map_segment(WeftJournalWriter *journal, int descriptor, size_t size, void **bytes)
{
    return journal->spool ? weft_spool_take(journal->spool, journal->size, size, bytes)
                          : weft_room_extend(descriptor, journal->size, size, bytes);
}

WeftSegmentHeader *
weft_journal_writer_extend(WeftJournalWriter *journal, size_t least, size_t size, int *error)
{
    const int descriptor = journal->spool ? -1 : open(journal->path, O_RDWR | O_CLOEXEC);
    void *bytes = NULL;

    if (!journal->spool && descriptor < 0) {
        *error = errno;
        return NULL;
    }

    const uint64_t free_now = journal->spool ? weft_spool_get_free_bytes(journal->spool)
                                             : weft_room_get_free_bytes(descriptor);
    const uint64_t room = weft_room_find(journal, free_now, error) /
                          (journal->header->packing ? 1 : WEFT_MAX_SHORTENING);

    while (size > room && size > least)
        size = size / 2 > least ? weft_room_round_to_pages(size / 2) : least;
    if (size <= room)
        *error = map_segment(journal, descriptor, size, &bytes);
    if (descriptor >= 0)
        close(descriptor);
    if (*error || !bytes)
        return NULL;

    WeftSegmentHeader *segment = bytes;
    journal->size += size;
    segment->size = size;
    return segment;
}

/* Under the lock, so that only the file's last segment can lack its header. */
static WeftSegmentHeader *
try_segment(WeftStreamWriter *stream, size_t least, size_t size, int *error)
{
    WeftJournalWriter *journal = stream->journal;
    WeftSegmentHeader *segment;

    pthread_mutex_lock(&journal->lock);
    if (journal->ring) {
        segment = weft_ring_take(journal->ring, stream, least, size, error);
    } else {
        /* What is packed as it goes never grows again. */
        journal->shortened += journal->header->packing ? 0 : stream->shortened;
        stream->shortened = 0;
        if ((segment = weft_journal_writer_extend(journal, least, size, error)))
            __atomic_store_n(&segment->stream, stream->id, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&journal->lock);
    return segment;
}

static WeftSegmentHeader *
add_segment(WeftStreamWriter *stream, size_t least, size_t size)
{
    WeftJournalWriter *journal = stream->journal;
    int error = 0;
    WeftSegmentHeader *segment = try_segment(stream, least, size, &error);

    if (!segment && journal->spool && error == ENOSPC) {
        weft_spool_relieve(journal->spool);
        segment = try_segment(stream, least, size, &error);
    }
    if (!segment)
        weft_journal_writer_fail(journal, error);
    return segment;
}

static void
release_segment(WeftStreamWriter *stream)
{
    WeftJournalWriter *journal = stream->journal;

    if (stream->segment && journal->ring) {
        pthread_mutex_lock(&journal->lock);
        weft_ring_close(journal->ring, stream->segment, stream->shortened);
        pthread_mutex_unlock(&journal->lock);
        stream->shortened = 0;
    } else if (stream->segment && journal->spool) {
        weft_spool_release(journal->spool, stream->segment);
    } else if (stream->segment) {
        munmap(stream->segment, stream->segment->size);
    }
    stream->segment = NULL;
    stream->n_segments++;
    stream->next = stream->end = NULL;
}

bool
weft_stream_writer_grow(WeftStreamWriter *stream, size_t needed)
{
    const int program_errno = errno;
    const WeftNanoseconds start = weft_now();
    const size_t kept = stream->generation && stream->segment
                            ? (size_t)(stream->next - (char *)(stream->segment + 1))
                            : 0;
    const size_t least = weft_room_round_to_pages(sizeof(WeftSegmentHeader) + kept +
                                                  sizeof(WeftStallRecord) + needed);
    size_t size = stream->segment ? 2 * stream->segment->size : MIN_SEGMENT_BYTES;
    WeftSegmentHeader *segment = NULL;
    int cancel_state;
    WeftSpoolHold hold;

    size =
        weft_room_round_to_pages(size < MAX_SEGMENT_BYTES || kept > 0 ? size : MAX_SEGMENT_BYTES);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    weft_spool_hold(stream->journal->spool, &hold, stream->journal->ring != NULL);
    if (kept == 0)
        release_segment(stream);
    if (!atomic_load(&stream->journal->is_stopped))
        segment = add_segment(stream, least, size > least ? size : least);
    if (segment && kept > 0)
        memcpy(segment + 1, stream->segment + 1, kept);
    release_segment(stream);
    if (segment) {
        if (stream->generation)
            __atomic_store_n(&segment->generation, stream->generation, __ATOMIC_RELEASE);
        stream->segment = segment;
        stream->next = (char *)(segment + 1) + kept;
        stream->end = (char *)segment + segment->size;
        if (stream->id != WEFT_DEFINITIONS_STREAM && stream->id != WEFT_SAMPLES_STREAM)
            weft_stream_writer_note_stall(stream, start);
    }
    weft_spool_let_go(&hold);
    pthread_setcancelstate(cancel_state, NULL);
    errno = program_errno;
    return stream->segment != NULL;
}

void
weft_stream_writer_renew(WeftStreamWriter *stream)
{
    weft_stream_writer_roll_back(stream, (char *)(stream->segment + 1));
    __atomic_store_n(&stream->segment->generation, ++stream->generation, __ATOMIC_RELEASE);
    stream->n_segments++;
    stream->shortened = 0;
}

void
weft_stream_writer_close(WeftStreamWriter *stream)
{
    WeftSpoolHold hold;

    weft_spool_hold(stream->segment ? stream->journal->spool : NULL, &hold, false);
    release_segment(stream);
    weft_spool_let_go(&hold);
}

void
weft_stream_writer_append_long(WeftStreamWriter *stream, const WeftRecord *record, size_t size,
                               const void *array, size_t array_size)
{
    size_t words = (size + array_size + WEFT_JOURNAL_WORD - 1) / WEFT_JOURNAL_WORD;
    char *room = weft_stream_writer_reserve(stream, words * WEFT_JOURNAL_WORD);

    if (!room)
        return;
    memcpy(room + sizeof *record, (const char *)record + sizeof *record, size - sizeof *record);
    if (array_size > 0)
        memcpy(room + size, array, array_size);
    weft_stream_writer_commit(stream,
                              (WeftRecord){record->type, 0, record->small, (uint32_t)words});
}

void
weft_stream_writer_note_stall(WeftStreamWriter *stream, WeftNanoseconds start)
{
    WeftStallRecord stall = {{.type = WEFT_RECORD_STALL}, start, weft_now()};

    if (stall.end - start >= LONG_STALL_NS)
        weft_stream_writer_append(stream, &stall.head, sizeof stall);
}
