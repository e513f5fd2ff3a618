#include "config.h"

#include "trace/plausibility.h"

#include <glib/gi18n.h>

/* No job does nothing for so long. */
#define ABSURD_SECONDS (100 * 24 * 3600.0)
/* A shorter declared range is a placeholder. */
#define LEAST_RANGE_SECONDS 1e-3

/* The first after it with another time, or NULL. */
static const WeftEvent *
find_next(const WeftEventBatch *batch, const WeftEvent *event)
{
    for (const WeftEvent *next = event; next < batch->events + batch->length + batch->n_ahead;
         next++) {
        if (next->time != event->time)
            return next;
    }
    return NULL;
}

static gboolean
are_far_apart(const WeftClock *clock, OTF2_TimeStamp one, OTF2_TimeStamp other, double seconds)
{
    /* A corrected clock may start below 0. */
    return (double)MIN(one - other, other - one) > seconds * (double)clock->ticks_per_second;
}

static gboolean
precedes(OTF2_TimeStamp one, OTF2_TimeStamp other)
{
    return (gint64)(one - other) < 0;
}

/* For a first or last time, which has only one neighbour. */
static gboolean
is_astray(const WeftClock *clock, OTF2_TimeStamp time, OTF2_TimeStamp neighbour)
{
    const double declared_s = (double)clock->length / (double)clock->ticks_per_second;

    if (declared_s < LEAST_RANGE_SECONDS || neighbour - clock->first > clock->length)
        return are_far_apart(clock, time, neighbour, ABSURD_SECONDS);
    return are_far_apart(clock, time, clock->first + clock->length / 2,
                         declared_s / 2 + MAX(declared_s, 1)) ||
           are_far_apart(clock, time, neighbour, ABSURD_SECONDS);
}

OTF2_TimeStamp
weft_plausible_start(const WeftClock *clock, const WeftEventBatch *batch)
{
    const OTF2_TimeStamp first = batch->events[0].time;
    const WeftEvent *second = find_next(batch, batch->events);
    const WeftEvent *third = second ? find_next(batch, second) : NULL;

    if (!third || are_far_apart(clock, second->time, third->time, ABSURD_SECONDS))
        return first;
    if (precedes(third->time, first) && are_far_apart(clock, first, third->time, 1))
        return second->time;
    return is_astray(clock, first, second->time) ? second->time : first;
}

gboolean
weft_time_is_absurd(const WeftClock *clock, const WeftEventBatch *batch, const WeftEvent *event,
                    OTF2_TimeStamp before)
{
    const OTF2_TimeStamp time = event->time;
    const WeftEvent *next = find_next(batch, event);

    if (!next)
        return is_astray(clock, time, before);
    if (precedes(next->time, before) || !are_far_apart(clock, before, time, 1))
        return FALSE;
    return precedes(time, before) ||
           (precedes(next->time, time) && time - next->time > next->time - before);
}

WeftTicks
weft_plausible_time(const WeftClock *clock, const WeftEventBatch *batch, const WeftEvent *event,
                    WeftTicks latest, WeftReport *report)
{
    const WeftTicks time = (WeftTicks)(event->time - report->first_time);

    if (weft_time_is_absurd(clock, batch, event, report->first_time + (guint64)latest)) {
        report->oddities[WEFT_ODDITY_ABSURD_TIME]++;
        return latest;
    }
    if (time >= latest)
        return MIN(time, WEFT_MAX_TICKS);
    report->oddities[WEFT_ODDITY_BACKWARD_TIME]++;
    report->earliest = CLAMP(time, -WEFT_MAX_TICKS, report->earliest);
    return latest;
}

void
weft_plausible_note_mended(guint64 count, GPtrArray *notes)
{
    if (count > 0)
        g_ptr_array_add(
            notes,
            g_strdup_printf(
                _("Events with an absurd time, which now have that of their neighbour: %lu."),
                (gulong)count));
}
