#include "config.h"

#include "trace/excerpt.h"

#include "trace/collective-table.h"
#include "trace/error.h"
#include "trace/excerpt-traffic.h"
#include "trace/message-table.h"
#include "trace/model-arrays.h"
#include "trace/series-builder.h"
#include "trace/team-table.h"
#include "trace/workers.h"

#include <glib/gi18n.h>
#include <stdlib.h>

typedef struct {
    WeftModel *model;
    const WeftModel *source;
    const WeftLocationId *origins; /* by the excerpt's ids */
    const WeftLocationId *ids;     /* by the source's; WEFT_NONE for one that is left out */
} Cutter;

static int
compare_with_range(const void *process, const void *range)
{
    const WeftRow row = *(const WeftProcessId *)process;

    return (row >= ((const WeftRowRange *)range)->end) -
           (row < ((const WeftRowRange *)range)->first);
}

gboolean
weft_excerpt_has_process(const WeftExcerpt *excerpt, WeftProcessId process)
{
    return !excerpt->ranks || bsearch(&process, excerpt->ranks->data, excerpt->ranks->len,
                                      sizeof(WeftRowRange), compare_with_range);
}

WeftSpan
weft_excerpt_get_span(const WeftExcerpt *excerpt, const WeftModel *model)
{
    return (WeftSpan){isnan(excerpt->from_s) ? 0 : weft_model_to_ticks(model, excerpt->from_s),
                      isnan(excerpt->to_s) ? WEFT_NEVER
                                           : weft_model_to_ticks(model, excerpt->to_s)};
}

static WeftSpan
get_offsets(WeftSpan span, const WeftLocation *location)
{
    return (WeftSpan){span.start - location->calls.span.start,
                      span.end - location->calls.span.start};
}

/* Of rows that begin with their time. */
static gpointer
cut_rows(gconstpointer rows, WeftRow *count, gsize size, WeftSpan offsets, WeftStore *store)
{
    g_auto(WeftPile) kept = {0};

    for (const guint8 *row = rows; *count > 0; --*count, row += size) {
        WeftTicks time;

        memcpy(&time, row, sizeof time);
        if (time >= offsets.start && time <= offsets.end)
            weft_pile_append(&kept, row, size);
    }
    *count = kept.size / size;
    return weft_store_copy(store, kept.bulk.bytes, kept.size);
}

WeftSpan
weft_excerpt_widen_to_teams(const WeftModel *source, const WeftProcess *process, WeftSpan span)
{
    for (WeftLocationId id = process->first_location;
         id < process->first_location + process->n_locations; id++) {
        const WeftRowRange rows = source->locations[id].teams;

        for (const WeftTeam *team = source->teams + rows.first; team < source->teams + rows.end;
             team++) {
            if (team->depth == 0 && team->span.start < span.end && team->span.end > span.start)
                span = (WeftSpan){MIN(span.start, team->span.start), MAX(span.end, team->span.end)};
        }
    }
    return span;
}

/* With a sample on either side, so that the values in between are known. */
static void
cut_series(const Cutter *cutter, WeftLocation *location, const WeftSeries *all, guint32 count)
{
    const WeftSpan offsets = get_offsets(cutter->model->excerpt, location);
    WeftStore *store = cutter->model->store;

    location->series = weft_store_new_rows(store, WeftSeries, count);
    location->n_series = 0;
    for (guint32 i = 0; i < count; i++) {
        WeftSeries series = all[i];
        WeftRow first = 0;

        if (series.scope == WEFT_SERIES_OF_LOCATION || series.scope == WEFT_SERIES_OF_GROUP)
            series.owner = cutter->ids[series.owner];
        if (series.owner == WEFT_NONE)
            continue;
        while (first + 1 < series.length && series.times[first + 1] <= offsets.start)
            first++;
        while (series.length > first + 1 && series.times[series.length - 2] >= offsets.end)
            series.length--;
        series.length -= first;
        series.times =
            weft_store_copy(store, series.times + first, series.length * sizeof(WeftTicks));
        series.values =
            weft_store_copy(store, series.values + first, series.length * sizeof(double));
        weft_series_sum_up(&series, cutter->model->counters[series.counter].mode, store);
        location->series[location->n_series++] = series;
    }
}

/* A declaration holds from then on. */
static void
cut_statements(WeftLocation *location, WeftSpan offsets, WeftStore *store)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(WeftStatement));

    for (WeftRow row = 0; row < location->n_statements; row++) {
        const WeftStatement *statement = &location->statements[row];

        if (statement->time <= offsets.end &&
            (statement->time >= offsets.start || statement->kind == WEFT_STATEMENT_DECLARATION))
            g_array_append_vals(kept, statement, 1);
    }
    location->statements = weft_store_copy_array(store, WeftStatement, kept);
    location->n_statements = kept->len;
}

static void
cut_location(const Cutter *cutter, WeftLocation *location, WeftSpan of_teams)
{
    const WeftSpan offsets = get_offsets(cutter->model->excerpt, location);
    WeftStore *store = cutter->model->store;

    location->calls = weft_excerpt_cut_calls(
        &location->calls, location->n_events > 0 ? offsets : (WeftSpan){0, WEFT_NEVER}, store);
    weft_call_table_index(&location->calls, store);
    location->accesses =
        cut_rows(location->accesses, &location->n_accesses, sizeof(WeftAccess), offsets, store);
    location->markers =
        cut_rows(location->markers, &location->n_markers, sizeof(WeftMarker), offsets, store);
    location->stacks =
        cut_rows(location->stacks, &location->n_stacks, sizeof(WeftStackSample), offsets, store);
    location->thread_events =
        cut_rows(location->thread_events, &location->n_thread_events, sizeof(WeftThreadEvent),
                 get_offsets(of_teams, location), store);
    location->views =
        weft_store_copy(store, location->views, location->n_views * sizeof *location->views);
    cut_statements(location, offsets, store);
    cut_series(cutter, location, location->series, location->n_series);
}

static void
cut_processes(WeftTasks *tasks, gpointer shared)
{
    const Cutter *cutter = shared;

    for (gsize id; weft_tasks_take(tasks, &id);) {
        const WeftProcess *process = &cutter->model->processes[id];
        const WeftSpan of_teams =
            process->n_locations > 0
                ? weft_excerpt_widen_to_teams(cutter->source, &cutter->source->processes[id],
                                              cutter->model->excerpt)
                : (WeftSpan){0};

        for (guint32 thread = 0; thread < process->n_locations; thread++)
            cut_location(cutter, &cutter->model->locations[process->first_location + thread],
                         of_teams);
    }
}

/* With the definitions, and without any table of events. */
static WeftModel *
copy_definitions(const WeftModel *source)
{
    WeftModel *model = weft_model_new_like(source);
    WeftArray arrays[WEFT_MOST_ARRAYS];

    model->totals = (WeftTotals){0};
    model->n_collectives = model->n_teams = model->n_team_members = model->n_links = 0;
    model->part_location = model->part_row = (WeftColumn){0};
    model->collective_index = (WeftSpanIndex){0};
    model->link_kinds = 0;
    for (guint i = weft_model_list_arrays(model, arrays); i-- > 0;)
        weft_array_point_to(
            &arrays[i],
            weft_store_copy(model->store, weft_array_get_bytes(&arrays[i]), arrays[i].size));
    return model;
}

static void
choose_locations(WeftModel *model, const WeftModel *source, const WeftExcerpt *excerpt,
                 WeftLocationId *origins, WeftLocationId *ids)
{
    model->n_locations = 0;
    model->duration = 0;
    model->n_absent_ranks = 0;
    for (WeftProcessId id = 0; id < model->n_processes; id++) {
        WeftProcess *process = &model->processes[id];
        const gboolean is_chosen = weft_excerpt_has_process(excerpt, id);

        for (guint32 thread = 0; thread < process->n_locations; thread++) {
            ids[process->first_location + thread] = is_chosen ? model->n_locations : WEFT_NONE;
            if (is_chosen)
                origins[model->n_locations++] = process->first_location + thread;
        }
        process->n_locations = is_chosen ? process->n_locations : 0;
        process->first_location = process->n_locations ? ids[process->first_location] : 0;
        model->n_absent_ranks += !is_chosen && id < weft_model_count_ranks(model);
    }
    model->locations = weft_store_new_rows(model->store, WeftLocation, model->n_locations);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        model->locations[id] = source->locations[origins[id]];
        model->duration = MAX(model->duration, model->locations[id].calls.span.end);
    }
    for (WeftCommunicator *communicator = model->communicators;
         communicator < model->communicators + model->n_communicators; communicator++) {
        communicator->life = weft_span_cut(communicator->life, (WeftSpan){0, model->duration});
        if (communicator->creator != WEFT_NONE)
            communicator->creator = ids[communicator->creator];
    }
}

static gboolean
check(const WeftModel *model, const WeftModel *source, GError **error)
{
    const char *title = weft_model_get_name(model, model->title);

    if (model->n_locations == 0)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("--ranks names none of the %u ranks of “%s”."),
                    weft_model_count_ranks(source), title);
    else if (model->excerpt.start >= model->excerpt.end)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_NOT_FOUND,
                    _("--from and --to leave nothing of “%s”, which ends at %g s."), title,
                    weft_model_to_seconds(model, model->duration));
    else
        return TRUE;
    return FALSE;
}

/* To the nanosecond, without an exponent or zeros at its end. */
static char *
dup_seconds(const WeftModel *model, WeftTicks time)
{
    char *text = g_strdup_printf("%.9f", weft_model_to_seconds(model, time));
    gsize length = strlen(text);

    while (text[length - 1] == '0')
        length--;
    text[g_ascii_isdigit(text[length - 1]) ? length : length - 1] = '\0';
    return text;
}

void
weft_excerpt_warn_of_absent_ranks(WeftModel *model)
{
    if (model->n_absent_ranks > 0)
        weft_model_warn(model,
                        _("Of %u ranks, this has only %u. Messages to the others are left out, and "
                          "waiting for them counts as time inside MPI."),
                        weft_model_count_ranks(model), weft_model_count_present_ranks(model));
}

static void
explain(WeftModel *model, const WeftExcerpt *excerpt)
{
    g_autofree char *from = dup_seconds(model, model->excerpt.start);
    g_autofree char *to = dup_seconds(model, model->excerpt.end);

    weft_excerpt_warn_of_absent_ranks(model);
    if (weft_excerpt_cuts_time(excerpt))
        weft_model_warn(model,
                        _("Only the time from %s s to %s s is loaded, with the messages that are "
                          "sent in it. Waiting for others counts as time inside MPI."),
                        from, to);
}

WeftModel *
weft_excerpt_cut(const WeftExcerpt *excerpt, const WeftModel *source, GError **error)
{
    g_autoptr(WeftModel) model = copy_definitions(source);
    g_autofree WeftLocationId *origins = g_new0(WeftLocationId, source->n_locations + 1);
    g_autofree WeftLocationId *ids = g_new0(WeftLocationId, source->n_locations + 1);

    choose_locations(model, source, excerpt, origins, ids);
    model->is_excerpt = TRUE;
    model->excerpt =
        weft_span_cut(weft_excerpt_get_span(excerpt, model), (WeftSpan){0, model->duration});
    if (!check(model, source, error))
        return NULL;

    weft_workers_run(model->n_processes, cut_processes, &(Cutter){model, source, origins, ids});
    weft_excerpt_cut_messages(model, source, origins);
    weft_excerpt_cut_parts(model, source, origins);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        model->totals.backward_messages += weft_message_table_index(model, id, model->store);
        for (WeftRow row = 0; row < model->locations[id].n_thread_events; row++)
            model->totals.parallel_regions +=
                model->locations[id].thread_events[row].kind == WEFT_THREAD_FORK;
    }
    weft_collective_table_join(model);
    weft_team_table_build(model);
    weft_model_sum_up(model);
    explain(model, excerpt);
    return g_steal_pointer(&model);
}
