#pragma once

#include "instrument/mpi/call.h"

/* Records the topology that @handle has, if any, as that of @comm. */
void weft_topology_define(MPI_Comm handle, WeftLocalComm comm);
