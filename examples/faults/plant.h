/* Each program here has one fault of a known size, for `weft report` to find. It prints that size
 * as the seconds that the fault costs, summed over ranks. Run them on four ranks. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <time.h>

#define USUAL_S 0.02
#define EXTRA_S 0.06

enum {
    ITERATIONS = 12,
};

typedef struct {
    int rank;
    int size;
    int partner; /* An even rank and the next make a pair. MPI_PROC_NULL without one. */
    int n_pairs;
} World;

static inline World
start(void)
{
    World world;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
    world.partner = (world.rank ^ 1) < world.size ? world.rank ^ 1 : MPI_PROC_NULL;
    world.n_pairs = world.size / 2;
    MPI_Barrier(MPI_COMM_WORLD);
    return world;
}

/* It sleeps, so that it takes as long on a machine with fewer cores than ranks. */
static inline void
work(double seconds)
{
    nanosleep(&(struct timespec){0, (long)(seconds * 1e9)}, NULL);
}

static inline int
finish(World world, double cost_s)
{
    if (world.rank == 0)
        printf("planted: %.6f s\n", cost_s);
    MPI_Finalize();
    return 0;
}
