/* What a replay did, and how long it took. */
#pragma once

#include <glib.h>

/* These add up over the ranks. */
typedef struct {
    guint64 calls;
    guint64 messages;
    guint64 message_bytes;
    guint64 collectives;
    guint64 transfers;
    guint64 transfer_bytes;
    guint64 reads;
    guint64 read_bytes;
    guint64 writes;
    guint64 written_bytes;
    guint64 skipped;     /* Operations whose partners are not in the trace. */
    guint64 undescribed; /* Calls whose arguments the trace does not hold. */
    guint64 flattened;   /* Accesses through a view whose gaps are not known. */
    guint64 unfinished;  /* Ranks that stop before MPI_Finalize. */
} WeftReplayTotals;

/* Nanoseconds. The largest of any rank counts. */
typedef struct {
    guint64 recorded;
    guint64 replayed;
    guint64 recorded_in_calls;
    guint64 replayed_in_calls;
} WeftReplayTimes;

typedef struct {
    WeftReplayTotals totals;
    WeftReplayTimes times;
} WeftReplayOutcome;
