#include "config.h"

#include "ui/input/input.h"

#include "layout/geometry.h"
#include "layout/interaction.h"
#include "ui/scroller.h"

#define DATA_KEY "weft-panel-input"

typedef struct {
    WeftCanvas *canvas;
    WeftPoint cursor; /* Shapes come and go with each picture, so the keyboard keeps a place. */
    gboolean has_cursor;
} Input;

static void
activate(WeftCanvas *canvas, WeftPoint point)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);
    WeftSession *session = weft_canvas_get_session(canvas);
    const WeftSubject subject =
        scene ? weft_scene_pick(scene, point) : (WeftSubject){WEFT_SUBJECT_NONE};
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    /* Totals have no single calls or messages to find. */
    if (subject.kind == WEFT_SUBJECT_NONE ||
        (subject.kind == WEFT_SUBJECT_SET && weft_session_get_model(session)->has_only_totals))
        return;
    weft_interaction_activate(&settings, scene, subject);
    weft_session_apply(session, &settings);

    const gboolean is_stop =
        subject.kind == WEFT_SUBJECT_CONTROL && subject.control == WEFT_CONTROL_GO_TO;
    const WeftLocationId location = weft_subject_get_location(
        weft_session_get_model(session), is_stop ? settings.selection : subject);
    if (is_stop) {
        weft_session_pause(session);
        weft_session_go_to(session, settings.playhead_s);
    }
    if (location != WEFT_NONE)
        g_signal_emit_by_name(session, "reveal", location);
}

/* The topmost one at the keyboard's place. */
static const WeftShape *
find_cursor_shape(const Input *input)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);

    for (guint i = scene && input->has_cursor ? scene->shapes->len : 0; i-- > 0;) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->subject.kind != WEFT_SUBJECT_NONE &&
            (shape->kind == WEFT_SHAPE_BOX || shape->kind == WEFT_SHAPE_DISC) &&
            weft_box_contains(weft_shape_get_bounds(shape), input->cursor))
            return shape;
    }
    return NULL;
}

static void
show_cursor(Input *input)
{
    if (input->has_cursor)
        weft_canvas_set_cursor_shape(input->canvas, find_cursor_shape(input));
}

void
weft_panel_input_click(WeftCanvas *canvas, WeftPoint point)
{
    Input *input = g_object_get_data(G_OBJECT(canvas), DATA_KEY);

    input->cursor = point;
    input->has_cursor = TRUE;
    gtk_widget_grab_focus(GTK_WIDGET(canvas));
    activate(canvas, point);
}

static gboolean
on_button_press(Input *input, GdkEventButton *event)
{
    if (event->type == GDK_BUTTON_PRESS && event->button == GDK_BUTTON_PRIMARY)
        weft_panel_input_click(input->canvas,
                               weft_canvas_to_scene(input->canvas, event->x, event->y));
    return GDK_EVENT_PROPAGATE;
}

static gboolean
on_motion(Input *input, GdkEventMotion *event)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);
    const WeftPoint point = weft_canvas_to_scene(input->canvas, event->x, event->y);

    weft_canvas_set_pointer(
        input->canvas,
        scene && weft_scene_pick(scene, point).kind != WEFT_SUBJECT_NONE ? "pointer" : NULL);
    return GDK_EVENT_PROPAGATE;
}

static gboolean
on_scroll(Input *input, GdkEventScroll *event)
{
    return weft_scroller_turn_wheel(input->canvas, weft_scroller_read_event(event).y);
}

/* At the edge of a list, the rows move instead. */
static void
move_cursor(Input *input, WeftPoint direction)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);
    const WeftShape *present = find_cursor_shape(input);
    const WeftBox box = present ? weft_shape_get_bounds(present) : (WeftBox){0};
    const WeftShape *next =
        weft_interaction_find_neighbour(scene, present ? &box : NULL, direction);
    const gboolean leaves_rows =
        weft_box_contains(scene->rows_area, input->cursor) && direction.y != 0 &&
        (!next ||
         !weft_box_contains(scene->rows_area, weft_box_get_centre(weft_shape_get_bounds(next))));

    if (present && leaves_rows && (direction.y > 0 || scene->scroll.first > 0)) {
        weft_scroller_move_by(input->canvas, direction.y);
    } else if (next) {
        input->cursor = weft_box_get_centre(weft_shape_get_bounds(next));
        input->has_cursor = TRUE;
        show_cursor(input);
    }
}

static gboolean
on_key_press(Input *input, GdkEventKey *event)
{
    const WeftPoint direction = weft_input_read_arrow(event);

    if (weft_scroller_press_key(input->canvas, event))
        return GDK_EVENT_STOP;
    if (event->state & gtk_accelerator_get_default_mod_mask() ||
        !weft_canvas_get_scene(input->canvas))
        return GDK_EVENT_PROPAGATE;
    if (direction.x != 0 || direction.y != 0)
        move_cursor(input, direction);
    else if (weft_input_is_enter(event) && input->has_cursor)
        activate(input->canvas, input->cursor);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

void
weft_panel_keys_attach(WeftCanvas *canvas)
{
    Input *input = g_new0(Input, 1);

    input->canvas = canvas;
    g_object_set_data_full(G_OBJECT(canvas), DATA_KEY, input, g_free);
    gtk_widget_set_can_focus(GTK_WIDGET(canvas), TRUE);
    g_signal_connect_swapped(canvas, "key-press-event", G_CALLBACK(on_key_press), input);
    g_signal_connect_swapped(canvas, "painted", G_CALLBACK(show_cursor), input);
}

void
weft_panel_input_attach(WeftCanvas *canvas)
{
    weft_panel_keys_attach(canvas);

    Input *input = g_object_get_data(G_OBJECT(canvas), DATA_KEY);
    g_signal_connect_swapped(canvas, "button-press-event", G_CALLBACK(on_button_press), input);
    g_signal_connect_swapped(canvas, "motion-notify-event", G_CALLBACK(on_motion), input);
    g_signal_connect_swapped(canvas, "scroll-event", G_CALLBACK(on_scroll), input);
}
