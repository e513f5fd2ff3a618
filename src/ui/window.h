#pragma once

#include "trace/excerpt.h"
#include "ui/canvas.h"

#define WEFT_TYPE_WINDOW (weft_window_get_type())
G_DECLARE_FINAL_TYPE(WeftWindow, weft_window, WEFT, WINDOW, GtkApplicationWindow)

WeftWindow *weft_window_new(GtkApplication *application);

/* Loads a trace in the background, in place of the one that it shows; or opens a saved view. */
void weft_window_open(WeftWindow *window, const char *path);
void weft_window_open_excerpt(WeftWindow *window, const char *path, const WeftExcerpt *excerpt);

/* For the trace that it shows or loads; without one, for the trace that the file names. */
void weft_window_open_view(WeftWindow *window, const char *path);

WeftSession *weft_window_get_session(WeftWindow *window);
WeftCanvas *weft_window_get_canvas(WeftWindow *window, const WeftView *view);
