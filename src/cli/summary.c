#include "config.h"

#include "cli/summary.h"

#include "cli/command.h"
#include "journal/thread-format.h"
#include "layout/units.h"
#include "trace/model-reader.h"
#include "trace/tally-table.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    /* One process reads the totals of all, which must not hold up the end of a larger job. */
    MAX_TOLD_RANKS = 4096,
};

gboolean
weft_summary_refuse(const WeftModel *model, const char *path)
{
    g_autoptr(GError) error = NULL;

    if (!weft_tally_table_refuse(model, path, &error))
        weft_command_fail("%s", error->message);
    return error != NULL;
}

void
weft_summary_tell_outcome(const WeftOutcome *outcome)
{
    if (!weft_omissions_have_totals(&outcome->omissions) ||
        weft_registry_find(&outcome->omissions, WEFT_OMISSION_END, strlen(WEFT_OMISSION_END)) !=
            UINT32_MAX)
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
}
