/* The ranks count primes, and after each stretch of numbers all add a line to primes.log: a global
 * file. The lines are written in the order of the ranks; with the word "shared", as they come.
 *
 * The log is read back. Its stretches must be complete, and in order if they were written so, and
 * hold the 148,933 primes below two million. */
#include "example.h"

#define LOG_NAME "primes.log"

enum {
    LIMIT = 2000000,
    N_PRIMES = 148933,
    N_ROUNDS = 10,
    MAX_LINE = 80,
};

static int
count_primes(int first, int end)
{
    int count = 0;

    for (int number = first < 2 ? 2 : first; number < end; number++) {
        int divisor = 2;

        while (divisor * divisor <= number && number % divisor != 0)
            divisor++;
        count += divisor * divisor > number;
    }
    return count;
}

static bool
check_log(bool is_ordered)
{
    FILE *file = fopen(LOG_NAME, "r");
    char line[MAX_LINE];
    long n_numbers = 0;
    long n_primes = 0;
    bool is_in_order = true;

    require(file != NULL, "The log cannot be read.");
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        const long first = strtol(rest, &rest, 10);
        const long end = strtol(rest + strlen(" to "), &rest, 10);

        is_in_order &= first == n_numbers;
        n_numbers += end - first;
        n_primes += strtol(rest + strlen(": "), NULL, 10);
    }
    fclose(file);
    return n_numbers == LIMIT && n_primes == N_PRIMES && (is_in_order || !is_ordered);
}

int
main(int argc, char **argv)
{
    const World world = start(&argc, &argv);
    const bool is_ordered = !has_word(argv, "shared");
    const int n_stretches = N_ROUNDS * world.n_ranks;
    MPI_File file = create_file(LOG_NAME);

    for (int stretch = world.rank; stretch < n_stretches; stretch += world.n_ranks) {
        const int first = share_start(LIMIT, stretch, n_stretches);
        const int end = share_start(LIMIT, stretch + 1, n_stretches);
        char line[MAX_LINE];
        const int length = snprintf(line, sizeof line, "%d to %d: %d primes, says rank %d\n", first,
                                    end, count_primes(first, end), world.rank);

        if (is_ordered)
            MPI_File_write_ordered(file, line, length, MPI_CHAR, MPI_STATUS_IGNORE);
        else
            MPI_File_write_shared(file, line, length, MPI_CHAR, MPI_STATUS_IGNORE);
    }
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    return finish(world, world.rank > 0 || check_log(is_ordered), "The lines of " LOG_NAME);
}
