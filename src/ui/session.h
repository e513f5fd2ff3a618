/* What the user looks at: a trace and its settings. Views watch the session, never each other.
 *
 * Its signals are "trace-changed"; "changed", with the WeftChange; "playing-changed"; "reveal",
 * with a location whose row should come into view; and "hint", with a sentence for the user. */
#pragma once

#include "layout/view.h"
#include "trace/trace.h"

#define WEFT_TYPE_SESSION (weft_session_get_type())
G_DECLARE_FINAL_TYPE(WeftSession, weft_session, WEFT, SESSION, GObject)

WeftSession *weft_session_new(void);

/* For a panel in a window of its own. It has its own filters and cameras, and shares the times, the
 * selection, the colours and the player with @leader, which must keep its trace. */
WeftSession *weft_session_new_follower(WeftSession *leader);

/* The one that it follows, or itself. */
WeftSession *weft_session_get_leader(WeftSession *session);

/* Paused, at the start of the visible range. */
void weft_session_set_trace(WeftSession *session, WeftTrace *trace, const char *path);

/* For a trace that differs from its own only in its times. The settings stay, and views keep their
 * pictures until they have new ones. */
void weft_session_retime(WeftSession *session, WeftTrace *trace);

/* Tells its watchers of its trace and all its settings, as if they were new. */
void weft_session_announce(WeftSession *session);

/* NULL until there is a trace. */
WeftTrace *weft_session_get_trace(WeftSession *session);
const WeftModel *weft_session_get_model(WeftSession *session);
const char *weft_session_get_path(WeftSession *session);
WeftMemo *weft_session_get_memo(WeftSession *session);

/* Each is NULL until it is set, and again with a new trace. Setting takes a reference. */
WeftDiagnosis *weft_session_get_diagnosis(WeftSession *session);
void weft_session_set_diagnosis(WeftSession *session, WeftDiagnosis *diagnosis);
WeftComparison *weft_session_get_comparison(WeftSession *session);
void weft_session_set_comparison(WeftSession *session, WeftComparison *comparison);

const WeftSettings *weft_session_get_settings(WeftSession *session);

/* To change something, change a copy and apply that. Times are kept within the run, and a new range
 * is one step in the history of zooms. */
WeftSettings weft_session_copy_settings(WeftSession *session);
void weft_session_apply(WeftSession *session, const WeftSettings *settings);

/* By the key and text of a field. */
gboolean weft_session_set_field(WeftSession *session, const char *key, const char *label,
                                const char *text, GError **error);

void weft_session_set_range(WeftSession *session, double from_s, double to_s);

/* Lets the range go on to that time, if the run is shorter. */
void weft_session_set_reach(WeftSession *session, double seconds);

/* These three are for gestures: changes that follow closely are one step in the history. A @factor
 * above 1 zooms in. */
void weft_session_glide(WeftSession *session, double from_s, double to_s);
void weft_session_zoom(WeftSession *session, double factor, double about_s);
void weft_session_pan(WeftSession *session, double share_of_range);

/* Through the history: -1 is back, and 1 is forward. */
gboolean weft_session_can_go(WeftSession *session, int step);
void weft_session_go(WeftSession *session, int step);

void weft_session_set_playhead(WeftSession *session, double seconds);

/* In either order. An empty one selects none. */
void weft_session_select_range(WeftSession *session, double a_s, double b_s);

/* Selects it, and brings it into view and under the playhead. */
void weft_session_show(WeftSession *session, WeftSubject subject);

void weft_session_hint(WeftSession *session, const char *sentence);

/* Puts the playhead there, and brings it into view. */
void weft_session_go_to(WeftSession *session, double seconds);

/* 1 plays forwards, -1 backwards, and 0 pauses. The player moves the playhead. */
void weft_session_set_direction(WeftSession *session, int direction);
int weft_session_get_direction(WeftSession *session);

static inline void
weft_session_pause(WeftSession *session)
{
    weft_session_set_direction(session, 0);
}
