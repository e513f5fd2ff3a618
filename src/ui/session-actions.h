#pragma once

#include "ui/canvas.h"

/* The actions under "session.", on the session of @timeline, which must outlive them. */
GActionGroup *weft_session_actions_new(WeftCanvas *timeline);
