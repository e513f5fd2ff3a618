/* The patterns of --exclude. */
#pragma once

#include <stdbool.h>

#define WEFT_EXCLUSION_SEPARATORS ", ;"

/* Case does not count. An MPI function also answers to its name without MPI_, and one for large
 * counts to the usual one's. MPI_Init and MPI_Finalize never do. */
bool weft_exclusion_has_mpi(const char *patterns, const char *function);
bool weft_exclusion_has(const char *patterns, const char *name);
