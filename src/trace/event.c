#include "config.h"

#include "trace/event.h"

#include <string.h>

enum {
    MAX_AHEAD = WEFT_EVENT_BATCH_SIZE / 4,
};

WeftEventBatch *
weft_event_batch_new(void)
{
    WeftEventBatch *batch = g_new0(WeftEventBatch, 1);

    batch->values = g_array_sized_new(FALSE, FALSE, sizeof(WeftEventValue), WEFT_EVENT_BATCH_SIZE);
    return batch;
}

void
weft_event_batch_free(WeftEventBatch *batch)
{
    g_array_unref(batch->values);
    g_free(batch);
}

void
weft_event_batch_add_value(WeftEventBatch *batch, OTF2_AttributeRef attribute, OTF2_Type type,
                           guint64 bits)
{
    WeftEventValue value = {bits, attribute, (guint16)batch->length, type};

    g_array_append_val(batch->values, value);
}

/* Those with the last time, unless they are so many that little would be passed on. */
static guint
count_held_back(const WeftEventBatch *batch)
{
    const WeftEvent *last = &batch->events[WEFT_EVENT_BATCH_SIZE - 1];

    for (guint count = 1; batch->length == WEFT_EVENT_BATCH_SIZE && count <= MAX_AHEAD; count++) {
        if ((last - count)->time != last->time)
            return count;
    }
    return 0;
}

/* How many values belong to the first @n_events. */
static guint
count_values(const GArray *values, guint n_events)
{
    guint count = values->len;

    while (count && g_array_index(values, WeftEventValue, count - 1).event >= n_events)
        count--;
    return count;
}

gboolean
weft_event_batch_flush(WeftEventBatch *batch, WeftEventSink *sink)
{
    GArray *values = batch->values;
    /* A file may end between an event's attributes and the event. */
    const guint n_values = count_values(values, batch->length);

    batch->n_ahead = count_held_back(batch);
    batch->length -= batch->n_ahead;

    const guint n_passed = values->len = count_values(values, batch->length);
    const gboolean wants_more = batch->length == 0 || sink->take(sink, batch);

    values->len = wants_more ? n_values : n_passed;
    g_array_remove_range(values, 0, n_passed);
    for (guint i = 0; i < values->len; i++)
        g_array_index(values, WeftEventValue, i).event -= (guint16)batch->length;
    memcpy(batch->events, &batch->events[batch->length], batch->n_ahead * sizeof(WeftEvent));
    batch->length = wants_more ? batch->n_ahead : 0;
    return wants_more;
}
