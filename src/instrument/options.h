/* What is to be recorded beside MPI, as the environment said when the process started. */
#pragma once

#include "journal/thread-format.h"

typedef struct {
    WeftCounterSet counters;
    char *functions; /* The filter, or NULL. */
    bool mutes;
    bool has_openmp;
    WeftJournalPacking packing; /* OpenMP is then left out: no thread knows its team by itself. */
} WeftOptions;

extern WeftOptions weft_options;

void weft_options_read(void);
