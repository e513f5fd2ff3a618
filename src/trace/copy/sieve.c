#include "config.h"

#include "trace/copy/sieve.h"

#include "trace/copy/verdicts.h"

/* A call that began before the part, with its values among the sieve's. */
typedef struct {
    WeftEvent event;
    guint first_value;
} Held;

struct WeftExcerptSieve {
    WeftEventOutput input;
    WeftVerdicts verdicts;
    WeftEventOutput *output; /* NULL while a process is only surveyed. */
    gboolean has_begun;
    guint64 first_time;
    WeftTicks time; /* of the latest event, as the model has it */
    GArray *held;
    GArray *held_values;
    GArray *open; /* The events that would end the calls that were let through. */
};

WeftExcerptSieve *
weft_excerpt_sieve_new(const WeftModel *whole, const WeftExcerpt *excerpt,
                       const WeftCatalog *catalog)
{
    WeftExcerptSieve *sieve = g_new0(WeftExcerptSieve, 1);

    sieve->verdicts =
        (WeftVerdicts){whole, excerpt, catalog, weft_excerpt_get_span(excerpt, whole)};
    sieve->held = g_array_new(FALSE, FALSE, sizeof(Held));
    sieve->held_values = g_array_new(FALSE, FALSE, sizeof(WeftEventValue));
    sieve->open = g_array_new(FALSE, FALSE, sizeof(WeftEvent));
    return sieve;
}

void
weft_excerpt_sieve_free(WeftExcerptSieve *sieve)
{
    weft_verdicts_clear(&sieve->verdicts);
    g_array_unref(sieve->held);
    g_array_unref(sieve->held_values);
    g_array_unref(sieve->open);
    g_free(sieve);
}

gboolean
weft_excerpt_sieve_makes_part(const WeftExcerptSieve *sieve)
{
    const WeftVerdicts *verdicts = &sieve->verdicts;
    gboolean is_part = verdicts->span.end < verdicts->model->duration;

    for (WeftProcessId process = 0; process < verdicts->model->n_processes; process++)
        is_part |= !weft_excerpt_has_process(verdicts->excerpt, process);
    return is_part;
}

static void
put(const WeftExcerptSieve *sieve, WeftEvent event, WeftEventValues values)
{
    const WeftSpan span = sieve->verdicts.span;
    const WeftTicks start =
        sieve->verdicts.model->locations[sieve->verdicts.location].calls.span.start;

    event.time = sieve->first_time + (guint64)(CLAMP(sieve->time, span.start, span.end) - start);
    if (sieve->output)
        sieve->output->put(sieve->output, &event, values);
}

static void
enter(WeftExcerptSieve *sieve, const WeftEvent *event, WeftEventValues values)
{
    WeftEvent leave = *event;

    leave.kind =
        event->kind == WEFT_EVENT_ENTER ? WEFT_EVENT_LEAVE : WEFT_EVENT_CALLING_CONTEXT_LEAVE;
    g_array_append_val(sieve->open, leave);
    put(sieve, *event, values);
}

static void
release_held(WeftExcerptSieve *sieve)
{
    const WeftEventValue *values = (const WeftEventValue *)(gconstpointer)sieve->held_values->data;
    const WeftTicks now = sieve->time;

    sieve->time = sieve->verdicts.span.start;
    for (guint i = 0; i < sieve->held->len; i++) {
        const Held *call = &g_array_index(sieve->held, Held, i);
        const guint end = i + 1 < sieve->held->len ? call[1].first_value : sieve->held_values->len;

        enter(sieve, &call->event,
              values ? (WeftEventValues){values + call->first_value, values + end}
                     : (WeftEventValues){0});
    }
    sieve->time = now;
    g_array_set_size(sieve->held, 0);
    g_array_set_size(sieve->held_values, 0);
}

static void
close_open(WeftExcerptSieve *sieve)
{
    for (guint i = sieve->open->len; i-- > 0;)
        put(sieve, g_array_index(sieve->open, WeftEvent, i), (WeftEventValues){0});
    g_array_set_size(sieve->open, 0);
}

static void
take_call(WeftExcerptSieve *sieve, const WeftEvent *event, WeftEventValues values,
          gboolean is_entry)
{
    const WeftSpan span = sieve->verdicts.span;

    if (sieve->time < span.start && is_entry) {
        g_array_append_vals(sieve->held, &(Held){*event, sieve->held_values->len}, 1);
        g_array_append_vals(sieve->held_values, values.first, (guint)(values.end - values.first));
    } else if (sieve->time < span.start && sieve->held->len > 0) {
        g_array_set_size(sieve->held_values,
                         g_array_index(sieve->held, Held, sieve->held->len - 1).first_value);
        g_array_set_size(sieve->held, sieve->held->len - 1);
    } else if (sieve->time >= span.start && sieve->time <= span.end && is_entry) {
        enter(sieve, event, values);
    } else if (sieve->time <= span.end && sieve->open->len > 0) {
        g_array_set_size(sieve->open, sieve->open->len - 1);
        put(sieve, *event, values);
    }
}

static void
take(WeftEventOutput *input, const WeftEvent *event, WeftEventValues values)
{
    WeftExcerptSieve *sieve = (WeftExcerptSieve *)input;
    const WeftSpan own = sieve->verdicts.model->locations[sieve->verdicts.location].calls.span;

    sieve->first_time = sieve->has_begun ? sieve->first_time : event->time;
    sieve->has_begun = TRUE;
    sieve->time = MAX(sieve->time, own.start + CLAMP((WeftTicks)(event->time - sieve->first_time),
                                                     0, WEFT_MAX_TICKS));
    if (sieve->time >= sieve->verdicts.span.start && sieve->held->len > 0)
        release_held(sieve);
    if (sieve->time > sieve->verdicts.span.end && sieve->open->len > 0)
        close_open(sieve);
    if (event->kind == WEFT_EVENT_ENTER || event->kind == WEFT_EVENT_CALLING_CONTEXT_ENTER)
        take_call(sieve, event, values, TRUE);
    else if (event->kind == WEFT_EVENT_LEAVE || event->kind == WEFT_EVENT_CALLING_CONTEXT_LEAVE)
        take_call(sieve, event, values, FALSE);
    else if (weft_verdicts_keep(&sieve->verdicts, event, values, sieve->time))
        put(sieve, *event, values);
}

static void
pour(WeftExcerptSieve *sieve, WeftEventSource *source, WeftLocationId id, WeftEventOutput *output,
     WeftProgress *progress)
{
    const WeftModel *model = sieve->verdicts.model;
    const WeftLocation *location = &model->locations[id];

    if (!weft_span_overlaps(location->calls.span, sieve->verdicts.span))
        return;
    sieve->input.put = take;
    sieve->output = output;
    sieve->has_begun = FALSE;
    sieve->time = location->calls.span.start;
    weft_verdicts_begin(&sieve->verdicts, id);
    weft_event_source_pour(source, location->archive_id, &sieve->input, progress,
                           output ? 1.0 / model->n_locations : 0);

    /* Calls that never returned stay open, if the part has the run's end. */
    release_held(sieve);
    sieve->time = WEFT_NEVER;
    if (sieve->verdicts.span.end < model->duration)
        close_open(sieve);
    g_array_set_size(sieve->open, 0);
}

void
weft_excerpt_sieve_pour(WeftExcerptSieve *sieve, WeftEventSource *source, WeftLocationId id,
                        WeftEventOutput *output, WeftProgress *progress)
{
    const WeftModel *model = sieve->verdicts.model;
    const WeftLocation *location = &model->locations[id];
    const guint32 n_threads = model->processes[location->process].n_locations;

    if (!weft_excerpt_has_process(sieve->verdicts.excerpt, location->process))
        return;
    /* One thread may complete the request of a later one. */
    if (location->thread == 0)
        weft_verdicts_clear(&sieve->verdicts);
    for (guint32 thread = 1; location->thread == 0 && thread < n_threads; thread++) {
        if (location[thread].ends[WEFT_SENDS].posted.length +
                location[thread].ends[WEFT_RECEIVES].posted.length +
                location[thread].parts.start.length >
            0)
            pour(sieve, source, id + thread, NULL, progress);
    }
    pour(sieve, source, id, output, progress);
}
