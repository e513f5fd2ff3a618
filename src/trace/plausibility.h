/* Tells a time or a size that cannot be true, so that one does not spoil the rest of a trace.
 *
 * A time is judged by its neighbours alone, since the range that a trace declares is often wrong.
 */
#pragma once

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
weft_plausible_step(const WeftModel *model)
{
    return (WeftTicks)MIN(model->ticks_per_second, WEFT_MAX_TICKS);
}

/* When a location begins, from its first batch. */
OTF2_TimeStamp weft_plausible_start(const WeftModel *model, const WeftEventBatch *batch);

/* The time to show @event at, counted from the report's first time, where it is not such a step
 * after @latest. */
WeftTicks weft_plausible_time(const WeftModel *model, const WeftEventBatch *batch,
                              const WeftEvent *event, WeftTicks latest, WeftReport *report);
