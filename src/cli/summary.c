#include "config.h"

#include "cli/summary.h"

#include "analysis/fitting.h"
#include "command/command.h"
#include "layout/units.h"
#include "trace/tally-table.h"

#include <glib/gi18n.h>

gboolean
weft_summary_refuse(const WeftModel *model, const char *path)
{
    g_autoptr(GError) error = NULL;

    if (!weft_tally_table_refuse(model, path, &error))
        weft_command_fail("%s", error->message);
    return error != NULL;
}

static char *
dup_loss(const WeftFit *fit)
{
    g_autofree char *size = weft_units_dup_bytes(fit->bytes);

    switch (fit->kind) {
    case WEFT_FIT_LEAVING_OUT:
        return g_strdup_printf(_("the whole run without these, about %s"), size);
    case WEFT_FIT_WINDOW:
        return g_strdup_printf(_("a window, which --start-after moves, about %s"), size);
    case WEFT_FIT_NEWEST:
        break;
    }
    return g_strdup(_("the end of the run"));
}

GPtrArray *
weft_summary_list_fits(const WeftModel *model, guint64 size)
{
    const guint64 limit = size ? size : WEFT_USUAL_FIT;
    g_autoptr(GArray) fits = weft_fitting_list(model, limit);
    g_autofree char *text = weft_fitting_dup_size(limit);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    if (fits->len > 0)
        g_ptr_array_add(lines, g_strdup_printf(_("To stay under %s, record with one of:"), text));
    else if (size)
        g_ptr_array_add(lines,
                        g_strdup_printf(_("That is under %s with no further option."), text));
    for (guint i = 0; i < fits->len; i++) {
        const WeftFit *fit = &g_array_index(fits, WeftFit, i);
        g_autofree char *loss = dup_loss(fit);

        g_ptr_array_add(lines, g_strdup_printf("  %s  (%s)", fit->options, loss));
    }
    return lines;
}
