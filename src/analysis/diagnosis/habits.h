/* What a program does that costs time or is unsafe, apart from waiting. */
#pragma once

#include "analysis/diagnosis/waits.h"

/* In bytes. Such a message costs as much as an empty one. */
#define WEFT_TINY_MESSAGE 256

/* Its ledgers are sorted. */
typedef struct {
    WeftLedger
        transfers; /* By place: the time in MPI's calls that is not waiting, nor any of the next. */
    WeftLedger polls; /* By place: the time and number of polls that the program spun in. */
    WeftLedger tiny;  /* By place: the time that is not waiting in calls for tiny messages alone. */
    WeftLedger mergeable; /* By place, and counted as ticks too: tiny sends that follow one to the
                             same peer. */
    guint64 n_tiny;
    WeftLedger io;         /* By process: time in file I/O. */
    WeftLedger unfinished; /* By place, counted as those: requests that never complete. */
    WeftLedger unreceived; /* The same for messages. */
} WeftHabits;

WeftHabits weft_habits_find(const WeftTurns *turns, const WeftWaits *waits, WeftProgress *progress);
void weft_habits_clear(WeftHabits *habits);
void weft_habits_pass(WeftTape *tape, WeftHabits *habits);

/* The first cycle in which the run would hang if no send were buffered, as an array of WeftBond; or
 * NULL. */
GArray *weft_habits_find_unsafe_cycle(const WeftTurns *turns, WeftProgress *progress);
