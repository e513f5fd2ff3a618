#include "config.h"

#include "trace/model-reader.h"

#include "trace/access-builder.h"
#include "trace/collective-table.h"
#include "trace/communicator-table.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/location-reader.h"
#include "trace/matcher.h"
#include "trace/message-table.h"
#include "trace/packed/opening.h"
#include "trace/recording.h"
#include "trace/tally-table.h"
#include "trace/team-table.h"
#include "trace/workers.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define INDEXING_SHARE 0.15

typedef struct {
    const WeftArchive *archive;
    WeftCatalog *catalog;
    WeftModel *model;
    WeftReport *reports;
    WeftProgress *progress;
    atomic_uint_fast64_t backward_messages;
    const WeftSchedule *schedule;
} Load;

static void
read_locations(WeftTasks *tasks, gpointer shared)
{
    Load *load = shared;
    g_autoptr(WeftEventSource) source = weft_event_source_new(load->archive, load->schedule);
    g_autoptr(WeftLocationReader) reader =
        weft_location_reader_new(source, load->catalog, load->progress);

    for (gsize id; weft_tasks_take(tasks, &id) && !weft_progress_is_cancelled(load->progress);)
        weft_location_reader_read(reader, &load->model->locations[id], &load->reports[id]);
}

/* A worker stays idle for as long as its master runs, and what a stream runs is a kernel. */
static void
settle_helper(WeftModel *model, WeftLocation *location)
{
    WeftCallTable *table = &location->calls;

    if (location->kind == WEFT_LOCATION_THREAD && location->n_thread_events > 0 &&
        table->paths->category == WEFT_CATEGORY_IDLE)
        table->span.end = MAX(table->span.end, (location - location->thread)->calls.span.end);
    for (WeftPathId id = 0; id < table->n_paths && location->kind == WEFT_LOCATION_DEVICE; id++) {
        if (table->paths[id].category == WEFT_CATEGORY_KERNEL &&
            table->paths[id].region != WEFT_NONE &&
            model->regions[table->paths[id].region].category == WEFT_CATEGORY_DEVICE)
            model->regions[table->paths[id].region].category = WEFT_CATEGORY_KERNEL;
    }
}

/* Times count from the earliest event of all, which is known only now. */
static void
place_locations(Load *load)
{
    WeftModel *model = load->model;
    const WeftReport *reference = NULL;
    WeftTicks origin = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftReport *report = &load->reports[id];

        if (model->locations[id].n_events == 0)
            continue;
        reference = reference ? reference : report;

        WeftTicks start = CLAMP((WeftTicks)(report->first_time - reference->first_time),
                                -WEFT_MAX_TICKS / 2, WEFT_MAX_TICKS / 2);
        model->locations[id].calls.span.start = start;
        origin = MIN(origin, start + report->earliest);
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftSpan *span = &model->locations[id].calls.span;

        if (model->locations[id].n_events == 0)
            continue;
        span->start -= origin;
        span->end = span->start + load->reports[id].latest;
        model->duration = MAX(model->duration, span->end);
        model->totals.events += model->locations[id].n_events;
        model->totals.transfers += model->locations[id].ends[WEFT_TRANSFERS].posted.length;
        model->totals.accesses += model->locations[id].n_accesses;
        model->totals.markers += model->locations[id].n_markers;
        for (guint32 i = 0; i < model->locations[id].n_series; i++)
            model->totals.samples += model->locations[id].series[i].length;
        model->totals.parallel_regions += load->reports[id].n_forks;
    }
    /* A rank that hangs in a call writes nothing more, while the others go on. */
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if (load->reports[id].oddities[WEFT_ODDITY_NEVER_LEFT] > 0)
            model->locations[id].calls.span.end = model->duration;
    }
    for (WeftLocationId id = 0; id < model->n_locations; id++)
        settle_helper(model, &model->locations[id]);
}

/* The first task joins the collectives and the teams, which is not worth splitting. */
static void
index_locations(WeftTasks *tasks, gpointer shared)
{
    Load *load = shared;
    WeftModel *model = load->model;

    for (gsize task;
         weft_tasks_take(tasks, &task) && !weft_progress_is_cancelled(load->progress);) {
        if (task == 0) {
            weft_collective_table_build(model);
            weft_team_table_build(model);
            continue;
        }
        weft_call_table_index(&model->locations[task - 1].calls, model->store);
        load->backward_messages += weft_message_table_index(model, (WeftLocationId)task - 1);
        weft_progress_add(load->progress, INDEXING_SHARE / model->n_locations);
    }
}

static WeftCategorySet
find_categories(const WeftModel *model)
{
    WeftCategorySet categories = 0;

    for (const WeftLocation *location = model->locations;
         location < model->locations + model->n_locations; location++) {
        for (guint slot = 0; slot < location->calls.n_slots; slot++) {
            if (location->n_events > 0 && location->kind != WEFT_LOCATION_METRIC)
                categories |= 1U << location->calls.slot_categories[slot];
        }
    }
    return categories;
}

static WeftEndTraits
find_traits(const WeftModel *model)
{
    WeftEndTraits found = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        for (WeftSide side = 0; side < WEFT_N_SIDES; side++) {
            const WeftColumn *traits = &model->locations[id].ends[side].traits;

            for (WeftRow row = 0; traits->width > 0 && row < traits->length; row++)
                found |= (WeftEndTraits)weft_column_get(traits, row);
        }
    }
    return found;
}

/* Unlike an archive, it is one file, which is good as a whole or not at all. */
static gboolean
is_damaged_pack(const Load *load)
{
    for (WeftLocationId id = 0; load->archive->pack && id < load->model->n_locations; id++) {
        if (load->reports[id].read.events == WEFT_READ_DAMAGED)
            return TRUE;
    }
    return FALSE;
}

static gboolean
read_events(Load *load)
{
    WeftModel *model = load->model;
    g_autoptr(WeftSchedule) schedule =
        weft_schedule_new(load->archive->pack, load->catalog, load->progress);

    load->schedule = schedule;
    weft_workers_run(model->n_locations, read_locations, load);
    if (weft_progress_is_cancelled(load->progress) || is_damaged_pack(load))
        return FALSE;
    place_locations(load);
    weft_matcher_run(model, load->reports, load->progress);
    weft_workers_run((gsize)model->n_locations + 1, index_locations, load);
    if (weft_progress_is_cancelled(load->progress))
        return FALSE;

    model->totals.backward_messages = load->backward_messages;
    model->categories = find_categories(model);
    model->traits = find_traits(model);
    weft_accesses_place_ordered(model);
    weft_catalog_finish(load->catalog);
    weft_communicator_table_finish(model, load->reports);
    weft_catalog_warn_of_recording(load->catalog);
    weft_reports_warn(load->reports, load->archive, model);
    return TRUE;
}

static WeftModel *
read_archive(const char *path, const char *title, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(path, error);
    g_autoptr(WeftGlobalDefinitions) definitions =
        archive ? weft_global_definitions_read(archive, error) : NULL;
    WeftProgress unwatched = {0};

    if (!definitions || !weft_tally_table_check_version(definitions, archive->anchor_path, error) ||
        (archive->pack && !weft_packed_check_memory(archive, error)))
        return NULL;
    if (title) {
        g_free(archive->title);
        archive->title = g_strdup(title);
    }

    g_autoptr(WeftModel) model = weft_model_new();
    g_autoptr(WeftCatalog) catalog = weft_catalog_new(archive, definitions, model);
    g_autofree WeftReport *reports = g_new0(WeftReport, model->n_locations + 1);
    Load load = {archive, catalog, model, reports, progress ? progress : &unwatched, 0};
    gboolean is_whole = read_events(&load);

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        g_clear_pointer(&reports[id].loose_ends, g_array_unref);
        g_clear_pointer(&reports[id].life_events, g_array_unref);
    }
    if (is_damaged_pack(&load)) {
        weft_packed_fail(archive, error);
        return NULL;
    }
    if (!is_whole) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_CANCELLED, _("Opening “%s” was cancelled."),
                    path);
        return NULL;
    }
    if (model->has_only_totals &&
        !weft_tally_table_finish(model, reports, archive->anchor_path, error))
        return NULL;
    return g_steal_pointer(&model);
}

/* Converts the journals into a scratch folder, so that a run that goes on is not disturbed. */
static WeftModel *
read_unfinished(const char *folder, WeftProgress *progress, GError **error)
{
    g_autofree char *scratch = g_dir_make_tmp("weft-XXXXXX", error);
    g_autofree char *absolute = realpath(folder, NULL);
    g_autofree char *title = g_path_get_basename(absolute ? absolute : folder);
    const gboolean is_live = weft_recording_is_live(folder);
    g_autoptr(WeftOutcome) outcome =
        scratch ? weft_recording_take_snapshot(folder, scratch, error) : NULL;
    WeftModel *model = outcome ? read_archive(scratch, title, progress, error) : NULL;

    if (scratch)
        weft_files_remove_tree(scratch);
    if (model && is_live)
        weft_model_warn(model, _("The run has not ended; this is its trace so far."));
    for (guint i = 0; model && i < outcome->notes->len; i++)
        weft_model_warn(model, "%s", (const char *)outcome->notes->pdata[i]);
    return model;
}

WeftModel *
weft_model_read(const char *path, WeftProgress *progress, GError **error)
{
    g_autofree char *folder = weft_recording_find_unfinished(path);
    WeftModel *model = folder ? read_unfinished(folder, progress, error) : NULL;

    /* It may have been finished meanwhile. */
    if (folder && weft_recording_is_unfinished(folder))
        return model;
    g_clear_pointer(&model, weft_model_free);
    g_clear_error(error);
    return read_archive(path, NULL, progress, error);
}
