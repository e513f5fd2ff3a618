/* The requests of the sends are never completed. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    static double values[ITERATIONS];
    MPI_Request requests[ITERATIONS];

    for (int i = 0; i < ITERATIONS; i++) {
        work(EXTRA_S);
        MPI_Isend(&values[i], 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Recv(&(double){0}, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return finish(world, 0);
}
