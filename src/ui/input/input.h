/* What the pointer and the keys do on each kind of canvas. Each lasts as long as its canvas. */
#pragma once

#include "ui/canvas.h"

/* A click or Enter chooses a shape, and the arrows move between shapes. */
void weft_panel_input_attach(WeftCanvas *canvas);
void weft_panel_input_click(WeftCanvas *canvas, WeftPoint point);

/* Its keys alone. */
void weft_panel_keys_attach(WeftCanvas *canvas);

/* The same, with a camera to pan, zoom and turn. */
void weft_stage_input_attach(WeftCanvas *canvas);
void weft_stage_input_show_all(WeftCanvas *canvas);

void weft_overview_input_attach(WeftCanvas *canvas);
void weft_timeline_pointer_attach(WeftCanvas *canvas);
void weft_timeline_keys_attach(WeftCanvas *canvas);

/* W, A, S and D, wherever the focus is: they zoom and pan for as long as they are held. TRUE if the
 * event was one of theirs. NULL lets go of all. */
gboolean weft_timeline_keys_hold(WeftCanvas *canvas, const GdkEventKey *event);

/* The time under the pointer; else at the playhead, or in the middle. */
double weft_timeline_keys_find_focus(WeftCanvas *canvas);

/* Makes rows taller, for a @factor above 1, about the height @y. */
void weft_timeline_zoom_rows(WeftCanvas *canvas, double factor, double y);

/* At the pointer, for an @event; else at the top left. */
void weft_timeline_show_menu(WeftCanvas *canvas, const GdkEvent *event);

/* For an arrow key; else zeros. */
static inline WeftPoint
weft_input_read_arrow(const GdkEventKey *event)
{
    return (WeftPoint){(event->keyval == GDK_KEY_Right) - (event->keyval == GDK_KEY_Left),
                       (event->keyval == GDK_KEY_Down) - (event->keyval == GDK_KEY_Up)};
}

static inline gboolean
weft_input_is_enter(const GdkEventKey *event)
{
    return event->keyval == GDK_KEY_Return || event->keyval == GDK_KEY_KP_Enter;
}
