#include "config.h"

#include "cli/parallel.h"

#include "command/installation.h"
#include "journal/launcher.h"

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
dup_program(const WeftCommand *command, const char *mpi)
{
    g_autofree char *name = g_strconcat("weft-", command->name, "-", mpi ? mpi : "openmpi", NULL);
    char *program = weft_installation_dup_program(name);

    return program || mpi ? program : dup_program(command, "mpich");
}

gboolean
weft_parallel_is_built(const WeftCommand *command)
{
    g_autofree char *program = dup_program(command, guess_mpi());

    return program != NULL;
}

/* Returns the program to become; or complains, and sets the status. */
static char *
prepare(const WeftCommand *command, char **arguments, WeftArgumentCheck check, WeftExit *status)
{
    g_autofree char *wish = NULL;

    *status = WEFT_EXIT_USAGE;
    if (!check(command, arguments, &wish))
        return NULL;

    const char *mpi = wish ? wish : guess_mpi();
    char *program = dup_program(command, mpi);
    if (!program)
        *status =
            weft_command_fail(_("This Weft was built without %s, so it cannot run as a rank here."),
                              !mpi                        ? "MPI"
                              : g_str_equal(mpi, "mpich") ? "MPICH"
                                                          : "Open MPI");
    return program;
}

/* Every rank finds the same fault in the options, and rank 0 alone tells of it. The others end
 * well, since the launcher would otherwise kill that before it has spoken. */
static char *
prepare_in_silence(const WeftCommand *command, char **arguments, WeftArgumentCheck check,
                   WeftExit *status)
{
    const int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    const int nowhere = open("/dev/null", O_WRONLY);

    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);

    char *program = prepare(command, arguments, check, status);
    dup2(saved[0], STDOUT_FILENO);
    dup2(saved[1], STDERR_FILENO);
    close(saved[0]);
    close(saved[1]);
    close(nowhere);
    *status = *status == WEFT_EXIT_USAGE ? WEFT_EXIT_SUCCESS : *status;
    return program;
}

int
weft_parallel_run(const WeftCommand *command, char **arguments, WeftArgumentCheck check)
{
    int32_t rank = 0;
    uint32_t world_size;
    WeftExit status;

    weft_launcher_get_rank(&rank, &world_size);

    g_autofree char *program =
        (rank == 0 ? prepare : prepare_in_silence)(command, arguments, check, &status);
    if (!program)
        return status;
    arguments[0] = program;
    execv(program, arguments);
    return weft_command_fail(_("Cannot run “%s”: %s."), program, g_strerror(errno));
}
