/* Writes pictures, tables and films for a window, in the background, and tells how that went. */
#pragma once

#include "layout/settings/figure.h"
#include "ui/notice.h"
#include "ui/session.h"

/* With the session's present settings. Without a @path, the view's table goes to the clipboard. A
 * file is still finished if the window of @notice closes. */
void weft_exporter_start(WeftSession *session, WeftNotice *notice, const WeftFigure *figure,
                         const char *path);

/* A playhead that was never moved would only cover the ruler's first label. */
void weft_exporter_hide_resting_playhead(WeftSettings *settings, const WeftView *view);
