#include "config.h"

#include "layout/findings/writer.h"

#include "analysis/diagnosis/sampled.h"
#include "layout/findings/phrases.h"
#include "layout/findings/totals.h"
#include "layout/units.h"

#include <glib/gi18n.h>

/* Of all ranks' time. */
#define SIGNIFICANT_SHARE 0.03

enum {
    /* Of those that have a cost. */
    MAX_FINDINGS = 5,
};

static const struct {
    const char *key;
    const char *title;
    const char *advice;
} kinds[WEFT_N_FINDING_KINDS] = {
#define WEFT_FINDING_KIND(KIND, key, title, advice) {key, title, advice},
#include "layout/findings/kinds.def"
#undef WEFT_FINDING_KIND
};

const char *
weft_finding_kind_get_key(WeftFindingKind kind)
{
    return kinds[kind].key;
}

const char *
weft_finding_kind_get_title(WeftFindingKind kind)
{
    return _(kinds[kind].title);
}

void
weft_writer_add(const WeftWriter *writer, WeftFinding finding)
{
    finding.advice = finding.advice ? finding.advice : _(kinds[finding.kind].advice);
    g_array_append_val(writer->findings, finding);
}

gboolean
weft_writer_cares(const WeftWriter *writer, double cost)
{
    return cost > 0 && cost >= SIGNIFICANT_SHARE * writer->whole;
}

char *
weft_writer_dup_cost(const WeftWriter *writer, double cost, gboolean is_of_one)
{
    g_autofree char *time = weft_phrases_dup_ticks(writer->model, cost);
    g_autofree char *share =
        weft_phrases_dup_share(cost / (is_of_one ? writer->length : writer->whole));

    return g_strdup_printf(is_of_one || writer->whole == writer->length
                               ? _("%s (%s of the run)")
                               : _("%s (%s of all ranks’ time)"),
                           time, share);
}

char *
weft_writer_dup_sampled(const WeftWriter *writer, WeftInstance work, const GArray *ranks)
{
    const WeftRegionId region = weft_sampled_find_excess(&writer->diagnosis->turns, work, ranks);

    return region == WEFT_NONE ? NULL : weft_phrases_dup_function(writer->model, region);
}

void
weft_writer_tell_sampled(GString *text, const char *function)
{
    if (function)
        weft_phrases_append(text, _("By the samples, the extra time is in %s."), function);
}

static void
clear_finding(gpointer data)
{
    g_free(((WeftFinding *)data)->text);
    g_free(((WeftFinding *)data)->function);
}

static int
compare_findings(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftFinding *)b)->cost, ((const WeftFinding *)a)->cost);
}

GArray *
weft_findings_list(const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;
    const double length = (double)(diagnosis->waits.phase.end - diagnosis->waits.phase.start);
    const WeftWriter writer = {diagnosis, model, length,
                               length * weft_model_count_present_ranks(model),
                               g_array_new(FALSE, FALSE, sizeof(WeftFinding))};

    g_array_set_clear_func(writer.findings, clear_finding);
    if (!diagnosis->hang.is_finished)
        weft_writer_add_hang(&writer);
    if (model->has_only_totals) {
        weft_writer_add_totals(&writer);
    } else {
        weft_writer_add_causes(&writer);
        weft_writer_add_pattern_faults(&writer);
        weft_writer_add_faults(&writer);
        weft_writer_add_threads(&writer);
        if (diagnosis->hang.is_finished)
            weft_writer_add_outliers(&writer);
    }
    weft_writer_add_placement(&writer);
    g_array_sort(writer.findings, compare_findings);
    for (guint i = writer.findings->len; i-- > MAX_FINDINGS;) {
        const WeftFinding *finding = &g_array_index(writer.findings, WeftFinding, i);

        if (finding->cost > 0 && finding->kind > WEFT_FINDING_UNFINISHED_RUN)
            g_array_remove_index(writer.findings, i);
    }
    return writer.findings;
}

GPtrArray *
weft_findings_list_doubts(const WeftDiagnosis *diagnosis)
{
    GPtrArray *doubts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *count = weft_units_dup_count(weft_diagnosis_count_impossible(diagnosis));

    if (weft_diagnosis_count_impossible(diagnosis) > 0)
        g_ptr_array_add(
            doubts,
            g_strdup_printf(diagnosis->model->is_retimed
                                ? _("Messages and collectives that end before they begin, even "
                                    "with mended clocks: %s.")
                                : _("Messages and collectives that end before they begin: %s. The "
                                    "ranks’ clocks disagree, so waits may be wrong."),
                            count));
    for (guint i = 0; i < diagnosis->patterns.doubts->len; i++)
        g_ptr_array_add(doubts, g_strdup(diagnosis->patterns.doubts->pdata[i]));
    if (diagnosis->efficiency.has_cycles)
        g_ptr_array_add(doubts, g_strdup(_("The trace has calls that each follow the other, so "
                                           "serialisation and transfer are rough.")));
    return doubts;
}
