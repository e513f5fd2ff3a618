/* All wait in a collective for the last rank, which works longer. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S + (world.rank == world.size - 1 ? EXTRA_S : 0));
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return finish(world, ITERATIONS * EXTRA_S * (world.size - 1));
}
