/* The MPI program that `weft load` becomes. It is built once for each MPI. */
#include "config.h"

#include "command/installation.h"
#include "parallel/guard.h"
#include "parallel/load/report.h"
#include "parallel/replay/session.h"
#include "parallel/world.h"

#include <glib/gi18n.h>

static gboolean
parse(char **arguments, WeftLoadOptions *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) rest = g_strdupv(arguments);

    g_option_context_add_main_entries(context, weft_load_options_get_entries(options),
                                      GETTEXT_PACKAGE);
    return g_option_context_parse_strv(context, &rest, NULL) &&
           weft_load_options_check(options, rest + 1 + (g_strcmp0(rest[1], "--") == 0), NULL);
}

static gboolean
load(const WeftLoadOptions *options, WeftReplayPart *part, GError **error)
{
    g_autoptr(WeftLoadTraffic) traffic = weft_load_traffic_new(options, part, error);
    g_autofree WeftLoadOutcome *outcome = g_new0(WeftLoadOutcome, 1);

    if (!traffic || !weft_load_run(options, traffic, outcome, error))
        return FALSE;
    if (weft_world_get_rank() == 0)
        weft_load_report_print(options, outcome);
    return TRUE;
}

int
main(int argc, char **argv)
{
    g_auto(WeftLoadOptions) options = {0};
    g_autoptr(WeftReplayPart) part = NULL;
    g_autoptr(GError) error = NULL;

    weft_installation_set_up_locale();
    if (!parse(argv, &options)) {
        weft_guard_print("", _("This program is started by “weft load”."));
        return WEFT_WORLD_EXIT_USAGE;
    }
    if (options.packed_run)
        part = weft_replay_session_start(options.packed_run, &error);
    else
        weft_world_start(FALSE);
    if (!error)
        load(&options, part, &error);
    return weft_world_conclude(error);
}
