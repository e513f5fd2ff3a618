/* `weft view`. The window is a program of its own, so that `weft` needs no GTK on a cluster. */
#include "config.h"

#include "cli/command.h"
#include "cli/installation.h"
#include "trace/anchor.h"
#include "trace/recording.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

static gboolean
has_display(void)
{
    static const char *const variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "BROADWAY_DISPLAY"};

    for (guint i = 0; i < G_N_ELEMENTS(variables); i++) {
        if (g_getenv(variables[i]) && *g_getenv(variables[i]))
            return TRUE;
    }
    return FALSE;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(GStrv) traces = weft_command_parse(command, arguments, NULL, FALSE);
    g_autofree char *program = weft_installation_dup_program("weft-view");

    if (!traces)
        return WEFT_EXIT_USAGE;
    if (traces[0] && traces[1])
        return weft_command_fail_usage(_("“weft %s” takes one trace, but “%s” follows it."),
                                       command->name, traces[1]);

    if (!program || !has_display()) {
        g_autoptr(GError) error = NULL;
        g_autofree char *unfinished = traces[0] ? weft_recording_find_unfinished(traces[0]) : NULL;
        g_autofree char *anchor =
            traces[0] && !unfinished ? weft_anchor_find(traces[0], &error) : NULL;

        if (error)
            return weft_command_fail("%s", error->message);
        if (!program)
            return weft_command_fail(_(
                "This Weft was built without its window; “weft export” writes a picture instead."));
        return weft_command_fail(_("There is no display to open a window on; “weft export” writes "
                                   "a picture without one."));
    }

    /* Absolute, or it might be taken for an option or a URI. */
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path =
        traces[0] ? g_build_filename(g_path_is_absolute(traces[0]) ? "/" : here, traces[0], NULL)
                  : NULL;
    execl(program, program, path, NULL);
    return weft_command_fail(_("Cannot start “%s”: %s."), program, g_strerror(errno));
}

const WeftCommand weft_view_command = {
    .name = "view",
    .operands = N_("[TRACE]"),
    .summary = N_("Open a trace in the window"),
    .example = "weft view weft-trace",
    .run = run,
};
