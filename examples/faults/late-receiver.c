/* Even ranks cannot finish their synchronous sends, since odd ones work longer. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S + (world.rank % 2 ? EXTRA_S : 0));
        if (world.rank % 2)
            MPI_Recv(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Ssend(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD);
    }
    return finish(world, ITERATIONS * EXTRA_S * world.n_pairs);
}
