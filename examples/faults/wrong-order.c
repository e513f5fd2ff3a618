/* Odd ranks wait for the second of two messages while the first is there. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double values[2] = {0};
    MPI_Request request;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S);
        if (world.rank % 2) {
            MPI_Recv(&values[1], 1, MPI_DOUBLE, world.partner, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            MPI_Recv(&values[0], 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        } else {
            MPI_Isend(&values[0], 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD, &request);
            work(EXTRA_S);
            MPI_Send(&values[1], 1, MPI_DOUBLE, world.partner, 1, MPI_COMM_WORLD);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
    }
    return finish(world, ITERATIONS * EXTRA_S * world.n_pairs);
}
