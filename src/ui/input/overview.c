/* The handle moves, its edges resize it, and a drag beside it draws a new one. */
#include "config.h"

#include "ui/input/input.h"

#include "ui/scroller.h"

#include <math.h>

#define GRIP_REACH 7.0
#define CLICK_DISTANCE 3.0
#define ZOOM_PER_CLICK 1.4

typedef enum {
    PART_OUTSIDE,
    PART_HANDLE,
    PART_START,
    PART_END,
} Part;

typedef struct {
    WeftCanvas *canvas;
    GtkGesture *drag;
    Part part;
    double from_s; /* The range when the drag began. */
    double to_s;
    gboolean has_moved;
} Input;

static const WeftTimeAxis *
get_axis(const Input *input)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);

    return scene && scene->axis.area.width > 0 ? &scene->axis : NULL;
}

static double
to_seconds(const Input *input, double x)
{
    const double seconds =
        weft_time_axis_to_seconds(get_axis(input), weft_canvas_to_scene(input->canvas, x, 0).x);

    return CLAMP(seconds, 0, get_axis(input)->to_s);
}

/* A handle over the whole run has nowhere to move. */
static Part
find_part(const Input *input, double widget_x)
{
    const WeftSettings *settings =
        weft_session_get_settings(weft_canvas_get_session(input->canvas));
    const double x = weft_canvas_to_scene(input->canvas, widget_x, 0).x;
    const double left = weft_time_axis_to_x(get_axis(input), settings->from_s);
    const double right = weft_time_axis_to_x(get_axis(input), settings->to_s);

    if (x < left - GRIP_REACH || x > right + GRIP_REACH)
        return PART_OUTSIDE;
    if (right - left < GRIP_REACH)
        return PART_HANDLE;
    if (x <= left + 1 || x >= right - 1)
        return x <= left + 1 ? PART_START : PART_END;
    return right - left < get_axis(input)->area.width - 1 ? PART_HANDLE : PART_OUTSIDE;
}

static gboolean
on_motion(Input *input, GdkEventMotion *event)
{
    static const char *const pointers[] = {"text", "grab", "ew-resize", "ew-resize"};

    if (get_axis(input) && !gtk_gesture_is_active(input->drag))
        weft_canvas_set_pointer(input->canvas, pointers[find_part(input, event->x)]);
    return GDK_EVENT_PROPAGATE;
}

static void
on_drag_begin(Input *input, double x)
{
    const WeftSettings *settings =
        weft_session_get_settings(weft_canvas_get_session(input->canvas));

    input->part = get_axis(input) ? find_part(input, x) : PART_OUTSIDE;
    input->from_s = settings->from_s;
    input->to_s = settings->to_s;
    input->has_moved = FALSE;
}

static void
on_drag_update(Input *input, double dx)
{
    WeftSession *session = weft_canvas_get_session(input->canvas);
    double x = 0;

    input->has_moved |= fabs(dx) > CLICK_DISTANCE;
    if (!input->has_moved || !get_axis(input))
        return;
    gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(input->drag), &x, NULL);

    const double now_s = to_seconds(input, x + dx);
    const double shift = now_s - to_seconds(input, x);
    const double fixed_s = input->part == PART_START ? input->to_s
                           : input->part == PART_END ? input->from_s
                                                     : to_seconds(input, x);
    if (input->part == PART_HANDLE)
        weft_session_glide(session, input->from_s + shift, input->to_s + shift);
    else if (now_s != fixed_s)
        weft_session_glide(session, MIN(now_s, fixed_s), MAX(now_s, fixed_s));
}

static void
on_drag_end(Input *input, double dx)
{
    const double half = (input->to_s - input->from_s) / 2;
    double x = 0;

    on_drag_update(input, dx);
    gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(input->drag), &x, NULL);
    if (!input->has_moved && get_axis(input))
        weft_session_set_range(weft_canvas_get_session(input->canvas), to_seconds(input, x) - half,
                               to_seconds(input, x) + half);
}

static gboolean
on_scroll(Input *input, GdkEventScroll *event)
{
    WeftSession *session = weft_canvas_get_session(input->canvas);
    const WeftSettings *settings = weft_session_get_settings(session);

    if (get_axis(input))
        weft_session_zoom(session, pow(ZOOM_PER_CLICK, -weft_scroller_read_event(event).y),
                          CLAMP(to_seconds(input, event->x), settings->from_s, settings->to_s));
    return GDK_EVENT_STOP;
}

static void
free_input(gpointer data)
{
    g_object_unref(((Input *)data)->drag);
    g_free(data);
}

void
weft_overview_input_attach(WeftCanvas *canvas)
{
    Input *input = g_new(Input, 1);

    *input = (Input){canvas, gtk_gesture_drag_new(GTK_WIDGET(canvas))};
    g_object_set_data_full(G_OBJECT(canvas), "weft-overview-input", input, free_input);
    g_signal_connect_swapped(canvas, "motion-notify-event", G_CALLBACK(on_motion), input);
    g_signal_connect_swapped(canvas, "scroll-event", G_CALLBACK(on_scroll), input);
    g_signal_connect_swapped(input->drag, "drag-begin", G_CALLBACK(on_drag_begin), input);
    g_signal_connect_swapped(input->drag, "drag-update", G_CALLBACK(on_drag_update), input);
    g_signal_connect_swapped(input->drag, "drag-end", G_CALLBACK(on_drag_end), input);
}
