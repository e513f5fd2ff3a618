/* Tells a time or a size that cannot be true, so that one does not spoil the rest of a trace.
 *
 * A time is judged by its neighbours. The range that a trace declares is often wrong, so it counts
 * only for a thread's first and last time, and only where their neighbours lie in it. */
#pragma once

#include "trace/clock.h"
#include "trace/event.h"
#include "trace/report.h"

/* A pebibyte. Sixteen thousand of these still add up. */
#define WEFT_MAX_BYTES (G_GUINT64_CONSTANT(1) << 50)

/* 0 for a size beyond that. */
static inline guint64
weft_plausible_bytes(guint64 bytes, WeftReport *report)
{
    if (G_LIKELY(bytes <= WEFT_MAX_BYTES))
        return bytes;
    report->oddities[WEFT_ODDITY_ABSURD_SIZE] += bytes != OTF2_UNDEFINED_UINT64;
    return 0;
}

/* A step of up to this, from one event of a location to the next, is never in doubt. */
static inline WeftTicks
weft_plausible_step(const WeftClock *clock)
{
    return (WeftTicks)MIN(clock->ticks_per_second, WEFT_MAX_TICKS);
}

/* Adds a sentence to @notes, if an output has @count mended times. */
void weft_plausible_note_mended(guint64 count, GPtrArray *notes);

/* When a location begins, from its first batch. */
OTF2_TimeStamp weft_plausible_start(const WeftClock *clock, const WeftEventBatch *batch);

/* Whether @event leaps away from the time @before it, and the next is back there. */
gboolean weft_time_is_absurd(const WeftClock *clock, const WeftEventBatch *batch,
                             const WeftEvent *event, OTF2_TimeStamp before);

/* The time to show @event at, counted from the report's first time, where it is not such a step
 * after @latest. */
WeftTicks weft_plausible_time(const WeftClock *clock, const WeftEventBatch *batch,
                              const WeftEvent *event, WeftTicks latest, WeftReport *report);
