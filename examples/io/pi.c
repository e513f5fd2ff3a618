/* Integrates 4 / (1 + x²) from 0 to 1, which is pi. After each round every rank writes its part so
 * far into one file with MPI-IO, and at the end rank 0 puts the result in front.
 *
 *   pi [MILLIONS OF INTERVALS] */
#include "../patterns/example.h"

#include <math.h>

#define TOLERANCE 1e-9

enum {
    N_ROUNDS = 50,
    MILLION = 1000000,
    USUAL_MILLIONS = 200,
};

static double
integrate(long first, long stride, long n_intervals)
{
    const double width = 1.0 / (double)n_intervals;
    double sum = 0;

    for (long interval = first; interval < n_intervals; interval += stride) {
        const double x = ((double)interval + 0.5) * width;

        sum += 4 / (1 + x * x);
    }
    return sum * width;
}

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const long n_intervals = (argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_MILLIONS) * MILLION;
    const double begin = MPI_Wtime();
    double part = 0;
    double pi = 0;
    double stored = 0;

    require(n_intervals > 0, "The argument is a number of millions.");

    MPI_File file = create_file("pi.dat");
    for (long round = 0; round < N_ROUNDS; round++) {
        const long place = round * world.n_ranks + world.rank;

        part += integrate(place, (long)N_ROUNDS * world.n_ranks, n_intervals);
        MPI_File_write_at_all(file, (1 + place) * (MPI_Offset)sizeof part, &part, 1, MPI_DOUBLE,
                              MPI_STATUS_IGNORE);
    }
    MPI_Reduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (world.rank == 0) {
        MPI_File_write_at(file, 0, &pi, 1, MPI_DOUBLE, MPI_STATUS_IGNORE);
        MPI_File_read_at(file, 0, &stored, 1, MPI_DOUBLE, MPI_STATUS_IGNORE);
    }
    MPI_File_close(&file);
    if (world.rank == 0)
        printf("seconds %.6f\n", MPI_Wtime() - begin);
    return finish(world, world.rank > 0 || fabs(stored - 4 * atan(1)) < TOLERANCE, "pi");
}
