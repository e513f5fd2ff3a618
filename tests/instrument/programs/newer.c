/* The large counts and the persistent collectives of MPI 4. It exits with 77 without them, and
 * with an argument does nothing else. */
#include "ledger.h"

#if MPI_VERSION < 4 && defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
int
main(void)
{
    return 77;
}
#else

static int numbers[4][1000];

static void
use_large_counts(void)
{
#if MPI_VERSION >= 4
    const int right = (world_rank + 1) % world_size;
    const int left = (world_rank + world_size - 1) % world_size;
    MPI_Count counts[16];
    MPI_Aint offsets[16];
    MPI_Request request;
    long long total = 0;

    MPI_Irecv_c(numbers[0], 100, MPI_INT, left, 1, MPI_COMM_WORLD, &request);
    MPI_Send_c(numbers[1], 10 + world_rank, MPI_INT, right, 1, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    note_message(left, 1, 4LL * (10 + left));
    MPI_Sendrecv_c(numbers[1], 7, MPI_INT, right, 2, numbers[0], 100, MPI_INT, left, 2,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    note_message(left, 2, 28);
    MPI_Bcast_c(numbers[0], 5, MPI_INT, 1, MPI_COMM_WORLD);
    note_collective("Bcast", 1, world_rank == 1 ? 20LL * world_size : 0);
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = 1 + rank + world_rank;
        offsets[rank] = 50L * rank;
        total += 4 * counts[rank];
    }
    MPI_Alltoallv_c(numbers[1], counts, offsets, MPI_INT, numbers[0], counts, offsets, MPI_INT,
                    MPI_COMM_WORLD);
    note_collective("Alltoallv", -1, total);
#endif
}

/* Members may start them in any order. */
static void
use_persistent_collectives(void)
{
    MPI_Request requests[2];

    MPI_Allreduce_init(numbers[0], numbers[1], 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &requests[0]);
    MPI_Bcast_init(numbers[2], 9, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < 2; i++) {
            const int which = (i + world_rank * round) % 2;

            MPI_Start(&requests[which]);
            if (which == 0)
                note_collective("Allreduce", -1, 12LL * world_size);
            else
                note_collective("Bcast", 0, world_rank == 0 ? 36LL * world_size : 0);
        }
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
        note_collective("Barrier", -1, 0);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

int
main(int argc, char **argv)
{
    if (argc > 1)
        return 0;
    MPI_Init(&argc, &argv);
    open_ledger();
    use_large_counts();
    use_persistent_collectives();
    MPI_Finalize();
    return 0;
}
#endif
