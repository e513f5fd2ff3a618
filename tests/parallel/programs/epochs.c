/* The kinds of window and of access that the recorder's own test lacks, on two ranks. */
#include <mpi.h>

enum {
    ROOM = 1024,
};

static int data[ROOM];
static int fetched[ROOM];

static void
visit(MPI_Win window, int other, MPI_Aint start)
{
    MPI_Request requests[3];
    MPI_Status statuses[3];
    MPI_Group world;
    MPI_Group peer;

    MPI_Win_fence(0, window);
    MPI_Put(data, 100 * (1 + other), MPI_INT, other, start, 100 * (1 + other), MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

    MPI_Win_lock_all(0, window);
    MPI_Rput(data, 2, MPI_INT, other, start, 2, MPI_INT, window, &requests[0]);
    MPI_Raccumulate(data, 3, MPI_INT, other, start + 64, 3, MPI_INT, MPI_SUM, window, &requests[1]);
    MPI_Rget_accumulate(data, 4, MPI_INT, fetched, 4, MPI_INT, other, start + 128, 4, MPI_INT,
                        MPI_SUM, window, &requests[2]);
    MPI_Waitall(3, requests, statuses);
    MPI_Win_flush_local(other, window);
    MPI_Win_flush_local_all(window);
    MPI_Win_flush_all(window);
    MPI_Win_sync(window);
    MPI_Win_unlock_all(window);

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Compare_and_swap(data, data + 1, fetched, MPI_INT, 0, other == 0 ? start : 0, window);
    MPI_Win_unlock(0, window);
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &other, &peer);
    MPI_Win_post(peer, 0, window);
    MPI_Win_start(peer, 0, window);
    MPI_Get(fetched, 5, MPI_INT, other, start, 5, MPI_INT, window);
    MPI_Win_complete(window);
    for (int is_over = 0; !is_over;)
        MPI_Win_test(window, &is_over);
    MPI_Win_free(&window);
}

int
main(int argc, char **argv)
{
    static int exposed[ROOM];
    MPI_Aint addresses[2];
    MPI_Win window;
    int *shared;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate_shared(sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &window);
    visit(window, !rank, 0);

    /* Open MPI cannot make the others without a network or a way to read a peer's memory. */
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window) ==
        MPI_SUCCESS)
        visit(window, !rank, 0);
    if (MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window) == MPI_SUCCESS) {
        MPI_Win_attach(window, exposed, sizeof exposed);
        MPI_Get_address(exposed, &addresses[rank]);
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_AINT, addresses, 1, MPI_AINT, MPI_COMM_WORLD);
        MPI_Win_fence(0, window);
        MPI_Put(data, 7, MPI_INT, !rank, addresses[!rank], 7, MPI_INT, window);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
        MPI_Win_free(&window);
    }
    MPI_Finalize();
    return 0;
}
