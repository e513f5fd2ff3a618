#include "config.h"

#include "layout/findings/differences.h"

#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of the longer run. */
#define LEAST_SHARE 0.005
/* A greater growth says no more than that it was next to nothing. */
#define MAX_TOLD_GROWTH 100.0
#define POOR_BALANCE 0.8

static const struct {
    const char *key;
    const char *title;
} topics[WEFT_N_TOPICS] = {
    {"regions", N_("Regions, mean of the ranks")},
    {"waits", N_("Waiting, mean of the ranks")},
    {"computing_by_rank", N_("Computing, by rank")},
    {"waiting_by_rank", N_("Waiting, by rank")},
};

GArray *
weft_differences_choose(const WeftComparison *comparison, guint most)
{
    const double least =
        LEAST_SHARE * MAX(weft_comparison_get_run(comparison, 0)->seconds,
                          weft_comparison_get_run(comparison, comparison->runs->len - 1)->seconds);
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(WeftDifference));
    guint counts[WEFT_N_TOPICS] = {0};

    for (guint i = 0; i < comparison->differences->len; i++) {
        const WeftDifference *difference =
            &g_array_index(comparison->differences, WeftDifference, i);

        if (fabs(difference->last_s - difference->first_s) > least &&
            counts[difference->topic]++ < most)
            g_array_append_vals(chosen, difference, 1);
    }
    return chosen;
}

const char *
weft_topic_get_title(WeftTopic topic)
{
    return _(topics[topic].title);
}

const char *
weft_topic_get_key(WeftTopic topic)
{
    return topics[topic].key;
}

static const char *
get_region_label(const char *name)
{
    return *name ? name : _("Outside all calls");
}

char *
weft_difference_dup_label(const WeftDifference *difference)
{
    if (difference->topic >= WEFT_TOPIC_COMPUTING)
        return g_strdup_printf(_("rank %u"), difference->id);
    return g_strdup(difference->name ? get_region_label(difference->name)
                                     : weft_wait_kind_get_label(difference->id));
}

char *
weft_differences_dup_change(double first_s, double last_s)
{
    const char *sign = last_s < first_s ? "−" : "+";
    const double share = fabs(last_s - first_s) / first_s;
    g_autofree char *time = weft_units_dup_duration(fabs(last_s - first_s));
    g_autofree char *percent = weft_phrases_dup_share(share);

    return share < MAX_TOLD_GROWTH ? g_strdup_printf("%s%s (%s%s)", sign, time, sign, percent)
                                   : g_strconcat(sign, time, NULL);
}

char *
weft_differences_dup_verdict(const WeftComparison *comparison)
{
    const WeftRun *first = weft_comparison_get_run(comparison, 0);
    const WeftRun *last = weft_comparison_get_run(comparison, comparison->runs->len - 1);
    g_autofree char *before = weft_units_dup_duration(first->seconds);
    g_autofree char *after = weft_units_dup_duration(last->seconds);
    g_autofree char *change = weft_differences_dup_change(first->seconds, last->seconds);

    return g_strdup_printf(_("From “%s” to “%s”, the run goes from %s to %s: %s."), first->title,
                           last->title, before, after, change);
}

static char *
dup_laggard(const WeftLaggard *laggard)
{
    g_autofree char *time = weft_units_dup_duration(laggard->seconds);
    g_autofree char *ideal = weft_units_dup_duration(laggard->ideal_s);

    return g_strdup_printf(
        _("%s stops scaling at %u ranks: in the largest run it takes %s a rank, not %s."),
        get_region_label(laggard->name), laggard->from_ranks, time, ideal);
}

GPtrArray *
weft_differences_list_limits(const WeftComparison *comparison)
{
    const WeftRun *last = weft_comparison_get_run(comparison, comparison->runs->len - 1);
    GPtrArray *limits = g_ptr_array_new_with_free_func(g_free);

    if (last->efficiency.load_balance < POOR_BALANCE) {
        const double most_s =
            g_array_index(last->figures[WEFT_TOPIC_COMPUTING], double, last->efficiency.busiest);
        g_autofree char *most = weft_units_dup_duration(most_s);
        g_autofree char *mean = weft_units_dup_duration(most_s * last->efficiency.load_balance);

        g_ptr_array_add(limits,
                        g_strdup_printf(_("In the largest run, rank %u computes for %s, against a "
                                          "mean of %s. The others wait for it inside MPI."),
                                        last->efficiency.busiest, most, mean));
    }
    for (guint i = 0; i < comparison->laggards->len; i++)
        g_ptr_array_add(limits, dup_laggard(&g_array_index(comparison->laggards, WeftLaggard, i)));
    return limits;
}
