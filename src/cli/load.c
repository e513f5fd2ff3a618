/* `weft load` */
#include "config.h"

#include "cli/parallel.h"
#include "cli/subcommands.h"
#include "parallel/load/options.h"

#include <glib/gi18n.h>

static gboolean
check(const WeftCommand *command, char **arguments, char **mpi)
{
    g_auto(WeftLoadOptions) options = {0};
    g_auto(GStrv) operands =
        weft_command_parse(command, arguments, weft_load_options_get_entries(&options), FALSE);
    g_autoptr(GError) error = NULL;

    if (operands && !weft_load_options_check(&options, operands, &error))
        weft_command_fail_usage("%s", error->message);
    *mpi = g_strdup(options.mpi);
    return operands && !error;
}

static int
run(const WeftCommand *command, char **arguments)
{
    return weft_parallel_run(command, arguments, check);
}

const WeftCommand weft_load_command = {
    .name = "load",
    .operands = N_("--pattern NAME [FILE]"),
    .summary = N_("Load the network as a parallel program would"),
    .example = "mpirun -n 4 weft load --pattern all-to-all --intensity 50%",
    .run = run,
};
