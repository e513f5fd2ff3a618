/* `weft pack` */
#include "config.h"

#include "cli/subcommands.h"
#include "command/loading.h"
#include "trace/anchor.h"
#include "trace/packed/packing.h"
#include "trace/recording.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Packing a run again is harmless, but any other file there may be a part of the trace. */
static gboolean
may_replace(const char *path)
{
    GStatBuf status;

    return g_stat(path, &status) != 0 || S_ISDIR(status.st_mode) ||
           (S_ISREG(status.st_mode) && status.st_size == 0) || weft_packed_is_file(path);
}

static gboolean
is_same_file(const char *one, const char *other)
{
    GStatBuf first;
    GStatBuf second;

    return g_stat(one, &first) == 0 && g_stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static int
pack(const char *trace, const char *path, WeftPacking packing, gboolean force)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *unfinished = weft_recording_find_unfinished(trace);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    WeftWatch watch = {0};

    if (unfinished)
        return weft_command_fail(_("The recording in “%s” is unfinished; once its run has ended, "
                                   "“weft recover” finishes it."),
                                 unfinished);

    g_autoptr(WeftArchive) archive = weft_archive_open(trace, &error);
    if (!archive)
        return weft_command_fail("%s", error->message);
    if (!force && (!may_replace(path) || is_same_file(path, archive->anchor_path)))
        return weft_command_fail(
            _("“%s” exists already; choose another name, or replace it with --force."), path);

    packing.notes = notes;
    packing.progress = &watch.progress;
    weft_watch_start(&watch, _("Packing…"));
    weft_packing_run(&packing, archive, path, &error);
    weft_watch_stop(&watch);
    if (error)
        return weft_command_fail("%s", error->message);

    g_autofree char *size = g_format_size(packing.n_bytes);
    for (guint i = 0; i < notes->len; i++)
        weft_command_warn("%s", (const char *)notes->pdata[i]);
    weft_command_tell(packing.is_exact
                          ? _("Packed %lu events and their exact times into %s.")
                          : _("Packed %lu events and a summary of their times into %s."),
                      (gulong)packing.n_events, size);
    return WEFT_EXIT_SUCCESS;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *path = NULL;
    g_autofree char *timing = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
         N_("The file to write, such as run.weftpack"), N_("FILE")},
        weft_command_get_timing_option(&timing),
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force,
         N_("Replace a file that is no packed run, or the one that is read"), NULL},
        {0},
    };
    g_autofree char *trace = weft_command_parse_path(command, arguments, options);
    WeftPacking packing = {0};

    if (!trace || !weft_command_parse_timing(timing, &packing.is_exact))
        return WEFT_EXIT_USAGE;
    if (!path || !*path)
        return weft_command_fail_usage(_("Name the file to write with -o, as in “%s”."),
                                       command->example);
    return pack(trace, path, packing, force);
}

const WeftCommand weft_pack_command = {
    .name = "pack",
    .operands = N_("TRACE -o FILE"),
    .summary = N_("Fold a trace into one small file"),
    .example = "weft pack weft-trace -o run.weftpack",
    .run = run,
    .reads_traces = TRUE,
};
