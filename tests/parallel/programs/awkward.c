/* Runs that a replay could hang on, or need much memory for.
 *
 *   awkward far|unsafe|slow|stuck|uneven|threaded|torn */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    N_FAR_ROUNDS = 12000,
    N_ROUNDS = 20,
    UNSAFE_COUNT = 512,
    SLOW_US = 400000,
    SETTLING_US = 300000,
    HEAD_START_US = 50000,
    LARGE_COUNT = 100000,
};

static int data[2][LARGE_COUNT];
static int rank;
static int size;

/* Which message a wildcard got is told only much later, and every round has a tag of its own. */
static void
wait_long(void)
{
    MPI_Request request;
    MPI_Comm copy;

    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Irecv(data[1], LARGE_COUNT, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copy, &request);
    for (int round = 0; round < N_FAR_ROUNDS; round++)
        MPI_Sendrecv_replace(data[0], round % 7, MPI_INT, (rank + 1) % size, round, MPI_ANY_SOURCE,
                             round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Ssend(data[0], 11, MPI_INT, (rank + 1) % size, 77, copy);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void
rely_on_buffers(void)
{
    MPI_Send(data[0], UNSAFE_COUNT, MPI_INT, !rank, 0, MPI_COMM_WORLD);
    MPI_Recv(data[1], UNSAFE_COUNT, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Rank 1 polls while rank 0 computes. */
static void
compute(void)
{
    MPI_Request request;

    if (rank == 0)
        usleep(SLOW_US);
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = 0; !is_done;)
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

/* Each receive is posted a round ahead. */
static void
pass_round(int n_rounds)
{
    MPI_Request requests[2];

    MPI_Irecv(data[1], LARGE_COUNT, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, requests);
    for (int round = 0; round < n_rounds; round++) {
        MPI_Irecv(data[1], LARGE_COUNT, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
                  &requests[(round + 1) % 2]);
        MPI_Send(data[0], LARGE_COUNT - round, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
        MPI_Wait(&requests[round % 2], MPI_STATUS_IGNORE);
    }
}

/* It is killed with a file open, a split access under way, a lock held that another rank waits for,
 * and a broadcast that only its root has made. */
static void
get_stuck(void)
{
    MPI_File file;
    MPI_Win window;
    int *memory;

    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all_begin(file, 8 * (MPI_Offset)rank, data[0], 2, MPI_INT);
    MPI_Win_allocate(sizeof data[0], 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    pass_round(N_ROUNDS);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
        MPI_Put(data[0], 3, MPI_INT, 1, 0, 3, MPI_INT, window);
        MPI_Win_flush(1, window);
        MPI_Bcast(data[0], 1, MPI_INT, 0, MPI_COMM_WORLD);
        usleep(SETTLING_US);
        raise(SIGKILL);
    }
    MPI_Ssend(data[0], 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
}

/* The last rank's trace stops half way, and the others' go on to the end. */
static void
stop_unevenly(void)
{
    MPI_Request request;

    for (int round = 0; round < N_ROUNDS; round++) {
        if (round == N_ROUNDS / 2 && rank == size - 1)
            MPI_Pcontrol(0);
        MPI_Isend(data[0], 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &request);
        MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(data[1], 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    if (rank == size - 1) {
        usleep(SETTLING_US);
        raise(SIGKILL);
    }
}

/* Each rank has as many fences in the trace, but not the same ones, and loses the end of an epoch.
 */
static void
tear_epochs(void)
{
    MPI_Win window;
    int *memory;

    MPI_Win_allocate(sizeof data[0], 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    for (int round = 0; round < 4; round++) {
        MPI_Win_fence(0, window);
        MPI_Put(data[0], 1 + round, MPI_INT, !rank, 0, 1 + round, MPI_INT, window);
        MPI_Pcontrol(round != 2 * rank);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
        MPI_Pcontrol(1);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Win_free(&window);
}

static void *
receive_late(void *comm)
{
    MPI_Barrier(*(MPI_Comm *)comm);
    MPI_Recv(data[1], LARGE_COUNT, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

/* In the order of their starts, each rank's blocking calls would wait for its own later ones. */
static void
block_on_threads(void)
{
    pthread_t thread;
    MPI_Comm copies[2];

    MPI_Comm_dup(MPI_COMM_WORLD, &copies[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[1]);
    pthread_create(&thread, NULL, receive_late, &copies[rank]);
    usleep(HEAD_START_US);
    MPI_Barrier(copies[!rank]);
    usleep(HEAD_START_US);
    MPI_Ssend(data[0], LARGE_COUNT, MPI_INT, !rank, 0, MPI_COMM_WORLD);
    pthread_join(thread, NULL);
}

int
main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"far", wait_long},   {"unsafe", rely_on_buffers}, {"slow", compute},
                {"stuck", get_stuck}, {"uneven", stop_unevenly},   {"threaded", block_on_threads},
                {"torn", tear_epochs}};
    int level;

    MPI_Init_thread(&argc, &argv,
                    strcmp(argv[1], "threaded") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(argv[1], ways[i].name) == 0)
            ways[i].run();
    }
    MPI_Finalize();
    return 0;
}
