#include "config.h"

#include "command/finishing.h"

#include "analysis/amounts.h"
#include "command/aftermath.h"
#include "command/command.h"
#include "trace/text.h"

#include <glib/gi18n.h>

enum {
    /* As many as a launch may have ranks. */
    MAX_FAN_OUT = 1 << 24,
};

GOptionEntry
weft_finishing_get_fan_out_option(char **text)
{
    return (GOptionEntry){
        "fan-out",
        0,
        0,
        G_OPTION_ARG_STRING,
        text,
        N_("Collect the trace through a tree with groups of this many ranks; 4 by default"),
        N_("COUNT")};
}

gboolean
weft_finishing_parse_fan_out(const char *text, guint32 *fan_out)
{
    g_autoptr(GError) error = NULL;

    *fan_out = WEFT_DEFAULT_FAN_OUT;
    if (text &&
        !weft_values_parse_count("--fan-out", text, WEFT_MIN_FAN_OUT, MAX_FAN_OUT, fan_out, &error))
        weft_command_fail_usage("%s", error->message);
    return !error;
}

/* As it could be pasted into a shell. */
static char *
dup_as_argument(const char *path)
{
    g_autofree char *safe = g_strconcat(path[0] == '-' ? "./" : "", path, NULL);

    return weft_text_dup_for_shell(safe);
}

WeftFinished
weft_finishing_run(const WeftClaim *claim, const WeftFinishing *finishing)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftOutcome) outcome = weft_recording_finish(claim->folder, finishing, &error);
    g_autofree char *argument = dup_as_argument(claim->folder);

    if (outcome)
        return weft_finishing_tell(claim, outcome);
    weft_command_fail(_("%s The journals are kept; finish the trace with: weft recover %s"),
                      error->message, argument);
    return WEFT_FINISHED_FAILED;
}

WeftFinished
weft_finishing_tell(const WeftClaim *claim, const WeftOutcome *outcome)
{
    for (guint i = 0; i < outcome->notes->len; i++) {
        if (outcome->folders->len > 0)
            weft_command_warn("%s", (const char *)outcome->notes->pdata[i]);
        else
            weft_command_fail(_("Nothing was recorded. %s"),
                              (const char *)outcome->notes->pdata[i]);
    }
    if (outcome->folders->len == 0)
        return outcome->notes->len > 0 ? WEFT_FINISHED_EXPLAINED : WEFT_FINISHED_NOTHING;

    g_autofree char *argument = dup_as_argument(outcome->folders->pdata[0]);
    if (outcome->n_ranks == 0)
        weft_command_tell(_("Recorded a process without MPI. Open the trace with: weft %s"),
                          argument);
    else
        weft_command_tell(ngettext("Recorded %u rank. Open the trace with: weft %s",
                                   "Recorded %u ranks. Open the trace with: weft %s",
                                   outcome->n_ranks),
                          outcome->n_ranks, argument);
    weft_aftermath_tell_size(outcome, claim->size_to_fit);
    for (guint i = 1; i < outcome->folders->len; i++)
        weft_command_tell(_("A further launch has its own trace in “%s”."),
                          (const char *)outcome->folders->pdata[i]);
    return WEFT_FINISHED_TRACE;
}

void
weft_finishing_defer(const WeftClaim *claim)
{
    g_autofree char *argument = dup_as_argument(claim->folder);

    weft_command_tell(_("The journals are saved. Finish the trace with: weft recover %s"),
                      argument);
}
