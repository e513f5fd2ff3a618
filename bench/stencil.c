/* A five-point stencil on a square grid of ranks with open borders. Its argument is the number of
 * steps. It is the program by which compressed traces are compared. */
#include <mpi.h>
#include <stdlib.h>

enum {
    N_NEIGHBOURS = 4,
    EDGE_CELLS = 64,
};

int
main(int argc, char **argv)
{
    static double edges[N_NEIGHBOURS][EDGE_CELLS];
    static double halos[N_NEIGHBOURS][EDGE_CELLS];
    const long n_steps = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    int neighbours[N_NEIGHBOURS];
    int n_neighbours = 0;
    int side = 1;
    int rank;
    int n_ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
    while (side * side < n_ranks)
        side++;
    if (rank >= side)
        neighbours[n_neighbours++] = rank - side;
    if (rank + side < n_ranks)
        neighbours[n_neighbours++] = rank + side;
    if (rank % side > 0)
        neighbours[n_neighbours++] = rank - 1;
    if (rank % side < side - 1 && rank + 1 < n_ranks)
        neighbours[n_neighbours++] = rank + 1;

    for (long step = 0; step < n_steps; step++) {
        MPI_Request requests[2 * N_NEIGHBOURS];
        double change = 0;

        for (int i = 0; i < n_neighbours; i++)
            MPI_Irecv(halos[i], EDGE_CELLS, MPI_DOUBLE, neighbours[i], 0, MPI_COMM_WORLD,
                      &requests[i]);
        for (int i = 0; i < n_neighbours; i++)
            MPI_Isend(edges[i], EDGE_CELLS, MPI_DOUBLE, neighbours[i], 0, MPI_COMM_WORLD,
                      &requests[n_neighbours + i]);
        MPI_Waitall(2 * n_neighbours, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < n_neighbours; i++) {
            for (int cell = 0; cell < EDGE_CELLS; cell++) {
                edges[i][cell] = (edges[i][cell] + halos[i][cell] + rank) / 2;
                change += edges[i][cell];
            }
        }
        MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
