#include "config.h"

#include "journal/ring.h"

#include "journal/legacy.h"
#include "journal/room.h"
#include "journal/spool.h"

#include <errno.h>
#include <stdlib.h>

enum {
    /* Each stream that is being written leaves room for this many segments of its size. */
    SEGMENTS_PER_STREAM = 8,
    SPARE_STREAMS = 2,
    /* A very large ring has larger segments, since each is a mapping. */
    MOST_SEGMENTS = 4096,
    /* As parts of the share: the most for a legacy, and what the file keeps free for saving one. */
    LEGACY_PARTS = 8,
    RESERVE_PARTS = 16,
    /* For the repeats in open segments, and for the definitions of the whole launch. */
    MARGIN_PARTS = 16,
    /* At least this many times a legacy's size is dropped before it is saved again. */
    DROPPED_PER_LEGACY = 2,
};

typedef enum {
    SLOT_FREE,
    SLOT_OPEN,
    SLOT_CLOSED,
    SLOT_HELD,    /* It ends in a call that goes on in an open one. */
    SLOT_DROPPED, /* It is free once the legacy is saved. */
    SLOT_KEPT,    /* Definitions, and full segments of the legacy. */
} SlotState;

typedef struct {
    WeftSegmentHeader *segment;
    SlotState state;
    WeftNanoseconds close_time;
    uint64_t weight; /* Its size with its repeats in full; 0 while it is free. */
} Slot;

struct WeftRing {
    WeftJournalWriter *journal;
    Slot *slots;
    size_t n_slots;
    WeftLegacy legacy;
    WeftStreamWriter log;
    WeftBytes saved;
    WeftSegment *view;
    bool has_failed;
};

#define FOR_EACH_SLOT(ring, slot)                                                                  \
    for (Slot *slot = (ring)->slots; slot < (ring)->slots + (ring)->n_slots; slot++)

WeftRing *
weft_ring_new(WeftJournalWriter *journal)
{
    WeftRing *ring = calloc(1, sizeof *ring);

    if (ring)
        *ring = (WeftRing){journal, .log = {journal, WEFT_LEGACY_STREAM}};
    return ring;
}

static uint64_t
get_share(const WeftRing *ring)
{
    const uint32_t world_size = ring->journal->header->world_size;

    return ring->journal->ring_limit / (world_size ? world_size : 1);
}

static uint64_t
weigh(const WeftRing *ring)
{
    uint64_t weight = 0;

    FOR_EACH_SLOT(ring, slot)
    weight += slot->weight;
    return weight;
}

static size_t
choose_size(const WeftRing *ring, size_t least, size_t wanted)
{
    uint64_t n_streams = SPARE_STREAMS;

    FOR_EACH_SLOT(ring, slot)
    n_streams += slot->state == SLOT_OPEN;

    const uint64_t most = get_share(ring) / (SEGMENTS_PER_STREAM * n_streams);
    const uint64_t floor = ring->n_slots > MOST_SEGMENTS ? get_share(ring) / MOST_SEGMENTS : 0;
    const size_t size = weft_room_round_to_pages(wanted < floor  ? floor
                                                 : wanted < most ? wanted
                                                                 : most);
    return size > least ? size : least;
}

static uint64_t
get_distance(const Slot *slot, size_t size)
{
    return slot->segment->size > size ? slot->segment->size - size : size - slot->segment->size;
}

/* A free one, or a new one if the file stays within @limit. */
static Slot *
find_slot(WeftRing *ring, size_t least, size_t size, uint64_t limit, int *error)
{
    Slot *best = NULL;

    FOR_EACH_SLOT(ring, slot)
    {
        if (slot->state == SLOT_FREE && slot->segment->size >= least &&
            (!best || get_distance(slot, size) < get_distance(best, size)))
            best = slot;
    }
    *error = EFBIG;
    if (best || ring->journal->size + size > limit)
        return best;

    ring->slots = weft_grow(ring->slots, ring->n_slots, sizeof *ring->slots);

    WeftSegmentHeader *segment = weft_journal_writer_extend(ring->journal, least, size, error);
    if (!segment)
        return NULL;
    ring->slots[ring->n_slots] = (Slot){segment};
    return &ring->slots[ring->n_slots++];
}

static WeftSegmentHeader *
open_slot(WeftRing *ring, Slot *slot, WeftStreamWriter *stream)
{
    WeftSegmentHeader *segment = slot->segment;

    if (segment->stream != 0) {
        __atomic_store_n(&segment->stream, WEFT_FREE_STREAM, __ATOMIC_SEQ_CST);
        memset(segment + 1, 0, segment->size - sizeof *segment);
    }
    if (ring->journal->spool)
        weft_spool_set_sealed(ring->journal->spool, segment, false);
    segment->generation = ++stream->n_taken;
    __atomic_store_n(&segment->stream, stream->id, __ATOMIC_RELEASE);
    *slot = (Slot){segment, SLOT_OPEN, .weight = segment->size};
    return segment;
}

void
weft_ring_close(WeftRing *ring, WeftSegmentHeader *segment, uint64_t shortened)
{
    const bool is_kept =
        segment->stream == WEFT_DEFINITIONS_STREAM || segment->stream == WEFT_LEGACY_STREAM;
    /* The ends of a worker's parts become events without having records. */
    const bool is_of_worker =
        segment->stream > WEFT_FIRST_THREAD_STREAM && segment->stream < WEFT_SAMPLES_STREAM;

    FOR_EACH_SLOT(ring, slot)
    {
        if (slot->segment == segment)
            *slot = (Slot){segment, is_kept ? SLOT_KEPT : SLOT_CLOSED, weft_now(),
                           segment->size + shortened + (is_of_worker ? segment->size / 2 : 0)};
        else if (slot->state == SLOT_HELD && slot->segment->stream == segment->stream)
            slot->state = SLOT_CLOSED;
    }
    if (ring->journal->spool)
        weft_spool_set_sealed(ring->journal->spool, segment, true);
}

static void
free_slot(Slot *slot)
{
    *slot = (Slot){slot->segment, SLOT_FREE};
}

static void
free_dropped(WeftRing *ring)
{
    FOR_EACH_SLOT(ring, slot)
    {
        if (slot->state == SLOT_DROPPED)
            free_slot(slot);
    }
}

/* If the dropped segments must make room before it is whole, a kill just then loses the counts. */
static bool
grow_log(WeftRing *ring)
{
    const size_t least = weft_room_round_to_pages(1);
    const size_t size = choose_size(ring, least, DROPPED_PER_LEGACY * ring->saved.length);
    int error;

    if (ring->log.segment)
        weft_ring_close(ring, ring->log.segment, 0);

    Slot *slot = find_slot(ring, least, size, get_share(ring), &error);
    if (!slot) {
        free_dropped(ring);
        slot = find_slot(ring, least, size, get_share(ring), &error);
    }
    ring->log.segment = slot ? open_slot(ring, slot, &ring->log) : NULL;
    ring->log.next = slot ? (char *)(slot->segment + 1) : NULL;
    ring->log.end = slot ? (char *)slot->segment + slot->segment->size : NULL;
    return slot != NULL;
}

static bool
save_legacy(WeftRing *ring)
{
    const bool forgets = weft_legacy_settle(&ring->legacy, get_share(ring) / LEGACY_PARTS);
    uint32_t first = 0;

    ring->journal->header->traits |=
        WEFT_JOURNAL_HAS_DROPPED | (forgets ? WEFT_JOURNAL_HAS_FORGOTTEN : 0U);
    ring->saved.length = 0;
    weft_legacy_save(&ring->legacy, &ring->saved);
    for (size_t at = 0, size; at < ring->saved.length; at += size) {
        const WeftRecord *record = WEFT_RECORD_AS(WeftRecord, ring->saved.data + at);

        size = weft_record_get_size(record);
        if ((size_t)(ring->log.end - ring->log.next) < size && !grow_log(ring))
            return false;
        weft_stream_writer_append(&ring->log, record, size);
        first = first ? first : ring->log.n_taken;
    }
    FOR_EACH_SLOT(ring, slot)
    {
        if (slot->state == SLOT_KEPT && slot->segment->stream == WEFT_LEGACY_STREAM &&
            slot->segment->generation < first)
            free_slot(slot);
    }
    free_dropped(ring);
    return true;
}

/* The closed segments of its stream, from it on. */
static WeftJournal
make_view(WeftRing *ring, const WeftSegmentHeader *first)
{
    size_t count = 0;

    ring->view = weft_reallocate(ring->view, ring->n_slots, sizeof *ring->view);
    FOR_EACH_SLOT(ring, slot)
    {
        WeftSegmentHeader *segment = slot->segment;

        if (slot->state == SLOT_CLOSED && segment->stream == first->stream) {
            ring->view[segment->generation - first->generation] =
                (WeftSegment){segment->stream, segment->generation, (char *)segment, segment->size};
            count++;
        }
    }
    return (WeftJournal){.segments = ring->view, .n_segments = count};
}

/* Returns the bytes that have become free to drop. */
static uint64_t
drop(WeftRing *ring, Slot *oldest)
{
    const uint32_t stream = oldest->segment->stream;
    const uint32_t thread = stream - WEFT_FIRST_THREAD_STREAM;
    uint32_t first_kept = oldest->segment->generation + 1;
    uint64_t size = 0;

    if (stream == WEFT_SAMPLES_STREAM) {
        if (oldest->close_time > ring->legacy.until)
            ring->legacy.until = oldest->close_time;
    } else {
        WeftJournal view = make_view(ring, oldest->segment);

        weft_legacy_take(&ring->legacy, thread, &view, 1, UINT64_MAX - 1);
        first_kept = ring->legacy.threads[thread].cut.generation;
    }
    FOR_EACH_SLOT(ring, slot)
    {
        if (slot->state != SLOT_CLOSED || slot->segment->stream != stream)
            continue;
        if (slot->segment->generation < first_kept) {
            slot->state = SLOT_DROPPED;
            size += slot->segment->size;
        } else if (oldest->segment->generation == first_kept) {
            slot->state = SLOT_HELD;
        }
    }
    return size;
}

static Slot *
find_oldest(const WeftRing *ring)
{
    Slot *oldest = NULL;

    FOR_EACH_SLOT(ring, slot)
    {
        if (slot->state == SLOT_CLOSED &&
            (!oldest || slot->close_time < oldest->close_time ||
             (slot->close_time == oldest->close_time &&
              slot->segment->generation < oldest->segment->generation)))
            oldest = slot;
    }
    return oldest;
}

/* False if nothing could be. */
static bool
drop_some(WeftRing *ring)
{
    uint64_t size = 0;

    for (Slot *oldest;
         size <= DROPPED_PER_LEGACY * ring->saved.length && (oldest = find_oldest(ring));)
        size += drop(ring, oldest);
    return size > 0 && save_legacy(ring);
}

static WeftSegmentHeader *
take(WeftRing *ring, WeftStreamWriter *stream, size_t least, size_t wanted, int *error)
{
    const uint64_t share = get_share(ring);
    const size_t size = choose_size(ring, least, wanted);
    Slot *slot;

    while (weigh(ring) + size > share - share / MARGIN_PARTS && drop_some(ring))
        continue;
    while (!(slot = find_slot(ring, least, size, share - share / RESERVE_PARTS, error)) &&
           drop_some(ring))
        continue;
    return slot ? open_slot(ring, slot, stream) : NULL;
}

/* A legacy that ran out of memory is in no state to be used. The journal has the one before. */
WeftSegmentHeader *
weft_ring_take(WeftRing *ring, WeftStreamWriter *stream, size_t least, size_t size, int *error)
{
    jmp_buf way_out;
    jmp_buf *const outer = weft_memory_set_way_out(&way_out);

    if (setjmp(way_out) != 0)
        ring->has_failed = true;
    *error = ENOMEM;

    WeftSegmentHeader *segment = ring->has_failed ? NULL : take(ring, stream, least, size, error);
    weft_memory_set_way_out(outer);
    return segment;
}
