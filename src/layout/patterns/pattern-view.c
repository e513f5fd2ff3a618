/* The view that plays one of a run's patterns in its own terms. */
#include "config.h"

#include "layout/patterns/pattern-view.h"

#include "layout/caption.h"
#include "layout/patterns/play.h"
#include "layout/patterns/words.h"

#include <glib/gi18n.h>
#include <math.h>

#define NATURAL_ASPECT 0.55
#define FIGURES_WIDTH 250.0
#define LEAST_WIDTH_WITH_FIGURES 900.0
#define FIGURE_HEIGHT 32.0
/* Below this height, the status shares the heading's line. */
#define LEAST_HEIGHT_WITH_STATUS 330.0
#define STATUS_HEIGHT 18.0

static const WeftPlaywright *const playwrights[WEFT_N_PATTERN_KINDS] = {
    &weft_grid_playwright, &weft_farm_playwright, &weft_mesh_playwright, &weft_stream_playwright,
    &weft_array_playwright};

static gboolean
passes(const WeftRequest *request, const WeftPattern *pattern)
{
    const WeftCommunicatorId chosen = request->settings.filter.communicator;

    return chosen == WEFT_NONE || chosen == pattern->communicator;
}

/* The chosen one; else the first that is under way at the playhead, or the nearest; else the first
 * in the range. Those of the chosen communicator go before all others. */
static const WeftPattern *
choose(const WeftRequest *request)
{
    const WeftPatterns *patterns = &request->diagnosis->patterns;
    const WeftSettings *settings = &request->settings;
    const WeftTicks now =
        isnan(settings->playhead_s) ? 0 : weft_model_to_ticks(request->model, settings->playhead_s);
    const WeftSpan span = isnan(settings->playhead_s)
                              ? weft_settings_get_summed_span(settings, request->model)
                              : (WeftSpan){now, now};
    const WeftPattern *best = NULL;
    WeftTicks least = 0;

    if (settings->pattern > 0)
        return settings->pattern <= patterns->list->len
                   ? weft_patterns_get(patterns, settings->pattern - 1)
                   : NULL;
    for (guint i = 0; i < patterns->list->len; i++) {
        const WeftPattern *pattern = weft_patterns_get(patterns, i);
        const WeftTicks distance =
            MAX(MAX(pattern->span.start - span.end, span.start - pattern->span.end),
                weft_pattern_measure_time(pattern, (WeftSpan){span.start, span.end + 1}) == 0);

        if (passes(request, pattern) && (!best || distance < least)) {
            best = pattern;
            least = distance;
        }
    }
    return best;
}

static void
explain_absence(const WeftRequest *request, WeftScene *scene)
{
    const guint count = request->diagnosis->patterns.list->len;
    g_autofree char *text = g_strdup_printf(
        ngettext("The run has only %u pattern.", "The run has only %u patterns.", count), count);

    weft_request_set_empty(
        request, scene,
        count == 0 ? _("The run has no grid, task farm, mesh or shared file that Weft recognises.")
        : request->settings.pattern > 0 ? text
                                        : _("The chosen communicator has no pattern."));
}

/* Broken into lines at its spaces. It is left out unless all of it fits. */
static void
add_paragraph(const WeftRequest *request, const char *text, WeftBox area, WeftScene *scene)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

    for (char **word = words; *word; word++) {
        g_autofree char *longer =
            lines->len > 0 ? g_strconcat(lines->pdata[lines->len - 1], " ", *word, NULL) : NULL;
        const gboolean fits =
            longer && weft_request_measure(request, longer, WEFT_TEXT_SMALL) <= area.width;

        g_ptr_array_set_size(lines, (int)lines->len - fits);
        g_ptr_array_add(lines, g_strdup(fits ? longer : *word));
    }
    for (guint i = 0; i < lines->len && lines->len * WEFT_PLAY_LINE <= area.height; i++)
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){area.x, area.y + (i + 0.5) * WEFT_PLAY_LINE},
                               WEFT_ALIGN_LEFT, area.width, lines->pdata[i]);
}

static void
add_figures(const WeftPlay *play, WeftBox area, WeftScene *scene)
{
    const WeftRequest *request = play->show.request;
    g_autoptr(WeftDetails) details = weft_details_new(request->model);
    const double width = area.width - 2 * WEFT_MARGIN;

    weft_pattern_add_figures(details, play->pattern);
    weft_scene_add_box(scene, WEFT_INK_SHADE, area);
    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){area.x, area.y, 1, area.height});

    /* The communicator and the time come first, and are the first to go. */
    const guint n_shown =
        MIN(details->facts->len, (guint)MAX((area.height - WEFT_MARGIN) / FIGURE_HEIGHT, 0));
    for (guint i = 0; i < n_shown; i++) {
        const WeftFact *fact =
            &g_array_index(details->facts, WeftFact, details->facts->len - n_shown + i);
        const WeftPoint anchor = {area.x + WEFT_MARGIN,
                                  area.y + WEFT_PLAY_LINE + i * FIGURE_HEIGHT};

        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, anchor, WEFT_ALIGN_LEFT, width,
                               fact->label);
        weft_request_add_label(request, scene, WEFT_INK_TEXT,
                               (WeftPoint){anchor.x, anchor.y + WEFT_PLAY_LINE - 1},
                               WEFT_ALIGN_LEFT, width, fact->value);
    }

    const double taken = n_shown * FIGURE_HEIGHT + WEFT_PLAY_LINE;
    g_autofree char *evidence = weft_pattern_dup_evidence(request->model, play->pattern);
    add_paragraph(request, evidence,
                  (WeftBox){area.x + WEFT_MARGIN, area.y + taken, width, area.height - taken},
                  scene);
}

static void
add_heading(const WeftPlay *play, double width, WeftScene *scene)
{
    const WeftRequest *request = play->show.request;
    const gboolean has_own_line = play->frame.y > WEFT_CAPTION_HEIGHT;
    g_autofree char *title = weft_pattern_dup_title(play->pattern);
    g_autofree char *fitted =
        weft_request_dup_fitted(request, title, WEFT_TEXT_BOLD, width - 2 * WEFT_MARGIN);
    const WeftPoint anchor = {WEFT_MARGIN, WEFT_CAPTION_HEIGHT / 2 + 1};
    const WeftPoint next =
        has_own_line
            ? (WeftPoint){anchor.x, anchor.y + STATUS_HEIGHT}
            : (WeftPoint){2 * WEFT_MARGIN + weft_request_measure(request, fitted, WEFT_TEXT_BOLD),
                          anchor.y};

    weft_scene_add_box(scene, WEFT_INK_BACKGROUND, (WeftBox){0, 0, width, play->frame.y});
    weft_scene_add_text(scene, WEFT_INK_TEXT, anchor, WEFT_ALIGN_LEFT, WEFT_TEXT_BOLD, fitted);
    if (next.x + 3 * WEFT_MARGIN < width)
        weft_request_add_label(request, scene, WEFT_INK_DIM_TEXT, next, WEFT_ALIGN_LEFT,
                               width - next.x - WEFT_MARGIN, play->status->str);
}

static void
tell_time(WeftPlay *play)
{
    g_autofree char *time = weft_show_dup_time(&play->show);

    weft_play_tell(play,
                   play->show.now < play->pattern->span.start ? _("At %s, before it begins")
                   : play->show.now > play->pattern->span.end ? _("At %s, after its end")
                                                              : _("At %s"),
                   time);
}

WeftTicks
weft_pattern_choose_moment(const WeftPattern *pattern)
{
    return playwrights[pattern->kind]->choose_moment(pattern);
}

static double
find_moment(const WeftRequest *request, const WeftScope *scope, const WeftPattern *pattern)
{
    const WeftTicks telling = weft_pattern_choose_moment(pattern);

    return isnan(request->settings.playhead_s) && telling >= scope->span.start &&
                   telling <= scope->span.end
               ? weft_model_to_seconds(request->model, telling)
               : weft_settings_get_moment(&request->settings);
}

static void
lay_out(const WeftRequest *request, const WeftScope *scope, WeftScene *scene)
{
    const WeftSettings *settings = &request->settings;
    const WeftPattern *pattern = choose(request);

    if (!pattern) {
        explain_absence(request, scene);
        return;
    }

    const WeftPlaywright *playwright = playwrights[pattern->kind];
    const gboolean has_figures =
        settings->shows_legend && request->width >= LEAST_WIDTH_WITH_FIGURES;
    const gboolean has_heat =
        settings->shade != WEFT_SHADE_STATE && weft_pattern_is_of_neighbours(pattern);
    const double width = request->width - (has_figures ? FIGURES_WIDTH : 0);
    const double top =
        WEFT_CAPTION_HEIGHT + (request->height >= LEAST_HEIGHT_WITH_STATUS ? STATUS_HEIGHT : 0);
    g_auto(WeftTempo) tempo = weft_tempo_begin_in(request, scope);
    g_autoptr(GString) status = g_string_new(NULL);
    WeftPlay play = {weft_show_begin(request, &tempo, find_moment(request, scope, pattern)), scope,
                     pattern, .status = status};
    WeftLegend legend = {request, NULL, {WEFT_MARGIN, 0, width - 2 * WEFT_MARGIN, 0}};

    if (settings->shows_legend)
        playwright->add_keys(&play, &legend);
    legend.area.height = legend.area.height > request->height / 3 ? 0 : legend.area.height;
    play.frame = (WeftBox){0, top, MAX(width - (has_heat ? WEFT_HEAT_KEY_WIDTH : 0), 1),
                           MAX(request->height - top - legend.area.height, 1)};

    const WeftStage stage = {.area = play.frame, .camera = settings->pattern_camera};
    const WeftPoint corner = weft_stage_see(&stage, (WeftPoint){play.frame.x, play.frame.y});
    play.area = (WeftBox){corner.x, corner.y, play.frame.width * stage.camera.zoom,
                          play.frame.height * stage.camera.zoom};
    scene->stage = play.frame;
    tell_time(&play);
    playwright->lay_out(&play, scene);

    weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                       (WeftBox){0, top + play.frame.height, width, legend.area.height + 1});
    weft_scene_add_box(scene, WEFT_INK_BACKGROUND,
                       (WeftBox){play.frame.width, 0, width - play.frame.width, request->height});
    if (has_heat)
        weft_heat_lay_out_key(&play.heat, request,
                              (WeftBox){play.frame.width + WEFT_MARGIN, top,
                                        WEFT_HEAT_KEY_WIDTH - WEFT_MARGIN, play.frame.height},
                              scene);
    if (legend.area.height > 0)
        playwright->add_keys(
            &play, &(WeftLegend){request,
                                 scene,
                                 {WEFT_MARGIN, top + play.frame.height, legend.area.width, 0}});
    add_heading(&play, width, scene);
    if (has_figures)
        add_figures(&play, (WeftBox){width, 0, FIGURES_WIDTH + 1, request->height + 1}, scene);
}

static double
get_natural_height(const WeftRequest *request, const WeftScope *scope)
{
    return request->width * NATURAL_ASPECT;
}

static gboolean
find_focus(const WeftRequest *request, WeftSpan *span)
{
    const WeftPatterns *patterns = &request->diagnosis->patterns;

    *span = (WeftSpan){WEFT_NEVER, 0};
    for (guint i = 0; i < patterns->list->len; i++) {
        const WeftPattern *pattern = weft_patterns_get(patterns, i);

        if (request->settings.pattern > 0 ? request->settings.pattern == i + 1
                                          : passes(request, pattern))
            *span = (WeftSpan){MIN(span->start, pattern->span.start),
                               MAX(span->end, pattern->span.end)};
    }
    return span->start < span->end;
}

const WeftView weft_pattern_view = {
    .name = "pattern",
    .title = N_("Pattern"),
    .follows = WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_PLAYHEAD |
               WEFT_CHANGE_FILTER | WEFT_CHANGE_SELECTION | WEFT_CHANGE_PLAYER | WEFT_CHANGE_STAGE |
               WEFT_CHANGE_DIAGNOSIS,
    .lay_out = lay_out,
    .get_natural_height = get_natural_height,
    .camera_offset = offsetof(WeftSettings, pattern_camera),
    .needs = WEFT_DIAGNOSE_PATTERNS,
    .find_focus = find_focus,
};
