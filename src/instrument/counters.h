/* The counters of a thread, through perf_event_open. They are never multiplexed: what the processor
 * cannot count all the time is left out, and the trace says why. */
#pragma once

#include "instrument/recorder.h"

/* Those that the options ask for. */
void weft_counters_open(WeftThread *thread);
void weft_counters_close(WeftThread *thread);

/* The thread must have counters. The record's set is empty if they cannot be read. */
WEFT_EXPORT void weft_counters_read(WeftThread *thread, WeftCountersRecord *record);

/* Inside a call: those of its @start, and the present ones for its end. */
WEFT_EXPORT void weft_counters_write_call(WeftThread *thread, const WeftCountersRecord *start);

void weft_counters_write_slowly(WeftThread *thread);

/* For the record that comes next. */
static inline void
weft_counters_write(WeftThread *thread)
{
    if (__builtin_expect(thread->counters != NULL, 0))
        weft_counters_write_slowly(thread);
}
