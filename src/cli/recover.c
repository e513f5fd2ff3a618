/* `weft recover` */
#include "config.h"

#include "cli/parallel.h"
#include "cli/subcommands.h"
#include "command/recovery.h"
#include "journal/launcher.h"
#include "journal/reader.h"
#include "trace/collection/participant.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>

/* For a rank of `weft record -- mpirun` that has ended. Any failure is left for `weft record` to
 * meet again, and to tell of. */
static WeftExit
collect_as_rank(const char *journal, guint32 fan_out)
{
    g_autofree char *journals_folder = g_path_get_dirname(journal);
    WeftJournalHeader header;
    WeftFailure failure;
    WeftRoster roster;

    /* The launcher knows only the shell above. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!weft_journal_read_header(journal, &header, &failure) ||
        !weft_roster_init(&roster, journals_folder, header.launch,
                          weft_journal_header_get_rank(&header), header.world_size, fan_out))
        return WEFT_EXIT_FAILURE;

    /* A process that has exited needs no pulse. */
    g_autoptr(WeftParticipant) participant = weft_participant_collect(
        &roster, journal, (WeftPulse){0}, (WeftPatience){WEFT_PATIENCE_US});
    return participant ? WEFT_EXIT_SUCCESS : WEFT_EXIT_FAILURE;
}

static gboolean
check(const WeftCommand *command, char **arguments, char **mpi)
{
    g_auto(WeftRecovery) recovery = {0};

    return weft_recovery_parse(&recovery, command, arguments);
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(WeftRecovery) recovery = {0};
    const gboolean is_by_recorder = g_strcmp0(arguments[1], "--as-rank") == 0;
    gint32 rank = 0;
    guint32 world_size = 1;

    if (!is_by_recorder && weft_launcher_get_rank(&rank, &world_size) && world_size > 1) {
        if (weft_parallel_is_built(command))
            return weft_parallel_run(command, arguments, check);
        if (rank > 0)
            return WEFT_EXIT_SUCCESS;
    }
    if (!weft_recovery_parse(&recovery, command, arguments))
        return WEFT_EXIT_USAGE;
    if (recovery.is_rank)
        return collect_as_rank(recovery.folder, recovery.fan_out);
    return weft_recovery_run(&recovery, (WeftSquad){0});
}

const WeftCommand weft_recover_command = {
    .name = "recover",
    .operands = N_("DIR"),
    .summary = N_("Finish the trace of a run that died; also under mpirun"),
    .example = "weft recover weft-trace",
    .run = run,
};
