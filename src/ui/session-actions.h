#pragma once

#include "ui/session.h"

#include <gio/gio.h>

/* The actions that move through a trace: play, rewind, zoom-in, zoom-out, zoom-all, pan-left and
 * pan-right. @session must outlive them. */
GActionGroup *weft_session_actions_new(WeftSession *session);
