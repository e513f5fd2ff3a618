/* `weft report` */
#include "config.h"

#include "analysis/values.h"
#include "cli/report-json.h"
#include "cli/report-text.h"
#include "cli/subcommands.h"
#include "cli/summary.h"
#include "command/excerpt-options.h"
#include "command/loading.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

/* Each of @times may be NAN. */
static int
report(const WeftModel *model, const double times[2], gboolean wants_json)
{
    g_autoptr(WeftDiagnosis) diagnosis = weft_command_diagnose(model, WEFT_DIAGNOSE_REPORT);
    const WeftSpan phase = diagnosis->waits.phase;
    const gboolean has_range = !isnan(times[0]) || !isnan(times[1]);
    const WeftSpan span = {
        isnan(times[0]) ? phase.start : weft_model_to_ticks(model, times[0]),
        isnan(times[1]) ? phase.end : MIN(weft_model_to_ticks(model, times[1]), model->duration)};

    if (has_range && span.end <= span.start)
        return weft_command_fail_usage(_("--from and --to leave nothing of the run."));

    const WeftEfficiency efficiency =
        has_range ? weft_efficiency_compute(&diagnosis->turns, span, &(WeftProgress){0})
                  : diagnosis->efficiency;
    g_autofree char *range = weft_units_dup_range(weft_model_to_seconds(model, span.start),
                                                  weft_model_to_seconds(model, span.end));
    g_autoptr(GPtrArray) warnings = weft_findings_list_doubts(diagnosis);
    for (guint i = 0; i < warnings->len; i++)
        weft_command_warn("%s", (const char *)warnings->pdata[i]);
    if (weft_diagnosis_count_impossible(diagnosis) > 0 && !model->is_retimed)
        weft_command_tell("%s", _("--fix-clocks restores their order."));
    for (guint i = 0; i < model->warnings->len; i++)
        g_ptr_array_add(warnings, g_strdup(model->warnings->pdata[i]));
    if (wants_json)
        weft_report_print_json(diagnosis, &efficiency, warnings);
    else
        weft_report_print_text(diagnosis, &efficiency, has_range ? range : NULL);
    return WEFT_EXIT_SUCCESS;
}

static int
run(const WeftCommand *command, char **arguments)
{
    gboolean wants_json = FALSE;
    gboolean fixes_clocks = FALSE;
    gboolean cuts = FALSE;
    g_auto(WeftExcerptOptions) part = {0};
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &wants_json, N_("Print JSON, for scripts"), NULL},
        {"from", 0, 0, G_OPTION_ARG_STRING, &part.from,
         N_("Start of the range for the efficiencies, such as 1.5ms"), N_("TIME")},
        {"to", 0, 0, G_OPTION_ARG_STRING, &part.to, N_("End of the range"), N_("TIME")},
        {"cut", 0, 0, G_OPTION_ARG_NONE, &cuts, N_("Load only that range, and report on it alone"),
         NULL},
        weft_excerpt_options_get_entry(&part, 0),
        weft_command_get_clock_option(&fixes_clocks),
        {0},
    };
    g_autofree char *path = weft_command_parse_path(command, arguments, options);
    g_autoptr(GError) error = NULL;
    WeftExcerpt excerpt;

    if (!path)
        return WEFT_EXIT_USAGE;
    if (!weft_excerpt_options_parse(&part, &excerpt, &error))
        return weft_command_fail_usage("%s", error->message);

    const double times[] = {cuts ? NAN : excerpt.from_s, cuts ? NAN : excerpt.to_s};
    if (!cuts)
        excerpt.from_s = excerpt.to_s = NAN;

    g_autoptr(WeftModel) model = weft_command_load(path, fixes_clocks, &excerpt);
    if (!model || ((part.from || part.to) && weft_summary_refuse(model, path)))
        return WEFT_EXIT_FAILURE;
    return report(model, times, wants_json);
}

const WeftCommand weft_report_command = {
    .name = "report",
    .operands = N_("TRACE"),
    .summary = N_("Say why a run is slow or stuck"),
    .example = "weft report weft-trace",
    .run = run,
    .reads_traces = TRUE,
};
