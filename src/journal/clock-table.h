/* How each host's clock differs from the common one. Processes that read one clock get one line, so
 * that their order stays exact. */
#pragma once

#include "base/registry.h"
#include "journal/format.h"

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

/* All that a process needs to know of that. */
typedef struct {
    uint64_t offset;
    WeftNanoseconds since;
    double drift;
    double deviation;
} WeftClockCorrection;

typedef struct {
    WeftNanoseconds times[2];
    int64_t offsets[2];
    double deviation;
} WeftClockLine;

/* Returns its position. */
uint32_t weft_clock_table_add(WeftClockTable *table, uint64_t id, int64_t realtime_offset);
void weft_clock_table_add_measurement(WeftClockTable *table, uint32_t position,
                                      const WeftClockRecord *record);
void weft_clock_table_clear(WeftClockTable *table);

/* Of the common clock. */
int64_t weft_clock_table_get_realtime_offset(WeftClockTable *table);

/* Once all are added. A clock that was measured once has no drift, and one that was not at all is
 * set by its host's time of day. */
WeftClockCorrection weft_clock_table_find(WeftClockTable *table, uint32_t position);

/* The offsets at two times. */
WeftClockLine weft_clock_correction_apply(const WeftClockCorrection *correction,
                                          WeftNanoseconds first, WeftNanoseconds last);
