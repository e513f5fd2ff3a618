#include "config.h"

#include "trace/retiming.h"

#include "trace/collective-table.h"
#include "trace/message-table.h"
#include "trace/series-builder.h"
#include "trace/team-table.h"
#include "trace/workers.h"

#include <stdatomic.h>

typedef struct {
    const WeftModel *source;
    const GPtrArray *shifts;
    WeftModel *model;
    WeftTicks origin;
    atomic_uint_fast64_t n_backward;
} Work;

static const GArray *
get_shifts(const Work *work, WeftLocationId id)
{
    const WeftLocation *location = &work->source->locations[id];
    /* A thread that has no messages of its own keeps to its rank's clock. */
    const gboolean follows = location->ends[WEFT_SENDS].posted.length +
                                     location->ends[WEFT_RECEIVES].posted.length +
                                     location->parts.start.length ==
                                 0 &&
                             work->source->locations[id - location->thread].n_events > 0;

    return work->shifts->pdata[follows ? id - location->thread : id];
}

/* The search starts at the shift *@near, and leaves there the one that holds. */
static inline WeftTicks
shift_time(const GArray *shifts, WeftTicks time, guint *near)
{
    const WeftShift *all = (const WeftShift *)(gconstpointer)shifts->data;
    guint low = all[*near].from <= time ? *near : 0;
    guint high = low + 1;

    for (guint stride = 1; high < shifts->len && all[high].from <= time; stride *= 2) {
        low = high;
        high += MIN(stride, shifts->len - high);
    }
    while (high - low > 1) {
        const guint middle = low + (high - low) / 2;

        *(all[middle].from <= time ? &low : &high) = middle;
    }
    *near = low;
    return weft_shift_apply(&all[low], time);
}

static WeftTicks
move(const Work *work, WeftLocationId id, WeftTicks time)
{
    return shift_time(get_shifts(work, id), time, &(guint){0}) - work->origin;
}

/* Both count from the location's start. */
static WeftTicks
move_offset(const Work *work, WeftLocationId id, WeftTicks offset)
{
    return move(work, id, work->source->locations[id].calls.span.start + offset) -
           work->model->locations[id].calls.span.start;
}

/* @lengths may be NULL. */
static void
move_columns(const Work *work, WeftLocationId id, WeftColumn *starts, WeftColumn *lengths)
{
    g_auto(WeftColumnBuilder) new_starts = {0};
    g_auto(WeftColumnBuilder) new_lengths = {0};
    const GArray *shifts = get_shifts(work, id);
    const WeftTicks old_origin = work->source->locations[id].calls.span.start;
    const WeftTicks new_origin = work->origin + work->model->locations[id].calls.span.start;
    guint near = 0;

    for (WeftRow row = 0; row < starts->length; row++) {
        const WeftTicks start = old_origin + (WeftTicks)weft_column_get(starts, row);
        const WeftTicks moved = shift_time(shifts, start, &near);

        weft_column_builder_append(&new_starts, (guint64)(moved - new_origin));
        if (lengths) {
            const WeftTicks end = start + (WeftTicks)weft_column_get(lengths, row);

            weft_column_builder_append(&new_lengths,
                                       (guint64)(shift_time(shifts, end, &(guint){near}) - moved));
        }
    }
    *starts = weft_column_builder_commit(&new_starts, work->model->store);
    if (lengths)
        *lengths = weft_column_builder_commit(&new_lengths, work->model->store);
}

#define COPY(work, rows, count)                                                                    \
    weft_store_copy((work)->model->store, rows, sizeof *(rows) * (count))

static void
move_location(const Work *work, WeftLocationId id)
{
    WeftLocation *location = &work->model->locations[id];

    move_columns(work, id, &location->calls.time, NULL);
    for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
        move_columns(work, id, &location->ends[side].posted, &location->ends[side].pending);
    move_columns(work, id, &location->parts.start, &location->parts.duration);
    location->parts.longest = 0;
    location->accesses = COPY(work, location->accesses, location->n_accesses);
    for (WeftAccess *access = location->accesses;
         access < location->accesses + location->n_accesses; access++) {
        access->start = move_offset(work, id, access->start);
        access->end = access->end < 0 ? access->end : move_offset(work, id, access->end);
    }
    location->markers = COPY(work, location->markers, location->n_markers);
    for (WeftMarker *marker = location->markers; marker < location->markers + location->n_markers;
         marker++)
        marker->time = move_offset(work, id, marker->time);
    location->statements = COPY(work, location->statements, location->n_statements);
    for (WeftRow row = 0; row < location->n_statements; row++)
        location->statements[row].time = move_offset(work, id, location->statements[row].time);
    location->thread_events = COPY(work, location->thread_events, location->n_thread_events);
    for (WeftRow row = 0; row < location->n_thread_events; row++)
        location->thread_events[row].time =
            move_offset(work, id, location->thread_events[row].time);
    location->stacks = COPY(work, location->stacks, location->n_stacks);
    for (WeftRow row = 0; row < location->n_stacks; row++)
        location->stacks[row].time = move_offset(work, id, location->stacks[row].time);
    location->series = COPY(work, location->series, location->n_series);
    for (WeftSeries *series = location->series; series < location->series + location->n_series;
         series++) {
        series->times = COPY(work, series->times, series->length);
        for (WeftRow row = 0; row < series->length; row++)
            series->times[row] = move_offset(work, id, series->times[row]);
        weft_series_sum_up(series, work->model->counters[series->counter].mode, work->model->store);
    }
    weft_call_table_index(&location->calls, work->model->store);
}

static void
move_locations(WeftTasks *tasks, gpointer shared)
{
    const Work *work = shared;

    for (gsize id; weft_tasks_take(tasks, &id);) {
        if (work->model->locations[id].n_events > 0)
            move_location(work, (WeftLocationId)id);
    }
}

static void
index_messages(WeftTasks *tasks, gpointer shared)
{
    Work *work = shared;

    for (gsize id; weft_tasks_take(tasks, &id);)
        work->n_backward +=
            weft_message_table_index(work->model, (WeftLocationId)id, work->model->store);
}

static void
move_spans(Work *work)
{
    WeftModel *model = work->model;
    WeftTicks origin = WEFT_NEVER;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (model->locations[id].n_events > 0)
            origin = MIN(origin, move(work, id, model->locations[id].calls.span.start));
    }
    work->origin = origin;
    model->duration = 0;
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftCallTable *calls = &model->locations[id].calls;

        if (model->locations[id].n_events == 0)
            continue;

        calls->span =
            (WeftSpan){move(work, id, calls->span.start), move(work, id, calls->span.end)};
        model->duration = MAX(model->duration, calls->span.end);
    }
}

/* A life is moved with the rank that made it, or else with its first member. */
static void
move_lives(const Work *work)
{
    WeftModel *model = work->model;

    model->communicators = COPY(work, model->communicators, model->n_communicators);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++) {
        WeftCommunicator *communicator = &model->communicators[id];
        const WeftRank first = communicator->n_members > 0 ? *weft_model_get_members(model, id) : 0;
        const WeftLocationId location =
            communicator->creator != WEFT_NONE ? communicator->creator
            : first < model->n_processes && model->processes[first].n_locations > 0
                ? model->processes[first].first_location
                : 0;
        const WeftSpan life = communicator->life;

        communicator->life.start = CLAMP(move(work, location, life.start), 0, model->duration);
        communicator->life.end =
            life.end == work->source->duration
                ? model->duration
                : CLAMP(move(work, location, life.end), communicator->life.start, model->duration);
    }
}

WeftModel *
weft_retiming_apply(const WeftModel *source, const GPtrArray *shifts)
{
    WeftModel *model = weft_model_new_like(source);
    Work work = {source, shifts, model};

    model->is_retimed = TRUE;
    if (model->totals.events == 0)
        return model;

    model->locations = COPY(&work, source->locations, source->n_locations);
    move_spans(&work);
    weft_workers_run(model->n_locations, move_locations, &work);
    weft_workers_run(model->n_locations, index_messages, &work);
    model->totals.backward_messages = work.n_backward;
    weft_collective_table_join(model);
    model->processes = COPY(&work, source->processes, source->n_processes);
    weft_team_table_build(model);
    move_lives(&work);
    model->excerpt = weft_span_cut(model->excerpt, (WeftSpan){0, model->duration});
    return model;
}
