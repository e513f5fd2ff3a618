/* `weft unpack` */
#include "config.h"

#include "cli/export-run.h"
#include "cli/subcommands.h"
#include "command/loading.h"
#include "trace/copy/copying.h"

#include <glib/gi18n.h>

static int
unpack(const char *path, const char *folder, gboolean force)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftArchive) archive = weft_archive_open(path, &error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

    if (!archive)
        return weft_command_fail("%s", error->message);
    if (!archive->pack)
        return weft_command_fail(_("“%s” is an OTF2 trace already, not a packed run."), path);
    if (!weft_export_run_may_write(folder, force))
        return WEFT_EXIT_FAILURE;

    /* What is half written may be large, and is removed first. */
    WeftWatch watch = {.delays_signals = TRUE};
    weft_watch_start(&watch, _("Unpacking…"));
    weft_copying_run(archive, NULL, NULL, folder, &watch.progress, notes, &error);
    weft_watch_stop(&watch);
    if (error)
        return weft_command_fail("%s", error->message);
    for (guint i = 0; i < notes->len; i++)
        weft_command_warn("%s", (const char *)notes->pdata[i]);
    return WEFT_EXIT_SUCCESS;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *folder = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, N_("The folder to write the trace into"),
         N_("DIR")},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force, N_("Replace a trace that is there"), NULL},
        {0},
    };
    g_autofree char *path = weft_command_parse_path(command, arguments, options);

    if (!path)
        return WEFT_EXIT_USAGE;
    if (!folder || !*folder)
        return weft_command_fail_usage(_("Name the folder to write with -o, as in “%s”."),
                                       command->example);
    return unpack(path, folder, force);
}

const WeftCommand weft_unpack_command = {
    .name = "unpack",
    .operands = N_("FILE -o DIR"),
    .summary = N_("Turn a packed run into an OTF2 trace"),
    .example = "weft unpack run.weftpack -o run",
    .run = run,
    .reads_traces = TRUE,
};
