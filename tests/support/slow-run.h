/* A run whose every figure is known. In each of its 10 iterations, rank 0 computes for @first_us in
 * `solve` and the others for @others_us; then all meet in a barrier, which takes no time. The fifth
 * takes rank 0 @fifth_us. */
#pragma once

#include "support/script.h"

static inline char *
weft_test_dup_slow_run(guint n_ranks, guint first_us, guint others_us, guint fifth_us)
{
    GString *script = g_string_new(NULL);

    for (guint rank = 0; rank < n_ranks; rank++) {
        guint start = 0;

        g_string_append_printf(script, "%s%u: 0 enter main", rank ? "\n" : "", rank);
        for (guint i = 1; i <= 10; i++) {
            const guint end = start + 1000 * (i == 5 ? fifth_us : first_us);
            const guint arrival = rank == 0 ? end : start + 1000 * others_us;

            g_string_append_printf(script,
                                   "; %u enter solve; %u leave solve; %u enter MPI_Barrier; %u "
                                   "begin; %u end 0 1 -1 0; %u leave MPI_Barrier",
                                   start, arrival, arrival, arrival, end, end);
            start = end;
        }
        g_string_append_printf(script, "; %u leave main", start);
    }
    return g_string_free(script, FALSE);
}
