/* Requests under the slower network. A wait lets MPI complete them and then holds until they are
 * due. A test, or a wait for any or some, is not shown those that are not due yet. */
#pragma once

#include "instrument/mpi/slow/calls.h"

/* Takes @delay, which is on the heap. */
void weft_slow_track(MPI_Request request, WeftSlowDelay *delay);

/* These take the place of MPI's functions. A @flag is NULL for one that waits. */
int weft_slow_start(WeftSlowCall *slow, int count, MPI_Request *requests, bool is_single);
int weft_slow_one(WeftSlowCall *slow, MPI_Request *request, int *flag, MPI_Status *status);
int weft_slow_all(WeftSlowCall *slow, int count, MPI_Request *requests, int *flag,
                  MPI_Status *statuses);
int weft_slow_any(WeftSlowCall *slow, int count, MPI_Request *requests, int *position, int *flag,
                  MPI_Status *status);
int weft_slow_some(WeftSlowCall *slow, int count, MPI_Request *requests, int *n_done,
                   int *positions, MPI_Status *statuses, bool waits);
int weft_slow_get_status(WeftSlowCall *slow, MPI_Request request, int *flag, MPI_Status *status);
int weft_slow_free(WeftSlowCall *slow, MPI_Request *request);
