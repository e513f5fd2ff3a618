/* `weft recover` */
#include "config.h"

#include "cli/command.h"
#include "cli/finishing.h"
#include "trace/anchor.h"
#include "trace/recording.h"
#include "trace/trace-folder.h"

#include <glib/gi18n.h>

static int
run(const WeftCommand *command, char **arguments)
{
    g_autofree char *folder = weft_command_parse_path(command, arguments, NULL);
    g_autoptr(GError) error = NULL;

    if (!folder)
        return WEFT_EXIT_USAGE;
    if (!weft_recording_is_unfinished(folder)) {
        g_autofree char *anchor = weft_anchor_find(folder, &error);

        if (!anchor)
            return weft_command_fail("%s", error->message);
        weft_command_tell(_("The trace in “%s” is finished already."), folder);
        return WEFT_EXIT_SUCCESS;
    }

    g_autoptr(WeftClaim) claim = weft_claim_for_recovery(folder, &error);
    if (!claim)
        return weft_command_fail("%s", error->message);

    WeftFinished finished = weft_finishing_run(claim, weft_recording_read_pulse(folder));
    if (finished == WEFT_FINISHED_NOTHING && !weft_trace_folder_has_trace(folder))
        return weft_command_fail(
            _("Nothing was recorded in “%s”: the run ended before any process called MPI."),
            folder);
    return finished == WEFT_FINISHED_TRACE || finished == WEFT_FINISHED_NOTHING ? WEFT_EXIT_SUCCESS
                                                                                : WEFT_EXIT_FAILURE;
}

const WeftCommand weft_recover_command = {
    .name = "recover",
    .operands = N_("DIR"),
    .summary = N_("Finish the trace of a run that died"),
    .example = "weft recover weft-trace",
    .run = run,
};
