/* The legal things that tracers get wrong. For 2 ranks or more. */
#include "ledger.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    N_SMALL = 200,
    MEBIBYTE = 1 << 20,
    N_MEBIBYTES = 2100,
};

static int right;
static int left;
static int data[MEBIBYTE / sizeof(int)];

static void
pass_on(MPI_Comm comm, int to, int from, int tag, int count)
{
    MPI_Status status;

    MPI_Sendrecv(data, count, MPI_INT, to, tag, data + count, count, MPI_INT, from, tag, comm,
                 &status);
    note_status(comm, &status);
}

static void
fail(void)
{
    MPI_Request request;

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(MPI_Send(data, 1, MPI_INT, world_size, 0, MPI_COMM_WORLD) != MPI_SUCCESS);
    CHECK(MPI_Send(data, -1, MPI_INT, right, 0, MPI_COMM_WORLD) != MPI_SUCCESS);
    CHECK(MPI_Send(data, 1, MPI_DATATYPE_NULL, right, 0, MPI_COMM_WORLD) != MPI_SUCCESS);
    CHECK(MPI_Isend(data, 1, MPI_INT, right, -5, MPI_COMM_WORLD, &request) != MPI_SUCCESS);
    CHECK(MPI_Recv(data, 1, MPI_INT, left, 0, MPI_COMM_NULL, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    CHECK(MPI_Bcast(data, 1, MPI_INT, world_size, MPI_COMM_WORLD) != MPI_SUCCESS);

    /* A message that is too long is gone all the same. */
    MPI_Send(data, 3, MPI_INT, right, 0, MPI_COMM_WORLD);
    CHECK(MPI_Recv(data, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    note_message(left, 0, 12);
    pass_on(MPI_COMM_WORLD, right, left, 0, 5);
}

static void
abandon_requests(void)
{
    MPI_Request requests[2 * N_SMALL];
    MPI_Status statuses[2 * N_SMALL];
    int flag;

    MPI_Irecv(data, 1, MPI_INT, left, 1, MPI_COMM_WORLD, requests);
    MPI_Cancel(requests);
    MPI_Wait(requests, statuses);
    MPI_Test_cancelled(statuses, &flag);
    CHECK(flag);

    MPI_Irecv(data + 100, 2, MPI_INT, left, 1, MPI_COMM_WORLD, requests);
    MPI_Request_free(requests);
    note_message(left, 1, 8);
    MPI_Barrier(MPI_COMM_WORLD);
    note_collective("Barrier", -1, 0);
    MPI_Isend(data, 2, MPI_INT, right, 1, MPI_COMM_WORLD, requests);
    MPI_Request_free(requests);
    pass_on(MPI_COMM_WORLD, right, left, 1, 3);

    /* Open MPI gives all of these the same handle. */
    for (int i = 0; i < 2 * N_SMALL; i++)
        MPI_Isend(data, 1 + i % 5, MPI_INT, i % 2 ? MPI_PROC_NULL : right, 2, MPI_COMM_WORLD,
                  &requests[i]);
    for (int i = 0; i < N_SMALL; i++) {
        MPI_Recv(data + 100, 5, MPI_INT, left, 2, MPI_COMM_WORLD, statuses);
        note_status(MPI_COMM_WORLD, statuses);
    }
    MPI_Waitall(2 * N_SMALL, requests, statuses);
    MPI_Sendrecv(data, 1, MPI_INT, MPI_PROC_NULL, 0, data + 1, 1, MPI_INT, MPI_PROC_NULL, 0,
                 MPI_COMM_WORLD, statuses);
}

/* One mebibyte over and over, so that it needs no memory. */
static void
send_huge(void)
{
    MPI_Datatype type;

    MPI_Type_vector(N_MEBIBYTES, MEBIBYTE, 0, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    if (world_rank == 0)
        MPI_Send(data, 1, type, 1, 3, MPI_COMM_WORLD);
    if (world_rank == 1) {
        MPI_Recv(data, 1, type, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        note_message(0, 3, (long long)N_MEBIBYTES * MEBIBYTE);
    }
}

static void
join_halves(void)
{
    const int side = world_rank % 2;
    MPI_Comm half;
    MPI_Comm inter;
    MPI_Comm copy;
    MPI_Comm merged;
    int n_remote;

    MPI_Comm_split(MPI_COMM_WORLD, side, world_rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 9, &inter);
    MPI_Comm_dup(inter, &copy);
    MPI_Comm_remote_size(inter, &n_remote);
    if (world_rank < 2)
        pass_on(copy, 0, 0, 4, 6);
    MPI_Bcast(data, 7, MPI_INT, side ? 0 : world_rank == 0 ? MPI_ROOT : MPI_PROC_NULL, inter);
    note_collective("Bcast", 0, world_rank == 0 ? 28 * n_remote : 0);
    MPI_Intercomm_merge(inter, !side, &merged);
    MPI_Bcast(data, 1, MPI_INT, 0, merged);
    note_collective("Bcast", 1, world_rank == 1 ? 4 * world_size : 0);
}

static void
visit_neighbours(void)
{
    const int is_inner = world_rank > 0 && world_rank < world_size - 1;
    MPI_Request request;
    MPI_Comm line;
    MPI_Comm ring;
    MPI_Comm pair;

    MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){0}, 0, &line);
    MPI_Neighbor_allgather(data, 2, MPI_INT, data + 10, 2, MPI_INT, line);
    note_collective("Neighbor_allgather", -1, is_inner ? 16 : 8);

    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &left, (int[]){1}, 1, &right, (int[]){1},
                                   MPI_INFO_NULL, 0, &ring);
    MPI_Ineighbor_alltoallv(data, (int[]){1 + world_rank}, (int[]){0}, MPI_INT, data + 100,
                            (int[]){1 + left}, (int[]){0}, MPI_INT, ring, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    note_collective("Neighbor_alltoallv", -1, 4 + 4 * world_rank);

    MPI_Graph_create(MPI_COMM_WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &pair);
    if (pair != MPI_COMM_NULL) {
        MPI_Neighbor_alltoall(data, 3, MPI_INT, data + 10, 3, MPI_INT, pair);
        note_collective("Neighbor_alltoall", -1, 12);
    }
}

static int
clean_up(MPI_Comm comm, int key, void *value, void *state)
{
    pass_on(comm == MPI_COMM_SELF ? MPI_COMM_WORLD : comm, right, left, 5, 2);
    return MPI_SUCCESS;
}

/* As libraries do: one callback runs in MPI_Comm_free, and one in MPI_Finalize. */
static void
leave_callbacks(void)
{
    MPI_Comm own;
    int key;

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &key, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &own);
    MPI_Comm_set_attr(own, key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free(&own);
}

int
main(int argc, char **argv)
{
    int status = -1;

    MPI_Init(&argc, &argv);
    open_ledger();
    right = (world_rank + 1) % world_size;
    left = (world_rank + world_size - 1) % world_size;

    if (fork() == 0)
        exit(0);
    wait(&status);
    CHECK(status == 0);

    fail();
    abandon_requests();
    send_huge();
    join_halves();
    visit_neighbours();
    leave_callbacks();
    MPI_Finalize();
    return 0;
}
