/* Shows one view of a session, with tooltips. */
#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_CANVAS (weft_canvas_get_type())
G_DECLARE_FINAL_TYPE(WeftCanvas, weft_canvas, WEFT, CANVAS, GtkDrawingArea)

/* Once, before it is shown. */
void weft_canvas_bind(WeftCanvas *canvas, const WeftView *view, WeftSession *session);

const WeftView *weft_canvas_get_view(WeftCanvas *canvas);

/* What it shows now, without a way to measure text. */
WeftRequest weft_canvas_get_request(WeftCanvas *canvas);

/* Where time runs in it now. The area is empty if it does not, or nothing is drawn yet. */
WeftTimeAxis weft_canvas_get_axis(WeftCanvas *canvas);

/* What lies at @point, as plain text; or NULL. */
char *weft_canvas_dup_description(WeftCanvas *canvas, WeftPoint point);
