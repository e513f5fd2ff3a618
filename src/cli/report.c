/* `weft report` */
#include "config.h"

#include "analysis/values.h"
#include "cli/command.h"
#include "cli/excerpt-options.h"
#include "cli/prose.h"
#include "cli/report-json.h"
#include "cli/summary.h"
#include "layout/findings/figures.h"
#include "layout/findings/totals.h"
#include "layout/patterns/words.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

enum {
    LABEL_WIDTH = 30,
    MAX_PATTERNS = 6,
};

static void
print_details(const WeftDetails *details)
{
    if (details->title)
        printf("\n%s\n", details->title);
    for (guint i = 0; i < details->facts->len; i++) {
        const WeftFact *fact = &g_array_index(details->facts, WeftFact, i);

        if (fact->label) {
            weft_prose_take_cell(-LABEL_WIDTH, g_strconcat("  ", fact->label, NULL));
            puts(fact->value);
        } else {
            weft_prose_print("  ", fact->value);
        }
    }
}

static void
print_findings(const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);

    if (findings->len == 0)
        printf("\n%s\n", _("Findings: nothing significant."));
    for (guint i = 0; i < findings->len; i++) {
        const WeftFinding *finding = &g_array_index(findings, WeftFinding, i);
        const WeftSpan span = weft_instance_get_span(model, finding->instance);
        const double at_s = weft_model_to_seconds(model, span.start);
        g_autofree char *time = weft_units_dup_time(at_s, at_s, 1e-6);
        g_autofree char *where = weft_model_dup_location_label(model, finding->instance.location);
        g_autofree char *advice = g_strdup_printf(_("Try: %s"), finding->advice);

        printf("\n%u. %s\n", i + 1, weft_finding_kind_get_title(finding->kind));
        weft_prose_print("   ", finding->text);
        weft_prose_print("   ", advice);
        if (!finding->is_of_totals)
            printf(_("   See %s at %s.\n"), where, time);
    }
}

static void
print_patterns(const WeftDiagnosis *diagnosis)
{
    const guint count = diagnosis->patterns.list->len;

    for (guint i = 0; i < MIN(count, MAX_PATTERNS); i++) {
        g_autoptr(WeftDetails) details = weft_details_new(diagnosis->model);

        weft_pattern_describe(details, weft_patterns_get(&diagnosis->patterns, i), i + 1);
        print_details(details);
    }
    if (count > MAX_PATTERNS)
        printf(ngettext("\n%u more pattern is listed by --json.\n",
                        "\n%u more patterns are listed by --json.\n", count - MAX_PATTERNS),
               count - MAX_PATTERNS);
}

static void
print_text(const WeftDiagnosis *diagnosis, const WeftEfficiency *efficiency, const char *range)
{
    static void (*const describers[])(WeftDetails *, const WeftDiagnosis *) = {
        weft_figures_describe_waits, weft_figures_describe_path, weft_figures_describe_loops,
        weft_totals_describe_mpi};
    const WeftModel *model = diagnosis->model;
    const guint32 count = weft_model_count_present_ranks(model);
    g_autofree char *length = weft_units_dup_duration(
        weft_model_to_seconds(model, diagnosis->waits.phase.end - diagnosis->waits.phase.start));
    g_autofree char *title =
        range ? g_strdup_printf(_("Efficiency, %s"), range) : g_strdup(_("Efficiency"));
    g_autoptr(WeftDetails) shares = weft_details_new(model);

    printf(model->is_excerpt
               ? ngettext("%s: a part with %u rank, %s\n", "%s: a part with %u ranks, %s\n", count)
           : model->n_ranks ? ngettext("%s: %u rank, %s after MPI_Init\n",
                                       "%s: %u ranks, %s after MPI_Init\n", count)
                            : ngettext("%s: %u process without MPI, %s\n",
                                       "%s: %u processes without MPI, %s\n", count),
           weft_model_get_name(model, model->title), count, length);
    print_findings(diagnosis);
    if (range || !weft_diagnosis_is_stuck(diagnosis))
        weft_figures_describe_efficiency(shares, title, efficiency);
    print_details(shares);
    for (guint i = 0; i < G_N_ELEMENTS(describers); i++) {
        g_autoptr(WeftDetails) details = weft_details_new(model);

        describers[i](details, diagnosis);
        print_details(details);
    }
    print_patterns(diagnosis);
}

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
        print_text(diagnosis, &efficiency, has_range ? range : NULL);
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
    /* Its sentences are part of the JSON. */
    if (wants_json) {
        setlocale(LC_MESSAGES, "C");
        setlocale(LC_NUMERIC, "C");
    }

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
