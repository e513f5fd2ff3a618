/* Writes one file from all ranks and reads it back, in each of eight ways: every rank's data in one
 * stretch or strided among the others', independently or collectively, blocking or not. It prints
 * the rates of each way.
 *
 *   parallel-io [MEBIBYTES FOR EACH RANK] */
#include "../patterns/example.h"

enum {
    MEBIBYTE = 1 << 20,
    ACCESS_INTS = 1 << 16,
    STRIPE_INTS = 1 << 12,
    ACCESSES_PER_MEBIBYTE = MEBIBYTE / (ACCESS_INTS * sizeof(int)),
    USUAL_MEBIBYTES = 64,
};

/* The bits of a way. */
enum {
    NON_BLOCKING = 1 << 0,
    COLLECTIVE = 1 << 1,
    STRIDED = 1 << 2,
    N_WAYS = 1 << 3,
};

static void
set_view(MPI_File file, World world, int way, int n_accesses)
{
    const MPI_Aint stripe_bytes = STRIPE_INTS * sizeof(int);
    MPI_Datatype stripe;
    MPI_Datatype spaced;

    if (!(way & STRIDED)) {
        MPI_File_set_view(file, (MPI_Offset)sizeof(int) * ACCESS_INTS * n_accesses * world.rank,
                          MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
        return;
    }
    MPI_Type_contiguous(STRIPE_INTS, MPI_INT, &stripe);
    MPI_Type_create_resized(stripe, 0, stripe_bytes * world.n_ranks, &spaced);
    MPI_Type_commit(&spaced);
    MPI_File_set_view(file, stripe_bytes * world.rank, MPI_INT, spaced, "native", MPI_INFO_NULL);
    MPI_Type_free(&spaced);
    MPI_Type_free(&stripe);
}

static void
write_values(MPI_File file, int way, MPI_Offset offset, const int *values)
{
    MPI_Request request;

    if (way & NON_BLOCKING) {
        (way & COLLECTIVE ? MPI_File_iwrite_at_all : MPI_File_iwrite_at)(
            file, offset, values, ACCESS_INTS, MPI_INT, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        (way & COLLECTIVE ? MPI_File_write_at_all : MPI_File_write_at)(
            file, offset, values, ACCESS_INTS, MPI_INT, MPI_STATUS_IGNORE);
    }
}

static void
read_values(MPI_File file, int way, MPI_Offset offset, int *values)
{
    MPI_Request request;

    if (way & NON_BLOCKING) {
        (way & COLLECTIVE ? MPI_File_iread_at_all : MPI_File_iread_at)(
            file, offset, values, ACCESS_INTS, MPI_INT, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        (way & COLLECTIVE ? MPI_File_read_at_all : MPI_File_read_at)(
            file, offset, values, ACCESS_INTS, MPI_INT, MPI_STATUS_IGNORE);
    }
}

static int
make_value(World world, int way, int access, int position)
{
    return ((access ^ position) * N_WAYS + way) * world.n_ranks + world.rank;
}

/* Whether it read what it wrote. */
static bool
measure(World world, int way, int n_accesses, int *values)
{
    const double mebibytes = (double)n_accesses * world.n_ranks / ACCESSES_PER_MEBIBYTE;
    MPI_File file = create_file("parallel-io.dat");
    bool is_right = true;

    set_view(file, world, way, n_accesses);

    const double begin = MPI_Wtime();
    for (int access = 0; access < n_accesses; access++) {
        for (int i = 0; i < ACCESS_INTS; i++)
            values[i] = make_value(world, way, access, i);
        write_values(file, way, (MPI_Offset)access * ACCESS_INTS, values);
    }
    MPI_Barrier(MPI_COMM_WORLD);

    const double middle = MPI_Wtime();
    for (int access = 0; access < n_accesses; access++) {
        read_values(file, way, (MPI_Offset)access * ACCESS_INTS, values);
        for (int i = 0; i < ACCESS_INTS; i++)
            is_right &= values[i] == make_value(world, way, access, i);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world.rank == 0)
        printf("%-10s  %-11s  %-12s  writes %6.0f MiB/s, reads %6.0f MiB/s\n",
               way & STRIDED ? "strided" : "contiguous",
               way & COLLECTIVE ? "collective" : "independent",
               way & NON_BLOCKING ? "non-blocking" : "blocking", mebibytes / (middle - begin),
               mebibytes / (MPI_Wtime() - middle));
    MPI_File_close(&file);
    return is_right;
}

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const long mebibytes = argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_MEBIBYTES;
    const double begin = MPI_Wtime();
    int *values = allocate(ACCESS_INTS, sizeof *values);
    bool is_right = true;

    require(mebibytes > 0 && mebibytes < ACCESS_INTS, "The argument is a number of mebibytes.");
    for (int way = 0; way < N_WAYS; way++)
        is_right &= measure(world, way, (int)mebibytes * ACCESSES_PER_MEBIBYTE, values);
    if (world.rank == 0) {
        printf("seconds %.6f\n", MPI_Wtime() - begin);
        MPI_File_delete("parallel-io.dat", MPI_INFO_NULL);
    }
    free(values);
    return finish(world, is_right, "parallel-io");
}
