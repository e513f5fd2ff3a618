#include "config.h"

#include "trace/index/estimate.h"

#include "trace/event-source.h"

#include <math.h>

/* For each byte of events, where libotf2 reads and does not say how far it has come. */
#define USUAL_INDEX_RATIO 1.3
#define USUAL_REPORT_RATIO 0.8
/* The summaries hold a time and about three totals for each block of steps, and again of calls. */
#define SUMMARY_TIMES (1.5 * 4 * 8 / 7 / WEFT_SUMMARY_BLOCK)

enum {
    N_SAMPLES = 8,
    SAMPLE_EVENTS = 100000,
    /* Beside a time and a row: the small columns, and the two indexes of spans. */
    END_BYTES = 7,
    PART_BYTES = 12,
    /* Of the slack and the paths of a location's arrays. */
    LOCATION_BYTES = 1000,
    /* A turn and half a wait; the two ends of a bond, and half a post. */
    REPORT_TURN_BYTES = 20,
    REPORT_END_BYTES = 16,
    /* Its rows in the summaries, the patterns and the lists of waits. */
    REPORT_LOCATION_BYTES = 1500,
};

typedef struct {
    WeftEventSink sink;
    guint64 n_events;
    double share;
    OTF2_TimeStamp times[2];
    double n_steps;
    double n_ends;
    double n_parts;
    double other_bytes;
} Sample;

static void
count_event(Sample *sample, const WeftEvent *event)
{
    switch (event->kind) {
    case WEFT_EVENT_ENTER:
    case WEFT_EVENT_LEAVE:
    case WEFT_EVENT_CALLING_CONTEXT_ENTER:
    case WEFT_EVENT_CALLING_CONTEXT_LEAVE:
    case WEFT_EVENT_CALLING_CONTEXT_SAMPLE:
        sample->n_steps++;
        break;
    case WEFT_EVENT_MPI_SEND:
    case WEFT_EVENT_MPI_ISEND:
    case WEFT_EVENT_MPI_RECV:
    case WEFT_EVENT_MPI_IRECV:
    case WEFT_EVENT_RMA_PUT:
    case WEFT_EVENT_RMA_GET:
    case WEFT_EVENT_RMA_ATOMIC:
        sample->n_ends++;
        break;
    case WEFT_EVENT_MPI_COLLECTIVE_END:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        sample->n_parts++;
        break;
    case WEFT_EVENT_IO_OPERATION_BEGIN:
        sample->other_bytes += sizeof(WeftAccess);
        break;
    case WEFT_EVENT_THREAD_FORK:
    case WEFT_EVENT_THREAD_TEAM_BEGIN:
    case WEFT_EVENT_THREAD_ACQUIRE_LOCK:
    case WEFT_EVENT_THREAD_TASK_CREATE:
        /* Each has an end, and makes a team, a member or a link. */
        sample->other_bytes += 2 * sizeof(WeftThreadEvent) + sizeof(WeftTeamMember);
        break;
    default:
        break;
    }
}

static gboolean
take_batch(WeftEventSink *sink, const WeftEventBatch *batch)
{
    Sample *sample = (Sample *)sink;

    sample->times[sample->n_events > 0] = batch->events[0].time;
    sample->n_events += batch->length;
    sample->share = batch->progress;
    for (guint i = 0; i < batch->length; i++)
        count_event(sample, &batch->events[i]);
    for (guint i = 0; i < batch->values->len; i++) {
        if (g_array_index(batch->values, WeftEventValue, i).attribute == OTF2_UNDEFINED_ATTRIBUTE)
            sample->other_bytes += sizeof(WeftTicks) + 2 * sizeof(double);
    }
    return sample->n_events < SAMPLE_EVENTS;
}

static double
get_width(double largest)
{
    return ceil(log2(MAX(largest, 2)) / CHAR_BIT);
}

/* Adds the bytes for each byte of its events. */
static void
add_ratios(WeftEventSource *source, OTF2_LocationRef location, double size, double ratios[2])
{
    Sample sample = {{take_batch}};

    if (weft_event_source_read(source, location, &sample.sink).events != WEFT_READ_STOPPED)
        sample.share = 1;
    if (sample.share <= 0) {
        ratios[0] += USUAL_INDEX_RATIO;
        ratios[1] += USUAL_REPORT_RATIO;
        return;
    }

    const double time = MAX(
        get_width((double)(MAX(sample.times[1], sample.times[0]) - sample.times[0]) / sample.share),
        3);
    const double step = get_width(sample.n_steps / sample.share);
    const double row = get_width(sample.n_ends / sample.share);
    ratios[0] += (sample.n_steps * (time * (1 + SUMMARY_TIMES) + 1 + step) +
                  sample.n_ends * (time + row + END_BYTES) +
                  sample.n_parts * (time + 2 * row + PART_BYTES) + sample.other_bytes) /
                 sample.share / size;
    ratios[1] += (sample.n_ends + sample.n_parts) * (REPORT_TURN_BYTES + REPORT_END_BYTES) /
                 sample.share / size;
}

WeftIndexEstimate
weft_index_estimate_make(const WeftArchive *archive, const WeftModel *model, const guint64 *sizes)
{
    g_autoptr(WeftEventSource) source = weft_event_source_new(archive, NULL);
    double ratios[2] = {0};
    double total = 0;
    double passed = 0;
    WeftLocationId id = 0;

    for (WeftLocationId each = 0; each < model->n_locations; each++)
        total += (double)sizes[each];
    /* Evenly over the bytes, so that a large location counts for more. */
    for (guint i = 0; i < N_SAMPLES && total > 0; i++) {
        while (passed + (double)sizes[id] <= total * (i + 0.5) / N_SAMPLES)
            passed += (double)sizes[id++];
        add_ratios(source, model->locations[id].archive_id, (double)sizes[id], ratios);
    }
    return (WeftIndexEstimate){(guint64)(total * ratios[0] / N_SAMPLES) +
                                   model->n_locations * (sizeof(WeftLocation) + LOCATION_BYTES),
                               (guint64)(total * ratios[1] / N_SAMPLES) +
                                   (guint64)model->n_locations * REPORT_LOCATION_BYTES};
}
