/* Shows one view of a session, with tooltips.
 *
 * Its picture is laid out and painted by a job. Until that is done it shows the last one, with the
 * job's progress if it takes long. Its signal "painted" comes with each new picture. Points and
 * boxes are the scene's, which differ from the widget's in large type. */
#pragma once

#include "layout/settings/figure.h"
#include "ui/session.h"

#include <gtk/gtk.h>

/* A window with this style class is for lectures. */
#define WEFT_LARGE_TYPE_CLASS "large-type"

#define WEFT_TYPE_CANVAS (weft_canvas_get_type())
G_DECLARE_FINAL_TYPE(WeftCanvas, weft_canvas, WEFT, CANVAS, GtkDrawingArea)

WeftCanvas *weft_canvas_new(const WeftView *view, WeftSession *session);

const WeftView *weft_canvas_get_view(WeftCanvas *canvas);
WeftSession *weft_canvas_get_session(WeftCanvas *canvas);

/* For what it should show now, on the main thread. */
WeftRequest weft_canvas_get_request(WeftCanvas *canvas);

/* What it shows; NULL before the first picture. */
const WeftScene *weft_canvas_get_scene(WeftCanvas *canvas);

/* Whether that is still to be replaced. */
gboolean weft_canvas_is_behind(WeftCanvas *canvas);

WeftPoint weft_canvas_to_scene(WeftCanvas *canvas, double x, double y);

/* Where time runs in it now. The area is empty if it does not, or nothing is drawn yet. */
WeftTimeAxis weft_canvas_get_axis(WeftCanvas *canvas);

/* What lies at @point, as plain text; or NULL. */
char *weft_canvas_dup_description(WeftCanvas *canvas, WeftPoint point);

/* Marks where the keyboard is, and tells assistive technology. NULL marks the whole canvas. */
void weft_canvas_set_cursor_shape(WeftCanvas *canvas, const WeftShape *shape);

/* By the name of a cursor, or NULL for the usual one. */
void weft_canvas_set_pointer(WeftCanvas *canvas, const char *name);
