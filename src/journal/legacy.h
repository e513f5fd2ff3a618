/* What the newest events of a ring need of those that it has dropped.
 *
 * Messages pair by their order on a channel, so those that are gone are counted, as in a pause. A
 * request that is still pending keeps its place among them, and a handle that is still there keeps
 * the call that made it: these are its relics. Its size depends on those, not on the run's length.
 */
#pragma once

#include "journal/call.h"
#include "pack/bytes.h"

enum {
    WEFT_RELIC_WORDS = 5,
    /* In place of a call's flags: it ends a request whose thread has yet to drop its start. */
    WEFT_RELIC_IS_EARLY_END = 1 << 8,
    WEFT_N_LEGACY_CALLS = 61,
};

/* One record of a call that was dropped; or without a call, what begins a phase or a function.
 * value: the thread; small: the call's WeftLeaveFlags */
typedef struct {
    WeftRecord head;
    WeftTimeRecord enter;
    WeftNanoseconds end; /* For a count: when it last rose. */
    WeftRequestId request;
    union {
        WeftRecord item;
        WeftSkippedRecord tally;
        uint64_t words[WEFT_RELIC_WORDS];
    };
} WeftRelicRecord;

/* Where a thread's records go on. value: the thread */
typedef struct {
    WeftRecord head;
    uint32_t generation; /* of the segment */
    uint32_t n_cut;      /* its bytes before that */
    uint64_t n_forks;    /* that were dropped */
} WeftCutRecord;

_Static_assert(sizeof(WeftRelicRecord) == 80, "the journal's format");
_Static_assert(sizeof(WeftCutRecord) == 24, "the journal's format");

typedef struct {
    WeftCutRecord cut;
    WeftRelicRecord *open; /* Its phases and functions, from the outermost in. */
    size_t n_open;
    size_t capacity;
} WeftLegacyThread;

/* All zeros is empty. It runs out of memory as base/memory.h says. */
typedef struct {
    WeftRelicRecord *relics; /* and the counts, in their order; one without an item is gone */
    size_t n_relics;
    size_t capacity;
    size_t barrier; /* No count before it may rise, since a pending request follows. */
    struct WeftLegacyEntry *table;
    WeftLegacyThread *threads;
    uint32_t n_threads;
    WeftNanoseconds until;                      /* The latest time that was dropped. */
    WeftJournalCall calls[WEFT_N_LEGACY_CALLS]; /* by their address, for their repeats */
} WeftLegacy;

void weft_legacy_clear(WeftLegacy *legacy);
WeftLegacyThread *weft_legacy_get_thread(WeftLegacy *legacy, uint32_t thread);

/* Takes in a thread's records from its cut on, and moves that. @view has its segments from the
 * cut's on. It stops after the calls that begin in the first @n_segments of those, and before one
 * that has not ended by @until. */
void weft_legacy_take(WeftLegacy *legacy, uint32_t thread, WeftJournal *view, size_t n_segments,
                      WeftNanoseconds until);

/* Merges the counts that can be, and then forgets the stalest until it would be saved in @size
 * bytes. Returns whether it forgot any. */
bool weft_legacy_settle(WeftLegacy *legacy, size_t size);

/* As records from a LEGACY_BEGIN to a LEGACY_END. The second takes one of those. */
void weft_legacy_save(const WeftLegacy *legacy, WeftBytes *records);
void weft_legacy_restore(WeftLegacy *legacy, const WeftRecord *record, uint32_t n_threads);

static inline bool
weft_relic_is_count(const WeftRelicRecord *relic)
{
    return relic->item.type == WEFT_RECORD_SKIPPED && relic->request == 0;
}
