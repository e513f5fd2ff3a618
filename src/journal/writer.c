#include "config.h"

#include "journal/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    /* Segments double between these, so that a thread with few calls costs little. */
    MIN_SEGMENT_BYTES = 1 << 14,
    MAX_SEGMENT_BYTES = 1 << 20,
    FILE_MODE = 0666,
    LONG_STALL_NS = 1000000,
    /* Left on the disk besides room for the archive, which is no larger than the journals in full.
     */
    SPARE_BYTES = 1 << 18,
};

static size_t
round_to_pages(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);

    return (size + page - 1) / page * page;
}

/* Passing it would raise SIGXFSZ in the program. */
static uint64_t
get_file_limit(void)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                                   : UINT64_MAX;
}

static uint64_t
get_free_bytes(int descriptor)
{
    struct statvfs disk;

    return fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0
               ? (uint64_t)disk.f_bavail * disk.f_frsize
               : UINT64_MAX;
}

/* How much the journal may still grow, and what stops it then. The recording ends while its
 * archive still fits on the disk: what all ranks have written is at most what has gone from it, and
 * is otherwise taken to be as much as this one's each. */
static uint64_t
find_room(const WeftJournalWriter *journal, int descriptor, int *error)
{
    const uint64_t n_ranks = journal->header->world_size ? journal->header->world_size : 1;
    const uint64_t own_part = journal->launch_limit ? journal->launch_limit / n_ranks : UINT64_MAX;
    const uint64_t share = own_part < get_file_limit() ? own_part : get_file_limit();
    const uint64_t free_now = get_free_bytes(descriptor);
    const uint64_t gone = journal->free_at_first > free_now ? journal->free_at_first - free_now : 0;
    const uint64_t in_full = journal->size + journal->shortened;
    const uint64_t written = gone < journal->size * n_ranks ? gone : journal->size * n_ranks;
    const uint64_t kept =
        SPARE_BYTES + (uint64_t)((double)written * (double)in_full / (double)journal->size);
    const uint64_t on_disk = free_now > kept ? (free_now - kept) / 2 / n_ranks : 0;
    const uint64_t in_share = share > in_full ? share - in_full : 0;

    *error = on_disk < in_share ? ENOSPC : EFBIG;
    return on_disk < in_share ? on_disk : in_share;
}

/* Appends zeros to the file and maps them. Returns 0 or an errno. */
static int
extend(WeftJournalWriter *journal, int descriptor, size_t size, void **bytes)
{
    int error;

    if (journal->size + size > get_file_limit())
        return EFBIG;
    do
        error = posix_fallocate(descriptor, (off_t)journal->size, (off_t)size);
    while (error == EINTR);
    if (error)
        return error;

    *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)journal->size);
    if (*bytes == MAP_FAILED)
        return errno;
    madvise(*bytes, size, MADV_DONTFORK);
#ifdef MADV_POPULATE_WRITE
    /* Faster than a fault for each page, and a slow disk then stalls here, where it is measured. */
    madvise(*bytes, size, MADV_POPULATE_WRITE);
#endif
    journal->size += size;
    return 0;
}

int
weft_journal_writer_open(WeftJournalWriter *journal, const WeftJournalHeader *header)
{
    int descriptor = open(journal->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    size_t size = round_to_pages(sizeof *header);
    void *bytes = NULL;

    if (descriptor < 0)
        return errno;

    /* The mapping keeps the lock. Where the file system has none, the journal works without. */
    flock(descriptor, LOCK_EX | LOCK_NB);
    journal->free_at_first = get_free_bytes(descriptor);
    int error = extend(journal, descriptor, size, &bytes);
    close(descriptor);
    if (error || !bytes) {
        unlink(journal->path);
        return error;
    }

    pthread_mutex_init(&journal->lock, NULL);
    journal->header = bytes;
    *journal->header = *header;
    journal->header->version = header->totals.are_kept ? WEFT_TOTALS_JOURNAL_VERSION
                               : header->packing       ? WEFT_PACKED_JOURNAL_VERSION
                                                       : WEFT_JOURNAL_VERSION;
    journal->header->first_segment = (uint32_t)size;
    atomic_thread_fence(memory_order_release);
    memcpy(journal->header->magic, WEFT_JOURNAL_MAGIC, sizeof header->magic);
    return 0;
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

/* Under the lock, so that only the file's last segment can lack its header. */
static WeftSegmentHeader *
add_segment(WeftStreamWriter *stream, size_t least, size_t size)
{
    WeftJournalWriter *journal = stream->journal;
    void *bytes = NULL;
    int shortage = 0;

    pthread_mutex_lock(&journal->lock);
    /* What is packed as it goes never grows again. */
    journal->shortened += journal->header->packing ? 0 : stream->shortened;
    stream->shortened = 0;

    int descriptor = open(journal->path, O_RDWR | O_CLOEXEC);
    int error = descriptor < 0 ? errno : 0;
    uint64_t room = error ? 0
                          : find_room(journal, descriptor, &shortage) /
                                (journal->header->packing ? 1 : WEFT_MAX_SHORTENING);

    while (size > room && size > least)
        size = size / 2 > least ? round_to_pages(size / 2) : least;
    if (!error)
        error = size > room ? shortage : extend(journal, descriptor, size, &bytes);

    WeftSegmentHeader *segment = error ? NULL : bytes;

    if (segment) {
        segment->size = size;
        __atomic_store_n(&segment->stream, stream->id, __ATOMIC_RELEASE);
    } else {
        weft_journal_writer_stop(journal, explain(error));
    }
    if (descriptor >= 0)
        close(descriptor);
    pthread_mutex_unlock(&journal->lock);
    return segment;
}

bool
weft_stream_writer_grow(WeftStreamWriter *stream, size_t needed)
{
    const int program_errno = errno;
    const WeftNanoseconds start = weft_now();
    const size_t kept = stream->generation && stream->segment
                            ? (size_t)(stream->next - (char *)(stream->segment + 1))
                            : 0;
    const size_t least =
        round_to_pages(sizeof(WeftSegmentHeader) + kept + sizeof(WeftStallRecord) + needed);
    size_t size = stream->segment ? 2 * stream->segment->size : MIN_SEGMENT_BYTES;
    WeftSegmentHeader *segment = NULL;
    int cancel_state;

    size = round_to_pages(size < MAX_SEGMENT_BYTES || kept > 0 ? size : MAX_SEGMENT_BYTES);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (kept == 0)
        weft_stream_writer_close(stream);
    if (!atomic_load(&stream->journal->is_stopped))
        segment = add_segment(stream, least, size > least ? size : least);
    if (segment && kept > 0)
        memcpy(segment + 1, stream->segment + 1, kept);
    weft_stream_writer_close(stream);
    if (segment) {
        __atomic_store_n(&segment->generation, stream->generation, __ATOMIC_RELEASE);
        stream->segment = segment;
        stream->next = (char *)(segment + 1) + kept;
        stream->end = (char *)segment + segment->size;
        if (stream->id != WEFT_DEFINITIONS_STREAM)
            weft_stream_writer_note_stall(stream, start);
    }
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
    if (stream->segment)
        munmap(stream->segment, stream->segment->size);
    stream->segment = NULL;
    stream->n_segments++;
    stream->next = stream->end = NULL;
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
