/* Requests and matched messages, from their start to their end. */
#pragma once

#include "instrument/mpi/call.h"

/* Gives an id to the posting that was just written, or 0 if there was none. */
WeftRequestId weft_mpi_start_request(WeftMpiCall *call);

/* Makes a request of what the call posted. */
void weft_mpi_track_request(WeftMpiCall *call, const MPI_Request *handle);

void weft_mpi_prepare_send(WeftMpiCall *call, WeftSendMode mode, MPI_Count count, MPI_Datatype type,
                           int peer, int tag, MPI_Comm comm, const MPI_Request *handle);
void weft_mpi_prepare_receive(WeftMpiCall *call, MPI_Count count, MPI_Datatype type, int peer,
                              int tag, MPI_Comm comm, const MPI_Request *handle);
void weft_mpi_prepare_collective(WeftMpiCall *call, const MPI_Request *handle);

/* Each call that claims requests ends with one of the functions that release them. */
void weft_mpi_claim_requests(WeftMpiCall *call, int count, const MPI_Request *handles);
void weft_mpi_await(WeftMpiCall *call, int count, const MPI_Request *handles);
void weft_mpi_claim_for_freeing(WeftMpiCall *call, const MPI_Request *handle);
MPI_Status *weft_mpi_keep_statuses(WeftMpiCall *call, MPI_Status *statuses);

/* These release. A @position or @flag is NULL where the MPI function has none. */
void weft_mpi_release_requests(WeftMpiCall *call);
void weft_mpi_start_requests(WeftMpiCall *call, const MPI_Request *handles);
void weft_mpi_complete_one(WeftMpiCall *call, const MPI_Request *handles, const int *position,
                           const int *flag, const MPI_Status *status);
void weft_mpi_complete_all(WeftMpiCall *call, const MPI_Request *handles, const int *flag,
                           const MPI_Status *statuses);
void weft_mpi_complete_some(WeftMpiCall *call, const MPI_Request *handles, const int *n_done,
                            const int *positions, const MPI_Status *statuses);
void weft_mpi_free_request(WeftMpiCall *call);

/* Until then no status is asked whether it was cancelled. */
void weft_mpi_expect_cancellations(void);

/* A matched probe fixes the order of its message, so it starts the receive's request. */
void weft_mpi_track_message(WeftMpiCall *call, const MPI_Message *handle);
void weft_mpi_claim_message(WeftMpiCall *call, const MPI_Message *handle);
void weft_mpi_end_message(WeftMpiCall *call, const MPI_Status *status);
void weft_mpi_pass_message(WeftMpiCall *call, const MPI_Request *handle);

/* Before a call that is recorded: each receive that was posted unseen and is still pending gets its
 * place before those that follow. */
void weft_mpi_reveal_receives(WeftMpiCall *call, WeftNanoseconds time);
