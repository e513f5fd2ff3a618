/* The ways to make a communicator that the random program lacks, each with traffic whose sizes tell
 * ranks apart. For 2 to 8 ranks. */
#include <mpi.h>

enum {
    MAX_RANKS = 8,
    ROOM = 64,
};

static int out[MAX_RANKS * ROOM];
static int in[MAX_RANKS * ROOM];
static int offsets[MAX_RANKS];
static int rank;
static int size;

static void
greet(MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL)
        MPI_Bcast(in, 3, MPI_INT, 0, comm);
}

static void
use_grids(void)
{
    const int sizes[] = {size / 2, 1, 2};
    MPI_Comm grid;
    MPI_Comm part;

    /* An odd rank is left out. */
    MPI_Cart_create(MPI_COMM_WORLD, 3, sizes, (int[]){0, 1, 1}, 0, &grid);
    if (grid == MPI_COMM_NULL)
        return;
    MPI_Comm_set_name(grid, "the grid");
    MPI_Neighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, grid);
    MPI_Neighbor_alltoallv(out, (int[]){1, 2, 3, 3, 4, 4}, offsets, MPI_INT, in,
                           (int[]){2, 1, 3, 3, 4, 4}, offsets, MPI_INT, grid);
    for (int kept = 0; kept < 8; kept++) {
        MPI_Cart_sub(grid, (int[]){kept & 1, kept >> 1 & 1, kept >> 2}, &part);
        greet(part);
        if (part != MPI_COMM_NULL)
            MPI_Comm_free(&part);
    }
}

/* Each rank sends to all lower ones, the nearest first. */
static void
use_graphs(void)
{
    MPI_Datatype types[MAX_RANKS];
    MPI_Aint addresses[MAX_RANKS];
    int sources[MAX_RANKS];
    int destinations[MAX_RANKS];
    int weights[MAX_RANKS] = {0};
    int sent[MAX_RANKS];
    int received[MAX_RANKS];
    MPI_Request request;
    MPI_Comm graph;

    for (int i = 0; i < MAX_RANKS; i++)
        destinations[i] = rank - 1 - i;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &rank, destinations, weights, MPI_INFO_NULL, 0,
                          &graph);
    MPI_Dist_graph_neighbors(graph, size - 1 - rank, sources, weights, rank, destinations, weights);
    for (int i = 0; i < MAX_RANKS; i++) {
        sent[i] = i < rank ? 1 + rank + 2 * destinations[i] : 0;
        received[i] = i < size - 1 - rank ? 1 + sources[i] + 2 * rank : 0;
        types[i] = MPI_INT;
        addresses[i] = offsets[i] * (MPI_Aint)sizeof(int);
    }
    MPI_Neighbor_alltoallw(out, sent, addresses, types, in, received, addresses, types, graph);
    for (int i = 0; i < size - 1 - rank; i++)
        received[i] = 1 + sources[i];
    MPI_Ineighbor_allgatherv(out, 1 + rank, MPI_INT, in, received, offsets, MPI_INT, graph,
                             &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void
use_halves(void)
{
    const int side = rank % 2;
    const int n_remote = (size + side) / 2;
    const int root = side ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    int counts[MAX_RANKS];
    MPI_Request request;
    MPI_Comm half;
    MPI_Comm inter;
    MPI_Comm firsts;

    for (int i = 0; i < n_remote; i++)
        counts[i] = 1 + 2 * i + !side;
    MPI_Comm_split(MPI_COMM_WORLD, side, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, !side, 1, &inter);
    MPI_Allgather(out, 2 + side, MPI_INT, in, 3 - side, MPI_INT, inter);
    MPI_Allgatherv(out, 1 + rank, MPI_INT, in, counts, offsets, MPI_INT, inter);
    MPI_Gatherv(out, 1 + rank, MPI_INT, in, counts, offsets, MPI_INT, root, inter);
    MPI_Scatter(out, 5, MPI_INT, in, 5, MPI_INT, root, inter);
    MPI_Ireduce(out, in, 6, MPI_INT, MPI_MAX, root, inter, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(out, in, 7, MPI_INT, MPI_MAX, inter);
    MPI_Comm_split(inter, rank < 2 ? 0 : MPI_UNDEFINED, 0, &firsts);
    if (firsts != MPI_COMM_NULL)
        MPI_Barrier(firsts);
}

/* Two ranks start these in different orders, which only non-blocking calls may. */
static void
overlap(void)
{
    int counts[MAX_RANKS];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Comm copies[2];

    for (int i = 0; i < size; i++)
        counts[i] = 1 + i;
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, MPI_INFO_NULL, &copies[0]);
    MPI_Comm_idup(MPI_COMM_WORLD, &copies[1], requests);
    if (rank == 0)
        MPI_Ssend(out, 1, MPI_INT, 1, 0, copies[0]);
    if (rank == 1)
        MPI_Recv(in, 1, MPI_INT, 0, 0, copies[0], statuses);
    MPI_Wait(requests, statuses);
    for (int i = 0; i < 2; i++)
        MPI_Iallgatherv(out, 1 + rank, MPI_INT, in + i * ROOM / 2, counts, offsets, MPI_INT,
                        copies[(rank + i) % 2], &requests[i]);
    MPI_Waitall(2, requests, statuses);
    MPI_Comm_disconnect(&copies[0]);
}

int
main(int argc, char **argv)
{
    MPI_Comm host;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < MAX_RANKS; i++)
        offsets[i] = i * ROOM;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &host);
    greet(host);
    use_grids();
    use_graphs();
    use_halves();
    overlap();
    MPI_Finalize();
    return 0;
}
