/* What holds back the completion of one operation. */
#pragma once

#include "base/collective-cost.h"
#include "instrument/mpi/slow/link.h"
#include "instrument/mpi/slow/peers.h"

typedef struct {
    WeftHandleEntry entry; /* of its request, if it has one */
    WeftLinkTime due;      /* As far as that is known. */
    bool is_active;

    /* A receive learns it from the stamp of the message that it gets. */
    bool awaits_stamp;
    WeftPeers *peers;

    /* A collective learns it from a companion, which passes on when the ranks entered. */
    bool awaits_entries;
    MPI_Request companion;
    WeftLinkTime own_entry;
    WeftLinkTime last_entry;
    WeftCollectiveCost cost;

    /* What each start of a persistent request does. */
    bool is_persistent;
    bool is_send;
    int destination;
    int tag;
    uint64_t bytes;
} WeftSlowDelay;

/* For a collective that MPI has accepted, on all its ranks. It may block only if @is_blocking. */
void weft_delay_begin_collective(WeftSlowDelay *delay, WeftCollectiveRole role, int root,
                                 MPI_Comm comm, bool is_blocking);

/* For an operation that MPI has completed with that status: finds out when it is due. It blocks
 * only if it @may_block, and else may return false. */
bool weft_delay_settle(WeftSlowDelay *delay, const MPI_Status *status, bool may_block);
