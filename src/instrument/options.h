/* What is to be recorded beside MPI, as the environment said when the process started. */
#pragma once

#include "instrument/adapter.h"
#include "journal/thread-format.h"

typedef struct {
    bool is_slowed;
    bool is_timed;
    bool is_watched; /* either of those */
    WeftNanoseconds latency;
    uint64_t bandwidth; /* Bytes a second, or 0 for no limit. */
} WeftSlowNetwork;

typedef struct {
    WeftCounterSet counters;
    char *functions; /* The filter, or NULL. */
    bool mutes;
    bool has_openmp;
    WeftJournalPacking packing;
    bool keeps_totals; /* Only those. */
    bool has_teams;    /* Not in packed events: no thread knows its team by itself. */
    WeftSlowNetwork network;
    char *excluded; /* These three may be NULL. */
    char *scratch;
    char *command;
    uint64_t ring_limit; /* These are 0 where they are not asked for. */
    WeftNanoseconds start_after;
    WeftNanoseconds duration;
    WeftNanoseconds hang_after;
    WeftNanoseconds sample_period;
} WeftOptions;

WEFT_EXPORT extern WeftOptions weft_options;

void weft_options_read(void);
