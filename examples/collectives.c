/* A tour of the collectives. Ranks come to each at different times, so that they can be seen to
 * arrive and wait. Watch it event by event:
 *
 *   weft record -o tour -- mpirun -n 6 examples/collectives
 *   weft export tour --view animation --pace events --duration 90s -o tour.mp4 */
#define _POSIX_C_SOURCE 200809L

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BLOCK = 16384,
    PAUSE_MS = 30,
    STAGGER_MS = 8,
};

typedef struct {
    int rank;
    int size;
    int n_stops;
    double *out;
    double *in;
    int *counts; /* Uneven ones, by rank. */
    int *own_counts;
    int *offsets;
} Tour;

static void
work(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

/* Another rank is the last at each stop. */
static void
walk(Tour *tour)
{
    work(PAUSE_MS + (tour->rank + tour->n_stops++) % tour->size * STAGGER_MS * 6 / tour->size);
}

static void
visit_rooted(Tour *tour, MPI_Comm world)
{
    const int own = tour->counts[tour->rank];

    walk(tour);
    MPI_Bcast(tour->in, BLOCK, MPI_DOUBLE, 0, world);
    walk(tour);
    MPI_Scatter(tour->out, BLOCK, MPI_DOUBLE, tour->in, BLOCK, MPI_DOUBLE, 0, world);
    walk(tour);
    MPI_Scatterv(tour->out, tour->counts, tour->offsets, MPI_DOUBLE, tour->in, own, MPI_DOUBLE, 0,
                 world);
    walk(tour);
    MPI_Gather(tour->out, BLOCK, MPI_DOUBLE, tour->in, BLOCK, MPI_DOUBLE, 0, world);
    walk(tour);
    MPI_Gatherv(tour->out, own, MPI_DOUBLE, tour->in, tour->counts, tour->offsets, MPI_DOUBLE, 0,
                world);
    walk(tour);
    MPI_Reduce(tour->out, tour->in, BLOCK, MPI_DOUBLE, MPI_SUM, 0, world);
}

static void
visit_mutual(Tour *tour, MPI_Comm world)
{
    const int own = tour->counts[tour->rank];

    walk(tour);
    MPI_Allreduce(tour->out, tour->in, BLOCK, MPI_DOUBLE, MPI_SUM, world);
    walk(tour);
    MPI_Allgather(tour->out, BLOCK, MPI_DOUBLE, tour->in, BLOCK, MPI_DOUBLE, world);
    walk(tour);
    MPI_Allgatherv(tour->out, own, MPI_DOUBLE, tour->in, tour->counts, tour->offsets, MPI_DOUBLE,
                   world);
    walk(tour);
    MPI_Alltoall(tour->out, BLOCK, MPI_DOUBLE, tour->in, BLOCK, MPI_DOUBLE, world);
    walk(tour);
    MPI_Alltoallv(tour->out, tour->counts, tour->offsets, MPI_DOUBLE, tour->in, tour->own_counts,
                  tour->offsets, MPI_DOUBLE, world);
    walk(tour);
    MPI_Reduce_scatter(tour->out, tour->in, tour->counts, MPI_DOUBLE, MPI_SUM, world);
    walk(tour);
    MPI_Scan(tour->out, tour->in, BLOCK, MPI_DOUBLE, MPI_SUM, world);
    walk(tour);
    MPI_Exscan(tour->out, tour->in, BLOCK, MPI_DOUBLE, MPI_SUM, world);
}

static void
visit_others(Tour *tour, MPI_Comm world)
{
    MPI_Request request;
    MPI_Comm ring;
    MPI_Comm half;

    walk(tour);
    MPI_Iallreduce(tour->out, tour->in, BLOCK, MPI_DOUBLE, MPI_SUM, world, &request);
    work(PAUSE_MS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Cart_create(world, 1, &tour->size, (const int[]){1}, 0, &ring);
    MPI_Comm_set_name(ring, "ring");
    walk(tour);
    MPI_Neighbor_alltoall(tour->out, BLOCK, MPI_DOUBLE, tour->in, BLOCK, MPI_DOUBLE, ring);

    MPI_Comm_split(world, tour->rank % 2, tour->rank, &half);
    walk(tour);
    if (tour->rank % 2)
        MPI_Barrier(half);
    else
        MPI_Allreduce(tour->out, tour->in, BLOCK, MPI_DOUBLE, MPI_SUM, half);
    work(PAUSE_MS);
    MPI_Comm_free(&half);
    MPI_Comm_free(&ring);
}

int
main(int argc, char **argv)
{
    Tour tour = {0};

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &tour.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &tour.size);

    const size_t size = (size_t)tour.size;
    double *buffers = calloc(2 * (size + 1) * BLOCK, sizeof *buffers);
    int *numbers = calloc(3 * size, sizeof *numbers);
    if (!buffers || !numbers)
        abort();
    tour =
        (Tour){tour.rank,      tour.size,         0, buffers, buffers + (size + 1) * BLOCK, numbers,
               numbers + size, numbers + 2 * size};
    for (int rank = 0; rank < tour.size; rank++) {
        tour.counts[rank] = BLOCK >> (rank % 4 * 4);
        tour.own_counts[rank] = BLOCK >> (tour.rank % 4 * 4);
        tour.offsets[rank] = rank * BLOCK;
    }

    walk(&tour);
    MPI_Barrier(MPI_COMM_WORLD);
    visit_rooted(&tour, MPI_COMM_WORLD);
    visit_mutual(&tour, MPI_COMM_WORLD);
    visit_others(&tour, MPI_COMM_WORLD);
    if (tour.rank == 0)
        printf("%d stops on %d ranks\n", tour.n_stops, tour.size);
    free(numbers);
    free(buffers);
    MPI_Finalize();
    return 0;
}
