#include "config.h"

#include "cli/predict-output.h"

#include "cli/json.h"
#include "cli/prose.h"
#include "layout/prediction/forecast.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

/* Start-up is worth a word from this share of the run on. */
#define NOTABLE_START_UP 0.05

enum {
    LABEL_WIDTH = 20,
    FIGURE_WIDTH = 13,
};

/* Takes both. Without a @figure it is not known. */
static void
print_row(char *label, char *figure)
{
    fputs("  ", stdout);
    weft_prose_take_cell(-LABEL_WIDTH, label);
    weft_prose_take_cell(FIGURE_WIDTH, figure ? figure : g_strdup(_("unknown")));
    putchar('\n');
}

static char *
dup_known_duration(double seconds)
{
    return isnan(seconds) ? NULL : weft_units_dup_duration(seconds);
}

static void
print_network(const WeftPrediction *prediction)
{
    printf("\n%s\n", _("The recorded network"));
    print_row(g_strdup(_("Latency")), dup_known_duration(prediction->latency_s));
    print_row(g_strdup(_("Overhead of a call")), dup_known_duration(prediction->overhead_s));
    print_row(g_strdup(_("Bandwidth")), isnan(prediction->bandwidth)
                                            ? NULL
                                            : weft_forecast_dup_bandwidth(prediction->bandwidth));
    print_row(g_strdup(prediction->is_eager_limit_seen ? _("Eager up to") : _("Eager, assumed to")),
              weft_units_dup_bytes(prediction->eager_limit));
}

static void
print_curve(const WeftPrediction *prediction)
{
    const WeftCurvePoint *curve = prediction->curve;

    if (isnan(prediction->tolerances[0].added_s)) {
        printf("\n%s\n", _("No latency changes the time of this run."));
        return;
    }
    printf("\n%s\n", _("The added latency that costs"));
    for (guint i = 0; i < WEFT_N_TOLERANCES; i++) {
        const WeftTolerance *tolerance = &prediction->tolerances[i];

        /* Translators: a share, such as "5%". */
        print_row(g_strdup_printf(_("%.0f%%"), 100 * tolerance->share),
                  isnan(tolerance->added_s) ? NULL
                                            : weft_forecast_dup_added_latency(tolerance->added_s));
    }
    printf("\n%s\n", _("Time against added latency"));
    for (guint i = 0; i < prediction->n_points; i++) {
        fputs("  ", stdout);
        weft_prose_take_cell(-LABEL_WIDTH,
                             i ? weft_forecast_dup_added_latency(curve[i].added_s) : g_strdup("0"));
        weft_prose_take_cell(FIGURE_WIDTH, weft_units_dup_duration(curve[i].time_s));
        weft_prose_take_cell(FIGURE_WIDTH,
                             weft_forecast_dup_change(curve[0].time_s, curve[i].time_s));
        putchar('\n');
    }
}

/* It dilutes every percentage of a short run. */
static void
print_start_up(const WeftPrediction *prediction)
{
    const double before_s = prediction->recorded_s - prediction->start_up_s;
    const double after_s = MAX(prediction->predicted.time_s - prediction->start_up_s, 0);
    g_autofree char *amount = weft_units_dup_duration(prediction->start_up_s);
    g_autofree char *before = weft_units_dup_duration(before_s);
    g_autofree char *after = weft_units_dup_duration(after_s);
    g_autofree char *change = weft_forecast_dup_change(before_s, after_s);
    g_autofree char *text =
        g_str_equal(before, after)
            ? g_strdup_printf(
                  _("Starting and ending MPI take %s of the recorded time, on any network."),
                  amount)
            : g_strdup_printf(_("Starting and ending MPI take %s of that. The rest would take %s "
                                "instead of %s (%s)."),
                              amount, after, before, change);

    weft_prose_print("", text);
}

void
weft_predict_print_text(const WeftPrediction *prediction)
{
    g_autofree char *verdict = weft_forecast_dup_verdict(prediction);

    weft_prose_print("", verdict);
    if (prediction->start_up_s > NOTABLE_START_UP * prediction->recorded_s)
        print_start_up(prediction);
    if (prediction->caveats)
        printf("\n%s\n", _("Limits of this prediction"));
    for (WeftCaveat caveat = 0; caveat < WEFT_N_CAVEATS; caveat++) {
        if (prediction->caveats & 1U << caveat)
            weft_prose_print("- ", weft_caveat_get_text(caveat));
    }
    if (!(prediction->caveats & 1U << WEFT_CAVEAT_NO_COMMUNICATION)) {
        print_curve(prediction);
        print_network(prediction);
    }
}

static void
add_flag(JsonBuilder *json, const char *key, gboolean flag)
{
    json_builder_add_boolean_value(json_builder_set_member_name(json, key), flag);
}

static void
add_scenario(JsonBuilder *json, const WeftPrediction *prediction)
{
    const WeftScenario *scenario = &prediction->scenario;

    weft_json_begin_object(json, "scenario");
    weft_json_add_number(json, "added_latency_s", prediction->predicted.added_s);
    weft_json_add_number(json, "bytes_per_s", scenario->bandwidth > 0 ? scenario->bandwidth : NAN);
    add_flag(json, "shared_link", scenario->is_link_shared);
    add_flag(json, "handshake", scenario->has_handshake);
    add_flag(json, "ideal", scenario->is_ideal);
    weft_json_begin_list(json, "speed_ups");
    for (guint i = 0; i < scenario->n_speed_ups; i++) {
        weft_json_add_text(json_builder_begin_object(json), "region",
                           scenario->speed_ups[i].pattern);
        weft_json_add_number(json, "factor", scenario->speed_ups[i].factor);
        json_builder_end_object(json);
    }
    json_builder_end_object(json_builder_end_array(json));
}

void
weft_predict_print_json(const WeftPrediction *prediction)
{
    g_autoptr(JsonBuilder) json = json_builder_new();

    weft_json_add_number(json_builder_begin_object(json), "recorded_s", prediction->recorded_s);
    weft_json_add_number(json, "predicted_s", prediction->predicted.time_s);
    weft_json_add_number(json, "start_up_s", prediction->start_up_s);
    add_scenario(json, prediction);

    weft_json_begin_object(json, "network");
    weft_json_add_number(json, "latency_s", prediction->latency_s);
    weft_json_add_number(json, "overhead_s", prediction->overhead_s);
    weft_json_add_number(json, "bytes_per_s", prediction->bandwidth);
    weft_json_add_count(json, "eager_limit_bytes", prediction->eager_limit);
    weft_json_add_count(json, "samples", prediction->n_samples);
    json_builder_end_object(json);

    weft_json_begin_list(json, "tolerances");
    for (guint i = 0; i < WEFT_N_TOLERANCES; i++) {
        weft_json_add_number(json_builder_begin_object(json), "slowdown",
                             prediction->tolerances[i].share);
        weft_json_add_number(json, "added_latency_s", prediction->tolerances[i].added_s);
        json_builder_end_object(json);
    }
    weft_json_begin_list(json_builder_end_array(json), "curve");
    for (guint i = 0; i < prediction->n_points; i++) {
        weft_json_add_number(json_builder_begin_object(json), "added_latency_s",
                             prediction->curve[i].added_s);
        weft_json_add_number(json, "predicted_s", prediction->curve[i].time_s);
        json_builder_end_object(json);
    }
    weft_json_begin_list(json_builder_end_array(json), "limits");
    for (WeftCaveat caveat = 0; caveat < WEFT_N_CAVEATS; caveat++) {
        if (!(prediction->caveats & 1U << caveat))
            continue;
        weft_json_add_text(json_builder_begin_object(json), "kind", weft_caveat_get_key(caveat));
        weft_json_add_text(json, "text", weft_caveat_get_text(caveat));
        json_builder_end_object(json);
    }
    weft_json_print(json_builder_end_array(json));
}
