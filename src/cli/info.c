/* `weft info` */
#include "config.h"

#include "analysis/communicators.h"
#include "analysis/counters/gauges.h"
#include "analysis/fitting.h"
#include "analysis/values.h"
#include "cli/info-placement.h"
#include "cli/subcommands.h"
#include "cli/summary.h"
#include "command/excerpt-options.h"
#include "command/loading.h"
#include "layout/launch.h"
#include "layout/units.h"
#include "trace/index/index.h"
#include "trace/text.h"

#include <glib/gi18n.h>
#include <stdio.h>

enum {
    /* The text lists no more; the JSON lists all. */
    MAX_LISTED = 12,
    LABEL_WIDTH = 20,
};

static double
get_length(const WeftModel *model)
{
    const WeftSpan span = weft_model_get_span(model);

    return weft_model_to_seconds(model, span.end - span.start);
}

static void
add_communicator(JsonBuilder *json, const WeftModel *model, const WeftCommunicator *communicator)
{
    static const char *const kinds[] = {[WEFT_COMMUNICATOR_INTRA] = "intra",
                                        [WEFT_COMMUNICATOR_INTER] = "inter",
                                        [WEFT_COMMUNICATOR_SELF] = "self"};

    json_builder_begin_object(json);
    weft_json_add_count(json, "id", communicator->archive_id);
    weft_json_add_text(json, "name", weft_model_get_name(model, communicator->name));
    weft_json_add_text(json, "kind", kinds[communicator->kind]);
    weft_json_begin_list(json, "ranks");
    for (guint32 i = 0; i < communicator->n_members; i++) {
        WeftRank rank = model->members[communicator->first_member + i];

        if (rank == WEFT_NONE)
            json_builder_add_null_value(json);
        else
            json_builder_add_int_value(json, rank);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
}

static void
add_topology(JsonBuilder *json, const WeftModel *model, const WeftTopology *topology)
{
    const WeftDimension *dimensions = &model->dimensions[topology->first_dimension];

    json_builder_begin_object(json);
    weft_json_add_text(json, "kind", topology->is_graph ? "graph" : "cartesian");
    if (topology->is_graph)
        weft_json_add_count(json, "edges", topology->edges.end - topology->edges.first);
    weft_json_add_text(json, "communicator",
                       weft_model_get_communicator_name(model, topology->communicator));
    weft_json_add_count(json, "communicator_id",
                        model->communicators[topology->communicator].archive_id);
    weft_json_begin_list(json, "dims");
    for (guint32 i = 0; i < topology->n_dimensions; i++)
        json_builder_add_int_value(json, dimensions[i].size);
    json_builder_end_array(json);
    weft_json_begin_list(json, "periods");
    for (guint32 i = 0; i < topology->n_dimensions; i++)
        json_builder_add_boolean_value(json, dimensions[i].is_periodic);
    json_builder_end_array(json);
    json_builder_end_object(json);
}

static void
add_fits(JsonBuilder *json, const WeftModel *model, guint64 size)
{
    g_autoptr(GArray) fits = weft_fitting_list(model, size ? size : WEFT_USUAL_FIT);

    weft_json_begin_list(json, "fits");
    for (guint i = 0; i < fits->len; i++) {
        weft_json_add_text(json_builder_begin_object(json), "options",
                           g_array_index(fits, WeftFit, i).options);
        weft_json_add_count(json, "trace_bytes", g_array_index(fits, WeftFit, i).bytes);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

static void
print_json(const WeftModel *model, guint64 size_to_fit)
{
    const WeftTotals *totals = &model->totals;
    g_autoptr(JsonBuilder) json = json_builder_new();
    g_autoptr(GArray) gauges = weft_gauges_list(model);

    json_builder_begin_object(json);
    weft_json_add_text(json, "creator", weft_model_get_name(model, model->creator));
    weft_json_add_count(json, "locations", model->n_locations);
    weft_json_add_count(json, "processes", model->n_processes);
    if (weft_model_knows_events(model))
        weft_json_add_count(json, "events", totals->events);
    else
        weft_json_add_number(json, "events", NAN);
    weft_json_add_number(json, "duration_s", get_length(model));
    weft_json_add_count(json, "messages", totals->messages);
    weft_json_add_count(json, "message_bytes", totals->message_bytes);
    weft_json_add_count(json, "unmatched_sends", totals->unmatched[WEFT_SENDS]);
    weft_json_add_count(json, "unmatched_receives", totals->unmatched[WEFT_RECEIVES]);
    weft_json_add_count(json, "backward_messages",
                        model->has_only_totals ? G_MAXUINT64 : totals->backward_messages);
    weft_json_add_count(json, "collectives", model->totals.collectives);
    weft_json_add_count(json, "transfers", totals->transfers);
    weft_json_add_count(json, "io_operations", totals->accesses);
    weft_json_add_count(json, "parallel_regions", totals->parallel_regions);
    weft_json_add_count(json, "tasks", totals->tasks);
    weft_json_add_count(json, "counter_samples", totals->samples);
    weft_json_begin_list(json, "counters");
    for (guint i = 0; i < gauges->len; i++) {
        const WeftGauge *gauge = &g_array_index(gauges, WeftGauge, i);

        if (gauge->kind == WEFT_GAUGE_PLAIN)
            json_builder_add_string_value(
                json, weft_model_get_name(model, model->counters[gauge->counter].name));
    }
    json_builder_end_array(json);

    weft_json_begin_list(json, "communicators");
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        add_communicator(json, model, &model->communicators[id]);
    json_builder_end_array(json);
    weft_json_begin_list(json, "topologies");
    for (guint32 i = 0; i < model->n_topologies; i++)
        add_topology(json, model, &model->topologies[i]);
    json_builder_end_array(json);
    json_builder_set_member_name(json, "reconstructed_times");
    json_builder_add_boolean_value(json, model->are_times_reconstructed);
    weft_json_add_text(json, "index", model->index ? model->index->folder : "");
    json_builder_set_member_name(json, "only_totals");
    json_builder_add_boolean_value(json, model->has_only_totals);
    weft_json_add_count(json, "trace_bytes",
                        model->has_only_totals ? totals->trace_bytes : G_MAXUINT64);
    add_fits(json, model, size_to_fit);
    weft_json_add_count(json, "stack_samples", totals->stacks);
    weft_info_add_placement(json, model);
    weft_json_add_texts(json, "warnings", model->warnings);
    weft_json_print(json);
}

/* Takes @value. */
static void
print_fact(const char *label, char *value)
{
    printf("%s%*s %s\n", label, (int)MAX(LABEL_WIDTH - g_utf8_strlen(label, -1), 0), "", value);
    g_free(value);
}

static char *
dup_grid(const WeftModel *model, const WeftTopology *topology)
{
    GString *text = g_string_new(NULL);

    for (guint32 i = 0; i < topology->n_dimensions; i++) {
        const WeftDimension *dimension = &model->dimensions[topology->first_dimension + i];

        g_string_append_printf(text, "%s%u%s", i ? " × " : "", dimension->size,
                               dimension->is_periodic ? _(" (periodic)") : "");
    }
    return g_string_free(text, FALSE);
}

static void
print_communicator(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *communicator = &model->communicators[id];
    g_autofree char *label = weft_communicator_dup_label(model, id);

    printf("  %s: ", label);
    if (communicator->kind == WEFT_COMMUNICATOR_SELF)
        fputs(_("each rank alone"), stdout);
    else
        printf(ngettext("%u rank", "%u ranks", communicator->n_members), communicator->n_members);
    for (guint32 i = 0; i < model->n_topologies; i++) {
        if (model->topologies[i].communicator == id && model->topologies[i].is_graph) {
            printf(_(", a graph of %lu edges"),
                   (gulong)(model->topologies[i].edges.end - model->topologies[i].edges.first));
        } else if (model->topologies[i].communicator == id) {
            g_autofree char *grid = dup_grid(model, &model->topologies[i]);

            printf(_(", a grid of %s"), grid);
        }
    }
    putchar('\n');
}

static void
print_launch(const WeftModel *model)
{
    g_autoptr(WeftDetails) details = weft_details_new(model);

    weft_launch_describe(details);
    for (guint i = 0; i < details->facts->len; i++)
        print_fact(g_array_index(details->facts, WeftFact, i).label,
                   g_strdup(g_array_index(details->facts, WeftFact, i).value));
}

static void
print_text(const WeftModel *model, guint64 size_to_fit)
{
    const WeftTotals *totals = &model->totals;
    const char *creator = weft_model_get_name(model, model->creator);

    print_fact(_("Trace"), g_strdup(weft_model_get_name(model, model->title)));
    if (*creator)
        print_fact(_("Recorded by"), g_strdup(creator));
    print_launch(model);
    if (model->index)
        print_fact(_("Index"), weft_text_dup_printable(model->index->folder));
    print_fact(_("Duration"), weft_units_dup_duration(get_length(model)));
    print_fact(_("Processes"), weft_units_dup_count(model->n_processes));
    print_fact(_("Locations"), weft_units_dup_count(model->n_locations));
    if (weft_model_knows_events(model))
        print_fact(_("Events"), weft_units_dup_count(totals->events));
    if (model->has_only_totals) {
        g_autofree char *size = weft_units_dup_bytes(totals->trace_bytes);

        print_fact(_("Kept"),
                   g_strdup_printf(_("only totals; the events would take about %s"), size));
    }
    print_fact(_("Messages"), weft_units_dup_count(totals->messages));
    print_fact(_("Sent in messages"), weft_units_dup_bytes(totals->message_bytes));
    print_fact(_("Unmatched sends"), weft_units_dup_count(totals->unmatched[WEFT_SENDS]));
    print_fact(_("Unmatched receives"), weft_units_dup_count(totals->unmatched[WEFT_RECEIVES]));
    if (totals->backward_messages > 0)
        print_fact(_("Received before sent"), weft_units_dup_count(totals->backward_messages));
    print_fact(_("Collectives"), weft_units_dup_count(model->totals.collectives));
    if (totals->transfers > 0)
        print_fact(_("One-sided transfers"), weft_units_dup_count(totals->transfers));
    if (totals->accesses > 0)
        print_fact(_("Reads and writes"), weft_units_dup_count(totals->accesses));
    if (totals->parallel_regions > 0)
        print_fact(_("Parallel regions"), weft_units_dup_count(totals->parallel_regions));
    if (totals->tasks > 0)
        print_fact(_("Tasks"), weft_units_dup_count(totals->tasks));
    if (totals->samples > 0)
        print_fact(_("Counter samples"), weft_units_dup_count(totals->samples));
    if (totals->stacks > 0)
        print_fact(_("Stack samples"), weft_units_dup_count(totals->stacks));
    print_fact(_("Communicators"), weft_units_dup_count(model->n_communicators));
    for (WeftCommunicatorId id = 0; id < MIN(model->n_communicators, MAX_LISTED); id++)
        print_communicator(model, id);
    if (model->n_communicators > MAX_LISTED)
        printf("  %s\n", _("… and more, which --json lists"));
    weft_info_print_placement(model);

    g_autoptr(GPtrArray) fits = weft_summary_list_fits(model, size_to_fit);
    for (guint i = 0; i < fits->len; i++)
        puts(fits->pdata[i]);
}

static int
run(const WeftCommand *command, char **arguments)
{
    gboolean wants_json = FALSE;
    gboolean fixes_clocks = FALSE;
    g_autofree char *fit = NULL;
    guint64 size_to_fit = 0;
    g_auto(WeftExcerptOptions) part = {0};
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &wants_json, N_("Print JSON, for scripts"), NULL},
        {"fit", 0, 0, G_OPTION_ARG_STRING, &fit,
         N_("For a run of --summary, say which options would keep its trace under this size"),
         N_("SIZE")},
        WEFT_EXCERPT_ENTRIES(&part),
        weft_command_get_clock_option(&fixes_clocks),
        {0},
    };
    g_autofree char *path = weft_command_parse_path(command, arguments, options);
    g_autoptr(GError) error = NULL;
    WeftExcerpt excerpt;

    if (!path)
        return WEFT_EXIT_USAGE;
    if (!weft_excerpt_options_parse(&part, &excerpt, &error) ||
        (fit && !weft_values_parse_bytes("--fit", fit, &size_to_fit, &error)))
        return weft_command_fail_usage("%s", error->message);

    g_autoptr(WeftModel) model = weft_command_load(path, fixes_clocks, &excerpt);
    if (!model)
        return WEFT_EXIT_FAILURE;
    if (fit && !model->has_only_totals)
        return weft_command_fail(
            _("--fit needs a run that was recorded with --summary, which “%s” is not."), path);
    (wants_json ? print_json : print_text)(model, size_to_fit);
    return WEFT_EXIT_SUCCESS;
}

const WeftCommand weft_info_command = {
    .name = "info",
    .operands = N_("TRACE"),
    .summary = N_("Say what a trace holds"),
    .example = "weft info weft-trace --json",
    .run = run,
    .reads_traces = TRUE,
};
