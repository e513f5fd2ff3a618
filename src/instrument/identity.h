/* Who and where this process is, as far as that can be told without MPI. */
#pragma once

#include "journal/format.h"

#include <stdbool.h>

/* Fills in the host, the clock, the launch, and the rank that the launcher announced. A process
 * that dies inside MPI_Init is so still told apart from the others. */
void weft_identity_describe(WeftJournalHeader *header);

/* Differs between all processes of all hosts. */
uint64_t weft_identity_of_process(void);

/* False under a limit on file sizes so low that a few bytes would raise SIGXFSZ. */
bool weft_identity_may_write_files(void);
