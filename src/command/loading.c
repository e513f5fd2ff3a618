#include "config.h"

#include "command/loading.h"

#include "analysis/diagnosis/clocks.h"
#include "command/guest.h"
#include "trace/model-reader.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

/* Over any progress that is shown. */
static void
tell_of_index(WeftReading *reading, const char *sentence)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    weft_command_tell("%s", sentence);
}

WeftModel *
weft_command_load(const char *path, gboolean fixes_clocks, const WeftExcerpt *excerpt)
{
    WeftReading reading = {excerpt ? *excerpt : WEFT_WHOLE_RUN, weft_guest_get_index_folder(),
                           .tell = tell_of_index};
    g_autoptr(GError) error = NULL;
    WeftWatch watch = {0};

    weft_watch_start(&watch, _("Reading the trace…"));

    WeftModel *model = weft_model_read_as(path, &reading, &watch.progress, &error);
    weft_watch_stop(&watch);
    if (!model) {
        weft_command_fail("%s", error->message);
        return NULL;
    }
    if (fixes_clocks && model->has_only_totals) {
        weft_command_warn(_("--fix-clocks has no effect on a run that kept only totals."));
    } else if (fixes_clocks) {
        WeftModel *source = model;

        model = weft_clocks_fix(source, NULL);
        model->source = source;
    }
    for (guint i = 0; i < model->warnings->len; i++)
        weft_command_warn("%s", (const char *)model->warnings->pdata[i]);
    return model;
}

GOptionEntry
weft_command_get_clock_option(gboolean *fixes_clocks)
{
    return (GOptionEntry){
        "fix-clocks",
        0,
        0,
        G_OPTION_ARG_NONE,
        fixes_clocks,
        N_("Shift the ranks’ clocks so that no message arrives before it is sent"),
        NULL};
}

WeftDiagnosis *
weft_command_diagnose(const WeftModel *model, WeftDiagnosisParts parts)
{
    WeftWatch watch = {0};

    weft_watch_start(&watch, _("Analysing…"));

    WeftDiagnosis *diagnosis = weft_diagnosis_new(model, parts, &watch.progress);
    weft_watch_stop(&watch);
    return diagnosis;
}
