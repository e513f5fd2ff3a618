/* A grid of ranks that swap halos, as a stencil code does. One rank has more work than the others,
 * and its delay spreads from neighbour to neighbour until an Allreduce collects it.
 *
 * The work is a sleep, so that the picture is the same with fewer cores than ranks. */
#define _POSIX_C_SOURCE 200809L

#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum {
    N_DIMENSIONS = 2,
    N_NEIGHBOURS = 2 * N_DIMENSIONS,
    HALO_CELLS = 256,
    N_STEPS = 12,
    STEPS_PER_CHECK = 4,
    INTERIOR_MS = 30,
    BORDER_MS = 14,
    EXTRA_MS = 28,
};

static void
work(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void
step(MPI_Comm grid, const int neighbours[N_NEIGHBOURS], long interior_ms)
{
    static double halos[N_NEIGHBOURS][HALO_CELLS];
    static double borders[N_NEIGHBOURS][HALO_CELLS];
    MPI_Request requests[2 * N_NEIGHBOURS];
    MPI_Status statuses[2 * N_NEIGHBOURS];

    /* What leaves on one side arrives on the opposite one. */
    for (int side = 0; side < N_NEIGHBOURS; side++) {
        MPI_Irecv(halos[side], HALO_CELLS, MPI_DOUBLE, neighbours[side], side ^ 1, grid,
                  &requests[side]);
        MPI_Isend(borders[side], HALO_CELLS, MPI_DOUBLE, neighbours[side], side, grid,
                  &requests[N_NEIGHBOURS + side]);
    }
    work(interior_ms);
    MPI_Waitall(2 * N_NEIGHBOURS, requests, statuses);
    work(BORDER_MS);
}

int
main(int argc, char **argv)
{
    const int periods[N_DIMENSIONS] = {0, 0};
    int sizes[N_DIMENSIONS] = {0, 0};
    int neighbours[N_NEIGHBOURS];
    int n_ranks;
    int rank;
    MPI_Comm grid;

    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
    MPI_Dims_create(n_ranks, N_DIMENSIONS, sizes);
    MPI_Cart_create(MPI_COMM_WORLD, N_DIMENSIONS, sizes, periods, 0, &grid);
    MPI_Comm_set_name(grid, "grid");
    MPI_Comm_rank(grid, &rank);
    for (int side = 0; side < N_NEIGHBOURS; side += 2)
        MPI_Cart_shift(grid, side / 2, 1, &neighbours[side], &neighbours[side + 1]);

    for (int done = 1; done <= N_STEPS; done++) {
        double residual = 1.0 / done;

        step(grid, neighbours, INTERIOR_MS + rank % 3 * 2 + (rank == n_ranks / 3 ? EXTRA_MS : 0));
        if (done % STEPS_PER_CHECK == 0)
            MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_MAX, grid);
    }

    if (rank == 0)
        printf("%d steps on a grid of %d x %d ranks\n", N_STEPS, sizes[0], sizes[1]);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
