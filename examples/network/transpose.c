/* Transposes a matrix that is dealt out by rows, as a parallel Fourier transform does. It is hungry
 * for bandwidth: each step sends nearly all of it, in few messages.
 *
 *   transpose [PAIRS OF STEPS] */
#include "../patterns/example.h"

enum {
    USUAL_PAIRS = 50,
    LEAST_SIDE = 1024,
};

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const long n_steps = 2 * (argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_PAIRS);
    const int side = (LEAST_SIDE + world.n_ranks - 1) / world.n_ranks; /* of a block */
    const int n_own = side * side * world.n_ranks;
    int *blocks = allocate((size_t)n_own, sizeof *blocks);
    int *turned = allocate((size_t)n_own, sizeof *turned);
    bool is_right = true;

    for (int i = 0; i < n_own; i++)
        blocks[i] = i * world.n_ranks + world.rank;
    for (long step = 0; step < n_steps; step++) {
        for (int first = 0; first < n_own; first += side * side) {
            for (int i = 0; i < side * side; i++)
                turned[first + i] = blocks[first + i % side * side + i / side];
        }
        MPI_Alltoall(turned, side * side, MPI_INT, blocks, side * side, MPI_INT, MPI_COMM_WORLD);
    }
    for (int i = 0; i < n_own; i++)
        is_right &= blocks[i] == i * world.n_ranks + world.rank;
    free(blocks);
    free(turned);
    return finish(world, is_right, "transpose");
}
