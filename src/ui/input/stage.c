#include "config.h"

#include "ui/input/input.h"

#include "layout/geometry.h"
#include "layout/stage/camera.h"
#include "ui/scroller.h"

#include <math.h>

#define ZOOM_PER_CLICK 1.25
#define ZOOM_PER_KEY 1.5
#define PIXELS_PER_KEY 30.0
#define CLICK_SLACK 4.0

typedef struct {
    WeftCanvas *canvas;
    GtkGesture *pinch;
    double pinched;
    gboolean is_pressed;
    gboolean is_click; /* So far. */
    gboolean turns;
    WeftPoint last;
} Input;

typedef struct {
    double factor; /* of a zoom about `point`, or 0 */
    WeftPoint point;
    WeftPoint shift;
    gboolean turns;
} Move;

static gboolean
move(WeftCanvas *canvas, Move how)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);
    WeftSession *session = weft_canvas_get_session(canvas);

    if (!scene || scene->stage.width <= 0 || scene->stage.height <= 0)
        return FALSE;

    g_auto(WeftSettings) settings = weft_session_copy_settings(session);
    WeftCamera *camera = weft_view_get_camera(weft_canvas_get_view(canvas), &settings);
    if (how.factor > 0)
        weft_camera_zoom(
            camera, scene->stage, MIN(how.factor, MAX(scene->most_zoom / camera->zoom, 1)),
            weft_box_contains(scene->stage, how.point) ? how.point
                                                       : weft_box_get_centre(scene->stage));
    else if (how.turns && scene->can_turn)
        weft_camera_turn(&settings, how.shift);
    else
        weft_camera_pan(camera, scene->stage, how.shift);
    weft_session_apply(session, &settings);
    return TRUE;
}

void
weft_stage_input_show_all(WeftCanvas *canvas)
{
    move(canvas, (Move){.factor = 1 / WEFT_MAX_ZOOM});
}

static gboolean
on_button_press(Input *input, GdkEventButton *event)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);

    input->last = weft_canvas_to_scene(input->canvas, event->x, event->y);
    if (event->button > GDK_BUTTON_MIDDLE || !scene ||
        !weft_box_contains(scene->stage, input->last))
        return GDK_EVENT_PROPAGATE;
    input->is_pressed = TRUE;
    input->is_click = event->button == GDK_BUTTON_PRIMARY;
    input->turns = input->is_click && !(event->state & GDK_SHIFT_MASK);
    gtk_widget_grab_focus(GTK_WIDGET(input->canvas));
    return GDK_EVENT_STOP;
}

static gboolean
on_motion(Input *input, GdkEventMotion *event)
{
    const WeftPoint point = weft_canvas_to_scene(input->canvas, event->x, event->y);

    input->is_pressed &= (event->state & (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK)) != 0;
    if (!input->is_pressed ||
        (input->is_click && weft_point_distance(point, input->last) < CLICK_SLACK))
        return GDK_EVENT_PROPAGATE;
    weft_canvas_set_pointer(input->canvas, "grabbing");
    move(input->canvas, (Move){.shift = {point.x - input->last.x, point.y - input->last.y},
                               .turns = input->turns});
    input->is_click = FALSE;
    input->last = point;
    return GDK_EVENT_STOP;
}

static gboolean
on_button_release(Input *input, GdkEventButton *event)
{
    if (input->is_pressed && input->is_click)
        weft_panel_input_click(input->canvas, input->last);
    else
        weft_canvas_set_pointer(input->canvas, NULL);
    input->is_pressed = FALSE;
    return GDK_EVENT_PROPAGATE;
}

static gboolean
on_scroll(Input *input, GdkEventScroll *event)
{
    return move(input->canvas, (Move){pow(ZOOM_PER_CLICK, -weft_scroller_read_event(event).y),
                                      weft_canvas_to_scene(input->canvas, event->x, event->y)});
}

static void
on_pinch_begin(Input *input)
{
    input->pinched = 1;
    input->is_pressed = FALSE;
}

static void
on_pinch(Input *input, double scale)
{
    WeftPoint centre;

    if (scale > 0 && gtk_gesture_get_bounding_box_center(input->pinch, &centre.x, &centre.y)) {
        move(input->canvas, (Move){scale / input->pinched,
                                   weft_canvas_to_scene(input->canvas, centre.x, centre.y)});
        input->pinched = scale;
    }
}

static gboolean
on_key_press(Input *input, GdkEventKey *event)
{
    const WeftPoint arrow = weft_input_read_arrow(event);
    const gboolean turns = (event->state & GDK_CONTROL_MASK) != 0;

    if (event->state & GDK_MOD1_MASK)
        return GDK_EVENT_PROPAGATE;
    if ((arrow.x != 0 || arrow.y != 0) && event->state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))
        return move(input->canvas,
                    (Move){.shift = weft_point_move((WeftPoint){0}, arrow,
                                                    turns ? PIXELS_PER_KEY : -PIXELS_PER_KEY),
                           .turns = turns});
    switch (event->keyval) {
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
        return move(input->canvas, (Move){ZOOM_PER_KEY});
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
        return move(input->canvas, (Move){1 / ZOOM_PER_KEY});
    case GDK_KEY_0:
        weft_stage_input_show_all(input->canvas);
        return GDK_EVENT_STOP;
    default:
        return GDK_EVENT_PROPAGATE;
    }
}

static void
free_input(gpointer data)
{
    g_object_unref(((Input *)data)->pinch);
    g_free(data);
}

/* Its handlers come before those that all panels have. */
void
weft_stage_input_attach(WeftCanvas *canvas)
{
    Input *input = g_new(Input, 1);

    *input = (Input){canvas, gtk_gesture_zoom_new(GTK_WIDGET(canvas))};
    g_object_set_data_full(G_OBJECT(canvas), "weft-stage-input", input, free_input);
    g_signal_connect_swapped(canvas, "button-press-event", G_CALLBACK(on_button_press), input);
    g_signal_connect_swapped(canvas, "button-release-event", G_CALLBACK(on_button_release), input);
    g_signal_connect_swapped(canvas, "motion-notify-event", G_CALLBACK(on_motion), input);
    g_signal_connect_swapped(canvas, "scroll-event", G_CALLBACK(on_scroll), input);
    g_signal_connect_swapped(canvas, "key-press-event", G_CALLBACK(on_key_press), input);
    g_signal_connect_swapped(input->pinch, "begin", G_CALLBACK(on_pinch_begin), input);
    g_signal_connect_swapped(input->pinch, "scale-changed", G_CALLBACK(on_pinch), input);
    weft_panel_input_attach(canvas);
}
