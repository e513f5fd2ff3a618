/* The wait states of a run: the parts of calls that passed before the rank that they needed had
 * come. docs/findings.md defines each kind. */
#pragma once

#include "analysis/diagnosis/turns.h"

typedef enum {
    WEFT_WAIT_LATE_SENDER,
    WEFT_WAIT_LATE_RECEIVER,
    WEFT_WAIT_BARRIER,
    WEFT_WAIT_ALL_TO_ALL,
    WEFT_WAIT_LATE_BROADCAST,
    WEFT_WAIT_EARLY_REDUCE,
    WEFT_WAIT_EARLY_SCAN,
    /* These three are not among Scalasca's, and count in no total of waits. They have causes too.
     */
    WEFT_WAIT_PROGRESS,
    WEFT_WAIT_POLLING,
    WEFT_WAIT_AT_END,
    /* Among the threads of one process. */
    WEFT_WAIT_TEAM_BARRIER,
    WEFT_WAIT_LOCK,
    WEFT_WAIT_TASK,
    WEFT_WAIT_FORK,
    WEFT_N_WAIT_KINDS,
} WeftWaitKind;

typedef struct {
    WeftSpan span;
    WeftTicks before; /* The length of all that its location had before. */
    guint32 step;
    WeftLocationId cause;
    WeftCommunicatorId communicator; /* of a collective, or WEFT_NONE */
    guint8 kind;
    guint8 is_in_wrong_order; /* A message that it receives later was there already. */
} WeftWait;

G_STATIC_ASSERT(sizeof(WeftWait) == 40);

/* Invariant: they are in order, and never overlap. One more follows, with only its `before`. */
typedef struct {
    WeftWait *waits;
    guint32 length;
} WeftWaitList;

typedef struct {
    const WeftModel *model;
    WeftSpan phase;      /* From the first return from MPI_Init to the last call of MPI_Finalize. */
    WeftLocationId last; /* The one that reaches its end, or WEFT_NONE. */
    WeftWaitList *lists; /* by location */
    WeftWaitList *thread_lists; /* The same, for those among threads. */
    double totals[WEFT_N_WAIT_KINDS];
    double wrong_order; /* A part of the late senders. */
    WeftStore *store;
} WeftWaits;

WeftWaits weft_waits_find(const WeftTurns *turns, WeftProgress *progress);
void weft_waits_clear(WeftWaits *waits);

/* Of those in @found, which are in order, it leaves out any that overlaps the one before. */
WeftWaitList weft_wait_list_make(const WeftWait *found, gsize count, gboolean is_reversed,
                                 WeftStore *store);

/* How many have ended by @time. */
guint32 weft_wait_list_count_ended(const WeftWaitList *list, WeftTicks time);

/* How much of @span is spent in them. */
WeftTicks weft_wait_list_measure(const WeftWaitList *list, WeftSpan span);

/* For JSON: never translated. */
const char *weft_wait_kind_get_key(WeftWaitKind kind);
const char *weft_wait_kind_get_label(WeftWaitKind kind);

static inline gboolean
weft_wait_kind_is_collective(WeftWaitKind kind)
{
    return kind >= WEFT_WAIT_BARRIER && kind <= WEFT_WAIT_EARLY_SCAN;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftWaits, weft_waits_clear)
