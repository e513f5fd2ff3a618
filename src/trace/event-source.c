#include "config.h"

#include "trace/event-source.h"

#include "trace/decoder.h"
#include "trace/library-reader.h"
#include "trace/plausibility.h"

/* The threads share one counter of progress, and should seldom touch it. */
#define PROGRESS_STEP 0.02

/* These are stored in packed runs. */
enum {
    FLAW_NO_EVENTS = 1 << 0,
    FLAW_ENDS_EARLY = 1 << 1,
    FLAW_NO_MAPPINGS = 1 << 2,
};

struct WeftEventSource {
    const WeftArchive *archive;
    const WeftSchedule *schedule;
    WeftDecoder *decoder; /* NULL if libotf2 must read everything. */
    WeftLibraryReader *library;
    WeftEventBatch *batch;  /* for a packed run */
    const WeftClock *clock; /* NULL unless absurd times are mended. */
    guint64 n_mended;
};

typedef struct {
    WeftEventSink sink;
    WeftEventSource *source;
    WeftEventOutput *output;
    WeftProgress *progress;
    double share;
    double reported;
    gboolean has_begun;
    OTF2_TimeStamp latest;
} Pouring;

WeftEventSource *
weft_event_source_new(const WeftArchive *archive, const WeftSchedule *schedule)
{
    WeftEventSource *source = g_new0(WeftEventSource, 1);

    source->archive = archive;
    source->schedule = schedule;
    if (archive->is_decodable && g_strcmp0(g_getenv("WEFT_DECODER"), "libotf2") != 0)
        source->decoder = weft_decoder_new(archive);
    if (archive->pack)
        source->batch = weft_event_batch_new();
    else
        source->library = weft_library_reader_new(archive);
    return source;
}

void
weft_event_source_spare_cache(WeftEventSource *source)
{
    if (source->decoder)
        weft_decoder_spare_cache(source->decoder);
}

void
weft_event_source_mend_times(WeftEventSource *source, const WeftClock *clock)
{
    source->clock = clock;
}

guint64
weft_event_source_count_mended(const WeftEventSource *source)
{
    return source->n_mended;
}

void
weft_event_source_free(WeftEventSource *source)
{
    g_clear_pointer(&source->decoder, weft_decoder_free);
    g_clear_pointer(&source->library, weft_library_reader_free);
    g_clear_pointer(&source->batch, weft_event_batch_free);
    g_free(source);
}

guint32
weft_read_result_to_flaws(WeftReadResult result)
{
    const gboolean has_definitions =
        result.definitions == WEFT_READ_WHOLE || result.definitions == WEFT_READ_NO_FILE;
    const guint32 flaws = has_definitions ? 0 : FLAW_NO_MAPPINGS;

    if (result.events == WEFT_READ_WHOLE)
        return flaws;
    return flaws | (result.events == WEFT_READ_NO_FILE ? FLAW_NO_EVENTS : FLAW_ENDS_EARLY);
}

WeftReadResult
weft_read_result_from_flaws(guint32 flaws)
{
    WeftReadResult result = {.definitions =
                                 flaws & FLAW_NO_MAPPINGS ? WEFT_READ_DAMAGED : WEFT_READ_WHOLE};

    if (flaws & (FLAW_NO_EVENTS | FLAW_ENDS_EARLY))
        result.events = flaws & FLAW_NO_EVENTS ? WEFT_READ_NO_FILE : WEFT_READ_CUT;
    return result;
}

static WeftReadResult
unfold(WeftEventSource *source, gsize position, WeftEventSink *sink)
{
    const WeftPackLocation *location = &source->archive->pack->locations[position];
    WeftUnfolder *unfolder = weft_unfolder_new(source->archive->pack, position);
    WeftPace pace =
        source->schedule ? weft_schedule_get_pace(source->schedule, position) : (WeftPace){0};
    WeftReadResult result = weft_read_result_from_flaws(location->flaws);
    WeftEventBatch *batch = source->batch;
    gboolean is_wanted = TRUE;
    guint64 n_events = 0;

    for (const WeftUnfolded *unfolded; is_wanted && (unfolded = weft_unfolder_next(unfolder));) {
        batch->events[batch->length] = unfolded->event;
        if (source->schedule)
            batch->events[batch->length].time = weft_pace_next(&pace, unfolded);
        for (const WeftEventValue *value = unfolded->values.first; value < unfolded->values.end;
             value++)
            weft_event_batch_add_value(batch, value->attribute, value->type, value->bits);
        n_events++;
        if (++batch->length == WEFT_EVENT_BATCH_SIZE) {
            batch->progress = (double)n_events / (double)location->n_events;
            is_wanted = weft_event_batch_flush(batch, sink);
        }
    }
    if (!is_wanted || !weft_event_batch_flush(batch, sink))
        result.events = WEFT_READ_STOPPED;
    else if (weft_unfolder_is_damaged(unfolder))
        result.events = WEFT_READ_DAMAGED;
    weft_unfolder_free(unfolder);
    return result;
}

WeftReadResult
weft_event_source_read(WeftEventSource *source, OTF2_LocationRef location, WeftEventSink *sink)
{
    WeftReadResult result = {.events = WEFT_READ_FOREIGN};

    if (source->archive->pack) {
        const gsize position = weft_pack_find_location(source->archive->pack, location);

        return position == SIZE_MAX ? (WeftReadResult){.events = WEFT_READ_DAMAGED}
                                    : unfold(source, position, sink);
    }
    if (source->decoder)
        result = weft_decoder_read(source->decoder, location, sink);
    return result.events == WEFT_READ_FOREIGN
               ? weft_library_reader_read(source->library, location, sink)
               : result;
}

static void
pour_mended(Pouring *pouring, const WeftEventBatch *batch, const WeftEvent *event,
            WeftEventValues values)
{
    const WeftClock *clock = pouring->source->clock;
    const guint64 step = event->time - pouring->latest;

    if (G_UNLIKELY(step > (guint64)weft_plausible_step(clock)) &&
        weft_time_is_absurd(clock, batch, event, pouring->latest)) {
        WeftEvent mended = *event;

        mended.time = pouring->latest;
        pouring->source->n_mended++;
        pouring->output->put(pouring->output, &mended, values);
        return;
    }
    if ((gint64)step > 0)
        pouring->latest = event->time;
    pouring->output->put(pouring->output, event, values);
}

static gboolean
pour_batch(WeftEventSink *sink, const WeftEventBatch *batch)
{
    Pouring *pouring = (Pouring *)sink;
    const WeftEventValue *const first = (const WeftEventValue *)(gconstpointer)batch->values->data;
    const WeftEventValue *const end = first + batch->values->len;
    const WeftClock *clock = pouring->source->clock;
    WeftEventValues values = {first, first};

    if (clock && !pouring->has_begun)
        pouring->latest = weft_plausible_start(clock, batch);
    pouring->has_begun = TRUE;
    for (guint i = 0; i < batch->length; i++) {
        for (values.first = values.end; values.end < end && values.end->event == i;)
            values.end++;
        if (clock)
            pour_mended(pouring, batch, &batch->events[i], values);
        else
            pouring->output->put(pouring->output, &batch->events[i], values);
    }
    if (batch->progress > pouring->reported + PROGRESS_STEP) {
        weft_progress_add(pouring->progress,
                          (batch->progress - pouring->reported) * pouring->share);
        pouring->reported = batch->progress;
    }
    return !weft_progress_is_cancelled(pouring->progress);
}

WeftReadResult
weft_event_source_pour(WeftEventSource *source, OTF2_LocationRef location, WeftEventOutput *output,
                       WeftProgress *progress, double share)
{
    Pouring pouring = {{pour_batch}, source, output, progress, share};
    const WeftReadResult result = weft_event_source_read(source, location, &pouring.sink);

    weft_progress_add(progress, MAX(1 - pouring.reported, 0) * share);
    return result;
}
