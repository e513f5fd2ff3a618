/* Both ranks of a pair send first. With a larger message this would hang. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(EXTRA_S);
        MPI_Send(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD);
        MPI_Recv(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return finish(world, 0);
}
