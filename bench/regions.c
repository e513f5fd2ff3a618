/* Prints the nanoseconds that an empty parallel region takes, as the best of many batches. */
#include <omp.h>
#include <stdio.h>

enum {
    N_BATCHES = 20,
    BATCH = 50000,
};

int
main(void)
{
    double best = 1;

    for (int batch = 0; batch < N_BATCHES; batch++) {
        const double start = omp_get_wtime();

        for (int i = 0; i < BATCH; i++) {
#pragma omp parallel
            __asm__ volatile("");
        }

        const double each = (omp_get_wtime() - start) / BATCH;
        best = each < best ? each : best;
    }
    printf("region %.0f\n", best * 1e9);
    return 0;
}
