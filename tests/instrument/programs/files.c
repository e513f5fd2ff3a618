/* Each way to reach into a file, on two ranks. Access N moves N ints. */
#include "ledger.h"

int
main(int argc, char **argv)
{
    int data[64] = {0};
    MPI_Datatype strided;
    MPI_Request request;
    MPI_File file;

    MPI_Init(&argc, &argv);
    open_ledger();
    CHECK(MPI_File_open(MPI_COMM_WORLD, "nowhere/data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) !=
          MPI_SUCCESS);
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);

    const MPI_Offset own = 1000 * (MPI_Offset)world_rank;
    MPI_File_write_at(file, own, data, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_seek(file, own + 100, MPI_SEEK_SET);
    MPI_File_write(file, data, 2, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iwrite(file, data, 3, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_at_all_begin(file, own + 200, data, 4, MPI_INT);
    MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE);

    MPI_File_set_view(file, 2000, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, data, 5, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_write_shared(file, data, 6, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_write_ordered(file, data, 7, MPI_INT, MPI_STATUS_IGNORE);

    /* Two ints of every eight, each rank's after the other's. */
    MPI_Type_vector(4, 2, 8, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_File_set_view(file, 3000 + 8 * (MPI_Offset)world_rank, MPI_INT, strided, "native",
                      MPI_INFO_NULL);
    MPI_File_write_at_all(file, 3, data, 8, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    /* This one ends at the end of the file. */
    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_seek(file, -36, MPI_SEEK_END);
    MPI_File_read(file, data, 64, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Finalize();
    return 0;
}
