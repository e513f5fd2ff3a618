/* `weft export` */
#include "config.h"

#include "analysis/diagnosis/stored.h"
#include "cli/export-run.h"
#include "cli/subcommands.h"
#include "command/installation.h"
#include "layout/settings/fields.h"
#include "layout/settings/saved-view.h"
#include "layout/totals.h"
#include "render/export.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <math.h>

/* Each is a key of the settings or of the figure, and they are set in this order. */
static const struct {
    const char *key;
    const char *value;
    const char *help;
} keys[] = {
    {"view", N_("NAME"), NULL},
    {"from", N_("TIME"), N_("Start of the range, such as 1.5ms")},
    {"to", N_("TIME"), N_("End of the range")},
    {"at", N_("TIME"), N_("The playhead; an animation shows the middle of the range without it")},
    {"ranks", N_("LIST"), N_("Only these ranks, such as 0-7,12")},
    {"comm", N_("NAME"),
     N_("Only the members and traffic of this communicator, by name or number")},
    {"tag", N_("RANGE"), N_("Only messages with these tags, such as 7 or 3..5")},
    {"bytes", N_("RANGE"), N_("Only messages of these sizes, such as 1KiB..4KiB")},
    {"search", N_("TEXT"), N_("Mark what a search for this finds")},
    {"group", N_("WHAT"), N_("Group rows by node, process, communicator or alike")},
    {"folded", N_("LIST"), N_("Fold these groups, or all")},
    {"pinned", N_("LIST"), N_("Pin these rows, such as 0,3.1")},
    {"expanded", N_("LIST"), N_("Expand these rows into their nested calls, or all")},
    {"colour", N_("WHAT"), N_("Colour by category, region or communicator")},
    {"waits", N_("yes|no"), N_("Whether the timeline marks the waiting part of calls")},
    {"critical-path", N_("yes|no"), N_("Whether it shows the critical path")},
    {"counter-tracks", N_("yes|no"), N_("Whether it has counters under its rows")},
    {"counter", N_("NAME"), N_("Which counter to show first; also miss-ratio or ipc")},
    {"counter-form", N_("WHICH"), N_("Show counters as rates or values")},
    {"unfolded-ranks", N_("LIST"),
     N_("In the graph, split the columns that begin with these ranks")},
    {"first-column", N_("NUMBER"), N_("In the graph, the first column to show")},
    {"measure", N_("WHAT"), N_("In the matrix: count, bytes, time or rate")},
    {"chart", N_("WHICH"), N_("In the statistics: all, sizes, rates or durations")},
    {"profile", N_("FORM"), N_("In the profile: flat, tree or groups")},
    {"sort", N_("WHAT"), N_("In the profile: exclusive, inclusive, calls, name or spread")},
    {"layout", N_("WHICH"), N_("In the topology: declared, slices, hardware or traffic")},
    {"pattern", N_("NUMBER"),
     N_("Which of the report’s patterns; without it, that at the playhead")},
    {"shade", N_("WHAT"),
     N_("In a topology, grid or mesh, colour ranks by state, time, wait or bytes")},
    {"turn", N_("DEGREES"), N_("Turn a grid of three dimensions")},
    {"tilt", N_("DEGREES"), N_("Tilt it")},
    {"legend", N_("yes|no"), N_("Whether an animation, topology or pattern has its legend")},
    {"history", N_("yes|no"), N_("Whether it has the list of what has just happened")},
    {"pace", N_("WHICH"), N_("Play in trace time (time), or event by event (events)")},
    {"fps", N_("NUMBER"), N_("The frames a second of a film")},
    {"duration", N_("TIME"), N_("The length of a film; 10s without it")},
    {"size", N_("WxH"), N_("In pixels, such as 1920x1080, or for print, such as 85x60mm")},
    {"font-size", N_("POINTS"), N_("The size of the type, such as 8pt")},
    {"dpi", N_("NUMBER"), N_("The resolution of a PNG, and of dense rows")},
    {"style", N_("NAME"), N_("light, dark, or grey for print without colour")},
};

typedef struct {
    char *output;
    char *settings;
    gboolean fixes_clocks;
    gboolean cuts;
    gboolean force;
    char *values[G_N_ELEMENTS(keys)];
} Options;

static void
clear_options(Options *options)
{
    g_free(options->output);
    g_free(options->settings);
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        g_free(options->values[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* `weft compare` makes the comparison. */
static char *
dup_view_help(void)
{
    GString *help = g_string_new(NULL);

    g_string_printf(help, _("%s (the default)"), weft_views[0]->name);
    for (const WeftView *const *view = weft_views + 1; *view; view++) {
        if (*view != &weft_comparison_view)
            g_string_append_printf(help, ", %s", (*view)->name);
    }
    return g_string_free(help, FALSE);
}

static char *
parse_options(const WeftCommand *command, char **arguments, Options *options)
{
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         N_("The file to write: .png, .svg or .pdf; .csv for a view’s figures; .dot for the graph; "
            ".gif, .mp4 or .webm "
            "for a film, or .frames for a folder of its frames; .json for Perfetto; "
            "DIR/traces.otf2 for a smaller archive"),
         N_("FILE")},
        {"settings", 0, 0, G_OPTION_ARG_FILENAME, &options->settings,
         N_("A saved view, which the other options then change"), N_("FILE")},
        weft_command_get_clock_option(&options->fixes_clocks),
        {"cut", 0, 0, G_OPTION_ARG_NONE, &options->cuts,
         N_("Load only what --ranks, --from and --to name"), NULL},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &options->force, N_("Replace a trace that is there"),
         NULL},
    };
    GOptionEntry entries[G_N_ELEMENTS(own) + G_N_ELEMENTS(keys) + 1] = {0};
    g_autofree char *views = dup_view_help();

    memcpy(entries, own, sizeof own);
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        entries[G_N_ELEMENTS(own) + i] = (GOptionEntry){keys[i].key,
                                                        0,
                                                        0,
                                                        G_OPTION_ARG_STRING,
                                                        &options->values[i],
                                                        keys[i].help ? keys[i].help : views,
                                                        keys[i].value};
    return weft_command_parse_path(command, arguments, entries);
}

static const char *
get_value(const Options *options, const char *key)
{
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (g_str_equal(keys[i].key, key))
            return options->values[i];
    }
    return NULL;
}

static gboolean
apply_options(const Options *options, const WeftModel *model, WeftSettings *settings,
              WeftFigure *figure, GError **error)
{
    if (get_value(options, "from") || get_value(options, "to")) {
        settings->from_s = 0;
        settings->to_s = weft_settings_for_whole_run(model).to_s;
        settings->selected_from_s = settings->selected_to_s = NAN;
    }
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *option = g_strconcat("--", keys[i].key, NULL);
        const char *text = options->values[i];

        if (text && !(weft_figure_have_key(keys[i].key)
                          ? weft_figure_set(figure, keys[i].key, option, text, error)
                          : weft_fields_set(settings, model, keys[i].key, option, text, error)))
            return FALSE;
    }
    return TRUE;
}

/* Options that belong to some views only. */
static const struct {
    const char *keys;
    const char *views;
} owners[] = {
    {" group folded pinned expanded waits critical-path ", " timeline "},
    {" measure ", " matrix "},
    {" chart ", " statistics "},
    {" profile sort ", " profile "},
    {" layout turn tilt ", " topology "},
    {" shade ", " topology pattern "},
    {" pattern ", " pattern "},
    {" history ", " animation topology "},
    {" legend ", " animation topology pattern "},
};

static gboolean
has_word(const char *words, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);

    return strstr(words, spaced) != NULL;
}

static void
warn_of_idle_options(const Options *options, const WeftView *view, WeftFormat format)
{
    const gboolean moves = weft_format_is_film(format);

    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!options->values[i])
            continue;
        if (has_word(moves ? " at " : " fps duration ", keys[i].key))
            weft_command_warn(moves ? _("--%s has no effect on a film.")
                                    : _("--%s has an effect on films only."),
                              keys[i].key);
        for (guint j = 0; j < G_N_ELEMENTS(owners); j++) {
            if (has_word(owners[j].keys, keys[i].key) && !has_word(owners[j].views, view->name))
                weft_command_warn(_("--%s has no effect on the view “%s”."), keys[i].key,
                                  view->name);
        }
    }
}

static void
warn_of_view_options(const Options *options)
{
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (options->values[i] && !has_word(" from to ranks ", keys[i].key))
            weft_command_warn(_("--%s has an effect on views only."), keys[i].key);
    }
    if (options->settings)
        weft_command_warn(_("--%s has an effect on views only."), "settings");
}

/* All that can be told before the trace is loaded. */
static gboolean
check_usage(const Options *options, const WeftSavedView *saved, WeftFigure *figure, GError **error)
{
    g_auto(WeftSettings) settings = weft_settings_for_whole_run(NULL);
    g_autoptr(GError) unknown = NULL;
    WeftFormat format;

    if (!options->output) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("Name the picture to write with -o, as in “-o timeline.png”."));
        return FALSE;
    }
    if (saved)
        weft_saved_view_apply(saved, NULL, &settings, figure, NULL);
    if (!apply_options(options, NULL, &settings, figure, error))
        return FALSE;
    if (get_value(options, "to") && !weft_range_is_wide_enough(settings.from_s, settings.to_s)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("--to must be later than --from."));
        return FALSE;
    }
    if (!weft_format_find(options->output, NULL, &format, &unknown)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s For the run itself, name a .json or DIR/traces.otf2."), unknown->message);
        return FALSE;
    }
    if (!weft_format_find(options->output, figure->view, &format, error))
        return FALSE;
    warn_of_idle_options(options, figure->view, format);
    return TRUE;
}

static void
complete_range(const WeftModel *model, WeftSettings *settings)
{
    if (settings->skips_start_up &&
        (settings->playhead_s < settings->from_s || settings->playhead_s > settings->to_s)) {
        settings->from_s = 0;
        settings->to_s = weft_settings_for_whole_run(model).to_s;
        settings->skips_start_up = FALSE;
    }
    /* --from lies past the end, which the picture will say. */
    if (!weft_range_is_wide_enough(settings->from_s, settings->to_s))
        settings->to_s = 2 * settings->from_s;
}

static gboolean
write_watched(const WeftFigure *figure, WeftRequest request, const char *path, char **empty_reason,
              GError **error)
{
    WeftWatch watch = {.delays_signals = TRUE};

    request.progress = &watch.progress;
    weft_watch_start(&watch, _("Exporting…"));

    const gboolean is_written = weft_export_write(figure, &request, path, empty_reason, error);
    weft_watch_stop(&watch);
    return is_written;
}

/* What a view only adds to its picture is not worth a long wait, unless it was asked for. */
static WeftDiagnosisParts
choose_needs(const WeftModel *model, const Options *options, const WeftView *view,
             const WeftSettings *settings)
{
    const WeftDiagnosisParts needs = weft_view_get_needs(view, settings);

    if (needs != WEFT_DIAGNOSE_WAITS || view->needs || get_value(options, "waits") ||
        !weft_diagnosis_is_far_off(model))
        return needs;
    weft_command_tell(_("Waits are not marked, since they are not worked out yet; “weft index "
                        "--report” or --waits yes does that."));
    return 0;
}

static gboolean
is_film(const Options *options, const WeftFigure *figure)
{
    WeftFormat format;

    return weft_format_find(options->output, figure->view, &format, NULL) &&
           weft_format_is_film(format);
}

static int
export_model(const WeftModel *model, const Options *options, const WeftSavedView *saved,
             WeftFigure figure)
{
    /* Sums are of the whole run unless the user says otherwise. */
    g_auto(WeftSettings) settings = figure.view->write_table ? weft_settings_for_whole_run(model)
                                                             : weft_settings_for_opening(model);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autofree char *empty_reason = NULL;

    if (is_film(options, &figure))
        weft_settings_skip_start_up(&settings, model);
    if (saved)
        weft_saved_view_apply(saved, model, &settings, &figure, warnings);
    for (guint i = 0; i < warnings->len; i++)
        weft_command_warn("%s", (const char *)warnings->pdata[i]);
    if (!apply_options(options, model, &settings, &figure, &error))
        return weft_command_fail_usage("%s", error->message);
    complete_range(model, &settings);

    const char *lack = weft_totals_explain_lack(figure.view, &(WeftRequest){model, settings});
    if (lack)
        return weft_command_fail(_("nothing to show. %s"), lack);

    const WeftDiagnosisParts needs = choose_needs(model, options, figure.view, &settings);
    g_autoptr(WeftDiagnosis) diagnosis = needs ? weft_command_diagnose(model, needs) : NULL;
    WeftSpan focus;
    if (!saved && !get_value(options, "from") && !get_value(options, "to") &&
        figure.view->find_focus &&
        figure.view->find_focus(&(WeftRequest){model, settings, .diagnosis = diagnosis}, &focus)) {
        weft_settings_show_span(&settings, model, focus);
        settings.from_s = MIN(settings.playhead_s, settings.from_s);
        settings.to_s = MAX(settings.playhead_s, settings.to_s);
    }
    if (!write_watched(
            &figure,
            weft_export_plan(&figure, &(WeftRequest){model, settings, .diagnosis = diagnosis}),
            options->output, &empty_reason, &error))
        return weft_command_fail("%s", error->message);
    if (empty_reason)
        weft_command_warn(_("nothing to show. %s"), empty_reason);
    return WEFT_EXIT_SUCCESS;
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(Options) options = {0};
    g_autofree char *path = parse_options(command, arguments, &options);
    g_autoptr(GError) error = NULL;
    WeftFigure figure = {&weft_timeline_view};

    if (!path)
        return WEFT_EXIT_USAGE;

    if (options.output &&
        g_regex_match_simple("\\.(csv|json)$", options.output, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        weft_installation_leave_locale();

    g_auto(WeftExcerptOptions)
        part = {g_strdup(get_value(&options, "ranks")), g_strdup(get_value(&options, "from")),
                g_strdup(get_value(&options, "to"))};
    if (weft_export_run_is_meant(options.output)) {
        warn_of_view_options(&options);
        return weft_export_run(path, options.output, &part, options.fixes_clocks, options.force);
    }

    g_autoptr(WeftSavedView) saved =
        options.settings ? weft_saved_view_read(options.settings, &error) : NULL;
    if (error)
        return weft_command_fail("%s", error->message);
    if (!check_usage(&options, saved, &figure, &error))
        return weft_command_fail_usage("%s", error->message);
    if (!weft_export_check(options.output, figure.view, &error))
        return weft_command_fail("%s", error->message);

    WeftExcerpt excerpt = WEFT_WHOLE_RUN;
    if (options.cuts && !weft_excerpt_options_parse(&part, &excerpt, &error))
        return weft_command_fail_usage("%s", error->message);

    g_autoptr(WeftModel) model = weft_command_load(path, options.fixes_clocks, &excerpt);
    return model ? export_model(model, &options, saved, figure) : WEFT_EXIT_FAILURE;
}

const WeftCommand weft_export_command = {
    .name = "export",
    .operands = N_("TRACE -o FILE"),
    .summary = N_("Write a picture, a film or a part of a trace, with no display needed"),
    .example = "weft export weft-trace --from 1s --to 1.2s -o timeline.png",
    .run = run,
    .reads_traces = TRUE,
};
