/* The views of one session and the controls around them: all that a window shows of a trace. */
#pragma once

#include "ui/canvas.h"
#include "ui/finder.h"
#include "ui/notice.h"

#define WEFT_TYPE_WORKSPACE (weft_workspace_get_type())
G_DECLARE_FINAL_TYPE(WeftWorkspace, weft_workspace, WEFT, WORKSPACE, GtkBox)

/* Once. It adds its actions to those of its window. */
void weft_workspace_bind(WeftWorkspace *workspace, WeftSession *session, WeftFinder *finder,
                         GActionMap *actions, WeftNotice *notice);

WeftCanvas *weft_workspace_get_canvas(WeftWorkspace *workspace, const WeftView *view);

/* The panel in front. */
WeftCanvas *weft_workspace_get_panel(WeftWorkspace *workspace);

/* The one that the user worked in last. */
WeftCanvas *weft_workspace_get_current(WeftWorkspace *workspace);

/* Brings it to the front, with the focus. */
void weft_workspace_show_view(WeftWorkspace *workspace, const WeftView *view);

/* For the next start. */
void weft_workspace_keep_layout(WeftWorkspace *workspace);
