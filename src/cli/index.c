/* `weft index` */
#include "config.h"

#include "cli/parallel.h"
#include "cli/subcommands.h"
#include "command/indexing.h"
#include "journal/launcher.h"

#include <glib/gi18n.h>

static gboolean
check(const WeftCommand *command, char **arguments, char **mpi)
{
    g_auto(WeftIndexing) indexing = {0};
    const gboolean is_right = weft_indexing_parse(&indexing, command, arguments);

    if (is_right && indexing.removes)
        weft_command_fail_usage(_("--remove needs no launcher."));
    *mpi = g_strdup(indexing.mpi);
    return is_right && !indexing.removes;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(WeftIndexing) indexing = {0};
    g_autoptr(GError) error = NULL;
    WeftWatch watch = {.delays_signals = TRUE};
    uint32_t n_ranks = 1;

    if (weft_launcher_get_rank(&(int32_t){0}, &n_ranks) && n_ranks > 1)
        return weft_parallel_run(command, arguments, check);
    if (!weft_indexing_parse(&indexing, command, arguments))
        return WEFT_EXIT_USAGE;
    if (indexing.removes)
        return weft_indexing_remove(&indexing);
    if (!weft_indexing_build(&indexing, &WEFT_ALONE, &watch, &error))
        return weft_command_fail("%s", error->message);
    return weft_indexing_conclude(&indexing);
}

const WeftCommand weft_index_command = {
    .name = "index",
    .operands = N_("TRACE"),
    .summary = N_("Prepare a large trace, so that it opens at once in little memory"),
    .example = "mpirun -n 16 weft index weft-trace --report",
    .run = run,
    .reads_traces = TRUE,
};
