/* Sends to itself and receives, and prints the nanoseconds of one call and the bytes of its heap.
 *
 *   self PAIRS [requests]      with requests, each pair is an Irecv, an Isend and a Waitall */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    int sent = 1;
    int rank;
    int received = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const long n_pairs = strtol(argv[1], NULL, 10);
    const double start = MPI_Wtime();
    for (long pair = 0; pair < n_pairs && argc > 2; pair++) {
        MPI_Request requests[2];

        MPI_Irecv(&received, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(&sent, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    for (long pair = 0; pair < n_pairs && argc == 2; pair++) {
        MPI_Send(&sent, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
        MPI_Recv(&received, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

    const double seconds = MPI_Wtime() - start;
    const struct mallinfo2 heap = mallinfo2();
    printf("call %.1f heap %zu\n", seconds * 1e9 / (argc > 2 ? 3 : 2) / (double)n_pairs,
           heap.uordblks + heap.hblkhd);
    MPI_Finalize();
    return 0;
}
