#include "config.h"

#include "trace/copy/copying.h"

#include "journal/event-file.h"
#include "journal/output.h"
#include "trace/copy/definition-writer.h"
#include "trace/copy/sieve.h"
#include "trace/error.h"
#include "trace/event-source.h"
#include "trace/files.h"
#include "trace/launches.h"
#include "trace/packed/opening.h"
#include "trace/plausibility.h"
#include "trace/tally-table.h"
#include "trace/trace-folder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>

enum {
    FOLDER_MODE = 0777,
    /* No archive is smaller. */
    LEAST_BYTES_PER_EVENT = 2,
};

/* libotf2 writes no time that is earlier than the last. */
typedef struct {
    WeftEventOutput output;
    WeftEventFile file;
    guint64 latest;
    guint64 n_backward;
    WeftCopyFacts *facts;
} Output;

typedef struct {
    const WeftArchive *archive;
    const WeftCatalog *catalog;
    WeftEventSource *source;
    WeftExcerptSieve *sieve; /* NULL if all is copied. */
    WeftProgress *progress;
    WeftCopyFacts facts;
    guint64 n_backward;
} Copy;

static void
put(WeftEventOutput *output, const WeftEvent *given, WeftEventValues values)
{
    Output *self = (Output *)output;
    WeftEvent event = *given;

    self->n_backward += event.time < self->latest;
    event.time = self->latest = MAX(event.time, self->latest);
    self->facts->first_time = MIN(self->facts->first_time, event.time);
    self->facts->last_time = MAX(self->facts->last_time, event.time);
    self->file.output.put(&self->file.output, &event, values);
}

/* One that had no file gets none, so that every reader can tell what is missing. */
static gboolean
had_file(const WeftPack *pack, OTF2_LocationRef location)
{
    const gsize position = pack ? weft_pack_find_location(pack, location) : SIZE_MAX;

    return !pack || (position != SIZE_MAX &&
                     weft_read_result_from_flaws(pack->locations[position].flaws).events !=
                         WEFT_READ_NO_FILE);
}

/* FALSE if a packed run is damaged. */
static gboolean
write_events(Copy *copy, OTF2_Archive *target)
{
    const WeftModel *model = copy->catalog->model;
    gboolean is_whole = TRUE;

    OTF2_Archive_OpenEvtFiles(target);
    OTF2_Archive_OpenDefFiles(target);
    for (WeftLocationId id = 0;
         id < model->n_locations && is_whole && !weft_progress_is_cancelled(copy->progress); id++) {
        const OTF2_LocationRef location = model->locations[id].archive_id;
        Output output = {{put}, .facts = &copy->facts};

        if (!copy->sieve && !had_file(copy->archive->pack, location))
            continue;
        if (!weft_event_file_open(&output.file, target, location))
            break;
        if (copy->sieve)
            weft_excerpt_sieve_pour(copy->sieve, copy->source, id, &output.output, copy->progress);
        else
            is_whole = weft_event_source_pour(copy->source, location, &output.output,
                                              copy->progress, 1 / (double)model->n_locations)
                           .events != WEFT_READ_DAMAGED;
        weft_id_map_insert(&copy->facts.n_events, location, weft_event_file_close(&output.file));
        OTF2_Archive_CloseDefWriter(target, OTF2_Archive_GetDefWriter(target, location));
        copy->n_backward += output.n_backward;
    }
    OTF2_Archive_CloseDefFiles(target);
    OTF2_Archive_CloseEvtFiles(target);
    return is_whole;
}

static gboolean
write_archive(Copy *copy, const char *scratch, const char *folder, GError **error)
{
    const WeftArchive *archive = copy->archive;
    WeftFailure failure;
    OTF2_Archive *target =
        weft_output_open(scratch, weft_definition_writer_measure(archive), &failure);
    const gboolean is_whole = target && write_events(copy, target);

    copy->facts.is_shorter = copy->sieve && copy->facts.first_time <= copy->facts.last_time;
    if (is_whole)
        weft_definition_writer_run(archive, &copy->facts, target);
    if (!target || !weft_output_close(target, scratch, &failure)) {
        g_strlcpy(failure.path, folder, sizeof failure.path);
        return weft_failure_to_error(&failure, error);
    }
    if (weft_progress_is_cancelled(copy->progress))
        return weft_files_fail_to_write(folder, g_strerror(ECANCELED), error);
    return is_whole ? weft_trace_folder_move_archive(scratch, folder, error)
                    : weft_packed_fail(archive, error);
}

static gboolean
has_room(const char *folder, const WeftPack *pack)
{
    struct statvfs disk;

    return statvfs(folder, &disk) != 0 || disk.f_blocks == 0 ||
           pack->n_events <= (guint64)disk.f_bavail * disk.f_frsize / LEAST_BYTES_PER_EVENT;
}

gboolean
weft_copying_run(const WeftArchive *archive, const WeftModel *whole, const WeftExcerpt *excerpt,
                 const char *folder, WeftProgress *progress, GPtrArray *notes, GError **error)
{
    g_autoptr(WeftGlobalDefinitions) definitions = weft_global_definitions_read(archive, error);
    g_autofree char *scratch = g_build_filename(folder, ".weft-XXXXXX", NULL);
    const gboolean is_new = !g_file_test(folder, G_FILE_TEST_EXISTS);

    if (!definitions)
        return FALSE;
    if (g_mkdir_with_parents(folder, FOLDER_MODE) != 0 || !g_mkdtemp(scratch))
        return weft_files_fail_to_write(folder, g_strerror(errno), error);

    g_autoptr(WeftModel) model = weft_model_new();
    g_autoptr(WeftCatalog) catalog = weft_catalog_new(archive, definitions, model);
    gboolean is_written = whole || has_room(folder, archive->pack) ||
                          weft_files_fail_to_write(folder, g_strerror(ENOSPC), error);
    g_autoptr(WeftSchedule) schedule =
        is_written && archive->pack ? weft_schedule_new(archive->pack, catalog, progress) : NULL;
    g_autoptr(WeftEventSource) source = weft_event_source_new(archive, schedule);
    g_autoptr(WeftExcerptSieve) sieve =
        whole ? weft_excerpt_sieve_new(whole, excerpt, catalog) : NULL;
    Copy copy = {
        archive,
        catalog,
        source,
        sieve,
        progress,
        {.first_time = G_MAXUINT64, .is_part = sieve && weft_excerpt_sieve_makes_part(sieve)}};

    weft_event_source_mend_times(source, &catalog->clock);
    is_written = is_written && write_archive(&copy, scratch, folder, error);
    weft_plausible_note_mended(weft_event_source_count_mended(source), notes);
    weft_id_map_clear(&copy.facts.n_events);
    if (copy.n_backward > 0)
        g_ptr_array_add(notes, g_strdup_printf(_("Events that lay before the one before them, and "
                                                 "now have that one’s time: %lu."),
                                               (gulong)copy.n_backward));
    weft_files_remove_tree(scratch);
    if (!is_written && is_new)
        g_rmdir(folder);
    if (is_written && weft_tally_table_is_declared(definitions))
        g_ptr_array_add(notes,
                        g_strdup(_("This run kept only totals. They are parameter events in the "
                                   "archive, so other tools show next to nothing of it.")));
    if (is_written && definitions->are_times_reconstructed)
        g_ptr_array_add(notes, g_strdup(weft_catalog_explain_reconstruction()));
    return is_written;
}
