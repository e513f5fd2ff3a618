/* What a run that keeps only totals must get right, on two ranks.
 *
 *   endless churn STEPS      a new communicator, phase, marker and tag in each step
 *   endless serial STEPS     teams of two threads, and then a sleep of the master; twice
 *   endless polls STEPS      rank 1 works between its polls, and then spins
 *
 * These play ping-pong for that many steps, and then stay as named until they kill themselves:
 *
 *   waitall    each awaits a receive from the other
 *   ssend      each sends to the other
 *   unread     each awaits a message, while one with another tag lies there
 *   passed     rank 0 is past a broadcast and receives; rank 1 is still in that broadcast */
#define _DEFAULT_SOURCE
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>
#include <weft.h>

enum {
    SLEEP_US = 200000,
    WORK_US = 20,
};

static int rank;
static int token;

static void
ping_pong(MPI_Comm comm, int tag)
{
    MPI_Sendrecv_replace(&token, 1, MPI_INT, 1 - rank, tag, 1 - rank, tag, comm, MPI_STATUS_IGNORE);
}

static void
churn(int n_steps)
{
    for (int step = 0; step < n_steps; step++) {
        char name[32];
        MPI_Comm comm;

        snprintf(name, sizeof name, "step %d", step);
        weft_phase_begin(name);
        weft_marker(name);
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        ping_pong(comm, step);
        MPI_Comm_free(&comm);
        weft_phase_end();
    }
}

static void
serial(int n_steps)
{
    for (int i = 0; i < 2; i++) {
        for (int step = 0; step < n_steps; step++) {
#pragma omp parallel num_threads(2)
            __atomic_add_fetch(&token, 1, __ATOMIC_RELAXED);
        }
        usleep(SLEEP_US);
    }
}

static void
polls(int n_steps)
{
    int is_there = 0;

    for (int step = 0; step < n_steps && rank == 1; step++) {
        for (const double start = MPI_Wtime(); MPI_Wtime() - start < WORK_US * 1e-6;)
            continue;
        MPI_Iprobe(0, 1, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
    }
    ping_pong(MPI_COMM_WORLD, 0);
    for (int step = 0; step < n_steps && rank == 1; step++)
        MPI_Iprobe(0, 1, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void
die(int number)
{
    raise(SIGKILL);
}

static void
stay(const char *how)
{
    MPI_Request request;

    signal(SIGALRM, die);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2 * SLEEP_US}, NULL);
    if (strcmp(how, "waitall") == 0) {
        MPI_Irecv(&token, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &request);
        MPI_Waitall(1, &request, &(MPI_Status){0});
    } else if (strcmp(how, "ssend") == 0) {
        MPI_Ssend(&token, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD);
    } else if (strcmp(how, "unread") == 0) {
        MPI_Send(&token, 1, MPI_INT, 1 - rank, 2, MPI_COMM_WORLD);
    } else {
        /* Open MPI's root sends nothing for no data. That keeps rank 1 in it, as a slow network
         * would. */
        MPI_Bcast(&token, rank, MPI_INT, 0, MPI_COMM_WORLD);
    }
    MPI_Recv(&token, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int
main(int argc, char **argv)
{
    const int n_steps = (int)strtol(argv[2], NULL, 10);
    int level;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "churn") == 0) {
        churn(n_steps);
    } else if (strcmp(argv[1], "serial") == 0) {
        serial(n_steps);
    } else if (strcmp(argv[1], "polls") == 0) {
        polls(n_steps);
    } else {
        for (int step = 0; step < n_steps; step++)
            ping_pong(MPI_COMM_WORLD, 0);
        stay(argv[1]);
    }
    MPI_Finalize();
    return 0;
}
