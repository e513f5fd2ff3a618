/* What is not traced: a call of MPI 4 where there is one, and else a spawned process. */
#include "ledger.h"

int
main(int argc, char **argv)
{
    int sent = 7;
    int received = 0;

    MPI_Init(&argc, &argv);
#if MPI_VERSION >= 4
    MPI_Request request;

    MPI_Isendrecv(&sent, 1, MPI_INT, 0, 0, &received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#else
    MPI_Comm other;

    MPI_Comm_get_parent(&other);
    if (other == MPI_COMM_NULL)
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other,
                       MPI_ERRCODES_IGNORE);
    MPI_Sendrecv(&sent, 1, MPI_INT, 0, 0, &received, 1, MPI_INT, 0, 0, other, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&other);
#endif
    CHECK(received == sent);
    MPI_Finalize();
    return 0;
}
