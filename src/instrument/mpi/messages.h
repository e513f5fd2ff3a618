/* Sends and receives. */
#pragma once

#include "instrument/mpi/call.h"

/* Sets the call's posting without writing it. */
void weft_mpi_describe_message(WeftMpiCall *call, WeftRecordType type, MPI_Count count,
                               MPI_Datatype datatype, int peer, int tag, MPI_Comm handle);

void weft_mpi_post_send(WeftMpiCall *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                        MPI_Comm handle);
void weft_mpi_post_receive(WeftMpiCall *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                           MPI_Comm handle);

/* The status to pass to MPI: the recorder needs one even where the program does not. */
static inline MPI_Status *
weft_mpi_keep_status(WeftMpiCall *call, MPI_Status *status)
{
    return status == MPI_STATUS_IGNORE ? &call->status : status;
}

/* The outcome of the blocking receive that the call posted. */
void weft_mpi_receive(WeftMpiCall *call, const MPI_Status *status);

/* @request is 0 for a blocking receive. */
void weft_mpi_write_received(WeftMpiCall *call, WeftLocalComm comm, const MPI_Status *status,
                             WeftRequestId request);

/* A message that was too long is taken all the same, and later ones pair only if it counts. */
static inline bool
weft_mpi_has_received(int error_class)
{
    return error_class == MPI_SUCCESS || error_class == MPI_ERR_TRUNCATE;
}
