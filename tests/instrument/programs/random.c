/* A random legal MPI program. Every rank draws the same plan from the seed, and does its part.
 *
 *   random SEED ROUNDS */
#include "ledger.h"

#include <stdint.h>

enum {
    MAX_RANKS = 16,
    MAX_COMMS = 6,
    MAX_MESSAGES = 12,
    MAX_COUNT = 3000,
    N_TAGS = 3,
};

typedef struct {
    int source;
    int destination;
    int tag;
    int count;
    int mode;
} Message;

static uint64_t state;
static MPI_Comm comms[MAX_COMMS];
static MPI_Datatype triple; /* three ints, with gaps */
static int send_buffer[MAX_RANKS * MAX_COUNT];
static int buffers[MAX_MESSAGES][MAX_RANKS * MAX_COUNT];

static int
draw(int limit)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((state >> 33) % (uint64_t)limit);
}

static void
complete_some(int way, int count, MPI_Request *requests, MPI_Status *statuses)
{
    MPI_Status done[2 * MAX_MESSAGES];
    int positions[2 * MAX_MESSAGES] = {0};
    int n_done = 0;

    while (n_done != MPI_UNDEFINED && positions[0] != MPI_UNDEFINED) {
        int flag = 1;

        n_done = 1;
        if (way == 0)
            MPI_Waitany(count, requests, positions, done);
        else if (way == 1)
            MPI_Testany(count, requests, positions, &flag, done);
        else if (way == 2)
            MPI_Waitsome(count, requests, &n_done, positions, done);
        else
            MPI_Testsome(count, requests, &n_done, positions, done);
        if (!flag)
            n_done = positions[0] = 0;
        for (int i = 0; i < n_done && positions[i] != MPI_UNDEFINED; i++)
            statuses[positions[i]] = done[i];
    }
}

static void
complete(int way, int count, MPI_Request *requests, MPI_Status *statuses)
{
    int flag = 0;

    if (way < 4)
        complete_some(way, count, requests, statuses);
    if (way == 4)
        MPI_Waitall(count, requests, statuses);
    while (way == 5 && !flag)
        MPI_Testall(count, requests, &flag, statuses);
    for (int i = count; way == 6 && i-- > 0;)
        MPI_Wait(&requests[i], &statuses[i]);
    for (int i = 0; way == 7 && i < count; i += flag)
        MPI_Test(&requests[i], &flag, &statuses[i]);
}

static void
start_send(const Message *message, MPI_Comm comm, MPI_Request *request)
{
    int (*const blocking[])(const void *, int, MPI_Datatype, int, int,
                            MPI_Comm) = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
    int (*const started[])(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *) = {
        MPI_Isend,     MPI_Issend,     MPI_Ibsend,     MPI_Irsend,
        MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
    MPI_Datatype type = message->count % 2 ? triple : MPI_INT;

    *request = MPI_REQUEST_NULL;
    if (message->mode < 4)
        blocking[message->mode](send_buffer, message->count, type, message->destination,
                                message->tag, comm);
    else
        started[message->mode - 4](send_buffer, message->count, type, message->destination,
                                   message->tag, comm, request);
    if (message->mode >= 8)
        MPI_Start(request);
}

/* A wildcard in a round is in all its receives, or one could take another's message. */
static void
exchange(MPI_Comm comm, int rank, int size)
{
    const int n_messages = 1 + draw(MAX_MESSAGES);
    const int wildcards = draw(4);
    const int way = draw(8);
    Message messages[MAX_MESSAGES];
    MPI_Request requests[2 * MAX_MESSAGES];
    MPI_Status statuses[2 * MAX_MESSAGES] = {0};
    int count = 0;

    for (int i = 0; i < n_messages; i++) {
        Message *message = &messages[i];

        message->source = draw(MAX_RANKS) % size;
        message->destination = draw(MAX_RANKS) % size;
        message->tag = draw(N_TAGS);
        message->count = draw(1 + draw(MAX_COUNT));
        message->mode = draw(12);
        if (message->destination != rank)
            continue;
        (message->mode % 3 ? MPI_Irecv : MPI_Recv_init)(
            buffers[i], 3 * MAX_COUNT, MPI_INT, wildcards & 1 ? MPI_ANY_SOURCE : message->source,
            wildcards & 2 ? MPI_ANY_TAG : message->tag, comm, &requests[count]);
        if (message->mode % 3 == 0)
            MPI_Startall(1, &requests[count]);
        count++;
    }
    MPI_Barrier(comm);
    note_collective("Barrier", -1, 0);

    const int n_receives = count;
    for (int i = 0; i < n_messages; i++) {
        if (messages[i].source == rank)
            start_send(&messages[i], comm, &requests[count++]);
    }
    complete(way, count, requests, statuses);
    for (int i = 0; i < count; i++) {
        if (i < n_receives)
            note_status(comm, &statuses[i]);
        if (requests[i] != MPI_REQUEST_NULL)
            MPI_Request_free(&requests[i]);
    }
    MPI_Barrier(comm);
    note_collective("Barrier", -1, 0);
}

/* The statuses are ignored here, so the ledger is written from the plan. */
static void
shift(MPI_Comm comm, int rank, int size)
{
    const int way = draw(6);
    const int count = draw(MAX_COUNT);
    const int right = (rank + 1) % size;
    const int left = (rank + size - 1) % size;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status *volatile ignored = MPI_STATUSES_IGNORE;
    MPI_Message message;
    int flag = 0;

    if (way == 0)
        MPI_Sendrecv(send_buffer, count, MPI_INT, right, way, buffers[0], MAX_COUNT, MPI_INT, left,
                     MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
    else if (way == 1)
        MPI_Sendrecv_replace(buffers[0], count, MPI_INT, right, way, left, way, comm,
                             MPI_STATUS_IGNORE);
    else
        MPI_Isend(send_buffer, count, MPI_INT, right, way, comm, &requests[0]);

    if (way == 2)
        MPI_Probe(left, way, comm, MPI_STATUS_IGNORE);
    while (way == 3 && !flag)
        MPI_Iprobe(left, MPI_ANY_TAG, comm, &flag, MPI_STATUS_IGNORE);
    if (way == 2 || way == 3)
        MPI_Recv(buffers[0], MAX_COUNT, MPI_INT, left, way, comm, MPI_STATUS_IGNORE);
    if (way == 4) {
        MPI_Mprobe(left, way, comm, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(buffers[0], MAX_COUNT, MPI_INT, &message, MPI_STATUS_IGNORE);
    }
    while (way == 5 && !flag)
        MPI_Improbe(left, way, comm, &flag, &message, MPI_STATUS_IGNORE);
    if (way == 5)
        MPI_Imrecv(buffers[0], MAX_COUNT, MPI_INT, &message, &requests[1]);
    MPI_Waitall(2, requests, ignored);
    note_message(to_world_rank(comm, left), way, (long long)count * (long long)sizeof(int));
}

/* Calls MPI_Name, or MPI_Iname and a wait, and notes @sent ints. */
#define COLLECTIVE(Name, name, root_rank, sent, ...)                                               \
    do {                                                                                           \
        MPI_Request request;                                                                       \
        if (blocks) {                                                                              \
            MPI_##Name(__VA_ARGS__, comm);                                                         \
        } else {                                                                                   \
            MPI_I##name(__VA_ARGS__, comm, &request);                                              \
            MPI_Wait(&request, MPI_STATUS_IGNORE);                                                 \
        }                                                                                          \
        note_collective(#Name, (root_rank) < 0 ? -1 : to_world_rank(comm, root_rank),              \
                        (long long)(sent) * (long long)sizeof(int));                               \
        return;                                                                                    \
    } while (0)

/* Where MPI ignores an argument, it gets one that would crash whoever reads it. */
static void
collect(MPI_Comm comm, int rank, int size)
{
    const int n = 1 + draw(MAX_COUNT / MAX_RANKS);
    const int root = draw(MAX_RANKS) % size;
    const int blocks = draw(2);
    const int in_place = draw(2);
    const int is_root = rank == root;
    const int total = n * size + size * (size - 1) / 2;
    const void *send = in_place ? MPI_IN_PLACE : send_buffer;
    const void *root_send = is_root ? send : send_buffer;
    const int own = in_place ? -1 : n;
    MPI_Datatype own_type = in_place ? MPI_DATATYPE_NULL : MPI_INT;
    MPI_Datatype root_type = is_root ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Datatype leaf_type = is_root ? own_type : MPI_INT;
    MPI_Datatype types[MAX_RANKS];
    int counts[MAX_RANKS];
    int pair_counts[MAX_RANKS];
    int offsets[MAX_RANKS];
    int *out = buffers[0];

    /* On a grid, Open MPI 4.1 reads a type for each neighbour, even if there are fewer ranks. */
    for (int i = 0; i < MAX_RANKS; i++) {
        counts[i] = n + i;
        pair_counts[i] = n + i + rank;
        offsets[i] = i * MAX_COUNT;
        types[i] = MPI_INT;
    }

    const int *root_counts = is_root ? counts : NULL;
    switch (draw(16)) {
    case 0:
        COLLECTIVE(Bcast, bcast, root, is_root * n * size, out, n, MPI_INT, root);
    case 1:
        COLLECTIVE(Gather, gather, root, n, root_send, is_root ? own : n, leaf_type, out, n,
                   root_type, root);
    case 2:
        COLLECTIVE(Gatherv, gatherv, root, n + rank, root_send, n + rank, leaf_type, out,
                   root_counts, offsets, root_type, root);
    case 3:
        COLLECTIVE(Scatter, scatter, root, is_root * n * size, send_buffer, n, root_type,
                   is_root && in_place ? MPI_IN_PLACE : out, n, leaf_type, root);
    case 4:
        COLLECTIVE(Scatterv, scatterv, root, is_root * total, send_buffer, root_counts, offsets,
                   root_type, out, n + rank, MPI_INT, root);
    case 5:
        COLLECTIVE(Reduce, reduce, root, n, root_send, out, n, MPI_INT, MPI_MAX, root);
    case 6:
        COLLECTIVE(Allreduce, allreduce, -1, n * size, send, out, n, MPI_INT, MPI_MAX);
    case 7:
        COLLECTIVE(Allgather, allgather, -1, n * size, send, own, own_type, out, n, MPI_INT);
    case 8:
        COLLECTIVE(Allgatherv, allgatherv, -1, (n + rank) * size, send, n + rank, own_type, out,
                   counts, offsets, MPI_INT);
    case 9:
        COLLECTIVE(Alltoall, alltoall, -1, n * size, send_buffer, n, MPI_INT, out, n, MPI_INT);
    case 10:
        COLLECTIVE(Alltoallv, alltoallv, -1, total + rank * size, send_buffer, pair_counts, offsets,
                   MPI_INT, out, pair_counts, offsets, MPI_INT);
    case 11:
        COLLECTIVE(Alltoallw, alltoallw, -1, total + rank * size, send_buffer, pair_counts, offsets,
                   types, out, pair_counts, offsets, types);
    case 12:
        COLLECTIVE(Reduce_scatter, reduce_scatter, -1, total, send, out, counts, MPI_INT, MPI_MAX);
    case 13:
        COLLECTIVE(Reduce_scatter_block, reduce_scatter_block, -1, n * size, send, out, n, MPI_INT,
                   MPI_MAX);
    case 14:
        COLLECTIVE(Scan, scan, -1, n * (size - rank), send, out, n, MPI_INT, MPI_MAX);
    default:
        COLLECTIVE(Exscan, exscan, -1, n * (size - rank - 1), send_buffer, out, n, MPI_INT,
                   MPI_MAX);
    }
}

/* Handles come back after they are freed. */
static void
replace_comm(MPI_Comm parent, int rank, int size)
{
    const int slot = 2 + draw(MAX_COMMS - 2);
    const int way = draw(6);
    const int n_colours = 1 + draw(3);
    MPI_Request request;
    MPI_Group group;
    MPI_Comm made;

    MPI_Comm_group(parent, &group);
    if (way == 0) {
        MPI_Comm_dup(parent, &made);
    } else if (way == 1) {
        MPI_Comm_idup(parent, &made, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (way == 2) {
        MPI_Comm_create(parent, group, &made);
    } else if (way == 3) {
        MPI_Comm_create_group(parent, group, 5, &made);
    } else if (way == 4) {
        MPI_Cart_create(parent, 1, &size, (int[]){1}, 0, &made);
    } else {
        MPI_Comm_split(parent, rank % n_colours, -rank, &made);
    }
    MPI_Group_free(&group);
    if (comms[slot] != MPI_COMM_WORLD)
        MPI_Comm_free(&comms[slot]);
    comms[slot] = made;
}

int
main(int argc, char **argv)
{
    static char attached[1 << 22];
    void (*const rounds[])(MPI_Comm, int, int) = {exchange, exchange, shift,
                                                  collect,  collect,  replace_comm};

    MPI_Init(&argc, &argv);
    open_ledger();
    state = strtoull(argv[1], NULL, 10);
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Type_vector(3, 1, 2, MPI_INT, &triple);
    MPI_Type_commit(&triple);
    for (int i = 0; i < MAX_COMMS; i++)
        comms[i] = i == 1 ? MPI_COMM_SELF : MPI_COMM_WORLD;

    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        MPI_Comm comm = comms[draw(MAX_COMMS)];
        int rank;
        int size;

        MPI_Comm_rank(comm, &rank);
        MPI_Comm_size(comm, &size);
        rounds[draw(sizeof rounds / sizeof *rounds)](comm, rank, size);
    }
    MPI_Finalize();
    return 0;
}
