/* The MPI program that `weft replay` becomes. It is built once for each MPI. */
#include "config.h"

#include "command/installation.h"
#include "parallel/guard.h"
#include "parallel/replay/session.h"
#include "parallel/world.h"

#include <glib/gi18n.h>

static char *
parse(char **arguments, WeftReplayOptions *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) rest = g_strdupv(arguments);

    g_option_context_add_main_entries(context, weft_replay_options_get_entries(options),
                                      GETTEXT_PACKAGE);
    if (!g_option_context_parse_strv(context, &rest, NULL) || !rest[1] ||
        !weft_replay_options_check(options, NULL))
        return NULL;
    return g_strdup(rest[g_strv_length(rest) - 1]);
}

int
main(int argc, char **argv)
{
    g_auto(WeftReplayOptions) options = {0};
    g_autoptr(GError) error = NULL;

    weft_installation_set_up_locale();

    g_autofree char *path = parse(argv, &options);
    if (!path) {
        weft_guard_print("", _("This program is started by “weft replay”."));
        return WEFT_WORLD_EXIT_USAGE;
    }

    if (options.wants_json)
        weft_installation_leave_locale();

    g_autoptr(WeftReplayPart) part = weft_replay_session_start(path, &error);
    if (part)
        weft_replay_session_run(part, &options, TRUE, &(WeftReplayOutcome){{0}}, &error);
    return weft_world_conclude(error);
}
