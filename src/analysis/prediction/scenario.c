#include "config.h"

#include "analysis/prediction/scenario.h"

#include "analysis/values.h"
#include "trace/error.h"
#include "trace/text.h"

#include <glib/gi18n.h>

#define LEAST_FACTOR 1e-3
#define GREATEST_FACTOR 1e9

gboolean
weft_scenario_parse_latency(WeftScenario *scenario, const char *option, const char *text,
                            GError **error)
{
    const gboolean has_sign = text[0] == '+' || text[0] == '-';
    const char *magnitude = text + has_sign;
    double seconds;

    if (*magnitude == '+' || *magnitude == '-' ||
        !weft_values_parse_delay(option, magnitude, &seconds, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes a change such as +20us or -1us, or a time such as 5us, not “%s”."),
                    option, text);
        return FALSE;
    }
    scenario->latency_s = text[0] == '-' ? -seconds : seconds;
    scenario->is_latency_absolute = !has_sign;
    return TRUE;
}

gboolean
weft_speed_up_parse(WeftSpeedUp *speed_up, const char *option, const char *text, GError **error)
{
    g_autofree char *pattern = weft_text_dup_printable(text);
    /* The last, since a name such as "operator=" may have one too. */
    char *sign = strrchr(pattern, '=');

    if (!sign || sign == pattern ||
        !weft_values_parse_number(option, sign + 1, "x", LEAST_FACTOR, GREATEST_FACTOR,
                                  &speed_up->factor, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s takes one region and a factor from 0.001 on, such as solve=2, not “%s”."),
                    option, text);
        return FALSE;
    }
    *sign = '\0';
    speed_up->pattern = g_intern_string(pattern);
    speed_up->is_literal = FALSE;
    return TRUE;
}

gboolean
weft_speed_up_has_name(const WeftSpeedUp *speed_up, const char *name)
{
    return speed_up->is_literal ? g_str_equal(speed_up->pattern, name)
                                : g_pattern_match_simple(speed_up->pattern, name);
}

gboolean
weft_speed_up_applies(const WeftSpeedUp *speed_up, const WeftModel *model)
{
    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        const char *name = weft_model_get_region_name(model, region);

        if (!g_str_has_prefix(name, "MPI_") && weft_speed_up_has_name(speed_up, name))
            return TRUE;
    }
    return weft_speed_up_has_name(speed_up, "");
}

gboolean
weft_scenario_changes_anything(const WeftScenario *scenario)
{
    return scenario->latency_s != 0 || scenario->is_latency_absolute || scenario->bandwidth > 0 ||
           scenario->is_ideal || scenario->n_speed_ups > 0;
}
