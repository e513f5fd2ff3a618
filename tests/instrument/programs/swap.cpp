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

#ifdef OPEN_MPI
static void throw_code(MPI_Comm *, int *code, ...)
{
    throw *code;
}
#endif

int main()
{
    int rank, sums[10] = {};

    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef OPEN_MPI
    // MPICH does not survive this, with or without a recorder.
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(throw_code, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    try {
        MPI_Ssend(sums, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
    } catch (int) {
    }
#endif
    weft_phase_begin("swapping");
    for (int round = 0; round < 3; round++)
        pair::swap(rank);
    weft_phase_end();
    MPI_Allreduce(MPI_IN_PLACE, sums, 10, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
}
