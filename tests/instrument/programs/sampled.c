/* Computes in three functions, for 60, 30 and 10 percent of its processor time. With "uneven", the
 * last rank computes three times as long again in a fourth, so that it is last even on a busy
 * machine. Its rounds are then long too, since there a sample may come late, in the next function.
 * It also sleeps, and fails if that is interrupted.
 *
 *   sampled SECONDS [uneven] */
#include "ledger.h"

#include <poll.h>
#include <stdbool.h>
#include <time.h>

#define ROUND_S 0.0237
#define LONG_ROUND_S 0.1875

static volatile double sum;

static double
get_processor_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The factor keeps a compiler from merging them. */
#define DEFINE_WORK(name, factor)                                                                  \
    static __attribute__((noinline)) void name(double seconds)                                     \
    {                                                                                              \
        for (const double end = get_processor_time() + seconds; get_processor_time() < end;) {     \
            for (int i = 0; i < 20000; i++)                                                        \
                sum = sum * (factor) + 1;                                                          \
        }                                                                                          \
    }

DEFINE_WORK(heavy, 0.1)
DEFINE_WORK(medium, 0.2)
DEFINE_WORK(light, 0.3)
DEFINE_WORK(surplus, 0.4)

static __attribute__((noinline)) void
solve(double seconds)
{
    heavy(0.6 * seconds);
    medium(0.3 * seconds);
    sum = 0;
}

int
main(int argc, char **argv)
{
    const bool is_uneven = argc > 2;
    const double round_s = is_uneven ? LONG_ROUND_S : ROUND_S;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (long round = (long)(strtod(argv[1], NULL) / round_s); round > 0; round--) {
        solve(round_s);
        light(0.1 * round_s);
        if (is_uneven && world_rank == world_size - 1)
            surplus(3 * round_s);
        if (is_uneven || round % 16 == 0)
            CHECK(nanosleep(&(struct timespec){0, 11000000}, NULL) == 0 && poll(NULL, 0, 11) == 0);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
