#include "config.h"

#include "instrument/mpi/topology.h"

enum {
    /* As many as OTF2 can hold. */
    MAX_DIMENSIONS = UINT8_MAX,
};

static void
define_grid(MPI_Comm handle, WeftLocalComm comm)
{
    WeftGridDimension dimensions[MAX_DIMENSIONS];
    int sizes[MAX_DIMENSIONS];
    int periods[MAX_DIMENSIONS];
    int coordinates[MAX_DIMENSIONS];
    int count = 0;

    weft_mpi.Cartdim_get(handle, &count);
    if (count <= 0 || count > MAX_DIMENSIONS ||
        weft_mpi.Cart_get(handle, count, sizes, periods, coordinates) != MPI_SUCCESS)
        return;
    for (int i = 0; i < count; i++)
        dimensions[i] = (WeftGridDimension){(uint32_t)sizes[i], periods[i] != 0};

    WeftGridRecord record = {{.type = WEFT_RECORD_DEFINE_GRID}, comm, (uint32_t)count};
    weft_recorder_define(&record.head, sizeof record, dimensions,
                         (size_t)count * sizeof *dimensions);
}

void
weft_topology_define(MPI_Comm handle, WeftLocalComm comm)
{
    int kind = MPI_UNDEFINED;

    weft_mpi.Topo_test(handle, &kind);
    if (kind == MPI_CART)
        define_grid(handle, comm);
}
