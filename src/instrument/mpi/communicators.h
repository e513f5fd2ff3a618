/* Follows the program's communicators. It never communicates: the journals say enough for the
 * converter to tell which ranks mean the same one. */
#pragma once

#include "instrument/mpi/call.h"

typedef struct {
    WeftLocalComm id; /* WEFT_NO_COMM if the rest is not known either. */
    int rank;
    int size;
    int n_peers; /* The size of the remote group, or of the only one. */
    bool is_inter;
} WeftComm;

/* One that was made where the recorder could not see it is defined on first use. */
WeftComm weft_mpi_find_comm(MPI_Comm handle);

void weft_mpi_start(WeftMpiCall *call);
void weft_mpi_finish(WeftMpiCall *call);

/* @parent is MPI_COMM_NULL if the members came from different ones. */
void weft_mpi_make_comm(WeftMpiCall *call, MPI_Comm parent, int tag, MPI_Comm made);

/* Asks MPI nothing about @made, which may not be ready. */
void weft_mpi_duplicate_comm(WeftMpiCall *call, MPI_Comm parent, MPI_Comm made);

/* The one that the call's posting names. */
void weft_mpi_destroy_comm(WeftMpiCall *call);
void weft_mpi_name_comm(WeftMpiCall *call, MPI_Comm handle, const char *name);

/* For the recorder's own attributes: MPI's null function is a symbol that the adapter may lack. */
MPI_Comm_copy_attr_function weft_mpi_refuse_copy;

/* For a persistent collective: how many there have been on that communicator, with it. */
uint32_t weft_mpi_add_lane(WeftLocalComm comm);
