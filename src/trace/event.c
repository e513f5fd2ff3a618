#include "config.h"

#include "trace/event.h"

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

gboolean
weft_event_batch_flush(WeftEventBatch *batch, WeftEventSink *sink)
{
    GArray *values = batch->values;
    guint n_values = values->len;

    /* A file may end between an event's attributes and the event. */
    while (n_values && g_array_index(values, WeftEventValue, n_values - 1).event >= batch->length)
        n_values--;
    g_array_set_size(values, n_values);

    gboolean wants_more = batch->length == 0 || sink->take(sink, batch);

    batch->length = 0;
    g_array_set_size(values, 0);
    return wants_more;
}
