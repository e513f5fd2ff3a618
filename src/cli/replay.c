/* `weft replay` */
#include "config.h"

#include "cli/command.h"
#include "cli/installation.h"
#include "journal/launcher.h"
#include "parallel/replay/options.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

/* NULL if no launcher tells. Slurm's PMIx serves Open MPI, and its PMI-2 serves MPICH. */
static const char *
guess_mpi(void)
{
    if (g_getenv("OMPI_COMM_WORLD_SIZE"))
        return "openmpi";
    if (g_getenv("PMI_RANK") || g_getenv("PMI_FD") || g_getenv("PMI_PORT"))
        return "mpich";
    return NULL;
}

static char *
dup_program(const char *mpi)
{
    g_autofree char *name = g_strconcat("weft-replay-", mpi ? mpi : "openmpi", NULL);
    char *program = weft_installation_dup_program(name);

    return program || mpi ? program : dup_program("mpich");
}

/* Returns the program to become; or complains, and sets the status. */
static char *
prepare(const WeftCommand *command, char **arguments, WeftExit *status)
{
    g_auto(WeftReplayOptions) options = {0};
    g_autofree char *path =
        weft_command_parse_path(command, arguments, weft_replay_options_get_entries(&options));
    g_autoptr(GError) error = NULL;

    *status = WEFT_EXIT_USAGE;
    if (!path)
        return NULL;
    if (!weft_replay_options_check(&options, &error)) {
        weft_command_fail_usage("%s", error->message);
        return NULL;
    }

    const char *mpi = options.mpi ? options.mpi : guess_mpi();
    char *program = dup_program(mpi);
    if (!program)
        *status = weft_command_fail(_("This Weft was built without %s, so it cannot replay here."),
                                    !mpi                        ? "MPI"
                                    : g_str_equal(mpi, "mpich") ? "MPICH"
                                                                : "Open MPI");
    return program;
}

/* Every rank finds the same fault in the options, and rank 0 alone tells of it. The others end
 * well, since the launcher would otherwise kill that before it has spoken. */
static char *
prepare_in_silence(const WeftCommand *command, char **arguments, WeftExit *status)
{
    const int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    const int nowhere = open("/dev/null", O_WRONLY);

    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);

    char *program = prepare(command, arguments, status);
    dup2(saved[0], STDOUT_FILENO);
    dup2(saved[1], STDERR_FILENO);
    close(saved[0]);
    close(saved[1]);
    close(nowhere);
    *status = *status == WEFT_EXIT_USAGE ? WEFT_EXIT_SUCCESS : *status;
    return program;
}

static int
run(const WeftCommand *command, char **arguments)
{
    int32_t rank = 0;
    uint32_t world_size;
    WeftExit status;

    weft_launcher_get_rank(&rank, &world_size);

    g_autofree char *program =
        (rank == 0 ? prepare : prepare_in_silence)(command, arguments, &status);
    if (!program)
        return status;
    arguments[0] = program;
    execv(program, arguments);
    return weft_command_fail(_("Cannot run “%s”: %s."), program, g_strerror(errno));
}

const WeftCommand weft_replay_command = {
    .name = "replay",
    .operands = N_("FILE"),
    .summary = N_("Make a packed run’s MPI calls again, without its program"),
    .example = "mpirun -n 4 weft replay run.weftpack",
    .run = run,
};
