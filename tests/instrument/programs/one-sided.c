/* Each kind of transfer and of synchronisation, between two ranks. Transfer N moves N ints. */
#include "ledger.h"

int
main(int argc, char **argv)
{
    int data[16] = {0};
    int fetched[16];
    int *memory;
    MPI_Win window;
    MPI_Group world;
    MPI_Group peer;
    MPI_Request request;

    MPI_Init(&argc, &argv);
    open_ledger();

    const int other = 1 - world_rank;
    MPI_Win_allocate(1024, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(data, 2, MPI_INT, other, 0, 2, MPI_INT, window);
    MPI_Put(data, 9, MPI_INT, MPI_PROC_NULL, 0, 9, MPI_INT, window);
    MPI_Get(fetched, 3, MPI_INT, other, 8, 3, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &other, &peer);
    MPI_Win_post(peer, 0, window);
    MPI_Win_start(peer, 0, window);
    MPI_Accumulate(data, 4, MPI_INT, other, 0, 4, MPI_INT, MPI_SUM, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window);
    MPI_Rget(fetched, 5, MPI_INT, other, 32, 5, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, fetched, 6, MPI_INT, other, 0, 6, MPI_INT,
                       MPI_NO_OP, window);
    MPI_Win_flush(other, window);
    MPI_Fetch_and_op(data, fetched, MPI_INT, other, 64, MPI_SUM, window);
    MPI_Win_unlock(other, window);

    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
