/* Pairs of ranks pass an array one element at a time. The cost depends on the machine, so it is
 * timed. */
#include "plant.h"

enum {
    ELEMENTS = 40000,
};

int
main(void)
{
    const World world = start();
    double value = 0;
    double spent_s = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S);
        spent_s -= MPI_Wtime();
        for (int element = 0; element < ELEMENTS; element++) {
            if (world.rank % 2 == i % 2)
                MPI_Recv(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
            else
                MPI_Send(&value, 1, MPI_DOUBLE, world.partner, 0, MPI_COMM_WORLD);
        }
        spent_s += MPI_Wtime();
    }
    MPI_Allreduce(MPI_IN_PLACE, &spent_s, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return finish(world, spent_s);
}
