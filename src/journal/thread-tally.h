/* The totals of one thread, for a recording that keeps no events. It takes the events that a trace
 * would have, and grows with the number of different call paths and channels, never with time.
 *
 * At the end it gives a few events of its own, which docs/formats.md describes. Those have the
 * process's own ids, so they are merged and packed as the events of any run are. */
#pragma once

#include "base/registry.h"
#include "journal/event-writer.h"

enum {
    WEFT_TALLY_CACHE_SLOTS = 256,
    WEFT_TALLY_RECEIVE_SLOTS = 256,
    WEFT_TALLY_EFFECT_SLOTS = 61,
    WEFT_TALLY_EFFECT_COUNTS = 2,
    /* Beyond these, phases, functions and constructs count for their callers. */
    WEFT_TALLY_MAX_PATHS = 1 << 14,
};

#define WEFT_TALLY_NONE UINT32_MAX

typedef struct {
    uint32_t words[4];
} WeftTallyKey;

/* Numbers keys as a registry does, and finds recent ones in a few cycles. */
typedef struct {
    WeftRegistry keys;
    struct {
        WeftTallyKey key;
        uint32_t number_plus_one;
    } recent[WEFT_TALLY_CACHE_SLOTS];
} WeftTallyIndex;

/* Path 0 is the empty one, and a path comes after its caller. */
typedef struct {
    uint32_t caller; /* WEFT_TALLY_NONE for an empty one */
    uint32_t region;
    WeftLocalSite site;
    WeftTotalState state;
    uint64_t calls;
    uint64_t further_polls;
    WeftNanoseconds time;   /* exclusive */
    WeftNanoseconds margin; /* The part of it before MPI_Init returned, or from MPI_Finalize on. */
    uint64_t events;
    uint64_t trace_bytes;
    WeftNanoseconds entered; /* last */
} WeftTallyPath;

/* What one of the parameters of totals counts. For a communicator's life, `count` is when it was
 * first made and `amount` when it was last freed. */
typedef struct {
    uint32_t kind;   /* a WeftParameter, or WEFT_TALLY_LIFE */
    uint32_t handle; /* a communicator, a window, or WEFT_TALLY_NONE */
    uint32_t peer;
    uint64_t count;
    uint64_t amount;
    uint64_t begun; /* With those that were not recorded, or have not completed. */
} WeftTallyCount;

#define WEFT_TALLY_LIFE WEFT_N_PARAMETERS

static inline void
weft_tally_count_add(WeftTallyCount *row, uint64_t amount)
{
    row->count++;
    row->begun++;
    row->amount += amount;
}

/* Making and freeing a handle are no collectives. */
static inline bool
weft_tally_counts_operation(uint64_t operation)
{
    return operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE;
}

/* A receive that has not completed. */
typedef struct {
    WeftRequestId request; /* 0 for none */
    WeftNanoseconds time;
    WeftLocalComm comm;
    uint32_t source;
    uint32_t tag;
    WeftNanoseconds awaited_by; /* When the last call that waited for it was entered. */
} WeftTallyReceive;

typedef struct {
    uint32_t path; /* 0 if it has not returned */
    WeftNanoseconds end;
} WeftTallyLandmark;

/* What the innermost call has asked for. It matters only if that never returns. */
typedef struct {
    WeftTallyReceive receive; /* Its request is 1 if there is one. */
    bool sends;               /* It is a blocking send, */
    bool meets;               /* or a blocking collective. The rest is of those. */
    bool is_among_neighbours;
    OTF2_CollectiveOp operation;
    WeftLocalComm comm;
    uint32_t root;
    uint32_t peer;
    uint32_t tag;
    uint64_t bytes;
} WeftTallyStand;

/* A run of fruitless polls whose end has not been seen. */
typedef struct {
    uint32_t path; /* of the first; 0 for no run */
    WeftNanoseconds start;
    WeftNanoseconds end; /* 0 while the first is open */
    WeftNanoseconds inside;
    uint64_t count;
} WeftTallyPolls;

/* What a call that is repeated adds each time, but for its times. */
typedef struct {
    const WeftRecord *original; /* NULL for none */
    uint32_t path;
    uint32_t events;
    uint32_t trace_bytes; /* without timestamps */
    uint32_t n_counts;
    struct {
        uint32_t row;
        uint64_t amount;
    } counts[WEFT_TALLY_EFFECT_COUNTS];
} WeftTallyEffect;

typedef struct {
    WeftRepeater repeater;
    WeftTallyEffect learnt; /* So far, of the call in hand. */
    WeftTallyEffect effects[WEFT_TALLY_EFFECT_SLOTS];
} WeftTallyRepeats;

typedef struct {
    WeftEventOutput output;
    WeftTallyRepeats repeats;
    WeftJournalTotals regions;
    WeftTallyPath *paths;
    WeftTallyCount *counts;
    WeftTallyIndex path_index;
    WeftTallyIndex count_index;
    uint32_t last_count; /* The row that was last found. */
    uint32_t current;
    uint32_t spender;  /* The same, or its twin during a pause. */
    uint64_t n_hidden; /* Open calls that have no path. */
    WeftNanoseconds first_time;
    WeftNanoseconds time;        /* 0 before the first event */
    WeftNanoseconds paused_time; /* 0 unless it is paused */
    WeftNanoseconds fork_time;   /* 0 unless it has just forked */
    bool is_finalizing;
    WeftTallyLandmark landmarks[2]; /* MPI_Init and MPI_Finalize */
    WeftTallyPolls polls;
    WeftTallyStand stand;
    WeftTallyReceive receives[WEFT_TALLY_RECEIVE_SLOTS];
} WeftThreadTally;

/* All run out of memory as base/memory.h says. */
WeftThreadTally *weft_thread_tally_new(WeftJournalTotals regions);
void weft_thread_tally_free(WeftThreadTally *tally);

/* Between two segments, and before it is written. */
void weft_thread_tally_settle(WeftThreadTally *tally);

/* Forgets the effects that it has learnt. */
void weft_thread_tally_init_repeats(WeftThreadTally *tally);

/* While `learnt` has an original: after each event. */
void weft_thread_tally_learn(WeftThreadTally *tally, const WeftEvent *event,
                             WeftEventValues values);

/* Each makes the row if there is none. It stays where it is only until the next is made. */
uint32_t weft_thread_tally_get_path(WeftThreadTally *tally, uint32_t caller, uint32_t region,
                                    WeftLocalSite site, WeftTotalState state);
WeftTallyCount *weft_thread_tally_get_count(WeftThreadTally *tally, uint32_t kind, uint32_t handle,
                                            uint32_t peer);

/* Between calls. The second is for a new tally, and false after damage. */
void weft_thread_tally_save(WeftThreadTally *tally, WeftBytes *bytes);
bool weft_thread_tally_restore(WeftThreadTally *tally, WeftByteReader *bytes);

/* After the thread's last event. */
void weft_thread_tally_write(WeftThreadTally *tally, WeftEventOutput *output);
