/* Where the threads of each process lose time.
 *
 * A cost is the time of all threads that wait, divided by the number of threads in their process.
 * So it is what the rank would gain, and compares with the cost of waiting in MPI. */
#pragma once

#include "analysis/diagnosis/waits.h"

/* Its ledgers are sorted. */
typedef struct {
    WeftLedger places;   /* Where threads wait, or where their master is meanwhile. */
    WeftLedger culprits; /* What the thread that they wait for does, by place. */
    double cost;
    double for_tasks; /* The part of that until there is a task to run, or one has ended. */
} WeftLoss;

typedef struct {
    /* Of WeftLoss, one for each parallel region, the dearest first. */
    GArray *imbalances;
    WeftLoss locks;
    WeftLoss overhead;    /* Forking, waking and joining, by parallel region. */
    WeftLoss small_teams; /* The threads that a team leaves out, by the same. */
    /* Its places are the stretches between parallel regions, each as the first step of the region
     * that follows it, or else as a step of its own. */
    WeftLoss serial;
    WeftLoss communicating;
    double waiting_for_ranks; /* The part of that in which the master itself waits. */
} WeftTeamwork;

WeftTeamwork weft_teamwork_find(const WeftWaits *waits, const guint8 *roles);
void weft_teamwork_clear(WeftTeamwork *teamwork);
void weft_teamwork_pass(WeftTape *tape, WeftTeamwork *teamwork);

/* The call that says most about a step: the innermost that is no barrier. */
WeftInstance weft_teamwork_find_construct(const WeftModel *model, WeftInstance instance);
