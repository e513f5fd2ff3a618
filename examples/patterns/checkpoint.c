/* A distributed array is saved to array.checkpoint three times, and read back: a parallel file.
 * Each rank holds a rectangle of it. With the word "block", "cyclic" or "block-cyclic", the array
 * is dealt out that way as one long row.
 *
 * The restart reads plain blocks, whatever was written. Each cell must hold its own index. */
#include "example.h"

#include <math.h>

enum {
    N_ROWS = 240,
    N_COLUMNS = 360,
    N_CELLS = N_ROWS * N_COLUMNS,
    CYCLE_BLOCK = 1800,
    N_CHECKPOINTS = 3,
    N_SWEEPS = 40,
};

/* The cells that this rank holds. */
static MPI_Datatype
make_share(World world, char **argv)
{
    const bool is_cyclic = has_word(argv, "cyclic") || has_word(argv, "block-cyclic");
    MPI_Datatype type;

    if (is_cyclic || has_word(argv, "block")) {
        MPI_Type_create_darray(
            world.n_ranks, world.rank, 1, (int[]){N_CELLS},
            (int[]){is_cyclic ? MPI_DISTRIBUTE_CYCLIC : MPI_DISTRIBUTE_BLOCK},
            (int[]){has_word(argv, "block-cyclic") ? CYCLE_BLOCK : MPI_DISTRIBUTE_DFLT_DARG},
            &world.n_ranks, MPI_ORDER_C, MPI_DOUBLE, &type);
    } else {
        const int extents[2] = {N_ROWS, N_COLUMNS};
        int grid[2] = {0, 0};
        int starts[2];
        int counts[2];

        MPI_Dims_create(world.n_ranks, 2, grid);
        for (int axis = 0; axis < 2; axis++) {
            const int place = axis == 0 ? world.rank / grid[1] : world.rank % grid[1];

            starts[axis] = share_start(extents[axis], place, grid[axis]);
            counts[axis] = share_start(extents[axis], place + 1, grid[axis]) - starts[axis];
        }
        MPI_Type_create_subarray(2, extents, counts, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
    }
    MPI_Type_commit(&type);
    return type;
}

/* Each cell goes on towards its index, and has arrived after the last round. */
static void
compute(double *cells, const double *indices, int count)
{
    for (int sweep = 0; sweep < N_SWEEPS; sweep++) {
        for (int i = 0; i < count; i++)
            cells[i] = sqrt((cells[i] * cells[i] + indices[i] * indices[i]) / 2);
    }
}

static bool
restart(World world, MPI_File file)
{
    static double cells[N_CELLS];
    const int first = share_start(N_CELLS, world.rank, world.n_ranks);
    const int count = share_start(N_CELLS, world.rank + 1, world.n_ranks) - first;
    bool is_right = true;

    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
    MPI_File_set_view(file, 0, MPI_DOUBLE, MPI_DOUBLE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, (MPI_Offset)(N_CHECKPOINTS - 1) * N_CELLS + first, cells, count,
                     MPI_DOUBLE, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        is_right &= lround(cells[i]) == first + i;
    return is_right;
}

int
main(int argc, char **argv)
{
    static double all[N_CELLS];
    static double indices[N_CELLS];
    static double cells[N_CELLS];
    const World world = start(&argc, &argv);
    MPI_Datatype share = make_share(world, argv);
    MPI_File file = create_file("array.checkpoint");
    int size;

    for (int i = 0; i < N_CELLS; i++)
        all[i] = i;
    MPI_Type_size(share, &size);

    const int count = size / (int)sizeof(double);
    MPI_Sendrecv(all, 1, share, 0, 0, indices, count, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_DOUBLE, share, "native", MPI_INFO_NULL);
    for (int round = 0; round < N_CHECKPOINTS; round++) {
        compute(cells, indices, count);
        MPI_File_write_all(file, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
    }

    const bool is_right = restart(world, file);
    MPI_File_close(&file);
    MPI_Type_free(&share);
    return finish(world, is_right, "Every cell of array.checkpoint");
}
