/* Zooms into the Mandelbrot set, and prints how bright the frames are. It is slower than it should
 * be, and docs/tutorial.md finds out why. */
#include <complex.h>
#include <mpi.h>
#include <stdio.h>

enum {
    SIDE = 400,
    N_FRAMES = 12,
    MAX_STEPS = 500,
};

static int
owns(int rank, int n_ranks, int row)
{
    return row * n_ranks / SIDE == rank;
}

static __attribute__((noinline)) long
draw_row(int row, double width)
{
    long brightness = 0;

    for (int column = 0; column < SIDE; column++) {
        const double complex point = -0.2 + width * (column - SIDE / 2.0) / SIDE +
                                     (0.8 + width * (row - SIDE / 2.0) / SIDE) * I;
        double complex z = 0;

        for (int step = 0; step < MAX_STEPS && creal(z * conj(z)) < 4; step++, brightness++)
            z = z * z + point;
    }
    return brightness;
}

int
main(int argc, char **argv)
{
    int rank;
    int n_ranks;
    long total = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
    for (int frame = 0; frame < N_FRAMES; frame++) {
        long brightness = 0;

        for (int row = 0; row < SIDE; row++) {
            if (owns(rank, n_ranks, row))
                brightness += draw_row(row, 1.6 - 0.05 * frame);
        }
        MPI_Allreduce(MPI_IN_PLACE, &brightness, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
        total += brightness;
    }
    if (rank == 0)
        printf("brightness %ld\n", total);
    return MPI_Finalize();
}
