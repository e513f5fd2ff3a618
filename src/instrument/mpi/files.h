/* MPI-IO. */
#pragma once

#include "instrument/mpi/call.h"

void weft_mpi_open_file(WeftMpiCall *call, MPI_Comm comm, const char *name, int mode,
                        MPI_File handle);
void weft_mpi_close_file(WeftMpiCall *call, MPI_File handle);
void weft_mpi_set_view(WeftMpiCall *call, MPI_File handle, MPI_Offset displacement,
                       MPI_Datatype element, MPI_Datatype layout);

void weft_mpi_delete_file(WeftMpiCall *call, const char *name);

/* Both tell which file a call is about, and what it sets there. */
void weft_mpi_write_file_argument(WeftMpiCall *call, MPI_File handle, MPI_Offset argument);
void weft_mpi_write_seek(WeftMpiCall *call, MPI_File handle, MPI_Offset offset, int whence);

/* @offset counts elements of the view, and is negative if it is not known. */
void weft_mpi_seek_shared(MPI_File handle, MPI_Offset offset);

/* @offset is NULL for an access at a file pointer. */
void weft_mpi_post_access(WeftMpiCall *call, WeftFileFlags flags, MPI_File handle,
                          const MPI_Offset *offset, MPI_Count count, MPI_Datatype type);
void weft_mpi_end_access(WeftMpiCall *call, const MPI_Status *status);
void weft_mpi_begin_split_access(WeftMpiCall *call, MPI_File handle);
void weft_mpi_end_split_access(WeftMpiCall *call, MPI_File handle, const MPI_Status *status);

void weft_mpi_write_accessed(WeftMpiCall *call, const WeftAccessRecord *access,
                             const MPI_Status *status, WeftRequestId request);
