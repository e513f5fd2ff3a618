/* All wait for the root of a broadcast, which works longer. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S + (world.rank == 0 ? EXTRA_S : 0));
        MPI_Bcast(&value, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    return finish(world, ITERATIONS * EXTRA_S * (world.size - 1));
}
