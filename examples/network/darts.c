/* Throws darts at a quarter of a circle. It is bound by computation: the ranks talk only at the
 * end.
 *
 *   darts [MILLIONS OF THROWS] */
#include "../patterns/example.h"

#include <math.h>
#include <stdint.h>

#define TOLERANCE 0.01

enum {
    MILLION = 1000000,
    USUAL_MILLIONS = 300,
};

/* From 0 to 1, by a linear congruence. */
static double
draw(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (double)(*state >> 11) * 0x1p-53;
}

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const long n_throws = (argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_MILLIONS) * MILLION;
    uint64_t state = (uint64_t)world.rank;
    long n_hits = 0;

    for (long dart = world.rank; dart < n_throws; dart += world.n_ranks) {
        const double x = draw(&state);
        const double y = draw(&state);

        n_hits += x * x + y * y < 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, &n_hits, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    return finish(world, fabs((double)n_hits / (double)n_throws - atan(1)) < TOLERANCE, "darts");
}
