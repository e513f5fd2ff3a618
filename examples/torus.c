/* Halos on a torus of three dimensions, swapped one dimension after the other. Each plane then sums
 * a value, and one rank reports to rank 0 across the torus, which the topology view marks.
 *
 *   weft record -o torus -- mpirun -n 27 examples/torus
 *   weft export torus --view topology -o torus.mp4 */
#define _POSIX_C_SOURCE 200809L

#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum {
    N_DIMENSIONS = 3,
    HALO_CELLS = 4096,
    N_STEPS = 4,
    WORK_MS = 40,
    REPORT_TAG = 9,
};

static void
work(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void
swap(MPI_Comm torus, int dimension, long work_ms)
{
    static double halos[2][HALO_CELLS];
    static double borders[2][HALO_CELLS];
    const int count = HALO_CELLS >> 3 * dimension;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    int neighbours[2];

    MPI_Cart_shift(torus, dimension, 1, &neighbours[0], &neighbours[1]);
    for (int side = 0; side < 2; side++) {
        MPI_Irecv(halos[side], count, MPI_DOUBLE, neighbours[side], side ^ 1, torus,
                  &requests[side]);
        MPI_Isend(borders[side], count, MPI_DOUBLE, neighbours[side], side, torus,
                  &requests[2 + side]);
    }
    work(work_ms);
    MPI_Waitall(4, requests, statuses);
    work(WORK_MS / 2);
}

int
main(int argc, char **argv)
{
    const int periods[N_DIMENSIONS] = {1, 1, 1};
    const int kept[N_DIMENSIONS] = {1, 0, 1};
    int sizes[N_DIMENSIONS] = {0};
    int n_ranks;
    int rank;
    MPI_Comm torus;
    MPI_Comm plane;

    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
    MPI_Dims_create(n_ranks, N_DIMENSIONS, sizes);
    MPI_Cart_create(MPI_COMM_WORLD, N_DIMENSIONS, sizes, periods, 0, &torus);
    MPI_Comm_set_name(torus, "torus");
    MPI_Comm_rank(torus, &rank);
    MPI_Cart_sub(torus, kept, &plane);

    for (int step = 0; step < N_STEPS; step++) {
        double sum = rank;

        for (int dimension = 0; dimension < N_DIMENSIONS; dimension++)
            swap(torus, dimension, WORK_MS + (rank == n_ranks / 2 ? WORK_MS / 2 : 0));
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, plane);
        if (rank > 0 && rank == n_ranks - 1)
            MPI_Send(&sum, 1, MPI_DOUBLE, 0, REPORT_TAG, torus);
        work(WORK_MS / 2);
        if (rank == 0 && n_ranks > 1)
            MPI_Recv(&sum, 1, MPI_DOUBLE, MPI_ANY_SOURCE, REPORT_TAG, torus, MPI_STATUS_IGNORE);
    }

    if (rank == 0)
        printf("%d steps on a torus of %d x %d x %d ranks\n", N_STEPS, sizes[0], sizes[1],
               sizes[2]);
    MPI_Comm_free(&plane);
    MPI_Comm_free(&torus);
    MPI_Finalize();
    return 0;
}
