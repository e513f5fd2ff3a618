#include "config.h"

#include "trace/model-reader.h"

#include "trace/allowance.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/index/builder.h"
#include "trace/index/places.h"
#include "trace/recording.h"
#include "trace/tally-table.h"

#include <glib/gi18n.h>
#include <stdlib.h>

/* A trace's model and its report together take about this much for each byte of its events. */
#define BYTES_IN_MEMORY 2.5
/* The window opens a trace of this size in about two seconds. */
#define LARGE_BYTES 1e9

static char *
dup_excuse(WeftIndexState state, const char *folder)
{
    switch (state) {
    case WEFT_INDEX_STALE:
        return g_strdup_printf(_("The trace has changed since “%s” was made."), folder);
    case WEFT_INDEX_OF_OTHER_VERSION:
        return g_strdup_printf(_("“%s” was made by another version of Weft."), folder);
    case WEFT_INDEX_DAMAGED:
        return g_strdup_printf(_("“%s” is damaged."), folder);
    default:
        return NULL;
    }
}

WeftModel *
weft_model_find_indexed(const WeftArchive *archive, const char *index_folder, gboolean checks_all,
                        char **excuse)
{
    g_autoptr(GPtrArray) places = weft_index_places_list(archive, index_folder);
    g_autofree char *first = NULL;
    WeftModel *model = NULL;

    for (guint i = 0; i < places->len && !model; i++) {
        const WeftIndexState state = weft_index_open(archive, places->pdata[i], checks_all, &model);

        first = first ? first : dup_excuse(state, places->pdata[i]);
    }
    if (model)
        weft_index_places_spill_near(model->index->folder);
    *excuse = model ? NULL : g_steal_pointer(&first);
    return model;
}

static void
tell(WeftReading *reading, const char *reason, const char *sentence)
{
    g_autofree char *text = g_strconcat(reason, " ", sentence, NULL);

    if (reading->tell)
        reading->tell(reading, text);
}

/* It uses @assembly up. */
static WeftModel *
index_and_map(WeftAssembly *assembly, WeftReading *reading, const char *reason, GError **error)
{
    g_auto(WeftIndexPlan) plan = weft_index_plan_make(assembly, reading->index_folder);
    g_autofree char *sentence = weft_index_plan_describe(&plan, assembly);
    WeftModel *model = NULL;

    tell(reading, reason, sentence);
    if (weft_index_build(assembly, &plan, &WEFT_ALONE, error) &&
        weft_index_open(assembly->archive, plan.folder, FALSE, &model) != WEFT_INDEX_FRESH)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE,
                    _("“%s” changed while it was being indexed."), assembly->archive->anchor_path);
    return model;
}

/* Without a fresh index. @excuse tells of another. */
static WeftModel *
read_events(const WeftArchive *archive, WeftReading *reading, const char *excuse,
            WeftProgress *progress, GError **error)
{
    g_autoptr(WeftAssembly) assembly = weft_assembly_new(archive, progress, error);
    g_autoptr(GError) failure = NULL;

    if (!assembly)
        return NULL;
    if (assembly->model->has_only_totals)
        return weft_assembly_run(assembly, error);

    const double bytes = (double)weft_stamp_sample(archive, assembly->model).bytes;
    const gboolean fits = bytes * BYTES_IN_MEMORY < (double)weft_allowance_get_memory();
    const gboolean is_large = !fits || (reading->is_for_window && bytes > LARGE_BYTES);
    if (!weft_excerpt_is_whole(&reading->excerpt)) {
        g_autofree char *place = weft_index_places_dup_best(archive, reading->index_folder);

        if (!fits)
            weft_index_places_spill_near(place);
        assembly->excerpt = reading->excerpt;
    } else if (excuse || is_large) {
        WeftModel *model = index_and_map(assembly, reading,
                                         excuse ? excuse
                                         : fits ? _("The trace is large, and is indexed first.")
                                                : _("The trace may not fit in memory, and is "
                                                    "indexed first."),
                                         &failure);

        if (model || !fits || failure->code != WEFT_ERROR_UNWRITABLE) {
            if (failure)
                g_propagate_error(error, g_steal_pointer(&failure));
            return model;
        }
        weft_assembly_free(assembly);
        assembly = weft_assembly_new(archive, progress, error);
    }

    WeftModel *model = assembly ? weft_assembly_run(assembly, error) : NULL;
    if (model && failure)
        weft_model_warn(model, _("%s The trace is read without an index."), failure->message);
    return model;
}

static WeftModel *
read_archive(const char *path, WeftReading *reading, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(path, error);
    g_autofree char *excuse = NULL;

    if (!archive)
        return NULL;

    WeftModel *model = weft_model_find_indexed(archive, reading->index_folder, FALSE, &excuse);
    return model ? model : read_events(archive, reading, excuse, progress, error);
}

/* A passing copy gets no index. */
static WeftModel *
read_copy(const char *path, const char *title, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftArchive) archive = weft_archive_open(path, error);

    if (!archive)
        return NULL;
    g_free(archive->title);
    archive->title = g_strdup(title);

    g_autoptr(WeftAssembly) assembly = weft_assembly_new(archive, progress, error);
    return assembly ? weft_assembly_run(assembly, error) : NULL;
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
    WeftModel *model = outcome ? read_copy(scratch, title, progress, error) : NULL;

    if (scratch)
        weft_files_remove_tree(scratch);
    if (model && is_live)
        weft_model_warn(model, _("The run has not ended; this is its trace so far."));
    for (guint i = 0; model && i < outcome->notes->len; i++)
        weft_model_warn(model, "%s", (const char *)outcome->notes->pdata[i]);
    return model;
}

static WeftModel *
read_uncut(const char *path, WeftReading *reading, WeftProgress *progress, GError **error)
{
    g_autofree char *folder = weft_recording_find_unfinished(path);
    WeftModel *model = folder ? read_unfinished(folder, progress, error) : NULL;

    /* It may have been finished meanwhile. */
    if (folder && weft_recording_is_unfinished(folder))
        return model;
    g_clear_pointer(&model, weft_model_free);
    g_clear_error(error);
    return read_archive(path, reading, progress, error);
}

WeftModel *
weft_model_read_as(const char *path, WeftReading *reading, WeftProgress *progress, GError **error)
{
    WeftProgress unwatched = {0};
    g_autoptr(WeftModel) model = read_uncut(path, reading, progress ? progress : &unwatched, error);

    if (!model || weft_excerpt_is_whole(&reading->excerpt))
        return g_steal_pointer(&model);
    return weft_tally_table_refuse(model, path, error)
               ? weft_excerpt_cut(&reading->excerpt, model, error)
               : NULL;
}

WeftModel *
weft_model_read(const char *path, WeftProgress *progress, GError **error)
{
    return weft_model_read_as(path, &(WeftReading){WEFT_WHOLE_RUN}, progress, error);
}
