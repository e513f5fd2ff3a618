/* The functions of MPI 4, which not every MPI has. instrument/imports.h tells how they are reached.
 */
#pragma once

#include "instrument/imports.h"

/* For an MPI function's name without its prefix. Zeros if it is not one of these. */
WeftDiversion weft_entries_find_newer(const char *name, bool is_profiling);

/* Once the adapter is open. It also makes the trace warn of those that are not recorded. */
void weft_newer_divert(void);
