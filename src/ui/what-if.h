/* A predicted timeline below the recorded one, on the same time axis, with the sliders that set its
 * scenario. The session keeps the recorded trace, so every other view shows recorded times. */
#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

/* It stays hidden until the action "what-if", which it adds to @actions, is switched on. */
GtkWidget *weft_what_if_new(WeftSession *session, GActionMap *actions);
