/* How each host's clock differs from the common one. Processes that read one clock get one line, so
 * that their order stays exact. */
#pragma once

#include "base/registry.h"
#include "journal/reader.h"

typedef struct {
    int64_t realtime_offset;
    WeftClockRecord measured[2]; /* At the start and at the end; a time of 0 if not. */
} WeftHostClock;

/* All zeros is empty. */
typedef struct {
    WeftRegistry ids;
    WeftHostClock *clocks;
    uint64_t reference;
} WeftClockTable;

typedef struct {
    WeftNanoseconds times[2];
    int64_t offsets[2];
    double deviation;
} WeftClockLine;

void weft_clock_table_add(WeftClockTable *table, WeftJournal *journal);
void weft_clock_table_clear(WeftClockTable *table);

/* Of the common clock. */
int64_t weft_clock_table_get_realtime_offset(WeftClockTable *table);

/* The offsets at two times of a process that has been added. A clock that was measured once has no
 * drift, and one that was not at all is set by its host's time of day. */
WeftClockLine weft_clock_table_find(WeftClockTable *table, const WeftJournalHeader *header,
                                    WeftNanoseconds first, WeftNanoseconds last);
