/* The timeline's canvas, with its scrollbar and what the pointer does on it. */
#pragma once

#include "ui/canvas.h"

#define WEFT_TYPE_TIMELINE_PANE (weft_timeline_pane_get_type())
G_DECLARE_FINAL_TYPE(WeftTimelinePane, weft_timeline_pane, WEFT, TIMELINE_PANE, GtkGrid)

/* Once, before it is shown. */
void weft_timeline_pane_bind(WeftTimelinePane *pane, WeftSession *session);
WeftCanvas *weft_timeline_pane_get_canvas(WeftTimelinePane *pane);
