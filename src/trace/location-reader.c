#include "config.h"

#include "trace/location-reader.h"

#include "trace/access-builder.h"
#include "trace/call-builder.h"
#include "trace/collective-builder.h"
#include "trace/message-builder.h"
#include "trace/plausibility.h"
#include "trace/series-builder.h"
#include "trace/stack-builder.h"
#include "trace/tally-builder.h"

/* The share of a load that reading takes; matching and indexing take the rest. */
#define READING_SHARE 0.75
/* The threads share one counter of progress, and should seldom touch it. */
#define PROGRESS_STEP 0.02

/* What the latest call that says so has asked for. It holds while no step has followed. */
typedef struct {
    WeftRow n_steps;
    WeftTicks time;
    WeftAsked receive;
    gboolean is_collective;
    GArray *awaited; /* of WeftRequestRun */
} OpenCall;

struct WeftLocationReader {
    WeftEventSink sink;
    const WeftCatalog *catalog;
    WeftProgress *progress;
    WeftEventSource *source;
    WeftCallBuilder calls;
    WeftMessageBuilder *messages;
    WeftCollectiveBuilder *collectives;
    WeftAccessBuilder accesses;
    GArray *markers;
    GArray *statements;
    GArray *thread_events;
    WeftSeriesBuilder series;
    WeftStackBuilder stacks;
    WeftTallyBuilder *tallies; /* NULL unless the run kept only totals. */
    OpenCall open;

    WeftLocation *location;
    WeftReport *report;
    double reported_progress;
    gboolean has_entered; /* It has had a plain Enter. */
    /* Of the latest blocking collective: what it makes a handle on, and its first life event. */
    WeftCommunicatorId origin;
    guint first_life_event;
};

static void
report_progress(WeftLocationReader *reader, double progress)
{
    weft_progress_add(reader->progress, (progress - reader->reported_progress) * READING_SHARE /
                                            reader->catalog->model->n_locations);
    reader->reported_progress = progress;
}

static void
add_thread_event(WeftLocationReader *reader, WeftThreadEventKind kind, WeftTicks time, guint64 key,
                 guint64 order)
{
    g_array_append_vals(reader->thread_events, &(WeftThreadEvent){time, key, (guint32)order, kind},
                        1);
}

/* The records of OpenMP that OTF2 had first have no paradigm in front. */
static void
take_thread_event(WeftLocationReader *reader, const WeftEvent *event, WeftTicks time)
{
    const guint64 *field = event->field;

    switch (event->kind) {
    case WEFT_EVENT_OMP_FORK:
    case WEFT_EVENT_THREAD_FORK:
        reader->report->n_forks++;
        add_thread_event(reader, WEFT_THREAD_FORK, time, 0, 0);
        break;
    case WEFT_EVENT_OMP_JOIN:
    case WEFT_EVENT_THREAD_JOIN:
        add_thread_event(reader, WEFT_THREAD_JOIN, time, 0, 0);
        break;
    case WEFT_EVENT_THREAD_TEAM_BEGIN:
        /* A thread that joins a team from outside any call is a worker, and sleeps between teams.
         */
        if (reader->location->thread > 0 && reader->calls.current == 0 &&
            reader->report->n_forks == 0)
            weft_call_builder_set_outside(&reader->calls, WEFT_CATEGORY_IDLE);
        add_thread_event(reader, WEFT_THREAD_TEAM_BEGIN, time, field[0], 0);
        break;
    case WEFT_EVENT_THREAD_TEAM_END:
        add_thread_event(reader, WEFT_THREAD_TEAM_END, time, field[0], 0);
        break;
    case WEFT_EVENT_OMP_ACQUIRE_LOCK:
    case WEFT_EVENT_OMP_RELEASE_LOCK:
        add_thread_event(reader, WEFT_THREAD_ACQUIRE + (event->kind == WEFT_EVENT_OMP_RELEASE_LOCK),
                         time, weft_id_pair(OTF2_PARADIGM_OPENMP, (guint32)field[0]), field[1]);
        break;
    case WEFT_EVENT_THREAD_ACQUIRE_LOCK:
    case WEFT_EVENT_THREAD_RELEASE_LOCK:
        add_thread_event(reader,
                         WEFT_THREAD_ACQUIRE + (event->kind == WEFT_EVENT_THREAD_RELEASE_LOCK),
                         time, weft_id_pair((guint32)field[0], (guint32)field[1]), field[2]);
        break;
    case WEFT_EVENT_THREAD_TASK_CREATE:
    case WEFT_EVENT_THREAD_TASK_SWITCH:
    case WEFT_EVENT_THREAD_TASK_COMPLETE:
        add_thread_event(reader,
                         WEFT_THREAD_TASK_CREATE + (event->kind - WEFT_EVENT_THREAD_TASK_CREATE),
                         time, weft_id_pair((guint32)field[1], (guint32)field[2]), 0);
        break;
    default:
        break;
    }
}

static void
take_parameter(WeftLocationReader *reader, const WeftEvent *event, WeftEventValues values,
               WeftTicks time)
{
    const OTF2_ParameterRef *known = reader->catalog->parameters;
    const guint64 value = event->parameter.value;

    if (reader->tallies)
        weft_tally_builder_take(reader->tallies, reader->location, event, values);
    for (guint kind = 0; kind <= WEFT_THREAD_DEPEND_SET - WEFT_THREAD_DEPEND_IN; kind++) {
        if (event->parameter.id == known[WEFT_PARAMETER_DEPEND_IN + kind])
            add_thread_event(reader, WEFT_THREAD_DEPEND_IN + kind, time, value, 0);
    }

    if (event->parameter.id == known[WEFT_PARAMETER_MARKER])
        g_array_append_vals(reader->markers, &(WeftMarker){time, value}, 1);
    else if (event->parameter.id == known[WEFT_PARAMETER_VIEW])
        weft_access_builder_set_view(&reader->accesses, value, values);
    else if (event->parameter.id == known[WEFT_PARAMETER_DECLARATION])
        g_array_append_vals(reader->statements,
                            &(WeftStatement){time, WEFT_STATEMENT_DECLARATION, .text = value}, 1);
    else if (event->parameter.id == known[WEFT_PARAMETER_TASK_BEGIN])
        g_array_append_vals(
            reader->statements,
            &(WeftStatement){time, WEFT_STATEMENT_TASK_BEGIN, .task = (gint64)value}, 1);
    else if (event->parameter.id == known[WEFT_PARAMETER_TASK_END])
        g_array_append_vals(reader->statements, &(WeftStatement){time, WEFT_STATEMENT_TASK_END}, 1);
    else if (event->parameter.id == known[WEFT_PARAMETER_SHARE])
        weft_collective_builder_add_share(reader->collectives, value,
                                          (guint32)weft_catalog_get_attribute(
                                              reader->catalog, values, WEFT_ATTRIBUTE_REPEATS, 1));
    else if (event->parameter.id == known[WEFT_PARAMETER_SKIPPED_SENDS])
        weft_message_builder_skip(reader->messages, WEFT_SENDS, values, value, time);
    else if (event->parameter.id == known[WEFT_PARAMETER_SKIPPED_RECEIVES])
        weft_message_builder_skip(reader->messages, WEFT_RECEIVES, values, value, time);
    else if (event->parameter.id == known[WEFT_PARAMETER_SKIPPED_COLLECTIVES])
        weft_collective_builder_skip(reader->collectives, values, value, time);
}

static void
take_life_event(WeftLocationReader *reader, const WeftEvent *event, WeftTicks time)
{
    const WeftLifeEvent life = {time,
                                weft_catalog_find_communicator(reader->catalog, event->field[0]),
                                event->kind == WEFT_EVENT_COMM_DESTROY, reader->origin};

    if (life.communicator == WEFT_NONE)
        return;
    if (!reader->report->life_events)
        reader->report->life_events = g_array_new(FALSE, FALSE, sizeof life);
    g_array_append_val(reader->report->life_events, life);
}

/* A communicator may be recorded as made inside the collective that makes it, or just after. */
static void
follow_origin(WeftLocationReader *reader, const WeftEvent *event)
{
    GArray *events = reader->report->life_events;

    if (event->kind == WEFT_EVENT_MPI_COLLECTIVE_BEGIN) {
        reader->origin = WEFT_NONE;
        reader->first_life_event = events ? events->len : 0;
    } else if (event->kind == WEFT_EVENT_MPI_COLLECTIVE_END &&
               event->collective.operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE) {
        reader->origin =
            weft_catalog_find_communicator(reader->catalog, event->collective.communicator);
        for (; events && reader->first_life_event < events->len; reader->first_life_event++)
            g_array_index(events, WeftLifeEvent, reader->first_life_event).origin = reader->origin;
    }
}

static gboolean
is_in_open_call(const WeftLocationReader *reader)
{
    return reader->open.n_steps == reader->calls.time.column.length;
}

static OpenCall *
get_open_call(WeftLocationReader *reader, WeftTicks time)
{
    OpenCall *open = &reader->open;

    if (!is_in_open_call(reader)) {
        open->awaited->len = 0;
        *open = (OpenCall){reader->calls.time.column.length, time, .awaited = open->awaited};
    }
    return open;
}

static int
compare_runs(gconstpointer left, gconstpointer right)
{
    return WEFT_COMPARE(((const WeftRequestRun *)left)->first,
                        ((const WeftRequestRun *)right)->first);
}

/* The events end inside a call. */
static void
take_stuck_call(WeftLocationReader *reader)
{
    const OpenCall *open = &reader->open;

    weft_call_builder_show_last(&reader->calls);
    g_array_sort(open->awaited, compare_runs);
    weft_message_builder_mark_awaited(reader->messages, open->awaited);
    weft_collective_builder_mark_stuck(reader->collectives, open->is_collective, open->awaited);
    if (open->receive.is_whole)
        weft_message_builder_add_stuck_receive(reader->messages, open->receive, open->time);
}

static void
take_request_event(WeftLocationReader *reader, const WeftEvent *event, WeftEventValues values,
                   WeftTicks time)
{
    const WeftCatalog *catalog = reader->catalog;

    if (event->kind == WEFT_EVENT_MPI_REQUEST_TEST) {
        const WeftRequestRun run = {
            event->request, weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_REPEATS, 1)};

        g_array_append_val(get_open_call(reader, time)->awaited, run);
        return;
    }
    weft_message_builder_take(reader->messages, event, time);
    if (event->kind == WEFT_EVENT_MPI_RECV) {
        weft_message_builder_tell_asked(reader->messages, reader->open.receive);
        reader->open.receive = (WeftAsked){0};
    } else {
        if (weft_catalog_find_attribute(catalog, values, WEFT_ATTRIBUTE_SKIPPED))
            weft_message_builder_mark_skipped(reader->messages);
        weft_message_builder_tell_asked(reader->messages, weft_asked_read(catalog, values));
    }
}

/* Beside plain calls, as in Weft's own archives, a sample changes none. */
static void
take_context(WeftLocationReader *reader, const WeftEvent *event, WeftEventValues values,
             WeftTicks time)
{
    if (event->kind == WEFT_EVENT_CALLING_CONTEXT_SAMPLE) {
        weft_stack_builder_take(&reader->stacks, event, values, time);
        if (reader->has_entered ||
            reader->catalog->attributes[WEFT_ATTRIBUTE_REPEATS] != WEFT_UNUSED_ID)
            return;
    }
    weft_call_builder_enter_context(&reader->calls, time, event->context.id,
                                    event->context.unwind_distance);
    reader->report->has_stack_samples = TRUE;
}

static __attribute__((noinline)) void
begin_plain_calls(WeftLocationReader *reader, WeftTicks time)
{
    while (reader->calls.current != 0)
        weft_call_builder_step(&reader->calls, time,
                               reader->calls.paths[reader->calls.current].path.parent);
    reader->has_entered = TRUE;
    reader->report->has_stack_samples = FALSE;
}

/* Whether only the builder of messages needs to see it. */
static inline gboolean
is_common_message_event(const WeftLocationReader *reader, WeftEventKind kind, gboolean is_plain)
{
    if (kind == WEFT_EVENT_MPI_IRECV_REQUEST)
        return is_plain;
    if (kind == WEFT_EVENT_MPI_RECV)
        return !is_in_open_call(reader);
    return kind >= WEFT_EVENT_MPI_SEND && kind <= WEFT_EVENT_MPI_REQUEST_CANCELLED &&
           kind != WEFT_EVENT_MPI_REQUEST_TEST;
}

/* Any but the common kinds without attributes. */
static void
take_event(WeftLocationReader *reader, const WeftEvent *event, WeftEventValues values,
           WeftTicks time)
{
    switch (event->kind) {
    case WEFT_EVENT_ENTER:
        weft_call_builder_enter_described(&reader->calls, time, event->region, values);
        get_open_call(reader, time)->receive = weft_asked_read(reader->catalog, values);
        break;
    case WEFT_EVENT_MPI_RECV:
    case WEFT_EVENT_MPI_IRECV_REQUEST:
    case WEFT_EVENT_MPI_REQUEST_TEST:
        take_request_event(reader, event, values, time);
        break;
    case WEFT_EVENT_RMA_PUT:
    case WEFT_EVENT_RMA_GET:
    case WEFT_EVENT_RMA_ATOMIC:
    case WEFT_EVENT_RMA_OP_COMPLETE_BLOCKING:
    case WEFT_EVENT_RMA_OP_COMPLETE_NON_BLOCKING:
    case WEFT_EVENT_RMA_OP_COMPLETE_REMOTE:
        weft_message_builder_take_transfer(reader->messages, event, time);
        if (reader->calls.is_device &&
            (event->kind == WEFT_EVENT_RMA_PUT || event->kind == WEFT_EVENT_RMA_GET))
            weft_call_builder_begin_copy(&reader->calls, time);
        else if (reader->calls.is_device)
            weft_call_builder_step(&reader->calls, time, reader->calls.current);
        break;
    case WEFT_EVENT_IO_OPERATION_BEGIN:
    case WEFT_EVENT_IO_OPERATION_COMPLETE:
    case WEFT_EVENT_IO_OPERATION_CANCELLED:
        weft_access_builder_take(&reader->accesses, event, values, time,
                                 reader->calls.paths[reader->calls.current].path.site);
        break;
    case WEFT_EVENT_PARAMETER_STRING:
    case WEFT_EVENT_PARAMETER_INT:
    case WEFT_EVENT_PARAMETER_UNSIGNED_INT:
        take_parameter(reader, event, values, time);
        break;
    case WEFT_EVENT_MPI_COLLECTIVE_BEGIN:
    case WEFT_EVENT_MPI_COLLECTIVE_END:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_REQUEST:
    case WEFT_EVENT_NON_BLOCKING_COLLECTIVE_COMPLETE:
        get_open_call(reader, time)->is_collective = event->kind == WEFT_EVENT_MPI_COLLECTIVE_BEGIN;
        follow_origin(reader, event);
        weft_collective_builder_take(reader->collectives, event, values, time);
        break;
    case WEFT_EVENT_COMM_CREATE:
    case WEFT_EVENT_COMM_DESTROY:
        take_life_event(reader, event, time);
        break;
    case WEFT_EVENT_CALLING_CONTEXT_ENTER:
    case WEFT_EVENT_CALLING_CONTEXT_SAMPLE:
        take_context(reader, event, values, time);
        break;
    case WEFT_EVENT_CALLING_CONTEXT_LEAVE:
        weft_call_builder_leave_context(&reader->calls, time, event->context.id);
        break;
    case WEFT_EVENT_MEASUREMENT_ON_OFF:
        reader->open.n_steps += (WeftRow)is_in_open_call(reader);
        weft_call_builder_set_paused(&reader->calls, time,
                                     event->measurement_mode == OTF2_MEASUREMENT_OFF);
        break;
    case WEFT_EVENT_METRIC:
        weft_series_builder_take(
            &reader->series, (WeftLocationId)(reader->location - reader->catalog->model->locations),
            event, values, time);
        break;
    case WEFT_EVENT_UNKNOWN:
        reader->report->oddities[WEFT_ODDITY_UNKNOWN_RECORD]++;
        break;
    default:
        take_thread_event(reader, event, time);
        break;
    }
}

static gboolean
take_batch(WeftEventSink *sink, const WeftEventBatch *batch)
{
    WeftLocationReader *reader = (WeftLocationReader *)sink;
    const WeftClock *clock = &reader->catalog->clock;
    const guint64 usual_step = (guint64)weft_plausible_step(clock);
    WeftReport *report = reader->report;

    if (reader->location->n_events == 0)
        report->first_time = weft_plausible_start(clock, batch);
    reader->location->n_events += batch->length;

    const OTF2_TimeStamp first_time = report->first_time;
    const WeftEventValue *const last_value =
        (const WeftEventValue *)(gconstpointer)batch->values->data + batch->values->len;
    WeftEventValues values = {.end = last_value - batch->values->len};
    WeftTicks latest = report->latest;
    for (const WeftEvent *event = batch->events, *end = event + batch->length; event < end;
         event++) {
        WeftTicks time = (WeftTicks)(event->time - first_time);

        if (G_UNLIKELY((guint64)time - (guint64)latest > usual_step || time > WEFT_MAX_TICKS))
            time = weft_plausible_time(clock, batch, event, latest, report);
        latest = time;

        for (values.first = values.end;
             values.end < last_value && values.end->event == event - batch->events;)
            values.end++;

        const gboolean is_plain = values.first == values.end;
        if (G_UNLIKELY(!reader->has_entered) && event->kind == WEFT_EVENT_ENTER)
            begin_plain_calls(reader, time);
        if (event->kind == WEFT_EVENT_ENTER && is_plain)
            weft_call_builder_enter(&reader->calls, time, event->region);
        else if (event->kind == WEFT_EVENT_LEAVE)
            weft_call_builder_leave(&reader->calls, time, event->region);
        else if (is_common_message_event(reader, event->kind, is_plain))
            weft_message_builder_take(reader->messages, event, time);
        else
            take_event(reader, event, values, time);
    }
    report->latest = latest;

    if (batch->progress > reader->reported_progress + PROGRESS_STEP)
        report_progress(reader, batch->progress);
    return !weft_progress_is_cancelled(reader->progress) && !report->is_too_deep;
}

WeftLocationReader *
weft_location_reader_new(WeftEventSource *source, const WeftCatalog *catalog,
                         WeftProgress *progress)
{
    WeftLocationReader *reader = g_new0(WeftLocationReader, 1);

    reader->sink.take = take_batch;
    reader->source = source;
    reader->catalog = catalog;
    reader->progress = progress;
    weft_call_builder_init(&reader->calls, catalog);
    reader->messages = weft_message_builder_new(catalog);
    reader->collectives = weft_collective_builder_new(catalog);
    weft_access_builder_init(&reader->accesses, catalog);
    reader->markers = g_array_new(FALSE, FALSE, sizeof(WeftMarker));
    reader->statements = g_array_new(FALSE, FALSE, sizeof(WeftStatement));
    reader->thread_events = g_array_new(FALSE, FALSE, sizeof(WeftThreadEvent));
    reader->series.catalog = reader->stacks.catalog = catalog;
    reader->tallies = catalog->model->has_only_totals ? weft_tally_builder_new(catalog) : NULL;
    reader->open.awaited = g_array_new(FALSE, FALSE, sizeof(WeftRequestRun));
    return reader;
}

void
weft_location_reader_free(WeftLocationReader *reader)
{
    weft_call_builder_clear(&reader->calls);
    weft_message_builder_free(reader->messages);
    weft_collective_builder_free(reader->collectives);
    weft_access_builder_clear(&reader->accesses);
    weft_stack_builder_clear(&reader->stacks);
    g_array_unref(reader->markers);
    g_array_unref(reader->statements);
    g_array_unref(reader->thread_events);
    g_clear_pointer(&reader->tallies, weft_tally_builder_free);
    g_array_unref(reader->open.awaited);
    g_free(reader);
}

void
weft_location_reader_read(WeftLocationReader *reader, WeftLocation *location, WeftReport *report,
                          WeftStore *store, WeftStore *call_store)
{
    WeftModel *model = reader->catalog->model;

    reader->location = location;
    reader->report = report;
    reader->reported_progress = 0;
    reader->has_entered = FALSE;
    reader->origin = WEFT_NONE;
    reader->first_life_event = 0;
    reader->open.n_steps = WEFT_ID_ABSENT;
    if (model->processes[location->process].n_locations > 1)
        report->loose_ends = g_array_new(FALSE, FALSE, sizeof(WeftLooseEnd));
    weft_call_builder_begin(&reader->calls, location->kind, report);
    weft_message_builder_begin(reader->messages, location->process, report);
    weft_collective_builder_begin(reader->collectives, location->process, report);
    reader->accesses.report = report;

    report->read = weft_event_source_read(reader->source, location->archive_id, &reader->sink);
    if (report->read.events == WEFT_READ_WHOLE && reader->calls.current != 0 &&
        is_in_open_call(reader))
        take_stuck_call(reader);
    weft_call_builder_finish(&reader->calls, &location->calls, call_store);
    weft_message_builder_finish(reader->messages, location->ends, store);
    weft_collective_builder_finish(reader->collectives, &location->parts, store);
    weft_access_builder_finish(&reader->accesses, location, store);
    location->n_markers = reader->markers->len;
    location->markers = weft_store_copy_array(store, WeftMarker, reader->markers);
    g_array_set_size(reader->markers, 0);
    location->n_statements = reader->statements->len;
    location->statements = weft_store_copy_array(store, WeftStatement, reader->statements);
    g_array_set_size(reader->statements, 0);
    location->n_thread_events = reader->thread_events->len;
    location->thread_events = weft_store_copy_array(store, WeftThreadEvent, reader->thread_events);
    g_array_set_size(reader->thread_events, 0);
    weft_series_builder_finish(&reader->series, location, store);
    weft_stack_builder_finish(&reader->stacks, location, store);
    location->has_sampled_calls = report->has_stack_samples;
    report->has_events = location->n_events > 0;
    report->has_skipped_receives = location->ends[WEFT_RECEIVES].skipped.width > 0;
    if (reader->tallies)
        weft_tally_builder_finish(reader->tallies, location, report);

    /* Neither a cut file nor a sampler says that the last stack stayed. */
    if (report->read.events != WEFT_READ_WHOLE || report->has_stack_samples)
        report->oddities[WEFT_ODDITY_NEVER_LEFT] = 0;
    report_progress(reader, 1);
}
