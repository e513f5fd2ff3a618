/* OTF2 events as they pass from a reader to the builders, in batches.
 *
 * Weft's decoder and libotf2 give the same events, with mapping tables and clock offsets applied.
 * Ids are still the archive's global ones. */
#pragma once

#include "pack/event.h"

#include <glib.h>
#include <otf2/otf2.h>

enum {
    /* Small enough for a batch to stay in the first-level cache. */
    WEFT_EVENT_BATCH_SIZE = 256,
};

typedef struct {
    WeftEvent events[WEFT_EVENT_BATCH_SIZE];
    guint length;
    /* So many more follow them, and come again in the next batch. Their time is another. */
    guint n_ahead;
    GArray *values;  /* of WeftEventValue, in the order of their events */
    double progress; /* The share of the location read so far, or 0 if that is not known. */
} WeftEventBatch;

/* Takes the batches of one location in order. */
typedef struct WeftEventSink WeftEventSink;
struct WeftEventSink {
    /* Returns FALSE to stop the reading. */
    gboolean (*take)(WeftEventSink *sink, const WeftEventBatch *batch);
};

typedef enum {
    WEFT_READ_WHOLE,
    WEFT_READ_STOPPED, /* by the sink */
    WEFT_READ_NO_FILE,
    WEFT_READ_UNREADABLE,
    WEFT_READ_CUT,
    WEFT_READ_DAMAGED,
    WEFT_READ_FOREIGN, /* An encoding that only libotf2 knows. Nothing was passed on. */
} WeftReadStatus;

/* How the two files of a location read. The sink got every event up to the trouble. */
typedef struct {
    WeftReadStatus events;
    WeftReadStatus definitions;
    int error_number; /* For WEFT_READ_UNREADABLE. */
    gboolean has_mappings;
} WeftReadResult;

WeftEventBatch *weft_event_batch_new(void);
void weft_event_batch_free(WeftEventBatch *batch);

/* Adds a value to the event that is being filled: the one after the batch's last. */
void weft_event_batch_add_value(WeftEventBatch *batch, OTF2_AttributeRef attribute, OTF2_Type type,
                                guint64 bits);

/* Hands the batch to @sink, and empties it but for the last events of a full one. Returns FALSE if
 * the sink wants no more. */
gboolean weft_event_batch_flush(WeftEventBatch *batch, WeftEventSink *sink);
