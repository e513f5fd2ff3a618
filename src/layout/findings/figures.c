#include "config.h"

#include "layout/findings/figures.h"

#include "layout/details/parts.h"
#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_LISTED_SHARE 0.01

enum {
    MAX_LISTED = 4,
};

static void
add_share(WeftDetails *details, int level, const char *name, double share)
{
    g_autofree char *label = g_strdup_printf("%*s%s", 2 * level, "", name);

    if (!isnan(share))
        weft_details_take_fact(details, label, weft_phrases_dup_share(share));
}

void
weft_figures_describe_efficiency(WeftDetails *details, const char *title,
                                 const WeftEfficiency *efficiency)
{
    const int level =
        isnan(efficiency->parallel) || !isnan(efficiency->openmp) || !isnan(efficiency->offload);

    if (isnan(efficiency->parallel) && isnan(efficiency->mpi))
        return;
    weft_details_take_title(details, g_strdup(title));
    add_share(details, 0, _("Parallel"), efficiency->parallel);
    if (level == 0 || weft_model_count_ranks(details->model) > 1) {
        add_share(details, 1, "MPI", level ? efficiency->mpi : NAN);
        add_share(details, level + 1, _("Load balance"), efficiency->load_balance);
        add_share(details, level + 1, _("Communication"), efficiency->communication);
        add_share(details, level + 2, _("Serialisation"), efficiency->serialisation);
        add_share(details, level + 2, _("Transfer"), efficiency->transfer);
    }
    add_share(details, 1, "OpenMP", efficiency->openmp);
    add_share(details, 1, _("Host not held up by GPUs"), efficiency->offload);
}

void
weft_figures_describe_waits(WeftDetails *details, const WeftDiagnosis *diagnosis)
{
    const WeftWaits *waits = &diagnosis->waits;

    for (WeftWaitKind kind = 0; kind < WEFT_N_WAIT_KINDS && !details->model->has_only_totals;
         kind++) {
        if (waits->totals[kind] > 0)
            weft_details_take_fact(details, weft_wait_kind_get_label(kind),
                                   weft_phrases_dup_ticks(details->model, waits->totals[kind]));
        if (kind == WEFT_WAIT_LATE_SENDER && waits->wrong_order > 0)
            weft_details_take_fact(details, _("  In the wrong order"),
                                   weft_phrases_dup_ticks(details->model, waits->wrong_order));
    }
    if (details->facts->len > 0)
        weft_details_take_title(details, g_strdup(details->model->n_teams
                                                      ? _("Waiting, summed over threads")
                                                      : _("Waiting, summed over ranks")));
}

/* The name of a region, or of the time outside all. */
static const char *
get_region_label(const WeftModel *model, WeftRegionId region)
{
    return region == WEFT_NONE ? _("Outside all calls") : weft_model_get_region_name(model, region);
}

static void
add_part(WeftDetails *details, const char *name, double ticks, WeftTicks whole)
{
    g_autofree char *time = weft_phrases_dup_ticks(details->model, ticks);
    g_autofree char *share = weft_phrases_dup_share(ticks / (double)whole);

    if (ticks >= LEAST_LISTED_SHARE * (double)whole)
        weft_details_take_fact(details, name, g_strdup_printf("%s (%s)", time, share));
}

void
weft_figures_describe_path(WeftDetails *details, const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = details->model;
    const WeftCriticalPath *path = &diagnosis->path;
    g_auto(WeftLedger) ranks = {0};

    /* That of a run that hangs would only be its last call. */
    if (path->length == 0 || model->has_only_totals || weft_diagnosis_is_stuck(diagnosis))
        return;

    g_autofree char *length = weft_phrases_dup_ticks(model, (double)path->length);
    weft_details_take_title(details, g_strdup_printf(_("Critical path: %s"), length));
    for (WeftProcessId id = 0; id < model->n_processes; id++)
        weft_ledger_add(&ranks, id, (double)path->by_process[id], (WeftInstance){WEFT_NONE});
    weft_ledger_sort(&ranks);
    if (ranks.length > 1)
        weft_details_add_sentence(details, _("Most of it by rank:"));
    for (guint i = 0; i < MIN(ranks.length, MAX_LISTED) && ranks.length > 1; i++) {
        g_autofree char *label =
            weft_model_dup_process_label(model, (WeftProcessId)ranks.entries[i].key);

        add_part(details, label, ranks.entries[i].ticks, path->length);
    }
    weft_details_add_sentence(details,
                              ranks.length > 1 ? _("And by region:") : _("Most of it by region:"));
    for (guint i = 0; i < MIN(path->by_region.length, MAX_LISTED); i++)
        add_part(details, get_region_label(model, (WeftRegionId)path->by_region.entries[i].key),
                 path->by_region.entries[i].ticks, path->length);
}

static void
tell_odd(GString *text, const WeftProgramLoop *loop)
{
    g_autoptr(GString) numbers = g_string_new(NULL);

    for (guint i = 0, n_told = 0; i < loop->iterations->len && n_told < MAX_LISTED; i++) {
        if (weft_loop_is_odd(loop, i))
            g_string_append_printf(numbers, "%s%u", n_told++ ? ", " : "", i + 1);
    }
    if (loop->n_odd > MAX_LISTED)
        g_string_append(numbers, ", …");
    weft_phrases_append(text,
                        ngettext("%u is odd (number %s).", "%u are odd (numbers %s).", loop->n_odd),
                        loop->n_odd, numbers->str);
}

void
weft_figures_describe_loops(WeftDetails *details, const WeftDiagnosis *diagnosis)
{
    for (guint i = 0; i < MIN(diagnosis->loops->len, MAX_LISTED); i++) {
        const WeftProgramLoop *loop = &g_array_index(diagnosis->loops, WeftProgramLoop, i);
        g_autofree char *count = weft_units_dup_count(loop->iterations->len);
        const WeftTicks length = weft_loop_get_iteration(loop, loop->iterations->len - 1).end -
                                 weft_loop_get_iteration(loop, 0).start;
        g_autofree char *mean =
            weft_phrases_dup_ticks(details->model, (double)length / loop->iterations->len);
        g_autofree char *place = weft_phrases_dup_place(details->model, loop->first);
        g_autofree char *share = weft_phrases_dup_share(loop->share);
        GString *text = g_string_new(NULL);

        weft_phrases_append(text,
                            _("%s iterations of %s on average, each with %s, take %s of the run."),
                            count, mean, place, share);
        if (loop->n_odd > 0)
            tell_odd(text, loop);
        weft_details_take_fact(details, NULL, g_string_free(text, FALSE));
    }
    if (details->facts->len > 0)
        weft_details_take_title(details, g_strdup(_("Loops")));
}
