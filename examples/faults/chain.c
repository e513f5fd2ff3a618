/* Each rank starts its work only when the one before has finished. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        if (world.rank > 0)
            MPI_Recv(&value, 1, MPI_DOUBLE, world.rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        work(EXTRA_S);
        if (world.rank < world.size - 1)
            MPI_Send(&value, 1, MPI_DOUBLE, world.rank + 1, 0, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return finish(world, ITERATIONS * EXTRA_S * world.size * (world.size - 1));
}
