#include "config.h"

#include "cli/json.h"
#include "cli/sense/report.h"

#include <math.h>

static void
add_estimate(JsonBuilder *json, const char *key, WeftEstimate estimate)
{
    weft_json_begin_object(json, key);
    weft_json_add_number(json, "value", estimate.value);
    weft_json_add_number(json, "low", isfinite(estimate.low) ? estimate.low : NAN);
    weft_json_add_number(json, "high", isfinite(estimate.high) ? estimate.high : NAN);
    json_builder_end_object(json);
}

static void
add_response(JsonBuilder *json, const WeftResponse *response, WeftFactor factor)
{
    const WeftEstimate tolerance = response->tolerance;

    weft_json_begin_object(json, weft_factor_get_key(factor));
    weft_json_add_text(json, "sensitive", weft_verdict_get_key(response->verdict));
    add_estimate(json, "tolerance",
                 factor == WEFT_FACTOR_BANDWIDTH
                     ? (WeftEstimate){tolerance.value, tolerance.high, tolerance.low}
                     : tolerance);
    weft_json_begin_list(json, "points");
    for (guint i = 0; i < response->points->len; i++) {
        const WeftResponsePoint *point = &g_array_index(response->points, WeftResponsePoint, i);

        weft_json_add_number(json_builder_begin_object(json), "level", point->level);
        weft_json_add_count(json, "runs", point->n_runs);
        add_estimate(json, "time_s", point->seconds);
        add_estimate(json, "energy_j", point->joules);
        add_estimate(json, "slowdown", point->slowdown);
        if (factor == WEFT_FACTOR_LOAD) {
            add_estimate(json, "whole_slowdown", point->whole_slowdown);
            add_estimate(json, "control_slowdown", point->control_slowdown);
        }
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
}

static void
add_program(JsonBuilder *json, const WeftSensitivity *program)
{
    weft_json_add_text(json_builder_begin_object(json), "name", program->experiment->name);
    weft_json_add_text(json, "class", weft_sensitivity_class_get_key(program->class));
    weft_json_add_text(json, "sensitive", weft_verdict_get_key(program->is_sensitive));
    weft_json_add_text(json, "disruptive", weft_verdict_get_key(program->is_disruptive));
    weft_json_add_count(json, "runs", program->experiment->trials->len);
    weft_json_add_count(json, "failed_runs", program->n_failed);
    weft_json_add_count(json, "runs_left", program->n_left);
    json_builder_add_boolean_value(json_builder_set_member_name(json, "shares_cores"),
                                   program->shares_cores);
    add_estimate(json, "time_s", program->seconds);
    add_estimate(json, "energy_j", program->joules);
    weft_json_begin_object(json, "variability");
    add_estimate(json, "quiet", program->quiet_spread);
    add_estimate(json, "loaded", program->loaded_spread);
    json_builder_end_object(json);
    for (WeftFactor factor = 0; factor < WEFT_N_FACTORS; factor++)
        add_response(json, &program->responses[factor], factor);
    weft_json_begin_object(json, "disruption");
    add_estimate(json, "slowdown", program->disruption);
    add_estimate(json, "whole_slowdown", program->whole_disruption);
    add_estimate(json, "control_slowdown", program->control_disruption);
    json_builder_end_object(json);
    json_builder_end_object(json);
}

void
weft_sense_print_json(const GPtrArray *programs)
{
    g_autoptr(JsonBuilder) json = json_builder_new();

    weft_json_begin_list(json_builder_begin_object(json), "programs");
    for (guint i = 0; i < programs->len; i++)
        add_program(json, programs->pdata[i]);
    json_builder_end_array(json);
    weft_json_begin_list(json, "pairs");
    for (guint i = 0; i < programs->len; i++) {
        for (guint j = i + 1; j < programs->len; j++) {
            const WeftSensitivity *one = programs->pdata[i];
            const WeftSensitivity *other = programs->pdata[j];

            weft_json_add_text(json_builder_begin_object(json), "first", one->experiment->name);
            weft_json_add_text(json, "second", other->experiment->name);
            weft_json_add_text(json, "may_share",
                               weft_verdict_get_key(weft_sensitivity_may_share(one, other)));
            json_builder_end_object(json);
        }
    }
    json_builder_end_array(json);
    weft_json_print(json);
}
