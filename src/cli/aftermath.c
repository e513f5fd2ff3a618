#include "config.h"

#include "command/aftermath.h"

#include "cli/report-text.h"
#include "cli/summary.h"
#include "command/command.h"
#include "journal/thread-format.h"
#include "layout/units.h"
#include "trace/model-reader.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    /* One process reads the totals of all, which must not hold up the end of a larger job. */
    MAX_TOLD_RANKS = 4096,
};

void
weft_aftermath_tell_size(const WeftOutcome *outcome, guint64 size_to_fit)
{
    if (!weft_omissions_have_totals(&outcome->omissions) ||
        weft_omissions_have_stopped(&outcome->omissions))
        return;

    g_autoptr(WeftModel) model = outcome->n_ranks <= MAX_TOLD_RANKS
                                     ? weft_model_read(outcome->folders->pdata[0], NULL, NULL)
                                     : NULL;
    if (!model || !model->has_only_totals) {
        weft_command_tell(
            _("Only totals were kept; “weft info” says how large the trace would have been."));
        return;
    }

    g_autofree char *events = weft_units_dup_count(model->totals.events);
    g_autofree char *size = weft_units_dup_bytes(model->totals.trace_bytes);
    weft_command_tell(_("Only totals were kept; the trace would have had %s events in about %s."),
                      events, size);

    g_autoptr(GPtrArray) lines = weft_summary_list_fits(model, size_to_fit);
    for (guint i = 0; i < lines->len; i++)
        weft_command_tell("%s", (const char *)lines->pdata[i]);
}

void
weft_aftermath_tell_hang(const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftModel) model = weft_model_read(folder, NULL, &error);

    if (!model) {
        weft_command_fail("%s", error->message);
        return;
    }

    /* Standard output is the program's. */
    g_autoptr(WeftDiagnosis) diagnosis =
        weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, &(WeftProgress){0});
    const int output = dup(STDOUT_FILENO);

    dup2(STDERR_FILENO, STDOUT_FILENO);
    weft_report_print_hang(diagnosis);
    fflush(stdout);
    if (output >= 0) {
        dup2(output, STDOUT_FILENO);
        close(output);
    }
}
