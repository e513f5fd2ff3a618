/* Sends to itself and receives, and prints the nanoseconds of one call and the bytes of its heap.
 *
 *   self PAIRS */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    int sent = 1;
    int received = 0;

    MPI_Init(&argc, &argv);

    const long n_pairs = strtol(argv[1], NULL, 10);
    const double start = MPI_Wtime();
    for (long pair = 0; pair < n_pairs; pair++) {
        MPI_Send(&sent, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(&received, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

    const double seconds = MPI_Wtime() - start;
    const struct mallinfo2 heap = mallinfo2();
    printf("call %.1f heap %zu\n", seconds * 1e9 / 2 / (double)n_pairs,
           heap.uordblks + heap.hblkhd);
    MPI_Finalize();
    return 0;
}
