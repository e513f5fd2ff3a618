#include "config.h"

#include "journal/spool.h"

#include "journal/outlet.h"
#include "journal/reader.h"
#include "journal/room.h"
#include "journal/spool-format.h"

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* So much is worth a write, and still lies in the processor's cache. */
    BACKLOG_BYTES = 1 << 21,
    /* Beyond this a thread drains for itself: the spool may lie in the job's memory. */
    MAX_BACKLOG_BYTES = 1 << 28,
    COMPARED_BYTES = 1 << 9,
    NS_PER_SECOND = 1000000000,
};

typedef enum {
    SLOT_OPEN,
    SLOT_SEALED,
    SLOT_RELEASED,
} SlotState;

/* It lies in the page before its segment. */
typedef struct Slot {
    WeftSlotHeader header;
    struct Slot *next; /* by place, or among the free */
    _Atomic SlotState state;
    bool is_known;    /* The journal has its header. */
    bool is_copied;   /* It is sealed, and the journal has it all. */
    char *copy;       /* What the journal has of an open one, or NULL. */
    size_t n_written; /* The journal has zeros from there on. */
    /* Of the drain that is under way. */
    SlotState seen;
    const char *source;
    size_t first;
    size_t end;
} Slot;

struct WeftSpool {
    WeftJournalWriter *journal;
    WeftOutlet outlet;
    size_t page;
    uint64_t size;
    Slot *slots;
    Slot **last_link;
    Slot *free;
    _Atomic uint64_t backlog;
    sem_t bell;
    pthread_rwlock_t turns; /* These are taken in this order, and before the journal's lock. */
    pthread_mutex_t lock;
    bool is_finished;
    WeftJournalHeader header; /* as the journal has it */
    char *buffer;
    size_t buffer_size;
};

static char *
get_segment(const WeftSpool *spool, Slot *slot)
{
    return (char *)slot + spool->page;
}

static Slot *
get_slot(const WeftSpool *spool, WeftSegmentHeader *segment)
{
    return (void *)((char *)segment - spool->page);
}

int
weft_spool_open(WeftJournalWriter *journal)
{
    WeftSpool *spool = calloc(1, sizeof *spool);
    const int error = spool ? weft_outlet_open(&spool->outlet, journal) : ENOMEM;
    pthread_rwlockattr_t kind;

    if (error) {
        free(spool);
        return error;
    }
    spool->journal = journal;
    spool->size = spool->page = journal->header->first_segment;
    spool->last_link = &spool->slots;
    spool->header = *journal->header;
    sem_init(&spool->bell, 0, 0);
    pthread_rwlockattr_init(&kind);
    pthread_rwlockattr_setkind_np(&kind, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&spool->turns, &kind);
    pthread_mutex_init(&spool->lock, NULL);
    journal->free_at_first = spool->outlet.free_bytes;
    journal->spool = spool;
    return 0;
}

static int
add_slot(WeftSpool *spool, size_t size, Slot **slot)
{
    const int descriptor =
        open(weft_header_page_get_spool(spool->journal->header), O_RDWR | O_CLOEXEC);
    void *bytes = NULL;
    const int error = descriptor < 0
                          ? errno
                          : weft_room_extend(descriptor, spool->size, spool->page + size, &bytes);

    if (descriptor >= 0)
        close(descriptor);
    spool->size += error ? 0 : spool->page + size;
    *slot = error ? NULL : bytes;
    return error;
}

int
weft_spool_take(WeftSpool *spool, uint64_t place, size_t size, void **bytes)
{
    Slot **link = &spool->free;

    while (*link && (*link)->header.size != size)
        link = &(*link)->next;

    Slot *slot = *link;
    int error = 0;
    if (slot)
        *link = slot->next;
    else
        error = spool->backlog > MAX_BACKLOG_BYTES ? ENOSPC : add_slot(spool, size, &slot);
    if (!slot)
        return error;

    *slot = (Slot){{size, place}};
    *spool->last_link = slot;
    spool->last_link = &slot->next;
    *bytes = get_segment(spool, slot);
    return 0;
}

static void
drop_copy(Slot *slot)
{
    if (slot->copy)
        munmap(slot->copy, slot->header.size);
    slot->copy = NULL;
}

/* Only a ring does this, and no drain is under way during its turns. */
void
weft_spool_set_sealed(WeftSpool *spool, WeftSegmentHeader *segment, bool is_sealed)
{
    Slot *slot = get_slot(spool, segment);

    slot->state = is_sealed ? SLOT_SEALED : SLOT_OPEN;
    if (!is_sealed)
        slot->is_copied = false;
}

uint64_t
weft_spool_get_free_bytes(const WeftSpool *spool)
{
    const uint64_t free_bytes = spool->outlet.free_bytes;
    const uint64_t backlog = spool->backlog;

    return free_bytes > backlog ? free_bytes - backlog : 0;
}

void
weft_spool_release(WeftSpool *spool, WeftSegmentHeader *segment)
{
    const uint64_t size = segment->size;
    const uint64_t before = atomic_fetch_add(&spool->backlog, size);

    get_slot(spool, segment)->state = SLOT_RELEASED;
    if (before + size >= BACKLOG_BYTES)
        sem_post(&spool->bell);
}

void
weft_spool_hold(WeftSpool *spool, WeftSpoolHold *hold, bool takes_turn)
{
    sigset_t all;

    hold->spool = spool;
    hold->has_turn = takes_turn;
    if (!spool)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &hold->mask);
    if (takes_turn)
        pthread_rwlock_rdlock(&spool->turns);
}

void
weft_spool_let_go(const WeftSpoolHold *hold)
{
    if (hold->spool && hold->has_turn)
        pthread_rwlock_unlock(&hold->spool->turns);
    if (hold->spool)
        pthread_sigmask(SIG_SETMASK, &hold->mask, NULL);
}

bool
weft_spool_await_backlog(WeftSpool *spool, WeftNanoseconds deadline)
{
    for (WeftNanoseconds now; (now = weft_now()) < deadline;) {
        const WeftNanoseconds until = weft_read_clock(CLOCK_REALTIME) + (deadline - now);

        if (sem_timedwait(&spool->bell, &(struct timespec){(time_t)(until / NS_PER_SECOND),
                                                           (long)(until % NS_PER_SECOND)}) == 0 &&
            spool->backlog >= BACKLOG_BYTES)
            return true;
    }
    return false;
}

static char *
map_memory(size_t size)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    return bytes == MAP_FAILED ? NULL : bytes;
}

static size_t
find_difference(const char *a, const char *b, size_t size)
{
    size_t at = 0;

    while (at < size &&
           memcmp(a + at, b + at, size - at < COMPARED_BYTES ? size - at : COMPARED_BYTES) == 0)
        at += COMPARED_BYTES;
    return at < size ? at : size;
}

static bool
has_buffer(WeftSpool *spool, size_t size)
{
    if (spool->buffer_size < size) {
        if (spool->buffer)
            munmap(spool->buffer, spool->buffer_size);
        spool->buffer = map_memory(size);
        spool->buffer_size = spool->buffer ? size : 0;
    }
    return spool->buffer != NULL;
}

/* Of a segment that its thread is writing to. */
static void
plan_open(WeftSpool *spool, Slot *slot)
{
    const char *segment = get_segment(spool, slot);
    const size_t size = slot->header.size;

    if (!has_buffer(spool, size) || (!slot->copy && !(slot->copy = map_memory(size)))) {
        weft_journal_writer_fail(spool->journal, ENOMEM);
        return;
    }
    memcpy(spool->buffer, segment, size);
    atomic_thread_fence(memory_order_acquire);

    const size_t settled = weft_segment_measure_settled(spool->buffer, segment, size);
    slot->end = settled > slot->n_written ? settled : slot->n_written;
    memset(spool->buffer + settled, 0, slot->end - settled);
    slot->first = find_difference(spool->buffer, slot->copy, slot->end);
    memcpy(slot->copy + slot->first, spool->buffer + slot->first, slot->end - slot->first);
    slot->source = slot->copy;
    slot->n_written = settled;
}

/* Says what is to be written of it. */
static void
plan(WeftSpool *spool, Slot *slot, bool takes_open)
{
    slot->seen = slot->state;
    slot->source = get_segment(spool, slot);
    slot->first = 0;
    slot->end = slot->is_known ? 0 : sizeof(WeftSegmentHeader);
    slot->is_known = true;
    if (slot->seen == SLOT_OPEN && takes_open) {
        plan_open(spool, slot);
    } else if (slot->seen != SLOT_OPEN && !slot->is_copied) {
        slot->first = slot->copy ? find_difference(slot->source, slot->copy, slot->n_written) : 0;
        slot->n_written = slot->end = slot->header.size;
        slot->is_copied = true;
        drop_copy(slot);
    }
}

static bool
has_definitions(const WeftSpool *spool, Slot *slot)
{
    return WEFT_RECORD_AS(WeftSegmentHeader, get_segment(spool, slot))->stream ==
           WEFT_DEFINITIONS_STREAM;
}

/* The definitions come last, so that they have all that the events use. Returns the last slot. */
static Slot *
plan_all(WeftSpool *spool, bool takes_open)
{
    Slot *last = NULL;

    pthread_mutex_lock(&spool->journal->lock);
    for (Slot *slot = spool->slots; slot; slot = slot->next) {
        if (!has_definitions(spool, slot))
            plan(spool, slot, takes_open);
        last = slot;
    }
    for (Slot *slot = spool->slots; slot; slot = slot->next) {
        if (has_definitions(spool, slot))
            plan(spool, slot, true);
    }
    pthread_mutex_unlock(&spool->journal->lock);
    return last;
}

static void
recycle(WeftSpool *spool)
{
    pthread_mutex_lock(&spool->journal->lock);
    for (spool->last_link = &spool->slots; *spool->last_link;) {
        Slot *slot = *spool->last_link;

        if (slot->header.place != 0) {
            spool->last_link = &slot->next;
            continue;
        }
        *spool->last_link = slot->next;
        slot->next = spool->free;
        spool->free = slot;
        spool->backlog -= slot->header.size;
    }
    pthread_mutex_unlock(&spool->journal->lock);
}

/* In the order of their places, so that a kill leaves the journal whole up to some point. */
static void
write_planned(WeftSpool *spool, const Slot *last)
{
    for (Slot *slot = last ? spool->slots : NULL; slot; slot = slot == last ? NULL : slot->next) {
        weft_outlet_write(&spool->outlet, slot->header.place + slot->first,
                          slot->source + slot->first, slot->end - slot->first,
                          slot->header.place + slot->header.size);
        if (slot->seen == SLOT_RELEASED) {
            __atomic_store_n(&slot->header.place, 0, __ATOMIC_RELEASE);
            memset(get_segment(spool, slot), 0, slot->header.size);
        }
    }
    recycle(spool);
}

/* It may tell of an end, which must not be there before the events are. */
static void
write_header(WeftSpool *spool, WeftJournalHeader header)
{
    if (spool->outlet.has_failed) {
        header.end_time = 0;
        header.stop_time = spool->outlet.last_good_time;
        header.stop_cause = spool->journal->header->stop_cause;
    }
    if (memcmp(&header, &spool->header, sizeof header) != 0)
        weft_outlet_write_header(&spool->outlet, &header);
    spool->header = header;
}

void
weft_spool_relieve(WeftSpool *spool)
{
    pthread_mutex_lock(&spool->lock);
    if (!spool->is_finished && !spool->journal->ring && weft_outlet_prepare(&spool->outlet)) {
        WeftJournalHeader header = *spool->journal->header;

        header.end_time = spool->header.end_time;
        write_planned(spool, plan_all(spool, false));
        write_header(spool, header);
    }
    pthread_mutex_unlock(&spool->lock);
}

static void
drain(WeftSpool *spool, bool is_last)
{
    /* A ring would overwrite what is being copied. */
    const bool holds_turns = spool->journal->ring != NULL;

    pthread_rwlock_wrlock(&spool->turns);
    pthread_mutex_lock(&spool->lock);

    const WeftJournalHeader header = *spool->journal->header;
    const WeftNanoseconds now = weft_now();
    const bool is_open = !spool->is_finished && weft_outlet_prepare(&spool->outlet);
    const Slot *last = is_open ? plan_all(spool, true) : NULL;
    if (!holds_turns)
        pthread_rwlock_unlock(&spool->turns);
    if (is_open) {
        write_planned(spool, last);
        write_header(spool, header);
        weft_outlet_flush(&spool->outlet, now);
    }
    if (is_last && !spool->is_finished)
        unlink(weft_header_page_get_spool(spool->journal->header));
    spool->is_finished |= is_last;
    pthread_mutex_unlock(&spool->lock);
    if (holds_turns)
        pthread_rwlock_unlock(&spool->turns);
}

void
weft_spool_drain(WeftSpool *spool)
{
    drain(spool, false);
}

void
weft_spool_finish(WeftSpool *spool)
{
    drain(spool, true);
}

void
weft_spool_disown(const WeftSpool *spool)
{
    weft_outlet_disown(&spool->outlet);
}
