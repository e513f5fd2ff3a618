/* What the user looks at: the trace, the visible range and rows, and the playhead. Views watch the
 * session, never each other. Its signals are "trace-changed", "range-changed" (rows too),
 * "playhead-changed" and "playing-changed". */
#pragma once

#include "layout/view.h"
#include "trace/trace.h"

#define WEFT_TYPE_SESSION (weft_session_get_type())
G_DECLARE_FINAL_TYPE(WeftSession, weft_session, WEFT, SESSION, GObject)

WeftSession *weft_session_new(void);

/* Paused, at the start of the visible range. */
void weft_session_set_trace(WeftSession *session, WeftTrace *trace);

/* NULL until there is a trace. */
const WeftModel *weft_session_get_model(WeftSession *session);
const WeftSettings *weft_session_get_settings(WeftSession *session);
guint weft_session_count_rows(WeftSession *session);

/* All of these keep within the run. A @factor above 1 zooms in. */
void weft_session_set_range(WeftSession *session, double from_s, double to_s);
void weft_session_zoom(WeftSession *session, double factor, double about_s);
void weft_session_pan(WeftSession *session, double share_of_range);
void weft_session_set_rows(WeftSession *session, double first, double n_visible);
void weft_session_show_all(WeftSession *session);
void weft_session_set_playhead(WeftSession *session, double seconds);

/* Playing begins anew if the playhead is at the end of the visible range, or outside it. */
void weft_session_set_playing(WeftSession *session, gboolean is_playing);
gboolean weft_session_is_playing(WeftSession *session);

/* Moves the playhead by what that much playing covers, and pauses at the end of the range. */
void weft_session_advance(WeftSession *session, double wall_seconds);
