/* `weft record` */
#include "config.h"

#include "cli/child.h"
#include "cli/command.h"
#include "cli/finishing.h"
#include "cli/installation.h"
#include "cli/preload.h"
#include "trace/recording.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static void
explain_emptiness(const char *program, WeftEnding ending)
{
    if (ending.status != 0)
        weft_command_fail(
            _("Nothing was recorded: “%s” failed with status %d before any process called MPI."),
            program, ending.status);
    else
        weft_command_fail(_("Nothing was recorded: no process of “%s” called a shared MPI library. "
                            "Most likely the program does not use MPI, has it linked statically, "
                            "or is started in a way that drops LD_PRELOAD."),
                          program);
}

/* Returns FALSE if a recording exists, and could not be finished. */
static gboolean
finish(WeftClaim *claim, const char *owner, const char *program, WeftEnding ending)
{
    /* If this fails, the last instance tries again, and reports it. */
    if (claim->is_rank)
        weft_recording_convert(claim->folder, owner, NULL);
    if (!weft_claim_leave(claim)) {
        if (!claim->has_locks)
            weft_command_warn(_("The file system of “%s” has no locks; when the run has ended, "
                                "“weft recover” finishes its trace."),
                              claim->folder);
        return TRUE;
    }

    WeftFinished finished = weft_finishing_run(claim);
    if (finished == WEFT_FINISHED_NOTHING && program)
        explain_emptiness(program, ending);
    /* This removes only an empty folder. */
    if (finished != WEFT_FINISHED_TRACE && claim->is_new)
        g_rmdir(claim->folder);
    return finished != WEFT_FINISHED_FAILED;
}

static int
record(char **program, const char *library, WeftClaim *claim)
{
    g_autofree char *owner = g_strdup_printf("%08x%08x", g_random_int(), g_random_int());
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) environment =
        weft_preload_dup_environment(library, claim->journals, owner, &error);
    WeftEnding ending = environment ? weft_child_run(program, environment, &error)
                                    : (WeftEnding){WEFT_EXIT_FAILURE, 0};

    if (error)
        weft_command_fail("%s", error->message);
    if (!finish(claim, owner, error ? NULL : program[0], ending) && ending.status == 0)
        return WEFT_EXIT_FAILURE;
    return ending.status;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *folder = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
         N_("The trace’s folder; weft-trace, or the next free one, without it"), N_("DIR")},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force, N_("Replace a trace that is there"), NULL},
        {0},
    };
    g_auto(GStrv) program = weft_command_parse(command, arguments, options, TRUE);
    g_autofree char *library = weft_installation_dup_library(WEFT_RECORDER_LIBRARY);
    g_autoptr(GError) error = NULL;

    if (!program)
        return WEFT_EXIT_USAGE;
    if (!program[0])
        return weft_command_fail_usage(_("Name the command to record, as in “%s”."),
                                       command->example);
    if (folder && !*folder)
        return weft_command_fail_usage(_("-o needs the name of a folder."));
    if (!library)
        return weft_command_fail(_("The recorder, %s, is missing from this installation."),
                                 WEFT_RECORDER_LIBRARY);

    g_autoptr(WeftClaim) claim = weft_claim_for_recording(folder, force, &error);
    if (!claim)
        return weft_command_fail("%s", error->message);
    return record(program, library, claim);
}

const WeftCommand weft_record_command = {
    .name = "record",
    .operands = N_("-- COMMAND [ARGUMENT…]"),
    .summary = N_("Run an MPI program, and trace it"),
    .example = "weft record -- mpirun -n 4 ./app",
    .run = run,
};
