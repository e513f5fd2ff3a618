/* The start and end of a run under the slower network, or of one that is timed.
 *
 * A rank without the recorder would never take its part in what the slower network sends. So each
 * rank announces itself in the journals' folder before MPI_Init, and afterwards the first to look
 * decides for all whether they are complete. */
#pragma once

#include "instrument/mpi/slow/calls.h"

/* These take the place of MPI's functions. @required is NULL for MPI_Init. */
int weft_slow_init(WeftSlowCall *slow, int *argc, char ***argv, const int *required, int *provided);
int weft_slow_finalize(WeftSlowCall *slow);
