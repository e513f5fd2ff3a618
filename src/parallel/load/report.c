#include "config.h"

#include "parallel/load/report.h"

#include "command/json-number.h"
#include "parallel/world.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

enum {
    LABEL_WIDTH = 22,
};

static const struct {
    const char *key;
    const char *label;
    double share;
} percentiles[] = {
    {"p50_s", N_("Latency, median"), 0.5},    {"p90_s", N_("  90th percentile"), 0.9},
    {"p99_s", N_("  99th percentile"), 0.99}, {"p999_s", N_("  99.9th percentile"), 0.999},
    {"most_s", N_("  longest"), 1},
};

static void
add_number(JsonBuilder *json, const char *key, double number)
{
    weft_json_put_number(json_builder_set_member_name(json, key), number);
}

static void
add_count(JsonBuilder *json, const char *key, guint64 count)
{
    json_builder_add_int_value(json_builder_set_member_name(json, key), (gint64)count);
}

static void
print_json(const WeftLoadOptions *options, const WeftLoadOutcome *outcome)
{
    g_autoptr(JsonBuilder) json = json_builder_new();

    json_builder_set_member_name(json_builder_begin_object(json), "pattern");
    json_builder_add_string_value(json, weft_load_pattern_get_key(options->pattern));
    add_count(json, "ranks", weft_world_get_size());
    add_number(json, "time_s", outcome->seconds);
    add_number(json, "intensity", 1 - outcome->resting_seconds / outcome->seconds);
    add_count(json, "rounds", outcome->rounds);
    add_count(json, "messages", outcome->sums.messages);
    add_count(json, "bytes", outcome->sums.bytes);
    add_number(json, "messages_per_s", (double)outcome->sums.messages / outcome->seconds);
    add_number(json, "bytes_per_s", (double)outcome->sums.bytes / outcome->seconds);
    json_builder_begin_object(json_builder_set_member_name(json, "latency"));
    for (guint i = 0; i < G_N_ELEMENTS(percentiles); i++)
        add_number(json, percentiles[i].key,
                   weft_load_outcome_find_latency(outcome, percentiles[i].share));
    json_builder_set_member_name(json_builder_end_object(json), "signalled");
    json_builder_add_boolean_value(json, outcome->was_signalled);

    g_autoptr(JsonNode) root = json_builder_get_root(json_builder_end_object(json));
    g_autofree char *text = json_to_string(root, TRUE);
    puts(text);
}

/* Takes @text. */
static void
print_line(const char *label, char *text)
{
    printf("%s%*s %s\n", label, (int)MAX(LABEL_WIDTH - g_utf8_strlen(label, -1), 0), "", text);
    g_free(text);
}

void
weft_load_report_print(const WeftLoadOptions *options, const WeftLoadOutcome *outcome)
{
    if (options->wants_json) {
        print_json(options, outcome);
        return;
    }

    g_autofree char *rate =
        g_format_size((guint64)((double)outcome->sums.bytes / outcome->seconds));
    print_line(_("Pattern"), g_strdup(weft_load_pattern_get_key(options->pattern)));
    print_line(_("Ranks"), g_strdup_printf("%u", weft_world_get_size()));
    print_line(outcome->was_signalled ? _("Stopped after") : _("Duration"),
               g_strdup_printf("%.3f s", outcome->seconds));
    print_line(_("Active"),
               g_strdup_printf("%.0f%%", 100 * (1 - outcome->resting_seconds / outcome->seconds)));
    print_line(_("Rounds"), g_strdup_printf("%" G_GUINT64_FORMAT, outcome->rounds));
    print_line(_("Rate"), g_strdup_printf(_("%s and %.0f messages a second"), rate,
                                          (double)outcome->sums.messages / outcome->seconds));
    for (guint i = 0; i < G_N_ELEMENTS(percentiles); i++) {
        const double seconds = weft_load_outcome_find_latency(outcome, percentiles[i].share);

        if (isfinite(seconds))
            print_line(_(percentiles[i].label),
                       g_strdup_printf(seconds < 1e-5 ? "%.2f µs" : "%.0f µs", 1e6 * seconds));
    }
}
