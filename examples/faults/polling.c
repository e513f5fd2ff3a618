/* Odd ranks spin in MPI_Iprobe until their message comes. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S + (world.rank % 2 ? 0 : EXTRA_S));
        for (int is_there = world.rank % 2 == 0; !is_there;)
            MPI_Iprobe(world.partner, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
        if (world.rank % 2)
            MPI_Recv(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Send(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD);
    }
    return finish(world, ITERATIONS * EXTRA_S * world.n_pairs);
}
