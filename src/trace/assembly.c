#include "config.h"

#include "trace/assembly.h"

#include "trace/access-builder.h"
#include "trace/collective-table.h"
#include "trace/communicator-table.h"
#include "trace/error.h"
#include "trace/limits.h"
#include "trace/location-reader.h"
#include "trace/matcher.h"
#include "trace/message-table.h"
#include "trace/packed/opening.h"
#include "trace/plausibility.h"
#include "trace/tally-table.h"
#include "trace/team-table.h"
#include "trace/workers.h"

#include <glib/gi18n.h>

#define INDEXING_SHARE 0.1

enum {
    /* Small locations go to the vault together, once they have this much. */
    BATCH_BYTES = 24 << 20,
    BATCH_LOCATIONS = 8192,
};

typedef struct {
    WeftAssembly *assembly;
    WeftRowRange locations;
    const WeftSchedule *schedule;
    OTF2_TimeStamp origin; /* Known only for an excerpt. */
    atomic_uint_fast64_t backward_messages;
} Step;

/* What one thread has made and not yet put away. */
typedef struct {
    WeftAssembly *assembly;
    WeftStore *store;
    GPtrArray *locations;
} Batch;

WeftAssembly *
weft_assembly_new(const WeftArchive *archive, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftGlobalDefinitions) definitions = weft_global_definitions_read(archive, error);

    if (!definitions || !weft_tally_table_check_version(definitions, archive->anchor_path, error) ||
        (archive->pack && !weft_packed_check_memory(archive, error)))
        return NULL;

    WeftAssembly *assembly = g_new(WeftAssembly, 1);
    WeftModel *model = weft_model_new();
    WeftCatalog *catalog = weft_catalog_new(archive, definitions, model);
    *assembly = (WeftAssembly){archive,
                               g_steal_pointer(&definitions),
                               catalog,
                               model,
                               g_new0(WeftReport, model->n_locations + 1),
                               progress,
                               {0, model->n_processes},
                               .excerpt = WEFT_WHOLE_RUN};
    return assembly;
}

static void
clear_reports(WeftAssembly *assembly)
{
    for (WeftLocationId id = 0; assembly->model && id < assembly->model->n_locations; id++) {
        g_clear_pointer(&assembly->reports[id].loose_ends, g_array_unref);
        g_clear_pointer(&assembly->reports[id].life_events, g_array_unref);
    }
}

void
weft_assembly_free(WeftAssembly *assembly)
{
    clear_reports(assembly);
    g_free(assembly->reports);
    weft_catalog_free(assembly->catalog);
    g_clear_pointer(&assembly->model, weft_model_free);
    weft_global_definitions_free(assembly->definitions);
    g_free(assembly);
}

static Step
begin_step(WeftAssembly *assembly)
{
    return (Step){assembly, weft_model_find_locations(assembly->model, assembly->own)};
}

static gboolean
has_stopped(const WeftAssembly *assembly)
{
    return weft_progress_is_cancelled(assembly->progress) ||
           (assembly->vault && weft_vault_get_failure(assembly->vault) != 0);
}

/* A failure of the vault is for its owner to tell. */
static gboolean
end_step(const WeftAssembly *assembly, GError **error)
{
    if (weft_progress_is_cancelled(assembly->progress))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_CANCELLED, _("Opening “%s” was cancelled."),
                    assembly->archive->anchor_path);
    return !has_stopped(assembly);
}

static Batch
begin_batch(WeftAssembly *assembly)
{
    return (Batch){assembly, assembly->vault ? weft_store_new() : assembly->model->store,
                   g_ptr_array_new()};
}

static void
clear_batch(Batch *batch)
{
    if (batch->assembly->vault) {
        weft_vault_keep(batch->assembly->vault, (WeftLocation **)batch->locations->pdata,
                        batch->locations->len);
        /* After a failure, others may still be reading what is in it. */
        if (weft_vault_get_failure(batch->assembly->vault) != 0)
            weft_store_adopt(batch->assembly->model->store, batch->store);
        weft_store_free(batch->store);
    }
    g_ptr_array_unref(batch->locations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, clear_batch)

static void
add_to_batch(Batch *batch, WeftLocation *location)
{
    WeftStore *lasting = batch->assembly->model->store;

    if (!batch->assembly->vault)
        return;
    location->series =
        weft_store_copy(lasting, location->series, location->n_series * sizeof *location->series);
    g_ptr_array_add(batch->locations, location);
    if (weft_store_get_size(batch->store) >= BATCH_BYTES ||
        batch->locations->len >= BATCH_LOCATIONS) {
        clear_batch(batch);
        *batch = begin_batch(batch->assembly);
    }
}

typedef struct {
    WeftEventSink sink;
    const WeftClock *clock;
    WeftReport *report;
} Peek;

static gboolean
take_first(WeftEventSink *sink, const WeftEventBatch *batch)
{
    ((Peek *)sink)->report->first_time = weft_plausible_start(((Peek *)sink)->clock, batch);
    ((Peek *)sink)->report->has_events = TRUE;
    return FALSE;
}

static void
peek_at_locations(WeftTasks *tasks, gpointer shared)
{
    const Step *step = shared;
    const WeftAssembly *assembly = step->assembly;
    g_autoptr(WeftEventSource) source = weft_event_source_new(assembly->archive, step->schedule);

    for (gsize id; weft_tasks_take(tasks, &id) && !has_stopped(assembly);)
        weft_event_source_read(
            source, assembly->model->locations[id].archive_id,
            &(Peek){{take_first}, &assembly->catalog->clock, &assembly->reports[id]}.sink);
}

/* Times count from the first event of all, also of the ranks that are left out. */
static OTF2_TimeStamp
find_origin(Step *step)
{
    const WeftAssembly *assembly = step->assembly;
    OTF2_TimeStamp origin = G_MAXUINT64;

    weft_workers_run(assembly->model->n_locations, peek_at_locations, step);
    for (WeftLocationId id = 0; id < assembly->model->n_locations; id++) {
        if (assembly->reports[id].has_events)
            origin = MIN(origin, assembly->reports[id].first_time);
    }
    return origin;
}

static gboolean
is_idle_worker(const WeftLocation *location)
{
    return location->kind == WEFT_LOCATION_THREAD && location->n_thread_events > 0 &&
           location->calls.paths->category == WEFT_CATEGORY_IDLE;
}

/* Of its calls, only those in the excerpt's time ever reach the model's store. */
static void
read_excerpt(const Step *step, WeftLocationReader *reader, WeftLocation *location,
             WeftReport *report)
{
    const WeftModel *model = step->assembly->model;
    const WeftSpan span = weft_excerpt_get_span(&step->assembly->excerpt, model);
    const WeftTicks start = (WeftTicks)MIN(report->first_time - step->origin, WEFT_MAX_TICKS);
    g_autoptr(WeftStore) passing = weft_store_new();

    weft_location_reader_read(reader, location, report, model->store, passing);
    location->calls.span.end = report->latest;
    location->calls = weft_excerpt_cut_calls(
        &location->calls,
        location->n_events > 0
            ? (WeftSpan){MIN(span.start - start, report->latest), span.end - start}
            : (WeftSpan){0, WEFT_NEVER},
        model->store);
}

static void
read_locations(WeftTasks *tasks, gpointer shared)
{
    const Step *step = shared;
    WeftAssembly *assembly = step->assembly;
    g_autoptr(WeftEventSource) source = weft_event_source_new(assembly->archive, step->schedule);
    g_autoptr(WeftLocationReader) reader =
        weft_location_reader_new(source, assembly->catalog, assembly->progress);
    g_auto(Batch) batch = begin_batch(assembly);

    if (assembly->spares_cache)
        weft_event_source_spare_cache(source);
    for (gsize task; weft_tasks_take(tasks, &task) && !has_stopped(assembly);) {
        WeftLocation *location = &assembly->model->locations[step->locations.first + task];
        WeftReport *report = &assembly->reports[step->locations.first + task];

        if (!weft_excerpt_has_process(&assembly->excerpt, location->process))
            continue;
        if (weft_excerpt_cuts_time(&assembly->excerpt))
            read_excerpt(step, reader, location, report);
        else
            weft_location_reader_read(reader, location, report, batch.store, batch.store);
        /* Most end with their last event, and are indexed while they are in the cache. */
        location->calls.span.end = report->latest;
        if (report->oddities[WEFT_ODDITY_NEVER_LEFT] == 0 && !is_idle_worker(location))
            weft_call_table_index(&location->calls, batch.store);
        add_to_batch(&batch, location);
    }
}

gboolean
weft_assembly_read(WeftAssembly *assembly, GError **error)
{
    g_autoptr(WeftSchedule) schedule =
        weft_schedule_new(assembly->archive->pack, assembly->catalog, assembly->progress);
    Step step = begin_step(assembly);

    step.schedule = schedule;
    if (!weft_excerpt_is_whole(&assembly->excerpt))
        step.origin = find_origin(&step);
    weft_workers_run(step.locations.end - step.locations.first, read_locations, &step);
    for (WeftLocationId id = 0; id < assembly->model->n_locations; id++) {
        /* Unlike an archive, a packed run is one file, which is good as a whole or not at all. */
        if (assembly->archive->pack && assembly->reports[id].read.events == WEFT_READ_DAMAGED)
            return weft_packed_fail(assembly->archive, error);
        if (assembly->reports[id].is_too_deep) {
            g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
                        _("“%s” has calls that are nested deeper than the limit of %d."),
                        assembly->archive->anchor_path, WEFT_MAX_NESTING);
            return FALSE;
        }
    }
    return end_step(assembly, error);
}

/* Times count from the earliest event of all, which is known only now. */
void
weft_assembly_place(WeftAssembly *assembly)
{
    WeftModel *model = assembly->model;
    const WeftReport *reports = assembly->reports;
    const WeftReport *reference = NULL;
    WeftTicks origin = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (!reports[id].has_events)
            continue;
        reference = reference ? reference : &reports[id];

        WeftTicks start = CLAMP((WeftTicks)(reports[id].first_time - reference->first_time),
                                -WEFT_MAX_TICKS / 2, WEFT_MAX_TICKS / 2);
        model->locations[id].calls.span.start = start;
        origin = MIN(origin, start + reports[id].earliest);
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftSpan *span = &model->locations[id].calls.span;

        if (!reports[id].has_events)
            continue;
        span->start -= origin;
        span->end = span->start + reports[id].latest;
        model->duration = MAX(model->duration, span->end);
        model->totals.parallel_regions += reports[id].n_forks;
    }
    /* A rank that hangs in a call writes nothing more, while the others go on. A worker stays idle
     * for as long as its master runs. */
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftLocation *location = &model->locations[id];

        if (reports[id].oddities[WEFT_ODDITY_NEVER_LEFT] > 0)
            location->calls.span.end = model->duration;
        if (is_idle_worker(location))
            location->calls.span.end =
                MAX(location->calls.span.end, (location - location->thread)->calls.span.end);
    }
}

void
weft_assembly_match(WeftAssembly *assembly)
{
    weft_matcher_run(assembly->model, assembly->reports, assembly->own, assembly->progress);
}

static void
join_tables(WeftModel *model)
{
    weft_collective_table_build(model);
    weft_team_table_build(model);
}

/* In memory, the first task joins the collectives and the teams, which is not worth splitting. */
static void
index_locations(WeftTasks *tasks, gpointer shared)
{
    Step *step = shared;
    WeftAssembly *assembly = step->assembly;
    WeftModel *model = assembly->model;
    g_auto(Batch) batch = begin_batch(assembly);

    for (gsize task; weft_tasks_take(tasks, &task) && !has_stopped(assembly);) {
        if (task == 0) {
            if (!assembly->vault)
                join_tables(model);
            continue;
        }

        const WeftLocationId id = (WeftLocationId)(step->locations.first + task - 1);
        if (model->locations[id].calls.n_slots == 0)
            weft_call_table_index(&model->locations[id].calls, batch.store);
        step->backward_messages += weft_message_table_index(model, id, batch.store);
        if (assembly->far_ends)
            weft_far_ends_translate(assembly->far_ends, id, batch.store);
        add_to_batch(&batch, &model->locations[id]);
        weft_progress_add(assembly->progress, INDEXING_SHARE / model->n_locations);
    }
}

gboolean
weft_assembly_index(WeftAssembly *assembly, GError **error)
{
    Step step = begin_step(assembly);

    weft_workers_run(step.locations.end - step.locations.first + 1, index_locations, &step);
    assembly->model->totals.backward_messages = step.backward_messages;
    return end_step(assembly, error);
}

#define THAW(rows, count) ((rows) = weft_store_copy(store, rows, sizeof *(rows) * (count)))

/* What is in the vault cannot be changed, and the last step changes these. */
static void
thaw(WeftLocation *location, WeftStore *store)
{
    gboolean has_shared = FALSE;

    THAW(location->markers, location->n_markers);
    THAW(location->views, location->n_views);
    THAW(location->statements, location->n_statements);
    for (WeftRow row = 0; row < location->n_accesses && !has_shared; row++)
        has_shared = location->accesses[row].is_shared;
    if (has_shared)
        THAW(location->accesses, location->n_accesses);
}

/* What a stream runs is a kernel. */
static void
find_kernels(WeftModel *model, const WeftLocation *location)
{
    const WeftCallTable *table = &location->calls;

    for (WeftPathId id = 0; id < table->n_paths && location->kind == WEFT_LOCATION_DEVICE; id++) {
        if (table->paths[id].category == WEFT_CATEGORY_KERNEL &&
            table->paths[id].region != WEFT_NONE &&
            model->regions[table->paths[id].region].category == WEFT_CATEGORY_DEVICE)
            model->regions[table->paths[id].region].category = WEFT_CATEGORY_KERNEL;
    }
}

void
weft_assembly_finish(WeftAssembly *assembly)
{
    WeftModel *model = assembly->model;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        find_kernels(model, &model->locations[id]);
        if (assembly->vault)
            thaw(&model->locations[id], model->store);
    }
    if (assembly->vault)
        join_tables(model);
    weft_model_sum_up(model);
    weft_accesses_place_ordered(model);
    weft_catalog_finish(assembly->catalog);
    weft_communicator_table_finish(model, assembly->reports);
    weft_catalog_warn_of_recording(assembly->catalog);
    /* The other ends of most may just not have been read. */
    if (assembly->excerpt.ranks)
        model->totals.unmatched[WEFT_SENDS] = model->totals.unmatched[WEFT_RECEIVES] = 0;
    weft_reports_warn(assembly->reports, assembly->archive, model);
    clear_reports(assembly);
}

WeftModel *
weft_assembly_run(WeftAssembly *assembly, GError **error)
{
    if (!weft_assembly_read(assembly, error))
        return NULL;
    weft_assembly_place(assembly);
    weft_assembly_match(assembly);
    if (!weft_assembly_index(assembly, error))
        return NULL;
    weft_assembly_finish(assembly);
    if (assembly->model->has_only_totals &&
        !weft_tally_table_finish(assembly->model, assembly->reports, assembly->archive->anchor_path,
                                 error))
        return NULL;
    return g_steal_pointer(&assembly->model);
}
