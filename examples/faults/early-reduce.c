/* The root of a reduction waits for the others, which work longer. */
#include "plant.h"

int
main(void)
{
    const World world = start();
    double value = 0;
    double sum = 0;

    for (int i = 0; i < ITERATIONS; i++) {
        work(USUAL_S + (world.rank == 0 ? 0 : EXTRA_S));
        MPI_Reduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    }
    return finish(world, ITERATIONS * EXTRA_S);
}
