/* `weft replay` */
#include "config.h"

#include "cli/parallel.h"
#include "cli/subcommands.h"
#include "parallel/replay/options.h"

#include <glib/gi18n.h>

static gboolean
check(const WeftCommand *command, char **arguments, char **mpi)
{
    g_auto(WeftReplayOptions) options = {0};
    g_autofree char *path =
        weft_command_parse_path(command, arguments, weft_replay_options_get_entries(&options));
    g_autoptr(GError) error = NULL;

    if (path && !weft_replay_options_check(&options, &error))
        weft_command_fail_usage("%s", error->message);
    *mpi = g_strdup(options.mpi);
    return path && !error;
}

static int
run(const WeftCommand *command, char **arguments)
{
    return weft_parallel_run(command, arguments, check);
}

const WeftCommand weft_replay_command = {
    .name = "replay",
    .operands = N_("FILE"),
    .summary = N_("Make a packed run’s MPI calls again, without its program"),
    .example = "mpirun -n 4 weft replay run.weftpack",
    .run = run,
};
