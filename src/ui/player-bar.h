/* The controls between the timeline and the animation. It also drives the playing, by the clock of
 * the frames. */
#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_PLAYER_BAR (weft_player_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftPlayerBar, weft_player_bar, WEFT, PLAYER_BAR, GtkBox)

/* Once, before it is shown. */
void weft_player_bar_bind(WeftPlayerBar *bar, WeftSession *session);
