#include "config.h"

#include "ui/session.h"

#define MIN_RANGE_S 1e-8
/* In a run of days a double cannot tell the pixels of a narrower range apart. */
#define MIN_RANGE_SHARE 1e-12

enum {
    /* More would be thinner than a pixel in any window. They are reached by scrolling. */
    MAX_ROWS_AT_FIRST = 256,
};

enum {
    TRACE_CHANGED,
    RANGE_CHANGED,
    PLAYHEAD_CHANGED,
    PLAYING_CHANGED,
    N_SIGNALS,
};

struct _WeftSession {
    GObject parent;
    WeftTrace *trace;
    WeftSettings settings;
    double duration_s;
    guint n_rows;
    gboolean is_playing;
};

G_DEFINE_TYPE(WeftSession, weft_session, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

static void
finalize(GObject *object)
{
    g_clear_object(&WEFT_SESSION(object)->trace);
    G_OBJECT_CLASS(weft_session_parent_class)->finalize(object);
}

static void
weft_session_class_init(WeftSessionClass *class)
{
    static const char *const names[N_SIGNALS] = {"trace-changed", "range-changed",
                                                 "playhead-changed", "playing-changed"};

    G_OBJECT_CLASS(class)->finalize = finalize;
    for (guint i = 0; i < N_SIGNALS; i++)
        signals[i] = g_signal_new(names[i], WEFT_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
weft_session_init(WeftSession *session)
{
}

WeftSession *
weft_session_new(void)
{
    return g_object_new(WEFT_TYPE_SESSION, NULL);
}

const WeftModel *
weft_session_get_model(WeftSession *session)
{
    return session->trace ? weft_trace_get_model(session->trace) : NULL;
}

const WeftSettings *
weft_session_get_settings(WeftSession *session)
{
    return &session->settings;
}

guint
weft_session_count_rows(WeftSession *session)
{
    return session->n_rows;
}

void
weft_session_set_trace(WeftSession *session, WeftTrace *trace)
{
    weft_session_set_playing(session, FALSE);
    g_set_object(&session->trace, trace);
    session->settings = weft_settings_for_opening(weft_trace_get_model(trace));
    session->settings.playhead_s = session->settings.from_s;
    session->duration_s = weft_settings_for_whole_run(weft_trace_get_model(trace)).to_s;

    WeftRequest request = {.model = weft_trace_get_model(trace), .settings = session->settings};
    g_autoptr(GArray) locations = weft_request_list_locations(&request);
    session->n_rows = locations->len;

    g_signal_emit(session, signals[TRACE_CHANGED], 0);
    weft_session_set_rows(session, 0, MAX_ROWS_AT_FIRST);
    g_signal_emit(session, signals[PLAYHEAD_CHANGED], 0);
}

static double
get_range(const WeftSession *session)
{
    return session->settings.to_s - session->settings.from_s;
}

static double
limit_range(const WeftSession *session, double range)
{
    return MIN(MAX(range, MAX(MIN_RANGE_S, session->duration_s * MIN_RANGE_SHARE)),
               session->duration_s);
}

void
weft_session_set_range(WeftSession *session, double from_s, double to_s)
{
    double range = limit_range(session, to_s - from_s);

    session->settings.from_s = CLAMP(from_s, 0, session->duration_s - range);
    session->settings.to_s = session->settings.from_s + range;
    session->settings.skips_start_up = FALSE;
    g_signal_emit(session, signals[RANGE_CHANGED], 0);
}

void
weft_session_zoom(WeftSession *session, double factor, double about_s)
{
    double range = limit_range(session, get_range(session) / factor);
    double from_s = about_s - (about_s - session->settings.from_s) * range / get_range(session);

    weft_session_set_range(session, from_s, from_s + range);
}

void
weft_session_pan(WeftSession *session, double share_of_range)
{
    double shift = get_range(session) * share_of_range;

    weft_session_set_range(session, session->settings.from_s + shift,
                           session->settings.to_s + shift);
}

void
weft_session_set_rows(WeftSession *session, double first, double n_visible)
{
    WeftSettings *settings = &session->settings;

    settings->n_visible_rows = MIN(MAX(n_visible, 1), session->n_rows);
    settings->first_row = CLAMP(first, 0, session->n_rows - settings->n_visible_rows);
    g_signal_emit(session, signals[RANGE_CHANGED], 0);
}

void
weft_session_show_all(WeftSession *session)
{
    weft_session_set_rows(session, 0, MAX_ROWS_AT_FIRST);
    weft_session_set_range(session, 0, session->duration_s);
}

void
weft_session_set_playhead(WeftSession *session, double seconds)
{
    session->settings.playhead_s =
        CLAMP(seconds, 0,
              weft_model_to_seconds(weft_session_get_model(session),
                                    weft_session_get_model(session)->duration));
    g_signal_emit(session, signals[PLAYHEAD_CHANGED], 0);
}

void
weft_session_set_playing(WeftSession *session, gboolean is_playing)
{
    const WeftSettings *settings = &session->settings;
    /* Less than a frame of playing. */
    const double near = get_range(session) / WEFT_PLAY_SECONDS / 100;

    if (is_playing == session->is_playing)
        return;
    if (is_playing &&
        (settings->playhead_s < settings->from_s || settings->playhead_s >= settings->to_s - near))
        weft_session_set_playhead(session, settings->from_s);
    session->is_playing = is_playing;
    g_signal_emit(session, signals[PLAYING_CHANGED], 0);
}

gboolean
weft_session_is_playing(WeftSession *session)
{
    return session->is_playing;
}

void
weft_session_advance(WeftSession *session, double wall_seconds)
{
    const WeftSettings *settings = &session->settings;
    double seconds = MAX(settings->playhead_s, settings->from_s) +
                     get_range(session) * wall_seconds / WEFT_PLAY_SECONDS;

    /* A zoom may have left the playhead beyond the range. */
    if (settings->playhead_s > settings->to_s)
        seconds = settings->from_s;
    weft_session_set_playhead(session, MIN(seconds, settings->to_s));
    if (seconds >= settings->to_s || weft_session_get_model(session)->duration == 0)
        weft_session_set_playing(session, FALSE);
}
