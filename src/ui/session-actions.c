#include "config.h"

#include "ui/session-actions.h"

#include "layout/details/details.h"
#include "layout/settings/fields.h"
#include "layout/timeline/timeline.h"
#include "ui/player.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_STEP 2.0
/* Around a thing that is zoomed to, as a share of its length. */
#define ZOOM_MARGIN 0.25

/* What an action works on. It changes the settings, which are then applied. */
typedef struct {
    WeftCanvas *timeline;
    WeftSession *session;
    const WeftModel *model;
    WeftSettings settings;
    WeftLocationId location; /* of the selection */
} Context;

static void
set_range(Context *context, double from_s, double to_s)
{
    context->settings.from_s = from_s;
    context->settings.to_s = to_s;
    context->settings.skips_start_up = FALSE;
}

/* About the playhead if the user has put it somewhere in view. */
static void
zoom(Context *context, int direction)
{
    const WeftSettings *settings = &context->settings;
    const gboolean is_inside =
        settings->playhead_s > settings->from_s && settings->playhead_s < settings->to_s;
    const double about_s =
        is_inside ? settings->playhead_s : (settings->from_s + settings->to_s) / 2;
    const double factor = pow(ZOOM_STEP, -direction);

    set_range(context, about_s - (about_s - settings->from_s) * factor,
              about_s + (settings->to_s - about_s) * factor);
}

static void
zoom_all(Context *context, int unused)
{
    set_range(context, 0, weft_settings_for_whole_run(context->model).to_s);
    context->settings.rows = (WeftScroll){0};
}

/* The selected range, or else the time of the selected thing. */
static gboolean
find_selected_time(const Context *context, double *from_s, double *to_s)
{
    WeftSpan span;

    *from_s = context->settings.selected_from_s;
    *to_s = context->settings.selected_to_s;
    if (weft_settings_have_selected_range(&context->settings))
        return TRUE;
    if (!weft_subject_get_span(context->model, context->settings.selection, &span))
        return FALSE;
    *from_s = weft_model_to_seconds(context->model, span.start);
    *to_s = weft_model_to_seconds(context->model, span.end);
    return TRUE;
}

static void
zoom_selection(Context *context, int unused)
{
    WeftSettings *settings = &context->settings;
    double from_s;
    double to_s;

    if (!find_selected_time(context, &from_s, &to_s))
        return;

    double margin = to_s > from_s ? (to_s - from_s) * ZOOM_MARGIN
                                  : (settings->to_s - settings->from_s) * ZOOM_MARGIN / ZOOM_STEP;
    if (weft_settings_have_selected_range(settings))
        margin = 0;
    settings->selected_from_s = settings->selected_to_s = NAN;
    set_range(context, MAX(from_s - margin, 0),
              MIN(to_s + margin, weft_settings_for_whole_run(context->model).to_s));
}

static void
select_time(Context *context, int unused)
{
    WeftSettings *settings = &context->settings;
    double from_s;
    double to_s;

    settings->selected_from_s = settings->selected_to_s = NAN;
    if (find_selected_time(context, &from_s, &to_s) && from_s < to_s) {
        settings->selected_from_s = from_s;
        settings->selected_to_s = to_s;
    }
}

static void
clear_selection(Context *context, int unused)
{
    context->settings.selection = (WeftSubject){WEFT_SUBJECT_NONE};
    context->settings.query = weft_query_for_all(WEFT_QUERY_NOTHING);
    context->settings.selected_from_s = context->settings.selected_to_s = NAN;
}

static void
clear_filters(Context *context, int unused)
{
    weft_id_set_take(&context->settings.filter.ranks, NULL);
    context->settings.filter = WEFT_NO_FILTER;
}

static void
narrow(Context *context, int unused)
{
    context->settings.filter.communicator =
        weft_subject_get_communicator(context->model, context->settings.selection);
}

static void
rewind_playhead(Context *context, int unused)
{
    double to_s;

    weft_settings_get_summed_range(&context->settings, &context->settings.playhead_s, &to_s);
}

static void
add_bookmark(Context *context, int unused)
{
    WeftSettings *settings = &context->settings;
    g_autofree char *name =
        g_strdup_printf(_("Bookmark %u"), weft_settings_count(settings->bookmarks) + 1);
    WeftBookmark bookmark = {g_intern_string(name)};

    if (!find_selected_time(context, &bookmark.from_s, &bookmark.to_s))
        bookmark = (WeftBookmark){bookmark.name, settings->from_s, settings->to_s};
    weft_settings_set_bookmark(settings, G_MAXUINT, &bookmark);
}

static void
pin(Context *context, int unused)
{
    weft_id_set_toggle(&context->settings.pinned, context->location);
}

static void
expand(Context *context, int unused)
{
    weft_id_set_toggle(&context->settings.expanded, context->location);
}

static void
fold(Context *context, int unused)
{
    const WeftRequest request = weft_canvas_get_request(context->timeline);
    guint32 group;

    if (weft_timeline_find_group(&request, context->location, &group))
        weft_id_set_toggle(&context->settings.folded, group);
}

static void
fold_all(Context *context, int unused)
{
    weft_id_set_take(&context->settings.folded,
                     context->settings.folded ? NULL
                                              : weft_id_set_new(&(WeftBounds){0, WEFT_NONE}, 1));
}

static void
expand_all(Context *context, int unused)
{
    weft_id_set_take(&context->settings.expanded,
                     context->settings.expanded ? NULL
                                                : weft_id_set_new(&(WeftBounds){0, WEFT_NONE}, 1));
}

/* The key for forwards also pauses playing backwards. */
static void
play(WeftSession *session, int direction)
{
    const int present = weft_session_get_direction(session);

    if (present == direction || (present != 0 && direction > 0))
        weft_session_pause(session);
    else
        weft_player_play(session, direction);
}

static void
toggle_loop(Context *context, int unused)
{
    context->settings.is_looping = !context->settings.is_looping;
}

static void
toggle_pace(Context *context, int unused)
{
    const gboolean was_time = context->settings.pace == WEFT_PACE_TIME;

    context->settings.pace = was_time ? WEFT_PACE_EVENTS : WEFT_PACE_TIME;
    weft_session_hint(context->session,
                      was_time ? _("Playing event by event") : _("Playing in trace time"));
}

static void
toggle_critical_path(Context *context, int unused)
{
    context->settings.shows_critical_path = !context->settings.shows_critical_path;
}

static void
step_by_iteration(WeftSession *session, int direction)
{
    const WeftModel *model = weft_session_get_model(session);
    const WeftProgramLoop *loop =
        &g_array_index(weft_session_get_diagnosis(session)->loops, WeftProgramLoop, 0);
    const WeftTicks now =
        weft_model_to_ticks(model, weft_session_get_settings(session)->playhead_s);
    const guint number = direction > 0
                             ? MIN(weft_loop_count_begun(loop, now), loop->iterations->len - 1)
                             : MAX(weft_loop_count_begun(loop, now - 1), 1) - 1;
    g_autofree char *text =
        g_strdup_printf(_("Iteration %u of %u"), number + 1, loop->iterations->len);

    weft_session_pause(session);
    weft_session_go_to(session,
                       weft_model_to_seconds(model, weft_loop_get_iteration(loop, number).start));
    weft_session_hint(session, text);
}

static void
step_along_row(WeftSession *session, int direction)
{
    weft_session_show(session, weft_subject_get_neighbour(
                                   weft_session_get_model(session),
                                   weft_session_get_settings(session)->selection, direction > 0));
}

static void
follow(WeftSession *session, int direction)
{
    const WeftModel *model = weft_session_get_model(session);
    const WeftSettings *settings = weft_session_get_settings(session);
    g_autoptr(WeftDetails) details = weft_details_new(model);

    weft_details_describe(details, settings->selection,
                          weft_model_to_ticks(model, settings->playhead_s));

    const WeftSubject next = direction > 0 ? details->forward : details->backward;
    if (next.kind != WEFT_SUBJECT_NONE)
        weft_session_show(session, next);
}

typedef enum {
    NEEDS_NOTHING,
    NEEDS_SUBJECT,
    NEEDS_CALL,
    NEEDS_ROW,
    NEEDS_TIME,
    NEEDS_COMMUNICATOR,
    NEEDS_GROUPS,
    NEEDS_GROUPED_ROW,
    NEEDS_LOOP,
    NEEDS_HISTORY,
} Need;

/* Each either edits the settings or acts on the session. */
static const struct {
    const char *name;
    void (*edit)(Context *context, int direction);
    void (*act)(WeftSession *session, int direction);
    int direction;
    Need need;
} actions[] = {
    {"play", NULL, play, 1},
    {"play-backwards", NULL, play, -1},
    {"next-event", NULL, weft_player_step, 1},
    {"previous-event", NULL, weft_player_step, -1},
    {"next-iteration", NULL, step_by_iteration, 1, NEEDS_LOOP},
    {"previous-iteration", NULL, step_by_iteration, -1, NEEDS_LOOP},
    {"critical-path", toggle_critical_path},
    {"faster", NULL, weft_player_change_speed, 1},
    {"slower", NULL, weft_player_change_speed, -1},
    {"loop", toggle_loop},
    {"pace", toggle_pace},
    {"rewind", rewind_playhead},
    {"zoom-in", zoom, .direction = 1},
    {"zoom-out", zoom, .direction = -1},
    {"zoom-all", zoom_all},
    {"zoom-selection", zoom_selection, .need = NEEDS_TIME},
    {"back", NULL, weft_session_go, -1, NEEDS_HISTORY},
    {"forward", NULL, weft_session_go, 1, NEEDS_HISTORY},
    {"select-time", select_time, .need = NEEDS_SUBJECT},
    {"clear-selection", clear_selection},
    {"clear-filters", clear_filters},
    {"narrow", narrow, .need = NEEDS_COMMUNICATOR},
    {"add-bookmark", add_bookmark},
    {"previous-call", NULL, step_along_row, -1, NEEDS_CALL},
    {"next-call", NULL, step_along_row, 1, NEEDS_CALL},
    {"follow-backward", NULL, follow, -1, NEEDS_SUBJECT},
    {"follow-forward", NULL, follow, 1, NEEDS_SUBJECT},
    {"pin", pin, .need = NEEDS_ROW},
    {"expand", expand, .need = NEEDS_ROW},
    {"fold", fold, .need = NEEDS_GROUPED_ROW},
    {"fold-all", fold_all, .need = NEEDS_GROUPS},
    {"expand-all", expand_all},
};

static void
activate(GSimpleAction *action, GVariant *parameter, WeftCanvas *timeline)
{
    WeftSession *session = weft_canvas_get_session(timeline);
    Context context = {timeline, session, weft_session_get_model(session),
                       weft_session_copy_settings(session)};
    guint i = 0;

    while (!g_str_equal(actions[i].name, g_action_get_name(G_ACTION(action))))
        i++;
    context.location = weft_subject_get_location(context.model, context.settings.selection);
    if (actions[i].edit) {
        actions[i].edit(&context, actions[i].direction);
        weft_session_apply(session, &context.settings);
    } else {
        actions[i].act(session, actions[i].direction);
    }
    weft_settings_clear(&context.settings);
}

static void
update(GActionMap *group, WeftChange changes, WeftSession *session)
{
    const WeftModel *model = weft_session_get_model(session);
    const WeftSettings *settings = weft_session_get_settings(session);
    const WeftSubject selection = settings->selection;
    const gboolean has_row = weft_subject_get_location(model, selection) != WEFT_NONE;
    WeftSpan span;
    const gboolean is_met[] = {
        [NEEDS_NOTHING] = TRUE,
        [NEEDS_SUBJECT] = selection.kind != WEFT_SUBJECT_NONE,
        [NEEDS_CALL] = selection.kind == WEFT_SUBJECT_CALL,
        [NEEDS_ROW] = has_row,
        [NEEDS_TIME] = weft_settings_have_selected_range(settings) ||
                       weft_subject_get_span(model, selection, &span),
        [NEEDS_COMMUNICATOR] =
            weft_subject_get_communicator(model, selection) != WEFT_NONE &&
            weft_subject_get_communicator(model, selection) != settings->filter.communicator,
        [NEEDS_LOOP] = weft_session_get_diagnosis(session) &&
                       weft_session_get_diagnosis(session)->loops->len > 0,
        [NEEDS_GROUPS] = settings->grouping != WEFT_GROUP_BY_NOTHING,
        [NEEDS_GROUPED_ROW] = has_row && settings->grouping != WEFT_GROUP_BY_NOTHING,
    };

    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(group, actions[i].name)),
            model && model->has_only_totals
                ? actions[i].edit == clear_selection || actions[i].edit == clear_filters
            : actions[i].need == NEEDS_HISTORY ? weft_session_can_go(session, actions[i].direction)
                                               : is_met[actions[i].need]);
}

GActionGroup *
weft_session_actions_new(WeftCanvas *timeline)
{
    GSimpleActionGroup *group = g_simple_action_group_new();

    for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_autoptr(GSimpleAction) action = g_simple_action_new(actions[i].name, NULL);

        g_signal_connect_object(action, "activate", G_CALLBACK(activate), timeline, 0);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
    }
    g_signal_connect_object(weft_canvas_get_session(timeline), "changed", G_CALLBACK(update), group,
                            G_CONNECT_SWAPPED);
    return G_ACTION_GROUP(group);
}
