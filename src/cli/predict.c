/* `weft predict` */
#include "config.h"

#include "analysis/values.h"
#include "cli/plot.h"
#include "cli/predict-output.h"
#include "cli/subcommands.h"
#include "cli/summary.h"
#include "command/loading.h"
#include "layout/prediction/latency-plot.h"
#include "render/export.h"

#include <glib/gi18n.h>

typedef struct {
    char *latency;
    char *bandwidth;
    char *eager_limit;
    char **speed_ups;
    char *output;
    gboolean wants_json;
    gboolean fixes_clocks;

    /* What they come to. */
    WeftScenario scenario;
    WeftSpeedUp *parsed_speed_ups;
    guint64 eager_bytes;
} Options;

static void
clear_options(Options *options)
{
    g_free(options->latency);
    g_free(options->bandwidth);
    g_free(options->eager_limit);
    g_strfreev(options->speed_ups);
    g_free(options->output);
    g_free(options->parsed_speed_ups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static char *
take_options(const WeftCommand *command, char **arguments, Options *options)
{
    const GOptionEntry entries[] = {
        {"latency", 0, 0, G_OPTION_ARG_STRING, &options->latency,
         N_("More or less latency, such as +20us or -1us; without a sign, the whole latency"),
         N_("TIME")},
        {"bandwidth", 0, 0, G_OPTION_ARG_STRING, &options->bandwidth,
         N_("The bandwidth of each rank’s link, such as 1GB/s or 10Gbit/s"), N_("RATE")},
        {"shared-link", 0, 0, G_OPTION_ARG_NONE, &options->scenario.is_link_shared,
         N_("All ranks share one link of that bandwidth"), NULL},
        {"ideal", 0, 0, G_OPTION_ARG_NONE, &options->scenario.is_ideal,
         N_("Start from a network that takes no time"), NULL},
        {"speed-up", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->speed_ups,
         N_("Make a region faster, as in solve=2; * stands for any characters"),
         N_("REGION=FACTOR")},
        {"handshake", 0, 0, G_OPTION_ARG_NONE, &options->scenario.has_handshake,
         N_("Messages above the eager limit pay the added latency three times"), NULL},
        {"eager-limit", 0, 0, G_OPTION_ARG_STRING, &options->eager_limit,
         N_("Larger messages wait for their receives; by default, as the trace shows"), N_("SIZE")},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->wants_json, N_("Print JSON, for scripts"),
         NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         N_("Also write a plot: .png, .svg or .pdf; .csv for its figures"), N_("FILE")},
        weft_command_get_clock_option(&options->fixes_clocks),
        {0},
    };

    return weft_command_parse_path(command, arguments, entries);
}

static gboolean
read_values(Options *options, GError **error)
{
    WeftScenario *scenario = &options->scenario;
    WeftFormat format;

    scenario->n_speed_ups = options->speed_ups ? g_strv_length(options->speed_ups) : 0;
    scenario->speed_ups = options->parsed_speed_ups = g_new0(WeftSpeedUp, scenario->n_speed_ups);
    for (guint i = 0; i < scenario->n_speed_ups; i++) {
        if (!weft_speed_up_parse(&options->parsed_speed_ups[i], "--speed-up", options->speed_ups[i],
                                 error))
            return FALSE;
    }
    return (!options->latency ||
            weft_scenario_parse_latency(scenario, "--latency", options->latency, error)) &&
           (!options->bandwidth || weft_values_parse_rate("--bandwidth", options->bandwidth,
                                                          &scenario->bandwidth, error)) &&
           (!options->eager_limit || weft_values_parse_bytes("--eager-limit", options->eager_limit,
                                                             &options->eager_bytes, error)) &&
           (!options->output ||
            weft_format_find(options->output, &weft_latency_plot_view, &format, error));
}

static WeftPrediction
predict(const WeftModel *model, const Options *options)
{
    WeftWatch watch = {0};

    weft_watch_start(&watch, _("Predicting…"));

    g_auto(WeftTurns) turns = weft_turns_build(model, &watch.progress);
    g_autoptr(WeftTimetable) timetable =
        weft_timetable_new(&turns, options->eager_bytes, &watch.progress);
    const WeftPrediction prediction =
        weft_prediction_make(timetable, &options->scenario, &watch.progress);
    weft_watch_stop(&watch);
    return prediction;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(Options) options = {.eager_bytes = WEFT_FITTED_LIMIT};
    g_autofree char *path = take_options(command, arguments, &options);
    const WeftScenario *scenario = &options.scenario;
    g_autoptr(GError) error = NULL;

    if (!path)
        return WEFT_EXIT_USAGE;
    if (!read_values(&options, &error))
        return weft_command_fail_usage("%s", error->message);
    if (scenario->is_link_shared && !options.bandwidth)
        return weft_command_fail_usage("%s", _("--shared-link needs a --bandwidth."));
    if (options.output && !weft_export_check(options.output, &weft_latency_plot_view, &error))
        return weft_command_fail("%s", error->message);

    g_autoptr(WeftModel) model = weft_command_load(path, options.fixes_clocks, NULL);
    if (!model || weft_summary_refuse(model, path))
        return WEFT_EXIT_FAILURE;
    for (guint i = 0; i < scenario->n_speed_ups; i++) {
        if (!weft_speed_up_applies(&scenario->speed_ups[i], model))
            return weft_command_fail_usage(_("No region outside MPI is called “%s”; “weft dump "
                                             "TRACE --table regions” lists them."),
                                           scenario->speed_ups[i].pattern);
    }

    const WeftPrediction prediction = predict(model, &options);
    if (prediction.caveats & 1U << WEFT_CAVEAT_CLOCKS && !options.fixes_clocks)
        weft_command_warn(_("The clocks of “%s” disagree; --fix-clocks mends them."), path);
    (options.wants_json ? weft_predict_print_json : weft_predict_print_text)(&prediction);
    if (options.output &&
        !weft_command_plot(&weft_latency_plot_view, (WeftRequest){model, .prediction = &prediction},
                           options.output, &error))
        return weft_command_fail("%s", error->message);
    return WEFT_EXIT_SUCCESS;
}

const WeftCommand weft_predict_command = {
    .name = "predict",
    .operands = N_("TRACE"),
    .summary = N_("Say how long a run would take on another network, or with faster code"),
    .example = "weft predict weft-trace --latency +20us",
    .run = run,
    .reads_traces = TRUE,
};
