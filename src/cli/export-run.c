#include "config.h"

#include "cli/export-run.h"

#include "analysis/chrome-trace.h"
#include "analysis/values.h"
#include "cli/summary.h"
#include "journal/folder.h"
#include "trace/copy/copying.h"
#include "trace/files.h"
#include "trace/recording.h"
#include "trace/trace-folder.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#define ANCHOR_NAME WEFT_ARCHIVE_NAME ".otf2"

static gboolean
has_ending(const char *path, const char *ending)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);

    return g_str_has_suffix(lower, ending);
}

gboolean
weft_export_run_is_meant(const char *output)
{
    return output && (has_ending(output, ".json") || has_ending(output, ".otf2"));
}

static gboolean
is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;

    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

gboolean
weft_export_run_may_write(const char *folder, gboolean force)
{
    if (weft_recording_is_unfinished(folder))
        weft_command_fail(_("“%s” holds an unfinished recording; choose another folder."), folder);
    else if (!force && weft_trace_folder_has_archive_files(folder))
        weft_command_fail(
            _("“%s” already holds a trace; choose another folder, or replace it with --force."),
            folder);
    else
        return TRUE;
    return FALSE;
}

/* Complains and returns NULL if it cannot be cut into @output. */
static WeftArchive *
open_source(const char *path, const char *output, const char *folder, gboolean force)
{
    g_autofree char *unfinished = weft_recording_find_unfinished(path);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftArchive) archive = unfinished ? NULL : weft_archive_open(path, &error);

    if (unfinished)
        weft_command_fail(
            _("“%s” is not finished; “weft recover” does that once the run has ended."),
            unfinished);
    else if (!archive)
        weft_command_fail("%s", error->message);
    else if (is_same_file(archive->anchor_path, output))
        weft_command_fail(_("“%s” is the trace itself; choose another folder."), output);
    else if (weft_export_run_may_write(folder, force))
        return g_steal_pointer(&archive);
    return NULL;
}

static gboolean
leaves_any(const WeftModel *model, const WeftExcerpt *excerpt)
{
    const WeftSpan span = weft_excerpt_get_span(excerpt, model);

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        if (location->n_events > 0 && weft_excerpt_has_process(excerpt, location->process) &&
            weft_span_overlaps(location->calls.span, span))
            return TRUE;
    }
    return FALSE;
}

static void
write_json(const WeftModel *model, const WeftExcerpt *excerpt, const char *ranks,
           const char *output, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftIdSet) chosen = NULL;
    WeftFilter filter = WEFT_NO_FILTER;

    if (ranks)
        weft_values_parse_ids("", ranks, &chosen, NULL);
    filter.ranks = chosen;

    g_auto(WeftScope) scope = weft_scope_begin(
        model, weft_span_cut(weft_excerpt_get_span(excerpt, model), (WeftSpan){0, model->duration}),
        &filter, progress);
    weft_chrome_trace_write(&scope, output, error);
}

WeftExit
weft_export_run(const char *path, const char *output, WeftExcerptOptions *part,
                gboolean fixes_clocks, gboolean force)
{
    const gboolean is_json = has_ending(output, ".json");
    g_autofree char *name = g_path_get_basename(output);
    g_autofree char *folder = g_path_get_dirname(output);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    WeftWatch watch = {.delays_signals = TRUE};
    WeftExcerpt excerpt;

    if (!weft_excerpt_options_parse(part, &excerpt, &error))
        return weft_command_fail_usage("%s", error->message);
    if (!is_json && !g_str_equal(name, ANCHOR_NAME))
        return weft_command_fail_usage(
            _("An archive is several files; name it as in “-o part/%s”."), ANCHOR_NAME);
    if (!is_json && fixes_clocks)
        return weft_command_fail_usage(
            _("An archive keeps its own times, so it does not go with --fix-clocks."));
    if (is_json && !weft_files_check_target(output, &error))
        return weft_command_fail("%s", error->message);

    g_autoptr(WeftArchive) archive = is_json ? NULL : open_source(path, output, folder, force);
    g_autoptr(WeftModel) model =
        is_json || archive ? weft_command_load(path, fixes_clocks, NULL) : NULL;
    if (!model || weft_summary_refuse(model, path))
        return WEFT_EXIT_FAILURE;
    if (!leaves_any(model, &excerpt))
        return weft_command_fail(
            _("--ranks, --from and --to leave nothing of “%s”, which ends at %g s."), path,
            weft_model_to_seconds(model, model->duration));
    weft_watch_start(&watch, _("Exporting…"));
    if (is_json)
        write_json(model, &excerpt, part->ranks, output, &watch.progress, &error);
    else
        weft_copying_run(archive, model, &excerpt, folder, &watch.progress, notes, &error);
    weft_watch_stop(&watch);
    return error ? weft_command_fail("%s", error->message) : WEFT_EXIT_SUCCESS;
}
