#include "config.h"

#include "cli/plot.h"

#include "command/command.h"
#include "render/export.h"

#include <glib/gi18n.h>

gboolean
weft_command_plot(const WeftView *view, WeftRequest content, const char *path, GError **error)
{
    const WeftFigure figure = {view};
    g_auto(WeftSettings) settings = weft_settings_for_whole_run(content.model);
    g_autofree char *empty_reason = NULL;

    content.settings = settings;

    const WeftRequest request = weft_export_plan(&figure, &content);
    if (!weft_export_write(&figure, &request, path, &empty_reason, error))
        return FALSE;
    if (empty_reason)
        weft_command_warn(_("nothing to show. %s"), empty_reason);
    return TRUE;
}
