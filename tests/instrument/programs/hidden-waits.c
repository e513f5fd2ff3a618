/* Waits that no barrier, lock or taskwait shows: in a doacross loop, and for an undeferred task. */
enum {
    N = 9,
};

int
main(void)
{
    int sums[N] = {0};
    int value = 0;

#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(3)
    for (int i = 1; i < N; i++) {
#pragma omp ordered depend(sink : i - 1)
        sums[i] = sums[i - 1] + i;
#pragma omp ordered depend(source)
    }
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task depend(out : value) shared(value)
        value = 1;
#pragma omp task depend(inout : value) shared(value) if (0)
        value *= 2;
    }
    return sums[N - 1] != N * (N - 1) / 2 || value != 2;
}
