/* Heat diffuses in a plate whose edges are held at zero: a regular decomposition that tells MPI
 * nothing of its grid. With the word "declare", it tells Weft.
 *
 * The plate starts as one half wave of a sine each way. Each step only scales that shape, by a
 * factor that is known, so the result can be checked in every cell. */
#include "example.h"

#include <math.h>

#define DIFFUSIVITY 0.2
#define TOLERANCE 1e-12

enum {
    N_ROWS = 1200,
    N_COLUMNS = 1800,
    N_STEPS = 40,
};

enum {
    TAG_UP,
    TAG_DOWN,
    TAG_LEFT,
    TAG_RIGHT,
};

typedef struct {
    int starts[2];
    int counts[2];
    int neighbours[4]; /* By the tag of what goes there. */
    int pitch;
    MPI_Datatype column;
    double *now; /* Each with a halo of one cell. */
    double *next;
} Block;

static const int extents[2] = {N_ROWS, N_COLUMNS};

static double
get_wave_number(int axis)
{
    return acos(-1) / (extents[axis] + 1);
}

/* In the block's own rows and columns, from 1. */
static double
get_initial(const Block *block, int row, int column)
{
    return sin((block->starts[0] + row) * get_wave_number(0)) *
           sin((block->starts[1] + column) * get_wave_number(1));
}

static Block
make_block(World world)
{
    int sizes[2] = {0, 0};
    Block block;

    MPI_Dims_create(world.n_ranks, 2, sizes);

    const int grid[2] = {sizes[1], sizes[0]};
    const int place[2] = {world.rank / grid[1], world.rank % grid[1]};
    for (int axis = 0; axis < 2; axis++) {
        const int stride = axis == 0 ? grid[1] : 1;
        int *pair = &block.neighbours[axis == 0 ? TAG_UP : TAG_LEFT];

        block.starts[axis] = share_start(extents[axis], place[axis], grid[axis]);
        block.counts[axis] =
            share_start(extents[axis], place[axis] + 1, grid[axis]) - block.starts[axis];
        pair[0] = place[axis] > 0 ? world.rank - stride : MPI_PROC_NULL;
        pair[1] = place[axis] + 1 < grid[axis] ? world.rank + stride : MPI_PROC_NULL;
    }
    block.pitch = block.counts[1] + 2;
    block.now = allocate((size_t)(block.counts[0] + 2) * (size_t)block.pitch, sizeof(double));
    block.next = allocate((size_t)(block.counts[0] + 2) * (size_t)block.pitch, sizeof(double));
    MPI_Type_vector(block.counts[0], 1, block.pitch, MPI_DOUBLE, &block.column);
    MPI_Type_commit(&block.column);
    for (int row = 1; row <= block.counts[0]; row++) {
        for (int column = 1; column <= block.counts[1]; column++)
            block.now[row * block.pitch + column] = get_initial(&block, row, column);
    }
    return block;
}

static void
swap_halos(const Block *block)
{
    const int pitch = block->pitch;
    const int edges[4] = {pitch + 1, block->counts[0] * pitch + 1, pitch + 1,
                          pitch + block->counts[1]};
    const int outwards[4] = {-pitch, pitch, -1, 1};

    for (int tag = TAG_UP; tag <= TAG_RIGHT; tag++) {
        const int opposite = tag ^ 1;
        const int count = tag < TAG_LEFT ? block->counts[1] : 1;
        MPI_Datatype type = tag < TAG_LEFT ? MPI_DOUBLE : block->column;

        MPI_Sendrecv(&block->now[edges[tag]], count, type, block->neighbours[tag], tag,
                     &block->now[edges[opposite] + outwards[opposite]], count, type,
                     block->neighbours[opposite], tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void
diffuse(Block *block)
{
    double *now = block->now;

    for (int row = 1; row <= block->counts[0]; row++) {
        for (int i = row * block->pitch + 1; i <= row * block->pitch + block->counts[1]; i++)
            block->next[i] = now[i] + DIFFUSIVITY * (now[i - 1] + now[i + 1] - 4 * now[i] +
                                                     now[i - block->pitch] + now[i + block->pitch]);
    }
    block->now = block->next;
    block->next = now;
}

static bool
is_right(const Block *block)
{
    const double decay =
        pow(1 - 2 * DIFFUSIVITY * (2 - cos(get_wave_number(0)) - cos(get_wave_number(1))), N_STEPS);

    for (int row = 1; row <= block->counts[0]; row++) {
        for (int column = 1; column <= block->counts[1]; column++) {
            if (fabs(block->now[row * block->pitch + column] -
                     decay * get_initial(block, row, column)) > TOLERANCE)
                return false;
        }
    }
    return true;
}

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    Block block = make_block(world);

    if (has_word(argv, "declare"))
        weft_declare_grid("temperature", 2, extents, block.starts, block.counts, 1);
    for (int step = 0; step < N_STEPS; step++) {
        swap_halos(&block);
        diffuse(&block);
    }

    const bool has_decayed = is_right(&block);
    MPI_Type_free(&block.column);
    free(block.now);
    free(block.next);
    return finish(world, has_decayed, "The temperature of every cell");
}
