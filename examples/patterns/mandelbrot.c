/* The Mandelbrot set, strip by strip: a task farm. Rank 0 gives the next strip to whoever returns
 * one. With the word "declare", it tells Weft the farm's name and the numbers of the strips.
 *
 * The set is its own mirror image, though different workers compute the two halves, and its area is
 * known to be near 1.507. */
#include "example.h"

#include <math.h>

#define LEFT (-2.0)
#define PIXEL (1.0 / 256)
#define KNOWN_AREA 1.507
#define AREA_TOLERANCE 0.02

enum {
    WIDTH = 640,
    HEIGHT = 600,
    STRIP_ROWS = 10,
    STRIP_PIXELS = STRIP_ROWS * WIDTH,
    N_STRIPS = HEIGHT / STRIP_ROWS,
    MAX_ITERATIONS = 1500,
    SOURCE = 0,
};

enum {
    TAG_STRIP,
    TAG_PIXELS,
    TAG_STOP,
};

static int
count_iterations(int row, int column)
{
    const double real = LEFT + (column + 0.5) * PIXEL;
    const double imaginary = (row + 0.5 - HEIGHT / 2.0) * PIXEL;
    double x = 0;
    double y = 0;
    int count = 0;

    for (; count < MAX_ITERATIONS && x * x + y * y <= 4; count++) {
        const double next_x = x * x - y * y + real;

        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return count;
}

static void
work(bool declares)
{
    static int pixels[STRIP_PIXELS];

    for (;;) {
        MPI_Status status;
        int strip;

        MPI_Recv(&strip, 1, MPI_INT, SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        if (status.MPI_TAG == TAG_STOP)
            return;
        if (declares)
            weft_task_begin(strip);
        for (int i = 0; i < STRIP_PIXELS; i++)
            pixels[i] = count_iterations(strip * STRIP_ROWS + i / WIDTH, i % WIDTH);
        if (declares)
            weft_task_end();
        MPI_Send(pixels, STRIP_PIXELS, MPI_INT, SOURCE, TAG_PIXELS, MPI_COMM_WORLD);
    }
}

static void
hand_out(int strip, int worker)
{
    if (strip < N_STRIPS)
        MPI_Send(&strip, 1, MPI_INT, worker, TAG_STRIP, MPI_COMM_WORLD);
    else
        MPI_Send(NULL, 0, MPI_INT, worker, TAG_STOP, MPI_COMM_WORLD);
}

static bool
serve(World world)
{
    static int image[HEIGHT][WIDTH];
    int *strips = allocate((size_t)world.n_ranks, sizeof(int));
    int next = 0;
    double area = 0;
    bool is_mirrored = true;

    for (int worker = 1; worker < world.n_ranks; worker++)
        hand_out(strips[worker] = next++, worker);
    for (int n_done = 0; n_done < N_STRIPS; n_done++) {
        MPI_Status status;

        MPI_Probe(MPI_ANY_SOURCE, TAG_PIXELS, MPI_COMM_WORLD, &status);

        const int first_row = strips[status.MPI_SOURCE] * STRIP_ROWS;
        MPI_Recv(image[first_row], STRIP_PIXELS, MPI_INT, status.MPI_SOURCE, TAG_PIXELS,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        hand_out(strips[status.MPI_SOURCE] = next++, status.MPI_SOURCE);
    }
    for (int row = 0; row < HEIGHT; row++) {
        is_mirrored &= memcmp(image[row], image[HEIGHT - 1 - row], sizeof *image) == 0;
        for (int column = 0; column < WIDTH; column++)
            area += image[row][column] == MAX_ITERATIONS ? PIXEL * PIXEL : 0;
    }
    free(strips);
    return is_mirrored && fabs(area - KNOWN_AREA) < AREA_TOLERANCE;
}

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const bool declares = has_word(argv, "declare");
    bool is_right = true;

    require(world.n_ranks > 1, "A farm needs at least 2 ranks.");
    if (world.rank == SOURCE && declares)
        weft_declare_farm("strips");
    if (world.rank == SOURCE)
        is_right = serve(world);
    else
        work(declares);
    return finish(world, is_right, "The symmetry and the area of the set");
}
