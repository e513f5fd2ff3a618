/* What has just happened, in words. */
#include "config.h"

#include "analysis/happenings.h"
#include "layout/animation/show.h"
#include "layout/details/narration.h"
#include "layout/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE_HEIGHT 18.0
#define MAX_LINE_HEIGHT 26.0
#define PADDING 8.0
/* Times are left out where they would leave less. */
#define SENTENCE_WIDTH 230.0
#define DOT_RADIUS 2.5
#define FRESH_OPACITY 0.2

enum {
    MAX_LINES = 24,
    /* What more of them do cannot be read, and would cost a frame's time to find. */
    MAX_LOCATIONS = 1024,
};

/* Sets *@heading. */
static WeftRowRange
choose_locations(const WeftShow *show, char **heading)
{
    const WeftScope *scope = show->stage->scope;
    const WeftProcessId followed =
        weft_settings_get_followed_process(&show->request->settings, show->model);

    if (followed != WEFT_NONE) {
        g_autofree char *label = weft_model_dup_process_label(show->model, followed);

        *heading = g_strdup_printf(_("History of %s"), label);
        return weft_happenings_find_process(scope, followed);
    }
    if (scope->locations->len <= MAX_LOCATIONS) {
        *heading = g_strdup(_("History"));
        return (WeftRowRange){0, scope->locations->len};
    }

    const WeftSubject selection = show->request->settings.selection;
    const WeftRow middle = selection.kind == WEFT_SUBJECT_LOCATION
                               ? weft_happenings_find_process(
                                     scope, show->model->locations[selection.location].process)
                                     .first
                               : 0;
    const guint first =
        (guint)MIN(middle - MIN(middle, MAX_LOCATIONS / 2), scope->locations->len - MAX_LOCATIONS);
    *heading = g_strdup_printf(
        _("History of ranks %u–%u"),
        show->model->locations[weft_scope_get_location(scope, first)].process,
        show->model->locations[weft_scope_get_location(scope, first + MAX_LOCATIONS - 1)].process);
    return (WeftRowRange){first, first + MAX_LOCATIONS};
}

static WeftInk
get_ink(const WeftHappening *happening)
{
    if (happening->access)
        return weft_ink_for_category(WEFT_CATEGORY_IO);
    if (happening->subject.kind == WEFT_SUBJECT_COLLECTIVE)
        return weft_sign_get_ink(WEFT_SIGN_ARRIVED);
    return weft_sign_get_ink(happening->subject.side == WEFT_TRANSFERS ? WEFT_SIGN_PUT
                             : happening->kind == WEFT_HAPPENING_POST  ? WEFT_SIGN_POSTED
                                                                       : WEFT_SIGN_SENDING);
}

static char *
dup_time(const WeftShow *show, WeftTicks time)
{
    const WeftSpan range = show->stage->scope->span;

    return weft_units_dup_time(weft_model_to_seconds(show->model, time),
                               weft_model_to_seconds(show->model, MAX(range.end, show->now)),
                               weft_tempo_get_resolution(&show->request->settings));
}

static void
add_line(const WeftShow *show, const WeftHappening *happening, WeftBox line, double time_width,
         WeftScene *scene)
{
    const WeftStop stop = {happening->subject, weft_model_to_seconds(show->model, happening->time)};
    const gboolean is_selected =
        weft_subject_equal(happening->subject, show->request->settings.selection);
    const double y = line.y + line.height / 2;
    const double left = line.x + PADDING + (time_width > 0 ? time_width + PADDING : DOT_RADIUS);
    g_autofree char *time = dup_time(show, happening->time);
    g_autofree char *text = weft_narration_dup(show->model, happening);
    WeftShape *ground =
        weft_scene_add_box(scene, is_selected ? WEFT_INK_SELECTION : WEFT_INK_PLAYHEAD, line);

    ground->opacity =
        FRESH_OPACITY *
        (is_selected ? 1
                     : weft_show_get_freshness(show, happening->time) / (1 + scene->stops->len));
    ground->subject = weft_scene_add_stop(scene, stop, NULL);
    if (time_width > 0)
        weft_scene_add_text(scene, WEFT_INK_DIM_TEXT, (WeftPoint){left - PADDING, y},
                            WEFT_ALIGN_RIGHT, WEFT_TEXT_SMALL, time);
    weft_scene_add_disc(scene, get_ink(happening), (WeftPoint){left, y}, DOT_RADIUS)->disc.outline =
        happening->kind >= WEFT_HAPPENING_RECEIVE ? 1 : 0;
    weft_request_add_label(show->request, scene, WEFT_INK_TEXT, (WeftPoint){left + PADDING, y},
                           WEFT_ALIGN_LEFT, line.x + line.width - left - 1.5 * PADDING, text);
}

void
weft_show_add_history(const WeftShow *show, WeftBox area, WeftScene *scene)
{
    g_autofree char *heading = NULL;
    g_autofree char *longest = dup_time(show, MAX(show->stage->scope->span.end, show->now));
    const guint n_lines =
        (guint)CLAMP((area.height - PADDING / 2) / LINE_HEIGHT - 1.5, 0, MAX_LINES);
    g_autoptr(GArray) happenings = weft_happenings_find(
        show->stage->scope, choose_locations(show, &heading), show->now, -1, n_lines);
    g_autofree char *fitted =
        weft_request_dup_fitted(show->request, heading, WEFT_TEXT_BOLD, area.width - 2 * PADDING);
    const double time_width = weft_request_measure(show->request, longest, WEFT_TEXT_SMALL);
    WeftBox line = {
        area.x + 1, area.y + 1.5 * LINE_HEIGHT, area.width - 1,
        floor(CLAMP((area.height - 2 * LINE_HEIGHT) / MAX_LINES, LINE_HEIGHT, MAX_LINE_HEIGHT))};

    weft_scene_add_box(scene, WEFT_INK_SHADE, area);
    weft_scene_add_box(scene, WEFT_INK_GRID, (WeftBox){area.x, area.y, 1, area.height});
    weft_scene_add_text(scene, WEFT_INK_TEXT,
                        (WeftPoint){area.x + PADDING, area.y + LINE_HEIGHT * 0.8}, WEFT_ALIGN_LEFT,
                        WEFT_TEXT_BOLD, fitted);
    if (happenings->len == 0)
        weft_request_add_label(show->request, scene, WEFT_INK_DIM_TEXT,
                               (WeftPoint){area.x + PADDING, line.y + LINE_HEIGHT / 2},
                               WEFT_ALIGN_LEFT, area.width - 2 * PADDING,
                               _("No communication so far."));
    for (guint i = 0; i < happenings->len; i++, line.y += line.height)
        add_line(show, &g_array_index(happenings, WeftHappening, i), line,
                 area.width - time_width < SENTENCE_WIDTH ? 0 : time_width, scene);
}
