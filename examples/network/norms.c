/* Scales a short vector to length 1 again and again, as an iterative solver does. It is bound by
 * latency: each step waits for a sum of one number.
 *
 *   norms [THOUSANDS OF STEPS] */
#include "../patterns/example.h"

#include <math.h>

#define TOLERANCE 1e-9

enum {
    THOUSAND = 1000,
    USUAL_THOUSANDS = 100,
    N_OWN = 2000,
};

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const long n_steps = (argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_THOUSANDS) * THOUSAND;
    static double vector[N_OWN];
    double squares = 0;

    for (int i = 0; i < N_OWN; i++)
        vector[i] = i + world.rank;
    for (long step = 0; step < n_steps; step++) {
        const double factor = step > 0 ? 1 / sqrt(squares) : 1;

        squares = 0;
        for (int i = 0; i < N_OWN; i++) {
            vector[i] *= factor;
            squares += vector[i] * vector[i];
        }
        MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return finish(world, fabs(squares - 1) < TOLERANCE, "norms");
}
