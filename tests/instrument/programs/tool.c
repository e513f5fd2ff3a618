/* A PMPI tool of the user's, which counts one function's calls. */
#include <mpi.h>
#include <stdio.h>

static int count;

int
MPI_Sendrecv_replace(void *buffer, int length, MPI_Datatype type, int destination, int send_tag,
                     int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    count++;
    return PMPI_Sendrecv_replace(buffer, length, type, destination, send_tag, source, tag, comm,
                                 status);
}

int
MPI_Finalize(void)
{
    printf("counted %d\n", count);
    return PMPI_Finalize();
}
