#include "config.h"

#include "cli/report-json.h"

#include "analysis/profile.h"
#include "analysis/stacks.h"
#include "cli/patterns-json.h"
#include "layout/findings/stacks.h"
#include "layout/findings/totals.h"

static void
add_ticks(JsonBuilder *json, const char *key, const WeftModel *model, double ticks)
{
    weft_json_add_number(json, key, ticks / (double)model->ticks_per_second);
}

static void
add_waits(JsonBuilder *json, const WeftWaits *waits)
{
    const double unknown = waits->model->has_only_totals ? NAN : 0;
    double collective = unknown;

    weft_json_begin_object(json, "waits");
    for (WeftWaitKind kind = 0; kind < WEFT_N_WAIT_KINDS; kind++) {
        add_ticks(json, weft_wait_kind_get_key(kind), waits->model, waits->totals[kind] + unknown);
        collective += weft_wait_kind_is_collective(kind) ? waits->totals[kind] : 0;
    }
    add_ticks(json, "collective_s", waits->model, collective);
    add_ticks(json, "wrong_order_s", waits->model, waits->wrong_order + unknown);
    json_builder_end_object(json);
}

static void
add_path(JsonBuilder *json, const WeftModel *model, const WeftCriticalPath *path)
{
    weft_json_begin_object(json, "critical_path");
    add_ticks(json, "length_s", model, (double)path->length);
    weft_json_begin_list(json, "by_rank_s");
    for (WeftProcessId id = 0; id < weft_model_count_ranks(model); id++)
        add_ticks(json, NULL, model, (double)path->by_process[id]);
    json_builder_end_array(json);
    weft_json_begin_list(json, "by_region");
    for (guint i = 0; i < path->by_region.length; i++) {
        const WeftEntry *entry = &path->by_region.entries[i];

        json_builder_begin_object(json);
        weft_json_add_text(json, "region",
                           entry->key == WEFT_NONE
                               ? ""
                               : weft_model_get_region_name(model, (WeftRegionId)entry->key));
        add_ticks(json, "time_s", model, entry->ticks);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
}

static void
add_cycle(JsonBuilder *json, const char *key, const GArray *ranks)
{
    json_builder_set_member_name(json, key);
    if (!ranks) {
        json_builder_add_null_value(json);
        return;
    }
    weft_json_begin_list(json_builder_begin_object(json), "cycle");
    for (guint i = 0; i < ranks->len; i++)
        json_builder_add_int_value(json, g_array_index(ranks, WeftRank, i));
    json_builder_end_object(json_builder_end_array(json));
}

static void
add_cycles(JsonBuilder *json, const WeftDiagnosis *diagnosis)
{
    const GArray *bonds = diagnosis->unsafe_cycle;
    g_autoptr(GArray) unsafe = bonds ? g_array_new(FALSE, FALSE, sizeof(WeftRank)) : NULL;

    for (guint i = 0; bonds && i < bonds->len; i++)
        g_array_append_val(
            unsafe,
            diagnosis->model->locations[g_array_index(bonds, WeftBond, i).own.location].process);
    json_builder_set_member_name(json, "finished");
    if (diagnosis->model->is_excerpt)
        json_builder_add_null_value(json);
    else
        json_builder_add_boolean_value(json,
                                       diagnosis->hang.is_finished && !diagnosis->halt.stands);
    add_cycle(json, "deadlock", diagnosis->hang.cycle);
    add_cycle(json, "deadlock_without_buffers", unsafe);
}

static void
add_loop(JsonBuilder *json, const WeftModel *model, const WeftProgramLoop *loop)
{
    json_builder_begin_object(json);
    weft_json_add_count(json, "iterations", loop->iterations->len);
    add_ticks(json, "start_s", model, (double)weft_loop_get_iteration(loop, 0).start);
    add_ticks(json, "median_s", model, (double)loop->median);
    weft_json_add_number(json, "share", loop->share);
    weft_json_begin_list(json, "odd");
    for (guint i = 0; i < loop->iterations->len; i++) {
        if (weft_loop_is_odd(loop, i))
            json_builder_add_int_value(json, i + 1);
    }
    json_builder_end_object(json_builder_end_array(json));
}

static void
add_finding(JsonBuilder *json, const WeftModel *model, const WeftFinding *finding)
{
    json_builder_begin_object(json);
    weft_json_add_text(json, "kind", weft_finding_kind_get_key(finding->kind));
    weft_json_add_text(json, "text", finding->text);
    weft_json_add_text(json, "advice", finding->advice);
    weft_json_add_text(json, "sampled_function", finding->function ? finding->function : "");
    add_ticks(json, "cost_s", model, finding->cost);
    add_ticks(json, "at_s", model,
              finding->is_of_totals
                  ? NAN
                  : (double)weft_instance_get_span(model, finding->instance).start);
    weft_json_add_count(json, "rank", model->locations[finding->instance.location].process);
    weft_json_add_count(json, "thread", model->locations[finding->instance.location].thread);
    weft_json_add_count(json, "cause_rank",
                        finding->cause.location == WEFT_NONE
                            ? G_MAXUINT64
                            : model->locations[finding->cause.location].process);
    weft_json_add_count(json, "pattern", finding->pattern ? finding->pattern : G_MAXUINT64);
    json_builder_end_object(json);
}

static void
add_structure(JsonBuilder *json, const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;

    weft_json_begin_list(json, "loops");
    for (guint i = 0; i < diagnosis->loops->len; i++)
        add_loop(json, model, &g_array_index(diagnosis->loops, WeftProgramLoop, i));
    json_builder_end_array(json);
    weft_json_add_patterns(json, model, &diagnosis->patterns);
    weft_json_add_count(json, "backward_messages", model->totals.backward_messages);
}

/* In place of that. */
static void
add_totals(JsonBuilder *json, const WeftDiagnosis *diagnosis)
{
    static const char *const unknown[] = {"critical_path", "loops", "patterns",
                                          "backward_messages"};
    g_autoptr(GArray) rows = weft_totals_list_mpi(diagnosis);

    for (guint i = 0; i < G_N_ELEMENTS(unknown); i++)
        weft_json_add_number(json, unknown[i], NAN);
    weft_json_begin_list(json, "mpi_functions");
    for (guint i = 0; i < rows->len; i++) {
        const WeftProfileRow *row = &g_array_index(rows, WeftProfileRow, i);

        weft_json_add_text(json_builder_begin_object(json), "region",
                           weft_model_get_region_name(diagnosis->model, row->region));
        weft_json_add_count(json, "calls", row->calls + row->more_polls);
        weft_json_add_number(json, "time_s", row->exclusive.total);
        weft_json_add_number(json, "least_s", row->exclusive.least);
        weft_json_add_number(json, "most_s", row->exclusive.most);
        weft_json_add_count(json, "most_rank", row->exclusive.most_process);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

static void
add_stacks(JsonBuilder *json, const WeftDiagnosis *diagnosis)
{
    const WeftModel *model = diagnosis->model;
    g_autoptr(GArray) groups = weft_sampled_group_last(&diagnosis->turns, &diagnosis->hang);
    g_autoptr(GArray) functions = weft_stacks_list_sampled(diagnosis);

    weft_json_begin_list(json, "last_stacks");
    for (guint i = 0; i < groups->len; i++) {
        const WeftStackGroup *group = &g_array_index(groups, WeftStackGroup, i);
        g_autoptr(GPtrArray) names = weft_stacks_list_names(model, group);

        weft_json_begin_list(json_builder_begin_object(json), "ranks");
        for (guint j = 0; j < group->ranks->len; j++)
            json_builder_add_int_value(json, g_array_index(group->ranks, WeftRank, j));
        json_builder_end_array(json);
        json_builder_add_boolean_value(json_builder_set_member_name(json, "in_mpi"),
                                       group->is_in_mpi);
        json_builder_add_boolean_value(json_builder_set_member_name(json, "other_threads"),
                                       group->is_of_workers);
        weft_json_add_texts(json, "stack", names);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    weft_json_begin_list(json, "sampled_functions");
    for (guint i = 0; i < functions->len; i++) {
        const WeftSampledFunction *function = &g_array_index(functions, WeftSampledFunction, i);

        weft_json_add_text(json_builder_begin_object(json), "function",
                           weft_model_get_region_name(model, function->region));
        add_ticks(json, "time_s", model, function->ticks);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

void
weft_report_print_json(const WeftDiagnosis *diagnosis, const WeftEfficiency *efficiency,
                       const GPtrArray *warnings)
{
    const WeftModel *model = diagnosis->model;
    g_autoptr(JsonBuilder) json = json_builder_new();
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);

    weft_json_begin_list(json_builder_begin_object(json), "findings");
    for (guint i = 0; i < findings->len; i++)
        add_finding(json, model, &g_array_index(findings, WeftFinding, i));
    json_builder_end_array(json);
    add_waits(json, &diagnosis->waits);
    weft_json_add_efficiency(json, efficiency);
    if (!model->has_only_totals)
        add_path(json, model, &diagnosis->path);
    add_cycles(json, diagnosis);
    (model->has_only_totals ? add_totals : add_structure)(json, diagnosis);
    add_stacks(json, diagnosis);
    json_builder_set_member_name(json, "only_totals");
    json_builder_add_boolean_value(json, model->has_only_totals);
    weft_json_add_texts(json, "warnings", warnings);
    weft_json_print(json);
}
