#include "config.h"

#include "trace/plausibility.h"

/* No job does nothing for so long. */
#define ABSURD_SECONDS (100 * 24 * 3600.0)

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
are_far_apart(const WeftModel *model, OTF2_TimeStamp one, OTF2_TimeStamp other, double seconds)
{
    /* A corrected clock may start below 0. */
    return (double)MIN(one - other, other - one) > seconds * (double)model->ticks_per_second;
}

static gboolean
precedes(OTF2_TimeStamp one, OTF2_TimeStamp other)
{
    return (gint64)(one - other) < 0;
}

OTF2_TimeStamp
weft_plausible_start(const WeftModel *model, const WeftEventBatch *batch)
{
    const OTF2_TimeStamp first = batch->events[0].time;
    const WeftEvent *second = find_next(batch, batch->events);
    const WeftEvent *third = second ? find_next(batch, second) : NULL;

    if (!third || are_far_apart(model, second->time, third->time, ABSURD_SECONDS))
        return first;
    if (precedes(third->time, first) && are_far_apart(model, first, third->time, 1))
        return second->time;
    return are_far_apart(model, first, second->time, ABSURD_SECONDS) ? second->time : first;
}

/* It leaps away, and the next is back where it left. */
static gboolean
is_absurd(const WeftModel *model, OTF2_TimeStamp before, OTF2_TimeStamp time, const WeftEvent *next)
{
    if (!next)
        return are_far_apart(model, before, time, ABSURD_SECONDS);
    if (precedes(next->time, before) || !are_far_apart(model, before, time, 1))
        return FALSE;
    return precedes(time, before) ||
           (precedes(next->time, time) && time - next->time > next->time - before);
}

WeftTicks
weft_plausible_time(const WeftModel *model, const WeftEventBatch *batch, const WeftEvent *event,
                    WeftTicks latest, WeftReport *report)
{
    const WeftTicks time = (WeftTicks)(event->time - report->first_time);

    if (is_absurd(model, report->first_time + (guint64)latest, event->time,
                  find_next(batch, event))) {
        report->oddities[WEFT_ODDITY_ABSURD_TIME]++;
        return latest;
    }
    if (time >= latest)
        return MIN(time, WEFT_MAX_TICKS);
    report->oddities[WEFT_ODDITY_BACKWARD_TIME]++;
    report->earliest = CLAMP(time, -WEFT_MAX_TICKS, report->earliest);
    return latest;
}
