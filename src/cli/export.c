/* `weft export` */
#include "config.h"

#include "cli/command.h"
#include "cli/values.h"
#include "render/export.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define DEFAULT_WIDTH 1600.0
#define MIN_DEFAULT_HEIGHT 240.0
#define MAX_DEFAULT_HEIGHT 1000.0
/* A double cannot tell apart the pixels of a range that is a smaller share of its end. */
#define MIN_RELATIVE_RANGE 1e-13
#define MIN_RANGE_S 1e-12

typedef struct {
    char *output;
    char *view;
    char *from;
    char *to;
    char *at;
    char *ranks;
    char *size;
} Options;

static void
clear_options(Options *options)
{
    g_free(options->output);
    g_free(options->view);
    g_free(options->from);
    g_free(options->to);
    g_free(options->at);
    g_free(options->ranks);
    g_free(options->size);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static const WeftView *
find_view(const char *name, GError **error)
{
    const WeftView *found = name ? weft_view_find(name) : &weft_timeline_view;
    g_autoptr(GString) names = g_string_new(NULL);

    for (const WeftView *const *view = weft_views; *view; view++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*view)->name);
    if (!found)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("There is no view “%s”; the views are: %s."), name, names->str);
    return found;
}

static gboolean
is_wide_enough(const WeftSettings *settings)
{
    return settings->to_s - settings->from_s >=
           MAX(settings->to_s * MIN_RELATIVE_RANGE, MIN_RANGE_S);
}

/* What is not given stays 0 or NAN, until the trace is known. */
static gboolean
parse_request(const Options *options, WeftRequest *request, GArray **ranks, GError **error)
{
    WeftSettings *settings = &request->settings;
    WeftFormat format;

    *settings = (WeftSettings){.to_s = NAN, .playhead_s = NAN};
    if (!options->output) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("Name the picture to write with -o, as in “-o timeline.png”."));
        return FALSE;
    }
    if (!weft_export_find_format(options->output, &format, error) ||
        (options->from &&
         !weft_values_parse_time("--from", options->from, &settings->from_s, error)) ||
        (options->to && !weft_values_parse_time("--to", options->to, &settings->to_s, error)) ||
        (options->at &&
         !weft_values_parse_time("--at", options->at, &settings->playhead_s, error)) ||
        (options->size && !weft_values_parse_size("--size", options->size, &request->width,
                                                  &request->height, error)))
        return FALSE;
    if (options->to && !is_wide_enough(settings)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("--to must be later than --from."));
        return FALSE;
    }
    *ranks = options->ranks ? weft_values_parse_ranks("--ranks", options->ranks, error) : NULL;
    return *ranks || !options->ranks;
}

static void
complete_request(const WeftView *view, const Options *options, WeftRequest *request)
{
    WeftSettings *settings = &request->settings;

    if (!options->from && !options->to) {
        WeftSettings opening = weft_settings_for_opening(request->model);

        if (!options->at ||
            (settings->playhead_s >= opening.from_s && settings->playhead_s <= opening.to_s)) {
            settings->from_s = opening.from_s;
            settings->to_s = opening.to_s;
            settings->skips_start_up = opening.skips_start_up;
        }
    }
    if (isnan(settings->to_s)) {
        settings->to_s = weft_settings_for_whole_run(request->model).to_s;
        /* --from lies past the end, which the picture will say. */
        if (!is_wide_enough(settings))
            settings->to_s = 2 * settings->from_s;
    }
    if (request->width == 0) {
        request->width = DEFAULT_WIDTH;
        request->height = ceil(view->get_natural_height(request));
        request->height = CLAMP(request->height, MIN_DEFAULT_HEIGHT, MAX_DEFAULT_HEIGHT);
    }
}

static int
run(const WeftCommand *command, char **arguments)
{
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         N_("The picture to write: .png, .svg or .pdf"), N_("FILE")},
        {"view", 0, 0, G_OPTION_ARG_STRING, &options.view,
         N_("timeline (the default) or animation"), N_("NAME")},
        {"from", 0, 0, G_OPTION_ARG_STRING, &options.from, N_("Start of the range, such as 1.5ms"),
         N_("TIME")},
        {"to", 0, 0, G_OPTION_ARG_STRING, &options.to, N_("End of the range"), N_("TIME")},
        {"at", 0, 0, G_OPTION_ARG_STRING, &options.at,
         N_("The playhead; an animation shows the middle of the range without it"), N_("TIME")},
        {"ranks", 0, 0, G_OPTION_ARG_STRING, &options.ranks, N_("Only these ranks, such as 0-7,12"),
         N_("LIST")},
        {"size", 0, 0, G_OPTION_ARG_STRING, &options.size, N_("In pixels, such as 1920x1080"),
         N_("WxH")},
        {0},
    };
    g_autofree char *path = weft_command_parse_path(command, arguments, entries);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) ranks = NULL;
    WeftRequest request = {0};

    if (!path)
        return WEFT_EXIT_USAGE;

    const WeftView *view = find_view(options.view, &error);
    if (!view || !parse_request(&options, &request, &ranks, &error))
        return weft_command_fail_usage("%s", error->message);
    if (!weft_export_check_target(options.output, &error))
        return weft_command_fail("%s", error->message);

    g_autoptr(WeftModel) model = weft_command_load(path);
    if (!model)
        return WEFT_EXIT_FAILURE;
    if (ranks) {
        request.settings.ranks = &g_array_index(ranks, WeftRankRange, 0);
        request.settings.n_rank_ranges = ranks->len;
    }

    g_autoptr(WeftTypesetter) typesetter = weft_typesetter_new(WEFT_EXPORT_FONT);
    g_autofree char *empty_reason = NULL;
    request.model = model;
    request.measurer = weft_typesetter_get_measurer(typesetter);
    complete_request(view, &options, &request);
    if (!weft_export_write(view, request, typesetter, options.output, &empty_reason, &error))
        return weft_command_fail("%s", error->message);
    if (empty_reason)
        weft_command_warn(_("nothing to show. %s"), empty_reason);
    return WEFT_EXIT_SUCCESS;
}

const WeftCommand weft_export_command = {
    .name = "export",
    .operands = N_("TRACE -o FILE"),
    .summary = N_("Write a picture of a trace, with no display needed"),
    .example = "weft export weft-trace --from 1s --to 1.2s -o timeline.png",
    .run = run,
};
