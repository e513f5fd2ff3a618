#include "config.h"

#include "ui/session-actions.h"

#define ZOOM_STEP 2.0
#define PAN_STEP 0.2

static void
play(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    weft_session_set_playing(session, !weft_session_is_playing(session));
}

static void
rewind_playhead(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    weft_session_set_playhead(session, weft_session_get_settings(session)->from_s);
}

/* About the playhead if the user has put it somewhere in view. */
static void
zoom(WeftSession *session, double factor)
{
    const WeftSettings *settings = weft_session_get_settings(session);
    gboolean is_inside =
        settings->playhead_s > settings->from_s && settings->playhead_s < settings->to_s;

    weft_session_zoom(session, factor,
                      is_inside ? settings->playhead_s : (settings->from_s + settings->to_s) / 2);
}

static void
zoom_in(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    zoom(session, ZOOM_STEP);
}

static void
zoom_out(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    zoom(session, 1 / ZOOM_STEP);
}

static void
zoom_all(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    weft_session_show_all(session);
}

static void
pan_left(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    weft_session_pan(session, -PAN_STEP);
}

static void
pan_right(GSimpleAction *action, GVariant *parameter, gpointer session)
{
    weft_session_pan(session, PAN_STEP);
}

GActionGroup *
weft_session_actions_new(WeftSession *session)
{
    static const GActionEntry entries[] = {
        {.name = "play", .activate = play},
        {.name = "rewind", .activate = rewind_playhead},
        {.name = "zoom-in", .activate = zoom_in},
        {.name = "zoom-out", .activate = zoom_out},
        {.name = "zoom-all", .activate = zoom_all},
        {.name = "pan-left", .activate = pan_left},
        {.name = "pan-right", .activate = pan_right},
    };
    GSimpleActionGroup *group = g_simple_action_group_new();

    g_action_map_add_action_entries(G_ACTION_MAP(group), entries, G_N_ELEMENTS(entries), session);
    return G_ACTION_GROUP(group);
}
