/* In the last iteration, rank 0 asks for a tag that nobody sends. It hangs until it is killed. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S);
        MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, world.partner, 0, world.partner,
                             world.rank == 0 && i == ITERATIONS - 1, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return finish(world, 0);
}
