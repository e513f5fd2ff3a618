#pragma once

#include "instrument/mpi/call.h"

/* A datatype as text, from which it can be made again: a basic type is its size, and any other is
 * its constructor with the integers, addresses and types that MPI_Type_get_contents gives, as in
 * "vector(4 2 8;;4)". NULL if it is too large. Free it. */
char *weft_shape_dup(MPI_Datatype type);
