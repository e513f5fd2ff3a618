/* Checks, on two ranks of one host, that nothing completes sooner than a slower network lets it,
 * and that what has had its time completes at once. Each message carries the time of its sending.
 *
 *   slowed LATENCY-NS BYTES-A-SECOND [WARM-UP-CALLS] */
#define _DEFAULT_SOURCE
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    N_WAYS = 13,
    LARGE_WORDS = 1 << 15,
    N_LARGE = 4,
    /* A poll may only move things on, however long ago they were sent. */
    MAX_POLLS = 100,
};

static int64_t latency;
static int rank;

static int64_t
now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void
require(int condition, const char *what, int number)
{
    if (!condition) {
        fprintf(stderr, "wrong: %s %d\n", what, number);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void
complete(int way, MPI_Request *requests)
{
    int positions[2];
    int done = 0;

    while (done <= 0) {
        if (way == 0)
            done = MPI_Wait(&requests[1], MPI_STATUS_IGNORE) == MPI_SUCCESS;
        else if (way == 1)
            done = MPI_Waitall(2, requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS;
        else if (way == 2)
            done = MPI_Waitany(2, requests, positions, MPI_STATUS_IGNORE) == MPI_SUCCESS;
        else if (way == 3)
            MPI_Waitsome(2, requests, &done, positions, MPI_STATUSES_IGNORE);
        else if (way == 4)
            MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
        else if (way == 5)
            MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
        else if (way == 6)
            MPI_Testany(2, requests, positions, &done, MPI_STATUS_IGNORE);
        else
            MPI_Testsome(2, requests, &done, positions, MPI_STATUSES_IGNORE);
        require(done != MPI_UNDEFINED, "no request is active", way);
    }
    require(way < 2 || way == 4 || way == 5 || positions[0] == 1, "position", way);
}

/* The first request is never active. */
static void
receive(int way, MPI_Comm comm)
{
    MPI_Request requests[2];
    MPI_Message message;
    int64_t sent = 0;
    int64_t seen = 0;
    int found = 0;

    MPI_Recv_init(&sent, 1, MPI_INT64_T, MPI_ANY_SOURCE, way, comm, &requests[0]);
    if (way < 8) {
        MPI_Irecv(&sent, 1, MPI_INT64_T, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &requests[1]);
        complete(way, requests);
    } else if (way == 8) {
        MPI_Start(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    } else if (way < 11) {
        while (!found && way == 9)
            MPI_Iprobe(MPI_ANY_SOURCE, way, comm, &found, MPI_STATUS_IGNORE);
        MPI_Probe(MPI_ANY_SOURCE, way, comm, MPI_STATUS_IGNORE);
        seen = now();
        MPI_Recv(&sent, 1, MPI_INT64_T, MPI_ANY_SOURCE, way, comm, MPI_STATUS_IGNORE);
    } else {
        while (!found && way == 11)
            MPI_Improbe(MPI_ANY_SOURCE, way, comm, &found, &message, MPI_STATUS_IGNORE);
        if (!found)
            MPI_Mprobe(MPI_ANY_SOURCE, way, comm, &message, MPI_STATUS_IGNORE);
        seen = now();
        MPI_Mrecv(&sent, 1, MPI_INT64_T, &message, MPI_STATUS_IGNORE);
    }
    require(sent > 0 && (seen ? seen : now()) - sent >= latency, "receive", way);
    MPI_Request_free(&requests[0]);
}

static void
check_messages(void)
{
    MPI_Comm reversed;

    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    for (int way = 0; way < N_WAYS; way++) {
        const int64_t sent = now();
        MPI_Request request;

        if (rank == 1) {
            receive(way, reversed);
        } else {
            MPI_Ssend_init(&sent, 1, MPI_INT64_T, 0, way, reversed, &request);
            if (way % 2)
                MPI_Start(&request);
            else
                MPI_Send(&sent, 1, MPI_INT64_T, 0, way, reversed);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            MPI_Request_free(&request);
        }
        MPI_Barrier(reversed);
    }
    MPI_Comm_free(&reversed);
}

static void
check_collectives(void)
{
    for (int way = 0; way < 5; way++) {
        int64_t entry = now();
        MPI_Request request = MPI_REQUEST_NULL;

        if (way == 0)
            MPI_Allreduce(MPI_IN_PLACE, &entry, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
        else if (way == 1)
            MPI_Iallreduce(MPI_IN_PLACE, &entry, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
        else if (way == 2)
            MPI_Bcast(&entry, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
        else if (way == 3)
            MPI_Ibcast(&entry, 1, MPI_INT64_T, 0, MPI_COMM_WORLD, &request);
        else
            MPI_Reduce(rank ? MPI_IN_PLACE : &entry, &entry, 1, MPI_INT64_T, MPI_MAX, 1,
                       MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        require((rank == 0 && way > 1) || now() - entry >= latency, "collective", way);
    }
}

/* The delay passes while the program does something else. */
static void
check_overlap(void)
{
    MPI_Request requests[2];
    int value = 0;
    int done = 0;

    MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Barrier(MPI_COMM_WORLD);
    usleep((unsigned)(latency / 1000));
    for (int n_polls = 0; !done; n_polls++) {
        require(n_polls < MAX_POLLS, "overlap", 0);
        MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
    }
    require(value == 1 - rank, "payload", value);
}

/* Messages that are posted together share the link. */
static void
check_bandwidth(double bytes_per_second)
{
    static int64_t words[N_LARGE][LARGE_WORDS];
    MPI_Request requests[N_LARGE];

    words[0][0] = now();
    for (int i = 0; i < N_LARGE; i++) {
        if (rank == 0)
            MPI_Isend(words[i], LARGE_WORDS, MPI_INT64_T, 1, i, MPI_COMM_WORLD, &requests[i]);
        else
            MPI_Irecv(words[i], LARGE_WORDS, MPI_INT64_T, 0, i, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Waitall(N_LARGE, requests, MPI_STATUSES_IGNORE);
    require((double)(now() - words[0][0] - rank * latency) >=
                sizeof words * 1e9 / bytes_per_second - N_LARGE,
            "bandwidth", rank);
}

int
main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    latency = strtoll(argv[1], NULL, 10);
    for (long n_left = argc > 3 && rank == 1 ? strtol(argv[3], NULL, 10) : 0; n_left > 0; n_left--)
        MPI_Barrier(MPI_COMM_SELF);
    check_messages();
    check_collectives();
    check_overlap();
    check_bandwidth(strtod(argv[2], NULL));
    MPI_Finalize();
    return 0;
}
