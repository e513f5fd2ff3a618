/* `weft compare` */
#include "config.h"

#include "analysis/values.h"
#include "cli/compare-output.h"
#include "cli/plot.h"
#include "cli/subcommands.h"
#include "command/loading.h"
#include "render/export.h"
#include "trace/text.h"

#include <glib/gi18n.h>

/* Returns the last one's model, or NULL. Only one is held at a time. */
static WeftModel *
add_runs(WeftComparison *comparison, char **paths, gboolean fixes_clocks)
{
    WeftModel *model = NULL;

    for (char **path = paths; *path; path++) {
        g_autofree char *title = weft_text_dup_printable(*path);

        g_clear_pointer(&model, weft_model_free);
        model = weft_command_load(*path, fixes_clocks, NULL);
        if (!model)
            return NULL;

        g_autoptr(WeftDiagnosis) diagnosis = weft_command_diagnose(model, WEFT_DIAGNOSE_COMPARISON);
        if (weft_diagnosis_count_impossible(diagnosis) > 0 && !fixes_clocks)
            weft_command_warn(_("The clocks of “%s” disagree; --fix-clocks mends them."), *path);
        g_auto(WeftHang) hang = weft_hang_find(model, diagnosis->turns.roles);
        if (!hang.is_finished)
            weft_command_warn(_("“%s” did not finish, so its times are only those of its trace."),
                              *path);
        if (model->has_only_totals)
            weft_command_warn(_("“%s” kept only totals, so waits are not compared."), *path);
        weft_comparison_add(comparison, title, diagnosis);
    }
    weft_comparison_finish(comparison);
    return model;
}

static int
run(const WeftCommand *command, char **arguments)
{
    static const char *const scalings[] = {"strong", "weak", NULL};
    gboolean wants_json = FALSE;
    gboolean fixes_clocks = FALSE;
    g_autofree char *scaling = NULL;
    g_autofree char *output = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &wants_json, N_("Print JSON, for scripts"), NULL},
        {"scaling", 0, 0, G_OPTION_ARG_STRING, &scaling,
         N_("Make a scaling study: strong, as for over two runs, or weak"), N_("WHICH")},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         N_("Also write a plot: .png, .svg or .pdf; .csv for its figures"), N_("FILE")},
        weft_command_get_clock_option(&fixes_clocks),
        {0},
    };
    g_auto(GStrv) paths = weft_command_parse(command, arguments, options, FALSE);
    g_autoptr(GError) error = NULL;
    WeftFormat format;
    guint choice = 0;

    if (!paths)
        return WEFT_EXIT_USAGE;
    if (g_strv_length(paths) < 2)
        return weft_command_fail_usage(_("Name two traces or more, as in “%s”."), command->example);
    if ((scaling && !weft_values_parse_choice("--scaling", scaling, scalings, &choice, &error)) ||
        (output && !weft_format_find(output, &weft_comparison_view, &format, &error)))
        return weft_command_fail_usage("%s", error->message);
    if (output && !weft_export_check(output, &weft_comparison_view, &error))
        return weft_command_fail("%s", error->message);

    g_autoptr(WeftComparison) comparison =
        weft_comparison_new(scaling || paths[2] ? WEFT_SCALING_STRONG + choice : WEFT_SCALING_NONE);
    g_autoptr(WeftModel) model = add_runs(comparison, paths, fixes_clocks);
    if (!model)
        return WEFT_EXIT_FAILURE;
    if (comparison->scaling != WEFT_SCALING_NONE &&
        weft_comparison_get_run(comparison, 0)->n_ranks ==
            weft_comparison_get_run(comparison, comparison->runs->len - 1)->n_ranks)
        weft_command_warn(
            "%s", _("All runs have the same number of ranks, so they say nothing of scaling."));
    (wants_json ? weft_compare_print_json : weft_compare_print_text)(comparison);
    if (output &&
        !weft_command_plot(&weft_comparison_view, (WeftRequest){model, .comparison = comparison},
                           output, &error))
        return weft_command_fail("%s", error->message);
    return WEFT_EXIT_SUCCESS;
}

const WeftCommand weft_compare_command = {
    .name = "compare",
    .operands = N_("TRACE TRACE…"),
    .summary = N_("Say what grew and shrank between runs, or how they scale"),
    .example = "weft compare before after",
    .run = run,
    .reads_traces = TRUE,
};
