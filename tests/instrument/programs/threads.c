/* Four threads on each of two ranks exchange at once, each on its own tag, with sizes that tell
 * each message apart. The main thread completes a request that another has started. */
#include "ledger.h"

#include <pthread.h>

enum {
    N_THREADS = 4,
    N_ROUNDS = 100,
};

static MPI_Request handed_over[N_THREADS];
static int last[N_THREADS];

static void *
exchange(void *slot)
{
    const int tag = (int)((int *)slot - last);
    int out[N_ROUNDS] = {0};
    int in[N_ROUNDS];

    for (int round = 0; round < N_ROUNDS; round++) {
        MPI_Request requests[2];
        MPI_Status statuses[2];

        MPI_Irecv(in, N_ROUNDS, MPI_INT, 1 - world_rank, tag, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(out, round, MPI_INT, 1 - world_rank, tag, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
    }
    if (tag == 0)
        MPI_Iallreduce(MPI_IN_PLACE, slot, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &handed_over[tag]);
    else
        MPI_Irecv(slot, 1, MPI_INT, 1 - world_rank, tag, MPI_COMM_WORLD, &handed_over[tag]);
    return NULL;
}

int
main(int argc, char **argv)
{
    pthread_t threads[N_THREADS];
    MPI_Status statuses[N_THREADS];
    int level;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    open_ledger();
    CHECK(level == MPI_THREAD_MULTIPLE);
    for (int i = 0; i < N_THREADS; i++)
        pthread_create(&threads[i], NULL, exchange, &last[i]);
    for (int i = 0; i < N_THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int tag = 1; tag < N_THREADS; tag++)
        MPI_Send(&level, 1, MPI_INT, 1 - world_rank, tag, MPI_COMM_WORLD);
    MPI_Waitall(N_THREADS, handed_over, statuses);
    MPI_Finalize();
    return 0;
}
