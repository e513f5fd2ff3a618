/* The slower network's versions of MPI's functions, which generate.awk makes of the `slow` lines in
 * functions.table. They stand between the recorder's wrappers and MPI, so a trace has the delays
 * inside its calls. Each lets MPI do the real work, and then holds back the completion. */
#pragma once

#include "instrument/mpi/slow/delay.h"

typedef struct {
    WeftFunction next;
    MPI_Request *request; /* That the call makes, or NULL if it blocks. */
    MPI_Status *status;
    MPI_Status own_status;
    WeftSlowDelay delay;
    bool is_probe;
    bool is_collective;
    WeftCollectiveRole role;
    int root;
    MPI_Comm comm;
} WeftSlowCall;

static inline MPI_Status *
weft_slow_keep_status(WeftSlowCall *slow, MPI_Status *status)
{
    slow->own_status.MPI_SOURCE = MPI_PROC_NULL;
    return slow->status = status == MPI_STATUS_IGNORE ? &slow->own_status : status;
}

/* These come before MPI's function, and weft_slow_end after it. */
void weft_slow_send(WeftSlowCall *slow, MPI_Count count, MPI_Datatype type, int peer, int tag,
                    MPI_Comm comm);
void weft_slow_receive(WeftSlowCall *slow, int peer, MPI_Comm comm);
void weft_slow_probe(WeftSlowCall *slow, int peer, MPI_Comm comm);
void weft_slow_prepare_send(WeftSlowCall *slow, MPI_Count count, MPI_Datatype type, int peer,
                            int tag, MPI_Comm comm);
void weft_slow_prepare_receive(WeftSlowCall *slow, int peer, MPI_Comm comm);
void weft_slow_collective(WeftSlowCall *slow, WeftOperation operation, int root, MPI_Comm comm);
int weft_slow_end(WeftSlowCall *slow, int result);

/* These take the place of MPI's function. */
int weft_slow_iprobe(WeftSlowCall *slow, int peer, int tag, MPI_Comm comm, int *flag,
                     MPI_Status *status);
int weft_slow_improbe(WeftSlowCall *slow, int peer, int tag, MPI_Comm comm, int *flag,
                      MPI_Message *message, MPI_Status *status);
