#include "config.h"

#include "cli/report-text.h"

#include "cli/prose.h"
#include "layout/findings/figures.h"
#include "layout/findings/stacks.h"
#include "layout/findings/totals.h"
#include "layout/patterns/words.h"
#include "layout/units.h"

#include <glib/gi18n.h>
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

void
weft_report_print_text(const WeftDiagnosis *diagnosis, const WeftEfficiency *efficiency,
                       const char *range)
{
    static void (*const describers[])(WeftDetails *, const WeftDiagnosis *) = {
        weft_stacks_describe_last,  weft_stacks_describe_sampled, weft_figures_describe_waits,
        weft_figures_describe_path, weft_figures_describe_loops,  weft_totals_describe_mpi};
    const WeftModel *model = diagnosis->model;
    const guint32 count = weft_model_count_present_ranks(model);
    g_autofree char *length = weft_units_dup_duration(
        weft_model_to_seconds(model, diagnosis->waits.phase.end - diagnosis->waits.phase.start));
    g_autofree char *title =
        range ? g_strdup_printf(_("Efficiency, %s"), range) : g_strdup(_("Efficiency"));
    g_autoptr(WeftDetails) shares = weft_details_new(model);

    printf(model->is_excerpt || model->is_windowed
               ? ngettext("%s: a part with %u rank, %s\n", "%s: a part with %u ranks, %s\n", count)
           : !model->n_ranks ? ngettext("%s: %u process without MPI, %s\n",
                                        "%s: %u processes without MPI, %s\n", count)
           : diagnosis->waits.phase.start > 0
               ? ngettext("%s: %u rank, %s after MPI_Init\n", "%s: %u ranks, %s after MPI_Init\n",
                          count)
               : ngettext("%s: %u rank, %s\n", "%s: %u ranks, %s\n", count),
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

void
weft_report_print_hang(const WeftDiagnosis *diagnosis)
{
    g_autoptr(WeftDetails) stacks = weft_details_new(diagnosis->model);

    print_findings(diagnosis);
    weft_stacks_describe_last(stacks, diagnosis);
    print_details(stacks);
}
