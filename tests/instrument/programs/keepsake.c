/* A little of everything, on two ranks of two threads, for the samples in tests/data/stored. It has
 * 8 messages of 16 bytes, 4 reductions, 2 transfers, 2 writes and 2 parallel regions. With an
 * argument, both ranks then wait for each other for ever. */
#include <mpi.h>
#include <weft.h>

static void
exchange(MPI_Comm ring, int other)
{
    int out[4] = {0};
    int in[4];
    MPI_Request requests[2];

    for (int step = 0; step < 2; step++) {
        weft_phase_begin("step");
        MPI_Irecv(in, 4, MPI_INT, MPI_ANY_SOURCE, 1, ring, &requests[0]);
        MPI_Isend(out, 4, MPI_INT, other, 1, ring, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Sendrecv(out, 4, MPI_INT, other, 2, in, 4, MPI_INT, other, 2, ring, MPI_STATUS_IGNORE);
        MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, ring);
        MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, ring, &requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        weft_phase_end();
    }
}

static void
store(int rank)
{
    int numbers[4] = {0};
    int *cells;
    MPI_Win window;
    MPI_File file;
    MPI_Datatype stripes;

    MPI_Win_allocate(sizeof numbers, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
    MPI_Win_fence(0, window);
    MPI_Put(numbers, 4, MPI_INT, 1 - rank, 0, 4, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);

    MPI_Type_vector(2, 2, 4, MPI_INT, &stripes);
    MPI_Type_commit(&stripes);
    MPI_File_open(MPI_COMM_WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_set_view(file, 8 * rank, MPI_INT, stripes, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, numbers, 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void
compute(void)
{
    volatile double sum = 0;

#pragma omp parallel num_threads(2)
    {
#pragma omp single
#pragma omp task depend(out : sum)
        for (int i = 0; i < 10000000; i++)
            sum = sum + i;
#pragma omp critical
        sum = sum + 1;
    }
}

int
main(int argc, char **argv)
{
    MPI_Comm ring;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Comm_set_name(ring, "ring");
    weft_declare_grid("cells", 1, (int[]){8}, (int[]){4 * rank}, (int[]){4}, 1);
    exchange(ring, 1 - rank);
    weft_marker("exchanged");
    store(rank);
    compute();
    if (argc > 1)
        MPI_Recv(&rank, 1, MPI_INT, 1 - rank, 3, ring, MPI_STATUS_IGNORE);
    MPI_Comm_free(&ring);
    return MPI_Finalize();
}
