/* Who waits for whom where a trace ends, and whether any of them can ever go on.
 *
 * A rank is stuck if each of its threads that uses MPI is inside a call that needs another rank. It
 * can go on if those that it needs can: all of them, or any one for a wildcard or a Waitany.
 * Wherever the trace does not tell, a rank counts as able to go on. So a deadlock is never a guess.
 */
#pragma once

#include "analysis/diagnosis/turns.h"
#include "analysis/exchange.h"

typedef enum {
    WEFT_STAND_RUNNING, /* Outside MPI, polling, or in a call that has all that it needs. */
    WEFT_STAND_UNKNOWN, /* In a call, and the trace does not say for whom it waits. */
    WEFT_STAND_WAITING, /* For ranks that can go on. */
    WEFT_STAND_DEADLOCKED,
    WEFT_STAND_FINISHED,
} WeftStandState;

/* One thing that a call waits for. */
typedef struct {
    WeftRank rank;
    WeftRank peer; /* With WEFT_NONE, any member of the communicator, or all that are missing. */
    WeftBondKind kind;
    WeftCommunicatorId communicator;
    WeftTag tag;    /* or WEFT_NONE */
    GArray *absent; /* For a collective: the ranks that are missing from it or call another. */
} WeftWant;

typedef struct {
    WeftStandState state;
    WeftInstance call; /* Its last step; without a location if it has no events. */
    gboolean wants_any;
    guint first_want;
    guint end_want;
} WeftLastStand;

/* A send and a receive that would match but for their tag, or but for their communicator. */
typedef struct {
    WeftExchange send;
    WeftExchange receive;
} WeftNearMiss;

typedef struct {
    const WeftModel *model;
    gboolean is_finished;  /* Every rank has ended in order. Then the rest is empty. */
    WeftLastStand *stands; /* by rank */
    GArray *wants;         /* by rank */
    GArray *cycle; /* Of ranks: each waits for the next, and the last for the first. Or NULL. */
    gboolean has_near_miss;
    WeftNearMiss near_miss;
} WeftHang;

WeftHang weft_hang_find(const WeftModel *model, const guint8 *roles);
void weft_hang_clear(WeftHang *hang);

/* The ranks of which it needs one, or all if it is a collective. @count is set. */
const WeftRank *weft_want_list_peers(const WeftModel *model, const WeftWant *want, guint32 *count);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftHang, weft_hang_clear)
