#include "config.h"

#include "journal/clock-table.h"

#include "base/memory.h"

#include <stdlib.h>

/* Quartz drifts by far less. More means that a measurement was spoilt. */
#define MAX_DRIFT 1e-2

uint32_t
weft_clock_table_add(WeftClockTable *table, uint64_t id, int64_t realtime_offset)
{
    uint32_t length = table->ids.length;
    uint32_t position = weft_registry_add(&table->ids, &id, sizeof id);

    if (length == 0)
        table->reference = id;
    if (position == length)
        *WEFT_APPEND(table->clocks, length) = (WeftHostClock){.realtime_offset = realtime_offset};
    return position;
}

void
weft_clock_table_add_measurement(WeftClockTable *table, uint32_t position,
                                 const WeftClockRecord *record)
{
    WeftHostClock *clock = &table->clocks[position];

    clock->measured[clock->measured[0].time != 0] = *record;
    table->reference = clock->measured[0].reference;
}

void
weft_clock_table_clear(WeftClockTable *table)
{
    weft_registry_clear(&table->ids);
    free(table->clocks);
}

int64_t
weft_clock_table_get_realtime_offset(WeftClockTable *table)
{
    const uint32_t position = weft_clock_table_add(
        table, table->reference, table->clocks ? table->clocks[0].realtime_offset : 0);

    return table->clocks[position].realtime_offset;
}

WeftClockCorrection
weft_clock_table_find(WeftClockTable *table, uint32_t position)
{
    const uint64_t common = (uint64_t)weft_clock_table_get_realtime_offset(table);
    const WeftHostClock *clock = &table->clocks[position];
    const WeftClockRecord *start = &clock->measured[0];
    const WeftClockRecord *end = &clock->measured[1];

    if (!start->time || start->reference != table->reference)
        return (WeftClockCorrection){(uint64_t)clock->realtime_offset - common};

    /* A change that the two measurements' own errors could make is no drift. */
    const double change = (double)end->offset - (double)start->offset;
    const double error = ((double)start->round_trip + (double)end->round_trip) / 2;
    const double drift = end->time > start->time && (change > error || change < -error)
                             ? change / (double)(end->time - start->time)
                             : 0;
    return (WeftClockCorrection){(uint64_t)start->offset, start->time,
                                 drift > MAX_DRIFT || drift < -MAX_DRIFT ? 0 : drift,
                                 (double)start->round_trip / 2};
}

WeftClockLine
weft_clock_correction_apply(const WeftClockCorrection *correction, WeftNanoseconds first,
                            WeftNanoseconds last)
{
    WeftClockLine line = {{first, last}, {0}, correction->deviation};

    for (size_t i = 0; i < 2; i++) {
        const double elapsed = (double)line.times[i] - (double)correction->since;

        line.offsets[i] =
            (int64_t)(correction->offset + (uint64_t)(int64_t)(correction->drift * elapsed));
    }
    return line;
}
