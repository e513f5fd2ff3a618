/* Two-rank programs against which predictions are held. Their work is a wait on the clock, so that
 * it takes the same time in every run.
 *
 *   exchange ping-pong|stencil|farm STEPS BYTES MICROSECONDS-OF-WORK */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_PER_REDUCTION = 4,
    /* The lengths of a farm's tasks go through this many values. */
    N_TASK_LENGTHS = 5,
    TAG_TASK = 1,
    TAG_STOP,
};

typedef struct {
    int rank;
    int n_ranks;
    long n_steps;
    int bytes;
    double work_s;
    char *out;
    char *in; /* Twice as large. */
} Job;

static void
work(double seconds)
{
    const double end = MPI_Wtime() + seconds;

    while (MPI_Wtime() < end)
        continue;
}

static void
play_ping_pong(const Job *job)
{
    for (long step = 0; step < 2 * job->n_steps && job->rank < 2; step++) {
        if (step % 2 == job->rank) {
            work(job->work_s);
            MPI_Send(job->out, job->bytes, MPI_BYTE, !job->rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(job->in, job->bytes, MPI_BYTE, !job->rank, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
    }
}

/* On a ring. Half of the work overlaps the exchange. */
static void
run_stencil(const Job *job)
{
    const int neighbours[] = {(job->rank + 1) % job->n_ranks,
                              (job->rank + job->n_ranks - 1) % job->n_ranks};

    for (long step = 0; step < job->n_steps; step++) {
        MPI_Request requests[4];
        MPI_Status statuses[4];
        double change = 1;

        for (int side = 0; side < 2; side++)
            MPI_Irecv(job->in + (size_t)side * (size_t)job->bytes, job->bytes, MPI_BYTE,
                      neighbours[side], !side, MPI_COMM_WORLD, &requests[side]);
        for (int side = 0; side < 2; side++)
            MPI_Isend(job->out, job->bytes, MPI_BYTE, neighbours[side], side, MPI_COMM_WORLD,
                      &requests[2 + side]);
        work(job->work_s / 2);
        MPI_Waitall(4, requests, statuses);
        work(job->work_s / 2);
        if (step % STEPS_PER_REDUCTION == 0)
            MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

static void
run_farm(const Job *job)
{
    MPI_Status status = {.MPI_TAG = TAG_TASK};

    for (long task = 0; job->rank == 0 && task < job->n_steps + job->n_ranks - 1; task++) {
        MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Recv(job->in, job->bytes, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Send(&task, 1, MPI_LONG, status.MPI_SOURCE, task < job->n_steps ? TAG_TASK : TAG_STOP,
                 MPI_COMM_WORLD);
    }
    while (job->rank > 0 && status.MPI_TAG == TAG_TASK) {
        long task;

        MPI_Send(job->out, job->bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(&task, 1, MPI_LONG, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        work(job->work_s * 2 * (double)(task % N_TASK_LENGTHS) / (N_TASK_LENGTHS - 1));
    }
}

int
main(int argc, char **argv)
{
    if (argc != 5)
        return EXIT_FAILURE;

    Job job = {.n_steps = strtol(argv[2], NULL, 10),
               .bytes = (int)strtol(argv[3], NULL, 10),
               .work_s = strtod(argv[4], NULL) / 1e6};
    job.out = calloc(3, (size_t)job.bytes + 1);
    if (!job.out)
        return EXIT_FAILURE;
    job.in = job.out + job.bytes;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.n_ranks);
    if (strcmp(argv[1], "ping-pong") == 0)
        play_ping_pong(&job);
    else if (strcmp(argv[1], "stencil") == 0)
        run_stencil(&job);
    else
        run_farm(&job);
    MPI_Finalize();
    free(job.out);
    return EXIT_SUCCESS;
}
