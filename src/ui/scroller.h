/* Scrolling the rows of a canvas. */
#pragma once

#include "ui/canvas.h"

/* The canvas, beside a scroll bar that shows while it has more rows than fit. */
GtkWidget *weft_scroller_wrap(WeftCanvas *canvas);

/* It keeps within the rows. FALSE if they all fit, or the view has none. */
gboolean weft_scroller_move_by(WeftCanvas *canvas, double rows);

/* How far a scroll event goes, in clicks of a wheel. */
WeftPoint weft_scroller_read_event(const GdkEventScroll *event);

/* For the wheel, and for Page Up, Page Down, Ctrl+Home and Ctrl+End. */
gboolean weft_scroller_turn_wheel(WeftCanvas *canvas, double clicks);
gboolean weft_scroller_press_key(WeftCanvas *canvas, const GdkEventKey *event);
