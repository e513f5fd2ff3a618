#include "config.h"

#include "command/recovery.h"

#include "command/finishing.h"
#include "trace/anchor.h"
#include "trace/trace-folder.h"

#include <glib/gi18n.h>

gboolean
weft_recovery_parse(WeftRecovery *recovery, const WeftCommand *command, char **arguments)
{
    g_autofree char *fan_out = NULL;
    const GOptionEntry options[] = {
        weft_finishing_get_fan_out_option(&fan_out),
        {"as-rank", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &recovery->is_rank},
        {0},
    };

    recovery->folder = weft_command_parse_path(command, arguments, options);
    return recovery->folder && weft_finishing_parse_fan_out(fan_out, &recovery->fan_out);
}

void
weft_recovery_clear(WeftRecovery *recovery)
{
    g_clear_pointer(&recovery->folder, g_free);
}

WeftExit
weft_recovery_run(const WeftRecovery *recovery, WeftSquad squad)
{
    const char *folder = recovery->folder;
    g_autoptr(GError) error = NULL;

    if (!weft_recording_is_unfinished(folder)) {
        g_autofree char *anchor = weft_anchor_find(folder, &error);

        if (!anchor)
            return weft_command_fail("%s", error->message);
        weft_recording_remove_spent(folder);
        weft_command_tell(_("The trace in “%s” is finished already."), folder);
        return WEFT_EXIT_SUCCESS;
    }

    g_autoptr(WeftClaim) claim = weft_claim_for_recovery(folder, &error);
    if (!claim)
        return weft_command_fail("%s", error->message);

    weft_recording_salvage(folder, "");

    const WeftFinished finished = weft_finishing_run(
        claim, &(WeftFinishing){weft_recording_read_pulse(folder), recovery->fan_out, squad});
    if (finished == WEFT_FINISHED_NOTHING && !weft_trace_folder_has_trace(folder))
        return weft_command_fail(
            _("Nothing was recorded in “%s”: the run ended before any process called MPI."),
            folder);
    return finished == WEFT_FINISHED_TRACE || finished == WEFT_FINISHED_NOTHING ? WEFT_EXIT_SUCCESS
                                                                                : WEFT_EXIT_FAILURE;
}
