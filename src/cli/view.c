/* `weft view`. The window is a program of its own, so that `weft` needs no GTK on a cluster. */
#include "config.h"

#include "cli/subcommands.h"
#include "command/excerpt-options.h"
#include "command/installation.h"
#include "command/loading.h"
#include "layout/settings/saved-view.h"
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

/* Says what is wrong with the trace first, since that matters wherever it is opened. */
static int
refuse(const char *trace, gboolean has_program)
{
    g_autoptr(GError) error = NULL;
    const gboolean is_trace = trace && !g_str_has_suffix(trace, WEFT_SAVED_VIEW_ENDING);
    g_autofree char *unfinished = is_trace ? weft_recording_find_unfinished(trace) : NULL;
    g_autofree char *anchor = is_trace && !unfinished ? weft_anchor_find(trace, &error) : NULL;

    if (error)
        return weft_command_fail("%s", error->message);
    if (!has_program)
        return weft_command_fail(
            _("This Weft was built without its window; “weft export” writes a picture instead."));
    return weft_command_fail(
        _("There is no display to open a window on; “weft export” writes a picture without one."));
}

/* Absolute, or it might be taken for an option or a URI. */
static char *
dup_absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();

    return g_build_filename(g_path_is_absolute(path) ? "/" : here, path, NULL);
}

static void
add_option(GPtrArray *words, const char *name, const char *value)
{
    if (value)
        g_ptr_array_add(words, g_strconcat("--", name, "=", value, NULL));
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *settings = NULL;
    g_auto(WeftExcerptOptions) part = {0};
    const GOptionEntry options[] = {
        {"settings", 0, 0, G_OPTION_ARG_FILENAME, &settings,
         N_("A saved view to show the trace in"), N_("FILE")},
        WEFT_EXCERPT_ENTRIES(&part),
        {0},
    };
    g_auto(GStrv) traces = weft_command_parse(command, arguments, options, FALSE);
    g_autofree char *program = weft_installation_dup_program("weft-view");
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;

    if (!traces)
        return WEFT_EXIT_USAGE;
    if (!weft_excerpt_options_parse(&part, &(WeftExcerpt){0}, &error))
        return weft_command_fail_usage("%s", error->message);

    g_autoptr(WeftSavedView) saved = settings ? weft_saved_view_read(settings, &error) : NULL;
    if (error)
        return weft_command_fail("%s", error->message);
    if (!program || !has_display())
        return refuse(traces[0], program != NULL);

    g_ptr_array_add(words, g_strdup(program));
    add_option(words, "ranks", part.ranks);
    add_option(words, "from", part.from);
    add_option(words, "to", part.to);
    if (settings && traces[0])
        g_ptr_array_add(words, g_strdup("--settings"));
    if (settings)
        g_ptr_array_add(words, dup_absolute(settings));
    for (char **trace = traces; *trace; trace++)
        g_ptr_array_add(words, dup_absolute(*trace));
    g_ptr_array_add(words, NULL);
    execv(program, (char **)words->pdata);
    return weft_command_fail(_("Cannot start “%s”: %s."), program, g_strerror(errno));
}

const WeftCommand weft_view_command = {
    .name = "view",
    .operands = N_("[TRACE…]"),
    .summary = N_("Open a trace in the window"),
    .example = "weft view weft-trace",
    .run = run,
    .reads_traces = TRUE,
};
