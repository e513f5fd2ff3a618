#pragma once

#include "instrument/mpi/call.h"

/* Records the topology that @handle has, if any, as that of @comm. */
void weft_topology_define(MPI_Comm handle, WeftLocalComm comm);

/* How many neighbours this rank has. */
typedef struct {
    int in;
    int out;
    bool is_grid;
} WeftDegrees;

WeftDegrees weft_topology_get_degrees(MPI_Comm handle);

/* A grid's neighbours are the lower and the upper one of each dimension in turn. */
bool weft_topology_has_grid_neighbour(MPI_Comm handle, int position);
