#include "config.h"

#include "cli/compare-output.h"

#include "cli/json.h"
#include "cli/prose.h"
#include "layout/findings/differences.h"
#include "layout/findings/phrases.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <stdio.h>

enum {
    MAX_OF_TOPIC = 8,
    LABEL_WIDTH = 32,
    FIGURE_WIDTH = 11,
    CHANGE_WIDTH = 22,
    SCALING_COLUMN = 3,
};

static void
print_runs(const WeftComparison *comparison)
{
    const char *const headings[] = {_("Ranks"),    _("Time"),    _("Speed-up"), _("Scaling"),
                                    _("Parallel"), _("Balance"), _("Serial."),  _("Transfer")};
    const int width = FIGURE_WIDTH - 1;
    const gboolean scales =
        comparison->scaling != WEFT_SCALING_NONE ||
        weft_comparison_get_run(comparison, 0)->n_ranks !=
            weft_comparison_get_run(comparison, comparison->runs->len - 1)->n_ranks;

    for (guint i = 0; i < G_N_ELEMENTS(headings); i++) {
        if (i != SCALING_COLUMN || scales)
            weft_prose_take_cell(i ? width : width / 2 + 1, g_strdup(headings[i]));
    }
    putchar('\n');
    for (guint i = 0; i < comparison->runs->len; i++) {
        const WeftRun *run = weft_comparison_get_run(comparison, i);
        const double shares[] = {weft_comparison_get_scaling(comparison, run),
                                 run->efficiency.parallel, run->efficiency.load_balance,
                                 run->efficiency.serialisation, run->efficiency.transfer};

        weft_prose_take_cell(width / 2 + 1, weft_units_dup_count(run->n_ranks));
        weft_prose_take_cell(width, weft_units_dup_duration(run->seconds));
        weft_prose_take_cell(
            width, g_strdup_printf("%.2f", weft_comparison_get_speed_up(comparison, run)));
        for (guint j = scales ? 0 : 1; j < G_N_ELEMENTS(shares); j++)
            weft_prose_take_cell(width, weft_phrases_dup_share(shares[j]));
        printf("  %s\n", run->title);
    }
}

static void
print_differences(const WeftComparison *comparison)
{
    g_autoptr(GArray) chosen = weft_differences_choose(comparison, MAX_OF_TOPIC);

    if (chosen->len == 0)
        printf("\n%s\n", _("No region, wait or rank differs noticeably."));
    for (guint i = 0; i < chosen->len; i++) {
        const WeftDifference *difference = &g_array_index(chosen, WeftDifference, i);
        g_autofree char *label = weft_difference_dup_label(difference);

        if (i == 0 || difference[-1].topic != difference->topic)
            printf("\n%s\n", weft_topic_get_title(difference->topic));
        weft_prose_take_cell(-LABEL_WIDTH, g_strconcat("  ", label, NULL));
        weft_prose_take_cell(FIGURE_WIDTH, weft_units_dup_duration(difference->first_s));
        weft_prose_take_cell(FIGURE_WIDTH, weft_units_dup_duration(difference->last_s));
        weft_prose_take_cell(CHANGE_WIDTH,
                             weft_differences_dup_change(difference->first_s, difference->last_s));
        putchar('\n');
    }
}

void
weft_compare_print_text(const WeftComparison *comparison)
{
    g_autofree char *verdict = weft_differences_dup_verdict(comparison);

    weft_prose_print("", comparison->scaling == WEFT_SCALING_NONE ? verdict
                         : comparison->scaling == WEFT_SCALING_WEAK
                             ? _("Weak scaling: each rank has the same work in every run.")
                             : _("Strong scaling: every run has the same work in all."));
    putchar('\n');
    print_runs(comparison);
    if (comparison->scaling == WEFT_SCALING_NONE) {
        print_differences(comparison);
        return;
    }

    g_autoptr(GPtrArray) limits = weft_differences_list_limits(comparison);
    putchar('\n');
    if (limits->len == 0)
        puts(_("Every region scales."));
    for (guint i = 0; i < limits->len; i++)
        weft_prose_print("- ", limits->pdata[i]);
}

static void
add_run(JsonBuilder *json, const WeftComparison *comparison, const WeftRun *run)
{
    json_builder_begin_object(json);
    weft_json_add_text(json, "trace", run->title);
    weft_json_add_count(json, "ranks", run->n_ranks);
    weft_json_add_number(json, "time_s", run->seconds);
    weft_json_add_number(json, "speed_up", weft_comparison_get_speed_up(comparison, run));
    weft_json_add_number(json, "scaling_efficiency", weft_comparison_get_scaling(comparison, run));
    weft_json_add_efficiency(json, &run->efficiency);
    json_builder_end_object(json);
}

static void
add_difference(JsonBuilder *json, const WeftDifference *difference)
{
    json_builder_begin_object(json);
    if (difference->topic == WEFT_TOPIC_REGION)
        weft_json_add_text(json, "region", difference->name);
    else if (difference->topic == WEFT_TOPIC_WAIT)
        weft_json_add_text(json, "wait", weft_wait_kind_get_key(difference->id));
    else
        weft_json_add_count(json, "rank", difference->id);
    weft_json_add_number(json, "first_s", difference->first_s);
    weft_json_add_number(json, "last_s", difference->last_s);
    weft_json_add_number(json, "change_s", difference->last_s - difference->first_s);
    json_builder_end_object(json);
}

void
weft_compare_print_json(const WeftComparison *comparison)
{
    static const char *const scalings[] = {"", "strong", "weak"};
    g_autoptr(JsonBuilder) json = json_builder_new();

    weft_json_add_text(json_builder_begin_object(json), "scaling", scalings[comparison->scaling]);
    weft_json_begin_list(json, "runs");
    for (guint i = 0; i < comparison->runs->len; i++)
        add_run(json, comparison, weft_comparison_get_run(comparison, i));
    json_builder_end_array(json);
    for (WeftTopic topic = 0; topic < WEFT_N_TOPICS; topic++) {
        weft_json_begin_list(json, weft_topic_get_key(topic));
        for (guint i = 0; i < comparison->differences->len; i++) {
            if (g_array_index(comparison->differences, WeftDifference, i).topic == topic)
                add_difference(json, &g_array_index(comparison->differences, WeftDifference, i));
        }
        json_builder_end_array(json);
    }
    weft_json_begin_list(json, "stops_scaling");
    for (guint i = 0; i < comparison->laggards->len; i++) {
        const WeftLaggard *laggard = &g_array_index(comparison->laggards, WeftLaggard, i);

        weft_json_add_text(json_builder_begin_object(json), "region", laggard->name);
        weft_json_add_count(json, "from_ranks", laggard->from_ranks);
        weft_json_add_number(json, "time_s", laggard->seconds);
        weft_json_add_number(json, "ideal_s", laggard->ideal_s);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    weft_json_print(json);
}
