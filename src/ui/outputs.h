/* What a window writes: pictures, tables and saved views. And the saved views that it reads. */
#pragma once

#include "layout/settings/saved-view.h"
#include "ui/notice.h"
#include "ui/workspace.h"

/* Adds "export", "save-table", "copy-table" and "save-view" to the actions of @window. */
void weft_outputs_attach(GtkApplicationWindow *window, WeftWorkspace *workspace,
                         WeftNotice *notice);

/* Adds only "export". */
void weft_outputs_attach_to_panel(GtkApplicationWindow *window, WeftCanvas *panel,
                                  WeftNotice *notice);

/* What does not fit the trace is added to @warnings. */
void weft_outputs_apply_view(GtkApplicationWindow *window, const WeftSavedView *saved,
                             GPtrArray *warnings);
