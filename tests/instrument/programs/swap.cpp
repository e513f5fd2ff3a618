// As swap.F90.
#include <mpi.h>
#include <weft.h>

namespace pair {
void swap(int rank)
{
    int sent[10] = {}, received[10];
    MPI_Request request;

    MPI_Irecv(received, 10, MPI_INT, 1 - rank, 5, MPI_COMM_WORLD, &request);
    MPI_Send(sent, 10, MPI_INT, 1 - rank, 5, MPI_COMM_WORLD); // the site
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}
}

int main()
{
    int rank, sums[10] = {};

    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    weft_phase_begin("swapping");
    for (int round = 0; round < 3; round++)
        pair::swap(rank);
    weft_phase_end();
    MPI_Allreduce(MPI_IN_PLACE, sums, 10, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
}
