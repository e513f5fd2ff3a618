#include "config.h"

#include "instrument/mpi/topology.h"

#include <stdlib.h>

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

WeftDegrees
weft_topology_get_degrees(MPI_Comm handle)
{
    WeftDegrees degrees = {0};
    int kind = MPI_UNDEFINED;
    int number = 0;

    weft_mpi.Topo_test(handle, &kind);
    if (kind == MPI_CART) {
        weft_mpi.Cartdim_get(handle, &number);
        degrees = (WeftDegrees){2 * number, 2 * number, true};
    } else if (kind == MPI_GRAPH) {
        weft_mpi.Comm_rank(handle, &number);
        weft_mpi.Graph_neighbors_count(handle, number, &degrees.in);
        degrees.out = degrees.in;
    } else if (kind == MPI_DIST_GRAPH) {
        weft_mpi.Dist_graph_neighbors_count(handle, &degrees.in, &degrees.out, &number);
    }
    return degrees;
}

bool
weft_topology_has_grid_neighbour(MPI_Comm handle, int position)
{
    int neighbours[2] = {MPI_PROC_NULL, MPI_PROC_NULL};

    weft_mpi.Cart_shift(handle, position / 2, 1, &neighbours[0], &neighbours[1]);
    return neighbours[position % 2] != MPI_PROC_NULL;
}

static void
define_neighbours(MPI_Comm handle, WeftLocalComm comm, int kind)
{
    const WeftDegrees degrees = weft_topology_get_degrees(handle);
    /* The destinations and the sources, each followed by their weights. */
    int *ranks = calloc(2 * ((size_t)degrees.out + (size_t)degrees.in) + 1, sizeof *ranks);
    int rank = 0;

    if (!ranks)
        return;

    int *sources = ranks + 2 * (size_t)degrees.out;
    weft_mpi.Comm_rank(handle, &rank);
    if (kind == MPI_GRAPH)
        weft_mpi.Graph_neighbors(handle, rank, degrees.out, ranks);
    else
        weft_mpi.Dist_graph_neighbors(handle, degrees.in, sources, sources + degrees.in,
                                      degrees.out, ranks, ranks + degrees.out);

    WeftNeighboursRecord record = {
        {.type = WEFT_RECORD_DEFINE_NEIGHBOURS}, comm, (uint32_t)degrees.out};
    weft_recorder_define(&record.head, sizeof record, ranks, (size_t)degrees.out * sizeof *ranks);
    free(ranks);
}

void
weft_topology_define(MPI_Comm handle, WeftLocalComm comm)
{
    int kind = MPI_UNDEFINED;

    weft_mpi.Topo_test(handle, &kind);
    if (kind == MPI_CART)
        define_grid(handle, comm);
    else if (kind == MPI_GRAPH || kind == MPI_DIST_GRAPH)
        define_neighbours(handle, comm, kind);
}
