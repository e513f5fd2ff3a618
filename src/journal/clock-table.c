#include "config.h"

#include "journal/clock-table.h"

#include <stdlib.h>

/* Quartz drifts by far less. More means that a measurement was spoilt. */
#define MAX_DRIFT 1e-2

static WeftHostClock *
get_clock(WeftClockTable *table, uint64_t id, int64_t realtime_offset)
{
    uint32_t length = table->ids.length;
    uint32_t position = weft_registry_add(&table->ids, &id, sizeof id);

    if (position == length)
        *WEFT_APPEND(table->clocks, length) = (WeftHostClock){.realtime_offset = realtime_offset};
    return &table->clocks[position];
}

void
weft_clock_table_add(WeftClockTable *table, WeftJournal *journal)
{
    WeftStream stream = weft_journal_get_stream(journal, WEFT_DEFINITIONS_STREAM);

    if (table->ids.length == 0)
        table->reference = journal->header.clock;

    WeftHostClock *clock = get_clock(table, journal->header.clock, journal->header.realtime_offset);
    for (const WeftRecord *record; (record = weft_stream_next(&stream));) {
        if (record->type == WEFT_RECORD_CLOCK) {
            clock->measured[clock->measured[0].time != 0] =
                *WEFT_RECORD_AS(WeftClockRecord, record);
            table->reference = clock->measured[0].reference;
        }
    }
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
    return get_clock(table, table->reference, table->clocks ? table->clocks[0].realtime_offset : 0)
        ->realtime_offset;
}

WeftClockLine
weft_clock_table_find(WeftClockTable *table, const WeftJournalHeader *header, WeftNanoseconds first,
                      WeftNanoseconds last)
{
    const uint64_t common = (uint64_t)weft_clock_table_get_realtime_offset(table);
    const WeftHostClock *clock = get_clock(table, header->clock, header->realtime_offset);
    const WeftClockRecord *start = &clock->measured[0];
    const WeftClockRecord *end = &clock->measured[1];
    const bool is_measured = start->time && start->reference == table->reference;
    const uint64_t offset =
        is_measured ? (uint64_t)start->offset : (uint64_t)clock->realtime_offset - common;
    WeftClockLine line = {{first, last}, {0}, is_measured ? (double)start->round_trip / 2 : 0};
    double drift = 0;

    if (is_measured && end->time > start->time)
        drift = ((double)end->offset - (double)start->offset) / (double)(end->time - start->time);
    if (drift > MAX_DRIFT || drift < -MAX_DRIFT)
        drift = 0;
    for (size_t i = 0; i < 2; i++)
        line.offsets[i] =
            (int64_t)(offset +
                      (uint64_t)(int64_t)(drift * ((double)line.times[i] - (double)start->time)));
    return line;
}
