/* Does the same each time it runs, with all that must last from one turn at packing to the next:
 * open phases, pauses, transfers that complete much later, and a call larger than a segment. It
 * traps on arithmetic, and fails if anything has touched errno.
 *
 *   long-run STEPS */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <mpi.h>
#include <stdlib.h>
#include <weft.h>

enum {
    N_REQUESTS = 12000,
    STEPS_PER_EPOCH = 1700,
};

static void
mark(void)
{
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    errno = EDOM;
    weft_marker("step");
    if (errno != EDOM)
        abort();
    fedisableexcept(FE_ALL_EXCEPT);
}

static void
wait_for_many(int next, int previous)
{
    static MPI_Request requests[N_REQUESTS];

    for (int i = 0; i < N_REQUESTS; i += 2) {
        MPI_Irecv(NULL, 0, MPI_INT, previous, 1, MPI_COMM_WORLD, &requests[i]);
        MPI_Isend(NULL, 0, MPI_INT, next, 1, MPI_COMM_WORLD, &requests[i + 1]);
    }
    MPI_Waitall(N_REQUESTS, requests, MPI_STATUSES_IGNORE);
}

int
main(int argc, char **argv)
{
    const long n_steps = strtol(argv[1], NULL, 10);
    int values[2] = {0};
    int *shared;
    int rank;
    int size;
    MPI_Win window;

    mark();
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_allocate(sizeof *shared, sizeof *shared, MPI_INFO_NULL, MPI_COMM_WORLD, &shared,
                     &window);
    MPI_Win_fence(0, window);
    weft_phase_begin("all");
    for (long step = 0; step < n_steps; step++) {
        if (step % STEPS_PER_EPOCH == 0) {
            MPI_Win_fence(0, window);
            MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window);
        }
        if (step % (STEPS_PER_EPOCH * 3) == 100)
            MPI_Pcontrol(0);
        if (step % (STEPS_PER_EPOCH * 3) == 110)
            MPI_Pcontrol(1);
        mark();
        MPI_Sendrecv(&values[0], 1, MPI_INT, (rank + 1) % size, 0, &values[1], 1, MPI_INT,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Bcast(values, 1 + (int)(step % 2), MPI_INT, (int)(step % size), MPI_COMM_WORLD);
        if (step == 3000)
            wait_for_many((rank + 1) % size, (rank + size - 1) % size);
    }
    weft_phase_end();
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
