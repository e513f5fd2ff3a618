/* Charges all waiting to the work that caused it.
 *
 * The waits are taken from the last to the first. Each has its own length to charge, and what later
 * ones have passed back to it. It splits that between the late rank's delay and that rank's own
 * waits. So the costs of all causes add up to all the waiting, but for that in polls. */
#pragma once

#include "analysis/diagnosis/waits.h"

typedef enum {
    WEFT_CAUSE_WORK,  /* A rank spends longer in one place. */
    WEFT_CAUSE_CHAIN, /* Ranks go one after the other, and each holds up the next. */
} WeftCauseKind;

/* Its ledgers are sorted, and hold cost. */
typedef struct {
    WeftCauseKind kind;
    double cost;            /* in ticks, summed over ranks */
    double passed_on;       /* The part of that which other ranks than the first to wait have. */
    double wrong_order;     /* The part while another message was there to take. */
    WeftLedger culprits;    /* By process, with the step that is to blame. */
    WeftLedger waiters;     /* By process, of the first to wait. */
    WeftLedger places;      /* Where those wait. */
    WeftInstance victim;    /* The wait for the first culprit's worst step. */
    WeftWaitKind wait_kind; /* The dearest. */
    guint32 chain_length;   /* in ranks */
} WeftCause;

/* An array of WeftCause, the dearest first. */
GArray *weft_causes_find(const WeftWaits *waits, const guint8 *roles, WeftProgress *progress);
GArray *weft_causes_pass(WeftTape *tape, GArray *causes);

/* Work outside any named region is known by the next MPI call. Without a location for other work.
 */
WeftInstance weft_causes_find_landmark(const WeftModel *model, const guint8 *roles,
                                       WeftInstance work);
