/* Every kind of OpenMP construct, a known number of times on four threads. It fails if a result is
 * wrong. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "wrong: %s\n", #condition), exit(1)))

enum {
    THREADS = 4,
    ROUNDS = 5,
    CELLS = 100,
    CHAIN = 6,
    CHUNKS = 10,
};

static void
share_work(void)
{
    long sum = 0;
    int done[2] = {0, 0};
    int next = 0;

    for (int round = 0; round < ROUNDS; round++) {
#pragma omp parallel num_threads(THREADS) /* the rounds */
        {
#pragma omp for schedule(dynamic)
            for (int i = 0; i < CELLS; i++)
                __atomic_add_fetch(&sum, i, __ATOMIC_RELAXED);
#pragma omp critical
            next++;
#pragma omp barrier
            CHECK(next == THREADS * (round + 1));
        }
    }
#pragma omp parallel for schedule(guided) num_threads(THREADS)
    for (int i = 0; i < CELLS; i++)
        __atomic_add_fetch(&sum, i, __ATOMIC_RELAXED);
#pragma omp parallel sections num_threads(THREADS)
    {
#pragma omp section
        done[0]++;
#pragma omp section
        done[1]++;
    }
    CHECK(sum == (ROUNDS + 1) * CELLS * (CELLS - 1) / 2 && done[0] == 1 && done[1] == 1);
}

static void
nest_and_lock(void)
{
    omp_lock_t lock;
    omp_nest_lock_t nestable;
    int count = 0;

    omp_init_lock(&lock);
    omp_init_nest_lock(&nestable);
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3)
    {
        omp_set_lock(&lock);
        count++;
        omp_unset_lock(&lock);
    }
    omp_set_nest_lock(&nestable);
    CHECK(omp_test_nest_lock(&nestable) == 2 && count == 6);
    omp_unset_nest_lock(&nestable);
    omp_unset_nest_lock(&nestable);
}

static int
fibonacci(int n)
{
    int a = 0;
    int b = 0;

    if (n < 2)
        return n;
#pragma omp task shared(a) if (n > 3)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

/* 2 x 33 tasks for the number, a chain, the chunks of a loop, and one with much data. */
static void
run_tasks(int length)
{
    int value = 1;
    int number = 0;
    long sum = 0;
    int reduced = 0;
    int copied[length];

    for (int i = 0; i < length; i++)
        copied[i] = i;
#pragma omp parallel num_threads(THREADS) reduction(task, + : reduced)
#pragma omp single
    {
        number = fibonacci(8);
        for (int i = 0; i < CHAIN; i++) {
#pragma omp task depend(inout : value) in_reduction(+ : reduced)
            {
                value = 2 * value + i;
                reduced++;
            }
        }
#pragma omp taskloop num_tasks(CHUNKS) reduction(+ : sum)
        for (int i = 0; i < CELLS; i++)
            sum += i;
#ifdef __clang__
#pragma omp task shared(copied)
#else
#pragma omp task firstprivate(copied)
#endif
        CHECK(copied[length - 1] == length - 1);
    }
    CHECK(number == 21 && value == 121 && sum == CELLS * (CELLS - 1) / 2 && reduced == CHAIN);
}

int
main(void)
{
    share_work();
    nest_and_lock();
    run_tasks(CELLS);
    puts("right");
    return 0;
}
