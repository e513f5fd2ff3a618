#pragma once

#include "ui/canvas.h"

#define WEFT_TYPE_WINDOW (weft_window_get_type())
G_DECLARE_FINAL_TYPE(WeftWindow, weft_window, WEFT, WINDOW, GtkApplicationWindow)

WeftWindow *weft_window_new(GtkApplication *application);

/* Loads in the background. What the window shows stays if that fails or is cancelled. */
void weft_window_open(WeftWindow *window, const char *path);

WeftSession *weft_window_get_session(WeftWindow *window);
WeftCanvas *weft_window_get_canvas(WeftWindow *window, const WeftView *view);
