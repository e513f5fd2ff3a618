/* The calls on files that the recorder's own test lacks, on two ranks.
 *
 *   storage INPUT OUTPUT TEMPORARY
 *
 * It reads the 4,000 bytes of INPUT and appends 40; leaves OUTPUT with 9,000; and deletes
 * TEMPORARY. */
#include <mpi.h>

static int data[1024];
static int rank;

static void
read_input(const char *path)
{
    MPI_Request request;
    MPI_Status status;
    MPI_File file;

    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read_at(file, 3900 - 1000 * (MPI_Offset)rank, data, 100, MPI_INT, &status);
    MPI_File_iread_at_all(file, 40 * (MPI_Offset)rank, data, 2, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_seek(file, 100 + rank, MPI_SEEK_SET);
    MPI_File_read_all(file, data, 3, MPI_INT, &status);
    MPI_File_seek(file, 8, MPI_SEEK_CUR);
    MPI_File_read_all_begin(file, data, 4, MPI_INT);
    MPI_File_read_all_end(file, data, &status);
    MPI_File_seek_shared(file, 1000, MPI_SEEK_SET);
    MPI_File_read_ordered(file, data, 5 + rank, MPI_INT, &status);
    MPI_File_seek_shared(file, -100, MPI_SEEK_END);
    MPI_File_read_ordered_begin(file, data, 6, MPI_INT);
    MPI_File_read_ordered_end(file, data, &status);
    MPI_File_close(&file);

    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_WRONLY | MPI_MODE_APPEND, MPI_INFO_NULL, &file);
    MPI_File_write_ordered(file, data, 5, MPI_INT, &status);
    MPI_File_close(&file);
}

static void
write_through(MPI_File file, MPI_Offset displacement, MPI_Datatype type)
{
    MPI_Request request;
    MPI_Status status;

    MPI_Type_commit(&type);
    MPI_File_set_view(file, displacement, MPI_INT, type, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, data, 7, MPI_INT, &status);
    MPI_File_iwrite_all(file, data, 6, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_write_at(file, 29, data, 2, MPI_INT, &status);
    MPI_File_read_at_all(file, 5, data, 3, MPI_INT, &status);
    MPI_Type_free(&type);
}

static void
write_output(const char *path)
{
    const MPI_Aint own = 8 * (MPI_Aint)rank;
    MPI_Datatype types[2] = {MPI_INT};
    MPI_Datatype type;
    MPI_File file;

    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_preallocate(file, 100);
    MPI_Type_create_subarray(2, (int[]){4, 6}, (int[]){4, 3}, (int[]){0, 3 * rank}, MPI_ORDER_C,
                             MPI_INT, &type);
    write_through(file, 0, type);
    MPI_Type_create_darray(
        2, rank, 2, (int[]){8, 3}, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE},
        (int[]){2, MPI_DISTRIBUTE_DFLT_DARG}, (int[]){2, 1}, MPI_ORDER_FORTRAN, MPI_INT, &type);
    write_through(file, 1000, type);
    MPI_Type_create_hindexed(2, (int[]){2, 1}, (MPI_Aint[]){16 + own, 40 + own}, MPI_INT,
                             &types[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){own, 0}, types, &type);
    MPI_Type_create_resized(type, 0, 64, &type);
    write_through(file, 2000, type);
    MPI_File_sync(file);
    MPI_File_set_atomicity(file, 1);
    MPI_File_set_size(file, 9000);
    MPI_File_close(&file);
}

static void
write_temporary(const char *path)
{
    const int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
    MPI_Request request;
    MPI_Status status;
    MPI_File file;

    MPI_File_open(MPI_COMM_WORLD, path, mode | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_iwrite_shared(file, data, 9, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        MPI_File_open(MPI_COMM_SELF, path, mode, MPI_INFO_NULL, &file);
        MPI_File_iwrite_at(file, 10, data, 10, MPI_INT, &request);
        for (int is_done = 0; !is_done;)
            MPI_Test(&request, &is_done, &status);
        MPI_File_close(&file);
        MPI_File_delete(path, MPI_INFO_NULL);
    }
}

int
main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    read_input(argv[1]);
    MPI_Sendrecv_replace(data, 1, MPI_INT, !rank, 0, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    write_output(argv[2]);
    write_temporary(argv[3]);
    MPI_Finalize();
    return 0;
}
