/* Multiplies two matrices, with a loop order that suits the cache or one that does not.
 *
 *   matmul-openmp [good|bad] [SIZE]
 *   mpirun -n 4 matmul-mpi [good|bad] [SIZE]
 *   mpirun -n 2 matmul-hybrid [good|bad] [SIZE]
 *
 * One source gives all three forms. Record with --counters cache to see the difference. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

#ifdef _OPENMP
#define OMP(directive) _Pragma(#directive)
#else
#define OMP(directive)
#endif

enum {
    USUAL_SIZE = 768,
    MAX_SIZE = 16384,
    REPEATS = 3,
};

/* Each rank has a band of the rows of A and C, and all of B. */
typedef struct {
    size_t size;
    size_t first_row;
    size_t n_rows;
    double *a;
    double *b;
    double *c;
} Product;

/* Small whole numbers, so that the result is exact in any order. */
static double
get_a(size_t row, size_t column)
{
    return (double)((row + 2 * column) % 7);
}

static double
get_b(size_t row, size_t column)
{
    return (double)((3 * row + column) % 5);
}

/* The inner loop runs along rows of B and C. */
static void
multiply_along_rows(const Product *product)
{
    const size_t n = product->size;

    OMP(omp parallel for)
    for (size_t i = 0; i < product->n_rows; i++) {
        for (size_t k = 0; k < n; k++) {
            for (size_t j = 0; j < n; j++)
                product->c[i * n + j] += product->a[i * n + k] * product->b[k * n + j];
        }
    }
}

/* The inner loop runs down a column of B, and touches another cache line each time. */
static void
multiply_down_columns(const Product *product)
{
    const size_t n = product->size;

    OMP(omp parallel for)
    for (size_t i = 0; i < product->n_rows; i++) {
        for (size_t j = 0; j < n; j++) {
            for (size_t k = 0; k < n; k++)
                product->c[i * n + j] += product->a[i * n + k] * product->b[k * n + j];
        }
    }
}

/* The sum of a row of C is that row of A times the sums of the rows of B. */
static int
count_wrong_rows(const Product *product)
{
    const size_t n = product->size;
    double *sums = calloc(n, sizeof *sums);
    int n_wrong = 0;

    for (size_t i = 0; sums && i < n * n; i++)
        sums[i / n] += get_b(i / n, i % n);
    for (size_t i = 0; sums && i < product->n_rows; i++) {
        double difference = 0;

        for (size_t j = 0; j < n; j++)
            difference += product->c[i * n + j] - get_a(product->first_row + i, j) * sums[j];
        n_wrong += difference != 0;
    }
    n_wrong += !sums;
    free(sums);
    return n_wrong;
}

static int
run(const Product *product, int rank, bool is_good)
{
    const size_t n = product->size;
    int n_wrong = 0;

    for (size_t i = 0; i < product->n_rows * n; i++)
        product->a[i] = get_a(product->first_row + i / n, i % n);
    for (size_t i = 0; i < n * n && rank == 0; i++)
        product->b[i] = get_b(i / n, i % n);
    for (int repeat = 0; repeat < REPEATS; repeat++) {
#ifdef WITH_MPI
        MPI_Bcast(product->b, (int)(n * n), MPI_DOUBLE, 0, MPI_COMM_WORLD);
#endif
        memset(product->c, 0, product->n_rows * n * sizeof *product->c);
        (is_good ? multiply_along_rows : multiply_down_columns)(product);
        n_wrong += count_wrong_rows(product);
#ifdef WITH_MPI
        MPI_Allreduce(MPI_IN_PLACE, &n_wrong, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
#endif
    }
    return n_wrong;
}

int
main(int argc, char **argv)
{
    const bool is_good = argc < 2 || strcmp(argv[1], "good") == 0;
    const size_t n = argc > 2 ? strtoul(argv[2], NULL, 10) : USUAL_SIZE;
    int rank = 0;
    int n_ranks = 1;

    if ((!is_good && strcmp(argv[1], "bad") != 0) || n == 0 || n > MAX_SIZE) {
        fprintf(stderr, "usage: %s [good|bad] [SIZE up to %d]\n", argv[0], MAX_SIZE);
        return 2;
    }
#ifdef WITH_MPI
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
#endif

    const size_t first_row = n * (size_t)rank / (size_t)n_ranks;
    const size_t n_rows = n * (size_t)(rank + 1) / (size_t)n_ranks - first_row;
    double *room = calloc((2 * n_rows + n) * n, sizeof *room);
    if (!room)
        abort();

    const int n_wrong =
        run(&(Product){n, first_row, n_rows, room, room + n_rows * n, room + (n_rows + n) * n},
            rank, is_good);
    if (rank == 0)
        printf("matmul: %zu x %zu, %s\n", n, n, n_wrong ? "WRONG" : "right");
    free(room);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return n_wrong != 0;
}
