/* Under `weft record -- mpirun`, only the ranks themselves are on the other hosts, and a batch
 * system ends whatever they leave behind. So a rank that has ended well stays, as another program,
 * to convert its own events and to collect the trace with the others. */
#pragma once

#include "journal/format.h"

/* Reads the environment, before the program can change it. */
void weft_collection_prepare(void);

/* At the first call of MPI. */
void weft_collection_enrol(const char *journals_folder, const char *journal,
                           const WeftJournalHeader *header);

/* While the process exits. @journal must last. */
void weft_collection_follow_exit(const char *journal, bool has_finalized);
