#include "config.h"

#include "ui/session.h"

#include "layout/memo.h"
#include "layout/settings/fields.h"
#include "ui/history.h"

#include <math.h>

#define ROUNDING 1e-14
#define MIN_RANGE_S 1e-8
/* In a run of days a double cannot tell the pixels of a narrower range apart. */
#define MIN_RANGE_SHARE 1e-12

#define SHARED (WEFT_CHANGE_ALL & ~(WEFT_CHANGE_FILTER | WEFT_CHANGE_STAGE))

enum {
    TRACE_CHANGED,
    CHANGED,
    PLAYING_CHANGED,
    REVEAL,
    HINT,
    N_SIGNALS,
};

typedef enum {
    MOVE_JUMP,
    MOVE_GESTURE,
    MOVE_THROUGH_HISTORY,
} Move;

struct _WeftSession {
    GObject parent;
    WeftTrace *trace;
    char *path;
    WeftSettings settings;
    WeftHistory history;
    double duration_s;
    WeftMemo *memo;
    WeftDiagnosis *diagnosis;
    WeftComparison *comparison;
    WeftSession *leader; /* or NULL */
    int direction;
};

G_DEFINE_TYPE(WeftSession, weft_session, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

/* It must go before its trace. */
static void
forget_diagnosis(WeftSession *session)
{
    g_clear_pointer(&session->diagnosis, weft_diagnosis_unref);
    g_clear_pointer(&session->comparison, weft_comparison_unref);
}

static void
finalize(GObject *object)
{
    WeftSession *session = WEFT_SESSION(object);

    forget_diagnosis(session);
    g_clear_object(&session->trace);
    g_clear_object(&session->leader);
    g_clear_pointer(&session->memo, weft_memo_unref);
    g_free(session->path);
    weft_settings_clear(&session->settings);
    G_OBJECT_CLASS(weft_session_parent_class)->finalize(object);
}

static void
weft_session_class_init(WeftSessionClass *class)
{
    static const struct {
        const char *name;
        GType parameter;
    } kinds[N_SIGNALS] = {{"trace-changed"},
                          {"changed", G_TYPE_UINT},
                          {"playing-changed"},
                          {"reveal", G_TYPE_UINT},
                          {"hint", G_TYPE_STRING}};

    G_OBJECT_CLASS(class)->finalize = finalize;
    for (guint i = 0; i < N_SIGNALS; i++)
        signals[i] =
            g_signal_new(kinds[i].name, WEFT_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                         G_TYPE_NONE, kinds[i].parameter != G_TYPE_INVALID, kinds[i].parameter);
}

static void
weft_session_init(WeftSession *session)
{
    session->settings = weft_settings_for_whole_run(NULL);
}

WeftSession *
weft_session_new(void)
{
    return g_object_new(WEFT_TYPE_SESSION, NULL);
}

WeftTrace *
weft_session_get_trace(WeftSession *session)
{
    return session->trace;
}

const WeftModel *
weft_session_get_model(WeftSession *session)
{
    return session->trace ? weft_trace_get_model(session->trace) : NULL;
}

const char *
weft_session_get_path(WeftSession *session)
{
    return session->path;
}

WeftMemo *
weft_session_get_memo(WeftSession *session)
{
    return session->memo;
}

WeftDiagnosis *
weft_session_get_diagnosis(WeftSession *session)
{
    return session->leader && session->leader->trace == session->trace ? session->leader->diagnosis
                                                                       : session->diagnosis;
}

void
weft_session_set_diagnosis(WeftSession *session, WeftDiagnosis *diagnosis)
{
    g_clear_pointer(&session->diagnosis, weft_diagnosis_unref);
    session->diagnosis = weft_diagnosis_ref(diagnosis);
    g_signal_emit(session, signals[CHANGED], 0, WEFT_CHANGE_DIAGNOSIS);
}

WeftComparison *
weft_session_get_comparison(WeftSession *session)
{
    return session->comparison;
}

void
weft_session_set_comparison(WeftSession *session, WeftComparison *comparison)
{
    g_clear_pointer(&session->comparison, weft_comparison_unref);
    session->comparison = comparison ? weft_comparison_ref(comparison) : NULL;
    g_signal_emit(session, signals[CHANGED], 0, WEFT_CHANGE_DIAGNOSIS);
}

WeftSession *
weft_session_get_leader(WeftSession *session)
{
    return session->leader ? session->leader : session;
}

const WeftSettings *
weft_session_get_settings(WeftSession *session)
{
    return &session->settings;
}

WeftSettings
weft_session_copy_settings(WeftSession *session)
{
    return weft_settings_copy(&session->settings);
}

void
weft_session_set_trace(WeftSession *session, WeftTrace *trace, const char *path)
{
    WeftSettings *settings = &session->settings;

    weft_session_pause(session);
    forget_diagnosis(session);
    g_set_object(&session->trace, trace);
    g_clear_pointer(&session->memo, weft_memo_unref);
    session->memo = weft_memo_new();
    g_free(session->path);
    session->path = g_strdup(path);
    weft_settings_clear(settings);
    *settings = weft_settings_for_opening(weft_trace_get_model(trace));
    settings->playhead_s = settings->from_s;
    session->duration_s = weft_settings_for_whole_run(weft_trace_get_model(trace)).to_s;
    session->history = (WeftHistory){0};
    weft_history_add(&session->history, (WeftRange){settings->from_s, settings->to_s}, FALSE);

    weft_session_announce(session);
}

void
weft_session_retime(WeftSession *session, WeftTrace *trace)
{
    forget_diagnosis(session);
    g_set_object(&session->trace, trace);
    weft_memo_unref(session->memo);
    session->memo = weft_memo_new();
    g_signal_emit(session, signals[CHANGED], 0, WEFT_CHANGE_ALL);
}

void
weft_session_announce(WeftSession *session)
{
    g_signal_emit(session, signals[TRACE_CHANGED], 0);
    g_signal_emit(session, signals[CHANGED], 0, WEFT_CHANGE_ALL);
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

static void
keep_within_run(const WeftSession *session, WeftSettings *settings)
{
    const WeftModel *model = weft_trace_get_model(session->trace);
    const double range = limit_range(session, settings->to_s - settings->from_s);

    /* Rounding must not keep a zoom from ever showing all. */
    if (range >= session->duration_s * (1 - ROUNDING)) {
        settings->from_s = 0;
        settings->to_s = session->duration_s;
    } else if (range != settings->to_s - settings->from_s || settings->from_s < 0 ||
               settings->to_s > session->duration_s) {
        settings->from_s = CLAMP(settings->from_s, 0, session->duration_s - range);
        settings->to_s = MIN(settings->from_s + range, session->duration_s);
    }
    if (isnan(settings->playhead_s))
        settings->playhead_s = settings->from_s;
    settings->playhead_s =
        CLAMP(settings->playhead_s, 0, weft_model_to_seconds(model, model->duration));
}

static void
apply(WeftSession *session, const WeftSettings *wanted, Move move)
{
    g_auto(WeftSettings) old = session->settings;
    WeftSettings *settings = &session->settings;

    *settings = weft_settings_copy(wanted);
    if (!session->trace)
        return;
    keep_within_run(session, settings);
    if (move != MOVE_THROUGH_HISTORY &&
        (settings->from_s != old.from_s || settings->to_s != old.to_s))
        weft_history_add(&session->history, (WeftRange){settings->from_s, settings->to_s},
                         move == MOVE_GESTURE);

    const WeftChange changes = weft_settings_compare(&old, settings);
    if (changes)
        g_signal_emit(session, signals[CHANGED], 0, changes);
}

void
weft_session_apply(WeftSession *session, const WeftSettings *settings)
{
    apply(session, settings, MOVE_JUMP);
}

gboolean
weft_session_set_field(WeftSession *session, const char *key, const char *label, const char *text,
                       GError **error)
{
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    if (!weft_fields_set(&settings, weft_session_get_model(session), key, label, text, error))
        return FALSE;
    weft_session_apply(session, &settings);
    return TRUE;
}

static void
move_range(WeftSession *session, WeftRange range, Move move)
{
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    settings.from_s = range.from_s;
    settings.to_s = range.to_s;
    settings.skips_start_up = FALSE;
    apply(session, &settings, move);
}

void
weft_session_set_range(WeftSession *session, double from_s, double to_s)
{
    move_range(session, (WeftRange){from_s, to_s}, MOVE_JUMP);
}

void
weft_session_set_reach(WeftSession *session, double seconds)
{
    session->duration_s =
        MAX(weft_settings_for_whole_run(weft_session_get_model(session)).to_s, seconds);
    weft_session_set_range(session, session->settings.from_s, session->settings.to_s);
}

void
weft_session_glide(WeftSession *session, double from_s, double to_s)
{
    move_range(session, (WeftRange){from_s, to_s}, MOVE_GESTURE);
}

void
weft_session_zoom(WeftSession *session, double factor, double about_s)
{
    double range = limit_range(session, get_range(session) / factor);
    double from_s = about_s - (about_s - session->settings.from_s) * range / get_range(session);

    weft_session_glide(session, from_s, from_s + range);
}

void
weft_session_pan(WeftSession *session, double share_of_range)
{
    double shift = get_range(session) * share_of_range;

    weft_session_glide(session, session->settings.from_s + shift, session->settings.to_s + shift);
}

gboolean
weft_session_can_go(WeftSession *session, int step)
{
    return weft_history_can_go(&session->history, step);
}

void
weft_session_go(WeftSession *session, int step)
{
    move_range(session, weft_history_go(&session->history, step), MOVE_THROUGH_HISTORY);
}

void
weft_session_set_playhead(WeftSession *session, double seconds)
{
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    settings.playhead_s = seconds;
    weft_session_apply(session, &settings);
}

void
weft_session_select_range(WeftSession *session, double a_s, double b_s)
{
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    settings.selected_from_s = MAX(MIN(a_s, b_s), 0);
    settings.selected_to_s = MIN(MAX(a_s, b_s), session->duration_s);
    if (!(settings.selected_from_s < settings.selected_to_s))
        settings.selected_from_s = settings.selected_to_s = NAN;
    weft_session_apply(session, &settings);
}

static void
bring_into_view(WeftSettings *settings, double seconds)
{
    const double range = settings->to_s - settings->from_s;

    if (seconds < settings->from_s || seconds > settings->to_s) {
        settings->from_s = seconds - range / 2;
        settings->to_s = seconds + range / 2;
        settings->skips_start_up = FALSE;
    }
}

void
weft_session_show(WeftSession *session, WeftSubject subject)
{
    const WeftModel *model = weft_session_get_model(session);
    const WeftLocationId location = weft_subject_get_location(model, subject);
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);
    WeftSpan span;

    settings.selection = subject;
    if (subject.kind != WEFT_SUBJECT_COMMUNICATOR && weft_subject_get_span(model, subject, &span)) {
        const gboolean is_receive =
            subject.kind == WEFT_SUBJECT_MESSAGE && subject.side == WEFT_RECEIVES;
        const gboolean is_around =
            subject.kind == WEFT_SUBJECT_CALL &&
            weft_span_overlaps(span, weft_settings_get_visible_span(&settings, model));
        const double time = weft_model_to_seconds(model, is_receive ? span.end : span.start);

        settings.playhead_s = is_around ? MAX(time, settings.from_s) : time;
        if (!is_around)
            bring_into_view(&settings, time);
    }
    weft_session_pause(session);
    weft_session_apply(session, &settings);
    if (location != WEFT_NONE)
        g_signal_emit(session, signals[REVEAL], 0, location);
}

void
weft_session_hint(WeftSession *session, const char *sentence)
{
    g_signal_emit(session, signals[HINT], 0, sentence);
}

void
weft_session_go_to(WeftSession *session, double seconds)
{
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    settings.playhead_s = seconds;
    bring_into_view(&settings, seconds);
    weft_session_apply(session, &settings);
}

void
weft_session_set_direction(WeftSession *session, int direction)
{
    session = weft_session_get_leader(session);
    if (direction != session->direction) {
        session->direction = direction;
        g_signal_emit(session, signals[PLAYING_CHANGED], 0);
    }
}

int
weft_session_get_direction(WeftSession *session)
{
    return weft_session_get_leader(session)->direction;
}

static void
take_over(WeftSession *session, WeftChange changes, WeftSession *other)
{
    if (!(changes & SHARED) || session->trace != other->trace)
        return;

    g_auto(WeftSettings) settings = weft_session_copy_settings(session);
    weft_settings_take_over(&settings, &other->settings, SHARED);
    weft_session_apply(session, &settings);
}

static void
pass_on_playing(WeftSession *follower)
{
    g_signal_emit(follower, signals[PLAYING_CHANGED], 0);
}

static void
pass_on_reveal(WeftSession *leader, WeftLocationId location)
{
    g_signal_emit(leader, signals[REVEAL], 0, location);
}

WeftSession *
weft_session_new_follower(WeftSession *leader)
{
    WeftSession *follower = weft_session_new();

    weft_session_set_trace(follower, leader->trace, leader->path);
    weft_session_apply(follower, &leader->settings);
    follower->leader = g_object_ref(leader);
    g_signal_connect_object(leader, "changed", G_CALLBACK(take_over), follower, G_CONNECT_SWAPPED);
    g_signal_connect_object(follower, "changed", G_CALLBACK(take_over), leader, G_CONNECT_SWAPPED);
    g_signal_connect_object(leader, "playing-changed", G_CALLBACK(pass_on_playing), follower,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(follower, "reveal", G_CALLBACK(pass_on_reveal), leader,
                            G_CONNECT_SWAPPED);
    return follower;
}
