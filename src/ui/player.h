/* Moves the playhead of a session: steadily while it plays, or from one event to the next. */
#pragma once

#include "ui/session.h"

/* In that @direction, through the selected range or else the visible one. It begins anew if the
 * playhead is at that end, or outside. */
void weft_player_play(WeftSession *session, int direction);

/* Moves on by that much playing. At the end it pauses, or loops. */
void weft_player_advance(WeftSession *session, double wall_seconds);

/* The same up to a frame's time. Any number of windows may call it. */
void weft_player_tick(WeftSession *session, gint64 frame_time_us);

/* Pauses at the next event in that @direction which passes the session's filters. */
void weft_player_step(WeftSession *session, int direction);

/* Doubles or halves the speed. */
void weft_player_change_speed(WeftSession *session, int direction);
