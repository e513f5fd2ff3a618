/* Leaving calls out: all during a pause, and the excluded ones at any time. They are still written,
 * and then taken back; what they moved is counted for each channel. A reader needs those counts to
 * pair the messages and collectives that it has.
 *
 * A count is a record that rises in place, so it outlives a kill. It stands where the first of its
 * messages did, and so may rise only until one of its kind is recorded. */
#pragma once

#include "instrument/recorder.h"

/* A call can be taken back only if it fits in the rest of its segment. Most need far less. */
#define WEFT_PAUSE_ROOM 2048

/* Why a call may need more than to be written. It is 0 in most runs. */
typedef enum {
    WEFT_GATE_PAUSED_BY_PROGRAM = 1 << 0,
    WEFT_GATE_OUTSIDE_WINDOW = 1 << 1,
    WEFT_GATE_PAUSED = WEFT_GATE_PAUSED_BY_PROGRAM | WEFT_GATE_OUTSIDE_WINDOW,
    WEFT_GATE_HAS_EXCLUSIONS = 1 << 2,
    WEFT_GATE_HAS_UNSEEN_RECEIVES = 1 << 3, /* that may be pending */
} WeftGate;

WEFT_EXPORT extern atomic_uint weft_gate;

/* By function. It is set before the first call of each. */
WEFT_EXPORT extern bool weft_is_excluded[WEFT_N_MPI_FUNCTIONS];

static inline WeftGate
weft_gate_get(void)
{
    return atomic_load_explicit(&weft_gate, memory_order_relaxed);
}

static inline bool
weft_pause_is_on(void)
{
    return weft_gate_get() & WEFT_GATE_PAUSED;
}

/* For the whole process, and one of the two reasons. */
WEFT_EXPORT void weft_pause_set(WeftGate reason, bool is_on, WeftNanoseconds time);

/* Counts and takes back the call whose records begin at @start, in the current segment. Returns
 * false for one that must stay, because the trace would not make sense without it. */
WEFT_EXPORT bool weft_pause_absorb(WeftThread *thread, char *start, bool has_failed);

/* Where some calls are excluded: for each send, receive or collective that is recorded. */
WEFT_EXPORT void weft_pause_note_recorded(WeftRecordType type, WeftLocalComm comm);

/* Outside the window, a phase with nothing in it is taken back. The first follows its beginning;
 * the second returns whether its end is to be left out. */
void weft_pause_note_phase(WeftThread *thread);
bool weft_pause_absorb_phase(WeftThread *thread);

/* For Weft's own MPI programs, which find it by this name, and call it outside any MPI call. Until
 * it is undone, the calling thread's calls leave no trace at all, unlike those of a pause. They
 * must therefore not touch a message or request that a recorded call does. */
WEFT_EXPORT void weft_recorder_hide(bool is_hidden);
