/* Posts collectives. Nothing here reads an argument that MPI says to ignore: those of the root on
 * other ranks, and the count and type beside MPI_IN_PLACE. */
#pragma once

#include "instrument/mpi/call.h"

/* What goes to or comes from each rank. */
typedef struct {
    const void *buffer;
    MPI_Count count;
    const void
        *counts; /* If set, instead of the count: of int, or of MPI_Count if they are large. */
    bool are_large;
    MPI_Datatype type;
    const MPI_Datatype *types; /* if set, instead of the type */
} WeftData;

#define WEFT_COUNTS(counts) (counts), sizeof *(counts) > sizeof(int)
#define WEFT_EACH(buffer, count, type) (&(WeftData){buffer, count, NULL, false, type, NULL})
#define WEFT_LISTED(buffer, counts, type) (&(WeftData){buffer, 0, WEFT_COUNTS(counts), type, NULL})
#define WEFT_TYPED(buffer, counts, types)                                                          \
    (&(WeftData){buffer, 0, WEFT_COUNTS(counts), MPI_DATATYPE_NULL, types})

/* One that moves no data. */
void weft_mpi_post_operation(WeftMpiCall *call, WeftOperation operation, MPI_Comm handle);

/* The root has @many, for all ranks; each rank has @own. */
void weft_mpi_post_rooted(WeftMpiCall *call, WeftOperation operation, const WeftData *many,
                          const WeftData *own, int root, MPI_Comm handle);
void weft_mpi_post_exchange(WeftMpiCall *call, WeftOperation operation, const WeftData *send,
                            const WeftData *receive, MPI_Comm handle);
void weft_mpi_post_reduce_scatter(WeftMpiCall *call, WeftOperation operation, const WeftData *data,
                                  MPI_Comm handle);
void weft_mpi_post_scan(WeftMpiCall *call, WeftOperation operation, const WeftData *data,
                        MPI_Comm handle);
void weft_mpi_post_neighbourhood(WeftMpiCall *call, WeftOperation operation, const WeftData *send,
                                 const WeftData *receive, MPI_Comm handle);
