/* One-sided communication. */
#pragma once

#include "instrument/mpi/call.h"

/* So that MPI_PROC_NULL is not taken for WEFT_ANY. */
#define WEFT_PEER(rank) ((rank) < 0 ? WEFT_NOBODY : (rank))

void weft_mpi_make_window(WeftMpiCall *call, MPI_Comm comm, MPI_Win handle);

/* The data are those that leave, or with @only_fetches those that come back. */
void weft_mpi_post_transfer(WeftMpiCall *call, WeftTransferKind kind, MPI_Count count,
                            MPI_Datatype type, bool only_fetches, int peer, MPI_Win handle);

/* @peer is WEFT_ANY for an action on all. */
void weft_mpi_post_window_action(WeftMpiCall *call, WeftWindowAction action, int peer,
                                 MPI_Win handle);

/* MPI_Win_post and MPI_Win_start. */
void weft_mpi_post_epoch(WeftMpiCall *call, WeftWindowAction action, MPI_Group group,
                         MPI_Win handle);
