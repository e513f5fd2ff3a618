#include "config.h"

#include "journal/reader.h"

#include "journal/legacy.h"
#include "journal/sample-format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* As many as a trace may have. It keeps a damaged header from costing memory. */
    MAX_WORLD_SIZE = 1 << 22,
    /* Threads with a number and no segment: they were only sampled, or a ring has dropped all. Most
     * have left a record. */
    FREE_IDLE_THREADS = 256,
    BYTES_PER_IDLE_THREAD = 32,
    MAX_IDLE_THREADS = 1 << 16,
};

const uint8_t weft_record_sizes[UINT8_MAX + 1] = {
    [WEFT_RECORD_ENTER] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_LEAVE] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_SEND] = sizeof(WeftPostRecord),
    [WEFT_RECORD_RECEIVE] = sizeof(WeftPostRecord),
    [WEFT_RECORD_COLLECTIVE] = sizeof(WeftCollectiveRecord),
    [WEFT_RECORD_REQUEST] = sizeof(WeftRequestRecord),
    [WEFT_RECORD_AWAIT] = sizeof(WeftRequestRecord),
    [WEFT_RECORD_RECEIVED] = offsetof(WeftReceivedRecord, request),
    [WEFT_RECORD_SENT] = sizeof(WeftRequestRecord),
    [WEFT_RECORD_CANCELLED] = sizeof(WeftRequestRecord),
    [WEFT_RECORD_COLLECTED] = sizeof(WeftCollectiveRecord),
    [WEFT_RECORD_POLLS] = sizeof(WeftPollsRecord),
    [WEFT_RECORD_TRANSFER] = sizeof(WeftTransferRecord),
    [WEFT_RECORD_TRANSFERRED] = sizeof(WeftRequestRecord),
    [WEFT_RECORD_WINDOW] = sizeof(WeftWindowRecord),
    [WEFT_RECORD_ACCESS] = sizeof(WeftAccessRecord),
    [WEFT_RECORD_ACCESSED] = sizeof(WeftAccessedRecord),
    [WEFT_RECORD_VIEW] = sizeof(WeftViewRecord),
    [WEFT_RECORD_FILE_ARGUMENT] = sizeof(WeftFileArgumentRecord),
    [WEFT_RECORD_REPEAT] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_PHASE_BEGIN] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_PHASE_END] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_MARKER] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_SKIPPED] = sizeof(WeftSkippedRecord),
    [WEFT_RECORD_STALL] = sizeof(WeftStallRecord),
    [WEFT_RECORD_DECLARATION] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_TASK] = sizeof(WeftTaskRecord),
    [WEFT_RECORD_BEGIN] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_END] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_FORK] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_JOIN] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_TEAM] = sizeof(WeftTeamRecord),
    [WEFT_RECORD_ACQUIRE] = sizeof(WeftLockRecord),
    [WEFT_RECORD_RELEASE] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_TASK_CREATED] = sizeof(WeftTeamTaskRecord),
    [WEFT_RECORD_TASK_RUNS] = sizeof(WeftTeamTaskRecord),
    [WEFT_RECORD_TASK_STOPS] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_DEPENDENCE] = sizeof(WeftDependenceRecord),
    [WEFT_RECORD_JOINED] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_SEAT] = sizeof(WeftSeatRecord),
    [WEFT_RECORD_DEFINE_CODE] = sizeof(WeftSiteRecord),
    [WEFT_RECORD_DEFINE_COUNTERS] = sizeof(WeftTextRecord),
    [WEFT_RECORD_OMISSION] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_NEIGHBOURS] = sizeof(WeftNeighboursRecord),
    [WEFT_RECORD_DEFINE_TEXT] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_SITE] = sizeof(WeftSiteRecord),
    [WEFT_RECORD_DEFINE_WINDOW] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_FILE] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_GROUP] = sizeof(WeftCommRecord),
    [WEFT_RECORD_CLOCK] = sizeof(WeftClockRecord),
    [WEFT_RECORD_PAUSE] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_UNTRACED] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_PROGRAM] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_REGION] = sizeof(WeftTextRecord),
    [WEFT_RECORD_DEFINE_COMM] = sizeof(WeftCommRecord),
    [WEFT_RECORD_NAME_COMM] = sizeof(WeftTextRecord),
    [WEFT_RECORD_SAMPLE] = sizeof(WeftSampleRecord),
    [WEFT_RECORD_DEFINE_FRAME] = sizeof(WeftFrameRecord),
    [WEFT_RECORD_DEFINE_SAMPLER] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_FACT] = sizeof(WeftTextRecord),
    [WEFT_RECORD_RELIC] = sizeof(WeftRelicRecord),
    [WEFT_RECORD_CUT] = sizeof(WeftCutRecord),
    [WEFT_RECORD_LEGACY_END] = sizeof(WeftTimeRecord),
    [WEFT_RECORD_PIECES] = sizeof(WeftPackedRecord),
    [WEFT_RECORD_CHECKPOINT] = sizeof(WeftPackedRecord),
    [WEFT_RECORD_DEFINE_GRID] = sizeof(WeftGridRecord),
};

static bool
read_header(int descriptor, const char *path, WeftJournalHeader *header, WeftFailure *failure)
{
    ssize_t length = descriptor < 0 ? -1 : pread(descriptor, header, sizeof *header, 0);

    if (length < 0)
        return weft_fail(failure, WEFT_FAILURE_UNREADABLE, errno, path);
    if (length != sizeof *header ||
        memcmp(header->magic, WEFT_JOURNAL_MAGIC, sizeof header->magic) != 0)
        return weft_fail(failure, WEFT_FAILURE_NOT_A_JOURNAL, 0, path);
    if (header->version > WEFT_TRAITS_JOURNAL_VERSION)
        return weft_fail(failure, WEFT_FAILURE_NEWER_FORMAT, 0, path);
    if (header->version < WEFT_PACKED_JOURNAL_VERSION)
        header->packing = WEFT_PACKING_NONE;
    if (header->version < WEFT_TOTALS_JOURNAL_VERSION || header->packing != WEFT_PACKING_EXACT)
        header->totals = (WeftJournalTotals){0};
    if (header->version < WEFT_TRAITS_JOURNAL_VERSION)
        header->traits = 0;
    if (header->packing != WEFT_PACKING_NONE)
        header->traits &= ~(uint64_t)WEFT_JOURNAL_IS_RING;
    if (header->first_segment < offsetof(WeftJournalHeader, packing) ||
        header->packing > WEFT_PACKING_SUMMARY || header->first_segment % WEFT_JOURNAL_WORD != 0 ||
        header->world_size > MAX_WORLD_SIZE ||
        (header->rank >= 0 && (uint32_t)header->rank >= header->world_size))
        return weft_fail(failure, WEFT_FAILURE_NOT_A_JOURNAL, 0, path);
    header->host[sizeof header->host - 1] = '\0';
    return true;
}

static int
open_for_reading(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

bool
weft_journal_read_header(const char *path, WeftJournalHeader *header, WeftFailure *failure)
{
    int descriptor = open_for_reading(path);
    bool is_read = read_header(descriptor, path, header, failure);

    if (descriptor >= 0)
        close(descriptor);
    return is_read;
}

bool
weft_journal_is_live(const char *path)
{
    int descriptor = open_for_reading(path);

    if (descriptor < 0)
        return false;

    bool is_live = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return is_live;
}

static int
compare_segments(const void *left, const void *right)
{
    const WeftSegment *a = left;
    const WeftSegment *b = right;

    if (a->stream != b->stream)
        return a->stream < b->stream ? -1 : 1;
    if (a->generation != b->generation)
        return a->generation < b->generation ? -1 : 1;
    return a->start < b->start ? -1 : 1;
}

static bool
is_packed_thread(const WeftJournal *journal, uint32_t stream)
{
    return journal->header.packing && stream >= WEFT_FIRST_THREAD_STREAM &&
           stream < WEFT_EVEN_CHECKPOINT_STREAM;
}

static void
drop_replaced(WeftJournal *journal)
{
    size_t n_kept = 0;

    for (size_t i = 0; i < journal->n_segments; i++) {
        const WeftSegment *segment = &journal->segments[i];

        if (!is_packed_thread(journal, segment->stream) || i + 1 == journal->n_segments ||
            segment[1].stream != segment->stream)
            journal->segments[n_kept++] = *segment;
    }
    journal->n_segments = n_kept;
}

static uint32_t
get_owner(const WeftJournal *journal, uint32_t stream)
{
    if (stream >= WEFT_SAMPLES_STREAM && journal->header.traits)
        return WEFT_DEFINITIONS_STREAM;
    return journal->header.packing ? stream % WEFT_EVEN_CHECKPOINT_STREAM : stream;
}

size_t
weft_journal_get_most_threads(const WeftJournal *journal)
{
    const size_t n_idle = journal->header.traits ? journal->size / BYTES_PER_IDLE_THREAD : 0;

    return journal->size / journal->header.first_segment + FREE_IDLE_THREADS +
           (n_idle < MAX_IDLE_THREADS ? n_idle : MAX_IDLE_THREADS);
}

static void
list_segments(WeftJournal *journal, int descriptor)
{
    const size_t most_streams = WEFT_FIRST_THREAD_STREAM + weft_journal_get_most_threads(journal);
    WeftSegmentHeader header;

    for (size_t offset = journal->header.first_segment; offset + sizeof header <= journal->size;
         offset += header.size) {
        if (pread(descriptor, &header, sizeof header, (off_t)offset) != sizeof header ||
            header.stream == 0)
            break;

        const uint32_t owner = get_owner(journal, header.stream);
        if (header.size < sizeof header || header.size % WEFT_JOURNAL_WORD != 0 ||
            owner > most_streams) {
            journal->is_damaged = true;
            break;
        }
        if (header.size > journal->size - offset) {
            journal->is_damaged = true;
            header.size = (journal->size - offset) / WEFT_JOURNAL_WORD * WEFT_JOURNAL_WORD;
        }
        if (!is_packed_thread(journal, header.stream) || header.generation > 0)
            *WEFT_APPEND(journal->segments, journal->n_segments) = (WeftSegment){
                header.stream, header.generation, journal->bytes + offset, header.size};
        if (owner >= WEFT_FIRST_THREAD_STREAM + journal->n_threads)
            journal->n_threads = owner - WEFT_FIRST_THREAD_STREAM + 1;
    }
    if (!journal->segments)
        return;
    qsort(journal->segments, journal->n_segments, sizeof(WeftSegment), compare_segments);
    drop_replaced(journal);
}

/* These change in place all the time, and either copy of them will do. */
static bool
may_rise(const WeftRecord *record)
{
    return record->type == WEFT_RECORD_POLLS || record->type == WEFT_RECORD_LEAVE ||
           record->type == WEFT_RECORD_SKIPPED || record->type == WEFT_RECORD_SEAT;
}

size_t
weft_segment_measure_settled(const char *copy, const char *later, size_t size)
{
    size_t settled = sizeof(WeftSegmentHeader);

    for (size_t at = settled, length; at + sizeof(WeftRecord) <= size; at += length) {
        const WeftRecord *record = (const void *)(copy + at);

        length = weft_record_get_size(record);
        if (record->type == WEFT_RECORD_ENTER || record->type >= WEFT_RECORD_REPEAT)
            settled = at;
        if (length == 0 || length > size - at)
            return record->type == WEFT_RECORD_NONE ? at : settled;
        if (memcmp(record, later + at, may_rise(record) ? sizeof *record : length) != 0)
            return settled;
    }
    return size;
}

/* A living thread takes records back, and writes others in their place. So its segment is replaced
 * by a private copy that ends where it was not changing. */
static void
freeze(WeftJournal *journal, int descriptor, WeftSegment *segment)
{
    const off_t offset = segment->start - journal->bytes;
    char *second = weft_allocate(1, segment->size);
    size_t settled = 0;

    if (mprotect(segment->start, segment->size, PROT_READ | PROT_WRITE) == 0) {
        if (pread(descriptor, segment->start, segment->size, offset) > 0 &&
            pread(descriptor, second, segment->size, offset) > 0)
            settled = weft_segment_measure_settled(segment->start, second, segment->size);
        memset(segment->start + settled, 0, segment->size - settled);
    }

    /* A ring has used it again since it was listed. */
    const WeftSegmentHeader *now = WEFT_RECORD_AS(WeftSegmentHeader, second);
    if (journal->header.traits & WEFT_JOURNAL_IS_RING &&
        (now->stream != segment->stream || now->generation != segment->generation))
        segment->generation = 0;
    free(second);
}

static bool
map_file(WeftJournal *journal, int descriptor, const char *path, WeftFailure *failure)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0)
        return weft_fail(failure, WEFT_FAILURE_UNREADABLE, errno, path);
    journal->size = (size_t)status.st_size;
    journal->bytes = mmap(NULL, journal->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (journal->bytes == MAP_FAILED)
        return weft_fail(failure, WEFT_FAILURE_UNREADABLE, errno, path);
    list_segments(journal, descriptor);

    const bool is_live = weft_journal_is_live(path);
    const bool is_turning = is_live && journal->header.traits & WEFT_JOURNAL_IS_RING;
    journal->is_mapped = !is_turning;
    /* A ring's legacy comes last in the list, and is the first to be out of date. */
    for (size_t i = 0; i < journal->n_segments && is_turning; i++) {
        if (journal->segments[i].stream == WEFT_LEGACY_STREAM)
            freeze(journal, descriptor, &journal->segments[i]);
    }
    for (size_t i = 0; i < journal->n_segments && is_live; i++) {
        WeftSegment *segment = &journal->segments[i];

        if (segment->stream != WEFT_DEFINITIONS_STREAM && segment->stream < WEFT_LEGACY_STREAM &&
            (is_turning || i + 1 == journal->n_segments || segment[1].stream != segment->stream))
            freeze(journal, descriptor, segment);
    }
    return true;
}

bool
weft_journal_open(WeftJournal *journal, const char *path, WeftFailure *failure)
{
    int descriptor = open_for_reading(path);

    *journal = (WeftJournal){.n_threads = 1};

    bool is_open = read_header(descriptor, path, &journal->header, failure) &&
                   map_file(journal, descriptor, path, failure);
    if (descriptor >= 0)
        close(descriptor);
    return is_open;
}

void
weft_journal_close(WeftJournal *journal)
{
    munmap(journal->bytes, journal->size);
    free(journal->segments);
}

WeftStream
weft_journal_get_stream(WeftJournal *journal, uint32_t id)
{
    WeftStream stream = {.journal = journal, .stream = id};

    while (stream.next_segment < journal->n_segments &&
           journal->segments[stream.next_segment].stream < id)
        stream.next_segment++;
    return stream;
}

const WeftRecord *
weft_stream_next_segment(WeftStream *stream)
{
    const WeftJournal *journal = stream->journal;

    stream->at = stream->end;
    while (stream->next_segment < journal->n_segments &&
           journal->segments[stream->next_segment].stream == stream->stream) {
        const WeftSegment *segment = &journal->segments[stream->next_segment++];
        const WeftRecord *first =
            (const void *)(segment->start + sizeof(WeftSegmentHeader) + segment->n_cut);

        /* What lies behind need not stay in memory. It comes back if it is read again. */
        if (stream->end && journal->is_mapped &&
            (uintptr_t)segment[-1].start - (uintptr_t)journal->bytes < journal->size)
            madvise(segment[-1].start, segment[-1].size, MADV_DONTNEED);
        stream->at = (const char *)first;
        stream->end = segment->start + segment->size;
        if (stream->at < stream->end && first->type != WEFT_RECORD_NONE)
            return weft_stream_next(stream);
        stream->at = stream->end;
    }
    return NULL;
}

const char *
weft_record_get_text(const WeftRecord *record, size_t offset)
{
    const char *text = (const char *)record + offset;

    return memchr(text, '\0', weft_record_get_size(record) - offset) ? text : "";
}
