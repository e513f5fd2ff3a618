/* Settings and a figure as a small text file, which docs/formats.md describes. */
#pragma once

#include "layout/settings/figure.h"

#define WEFT_SAVED_VIEW_ENDING ".weftview"

typedef struct WeftSavedView WeftSavedView;

/* Checks all that can be checked without a trace. */
WeftSavedView *weft_saved_view_read(const char *path, GError **error);
void weft_saved_view_free(WeftSavedView *saved);

/* The trace that it was saved from, or NULL. */
char *weft_saved_view_dup_trace(const WeftSavedView *saved);

/* Sets what the file names, and keeps the rest. What does not fit this trace is left out, with a
 * sentence in @warnings. */
void weft_saved_view_apply(const WeftSavedView *saved, const WeftModel *model,
                           WeftSettings *settings, WeftFigure *figure, GPtrArray *warnings);

/* @trace may be NULL. */
gboolean weft_saved_view_write(const char *path, const char *trace, const WeftModel *model,
                               const WeftSettings *settings, const WeftFigure *figure,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSavedView, weft_saved_view_free)
