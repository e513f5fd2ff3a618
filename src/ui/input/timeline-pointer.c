/* As in Perfetto: a drag selects a range, Shift+drag pans, the wheel scrolls, and Ctrl+wheel zooms.
 */
#include "config.h"

#include "ui/input/input.h"

#include "layout/interaction.h"
#include "ui/scroller.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_PER_CLICK 1.4
#define ROW_ZOOM_PER_CLICK 1.25
#define PAN_PER_CLICK 0.1
/* In pixels: how near a press must be to grab an edge, and how far it may move and still be a
 * click. */
#define GRAB_DISTANCE 4.0
#define CLICK_DISTANCE 4.0

enum {
    BUTTON_BACK = 8,
    BUTTON_FORWARD = 9,
};

typedef enum {
    DRAG_NOTHING,
    DRAG_RANGE,
    DRAG_PAN,
    DRAG_PLAYHEAD,
} DragKind;

typedef struct {
    WeftCanvas *canvas;
    WeftSession *session;
    GtkGesture *drag;
    GtkGesture *pinch;
    DragKind kind;
    gboolean is_click; /* So far. */
    WeftPoint start;
    WeftPoint last;
    double fixed_s; /* The end of a range that stays. */
    double pinched;
} Input;

static double
to_seconds(const Input *input, double x)
{
    const WeftTimeAxis axis = weft_canvas_get_axis(input->canvas);

    return axis.area.width > 0 ? weft_time_axis_to_seconds(
                                     &axis, CLAMP(x, axis.area.x, axis.area.x + axis.area.width))
                               : axis.from_s;
}

static WeftSubject
pick(const Input *input, WeftPoint point)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);

    if (!scene)
        return (WeftSubject){WEFT_SUBJECT_NONE};
    return weft_interaction_resolve(weft_session_get_model(input->session), scene,
                                    weft_scene_pick(scene, point), point);
}

/* The other end of the selected range, if @x is at one; else NAN. */
static double
find_opposite_edge(const Input *input, double x)
{
    const WeftSettings *settings = weft_session_get_settings(input->session);
    const WeftTimeAxis axis = weft_canvas_get_axis(input->canvas);

    if (fabs(x - weft_time_axis_to_x(&axis, settings->selected_to_s)) <= GRAB_DISTANCE)
        return settings->selected_from_s;
    return fabs(x - weft_time_axis_to_x(&axis, settings->selected_from_s)) <= GRAB_DISTANCE
               ? settings->selected_to_s
               : NAN;
}

static DragKind
choose_drag(const Input *input, WeftPoint point, gboolean pans)
{
    const WeftBox area = weft_canvas_get_axis(input->canvas).area;
    const WeftSubject subject = pick(input, point);

    if (pans)
        return DRAG_PAN;
    if (point.x < area.x - GRAB_DISTANCE || point.x > area.x + area.width + GRAB_DISTANCE ||
        area.width == 0 ||
        (subject.kind == WEFT_SUBJECT_CONTROL && subject.control != WEFT_CONTROL_GO_TO))
        return DRAG_NOTHING;
    return point.y < area.y ? DRAG_PLAYHEAD : DRAG_RANGE;
}

static void
click(const Input *input, WeftPoint point)
{
    const WeftBox area = weft_canvas_get_axis(input->canvas).area;
    const WeftSubject subject = pick(input, point);
    g_auto(WeftSettings) settings = weft_session_copy_settings(input->session);

    weft_interaction_activate(&settings, weft_canvas_get_scene(input->canvas), subject);
    if (subject.kind != WEFT_SUBJECT_CONTROL && point.x >= area.x &&
        point.x <= area.x + area.width + GRAB_DISTANCE) {
        settings.selected_from_s = settings.selected_to_s = NAN;
        settings.playhead_s = to_seconds(input, point.x);
    }
    weft_session_apply(input->session, &settings);
    if (weft_canvas_get_view(input->canvas) != &weft_timeline_view &&
        subject.kind == WEFT_SUBJECT_CALL)
        g_signal_emit_by_name(input->session, "reveal", subject.location);
    if (subject.kind == WEFT_SUBJECT_CONTROL && subject.control == WEFT_CONTROL_GO_TO &&
        settings.selection.kind == WEFT_SUBJECT_LOCATION)
        g_signal_emit_by_name(input->session, "reveal", settings.selection.location);
}

static gboolean
on_scroll(Input *input, GdkEventScroll *event)
{
    const WeftPoint scroll = weft_scroller_read_event(event);
    const WeftPoint point = weft_canvas_to_scene(input->canvas, event->x, event->y);
    const gboolean has_shift = (event->state & GDK_SHIFT_MASK) != 0;

    if (event->state & GDK_CONTROL_MASK && weft_canvas_get_view(input->canvas)->scroll_offset &&
        (has_shift || point.x < weft_canvas_get_axis(input->canvas).area.x))
        weft_timeline_zoom_rows(input->canvas, pow(ROW_ZOOM_PER_CLICK, -scroll.x - scroll.y),
                                point.y);
    else if (event->state & GDK_CONTROL_MASK)
        weft_session_zoom(input->session, pow(ZOOM_PER_CLICK, -scroll.y),
                          to_seconds(input, point.x));
    else if (has_shift || fabs(scroll.x) > fabs(scroll.y))
        weft_session_pan(input->session,
                         (has_shift ? scroll.x + scroll.y : scroll.x) * PAN_PER_CLICK);
    else if (!weft_scroller_turn_wheel(input->canvas, scroll.y) && scroll.y != 0)
        weft_session_hint(input->session, _("Hold Ctrl to zoom, or Shift to pan"));
    return GDK_EVENT_STOP;
}

static gboolean
on_motion(Input *input, GdkEventMotion *event)
{
    const WeftPoint point = weft_canvas_to_scene(input->canvas, event->x, event->y);

    if (gtk_gesture_is_active(input->drag))
        return GDK_EVENT_PROPAGATE;

    const DragKind kind = choose_drag(input, point, FALSE);
    if (kind == DRAG_PLAYHEAD || (kind == DRAG_RANGE && !isnan(find_opposite_edge(input, point.x))))
        weft_canvas_set_pointer(input->canvas, "ew-resize");
    else
        weft_canvas_set_pointer(input->canvas,
                                pick(input, point).kind == WEFT_SUBJECT_CONTROL ? "pointer" : NULL);
    return GDK_EVENT_PROPAGATE;
}

static gboolean
on_button_press(Input *input, GdkEventButton *event)
{
    const WeftPoint point = weft_canvas_to_scene(input->canvas, event->x, event->y);
    const WeftSubject subject = pick(input, point);

    gtk_widget_grab_focus(GTK_WIDGET(input->canvas));
    if (gdk_event_triggers_context_menu((GdkEvent *)event)) {
        if (subject.kind != WEFT_SUBJECT_CONTROL &&
            !weft_settings_have_selected_range(weft_session_get_settings(input->session)))
            click(input, point);
        weft_timeline_show_menu(input->canvas, (GdkEvent *)event);
        return GDK_EVENT_STOP;
    }
    if (event->type == GDK_BUTTON_PRESS &&
        (event->button == BUTTON_BACK || event->button == BUTTON_FORWARD))
        weft_session_go(input->session, event->button == BUTTON_BACK ? -1 : 1);
    if (event->type == GDK_2BUTTON_PRESS && event->button == GDK_BUTTON_PRIMARY &&
        subject.kind != WEFT_SUBJECT_CONTROL) {
        input->kind = DRAG_NOTHING;
        input->is_click = FALSE;
        g_action_group_activate_action(
            gtk_widget_get_action_group(gtk_widget_get_toplevel(GTK_WIDGET(input->canvas)),
                                        "session"),
            subject.kind == WEFT_SUBJECT_LOCATION ? "expand" : "zoom-selection", NULL);
    }
    return GDK_EVENT_PROPAGATE;
}

static void
on_drag_begin(Input *input, double x, double y)
{
    const guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(input->drag));
    GdkModifierType state = 0;

    gtk_get_current_event_state(&state);
    input->start = input->last = weft_canvas_to_scene(input->canvas, x, y);
    input->is_click = button == GDK_BUTTON_PRIMARY;
    input->kind = button > GDK_BUTTON_MIDDLE
                      ? DRAG_NOTHING
                      : choose_drag(input, input->start,
                                    button == GDK_BUTTON_MIDDLE || state & GDK_SHIFT_MASK);
    input->fixed_s = find_opposite_edge(input, input->start.x);
    if (isnan(input->fixed_s))
        input->fixed_s = to_seconds(input, input->start.x);
    if (input->kind == DRAG_PLAYHEAD) {
        input->is_click = FALSE;
        weft_session_pause(input->session);
        weft_session_set_playhead(input->session, to_seconds(input, input->start.x));
    }
}

static void
pan(Input *input, WeftPoint point)
{
    const WeftScene *scene = weft_canvas_get_scene(input->canvas);

    if (!scene || scene->axis.area.width == 0)
        return;
    weft_canvas_set_pointer(input->canvas, "grabbing");
    weft_session_pan(input->session, (input->last.x - point.x) / scene->axis.area.width);
    weft_scroller_move_by(input->canvas, (input->last.y - point.y) / scene->rows_area.height *
                                             scene->scroll.n_visible);
    input->last = point;
}

static void
on_drag_update(Input *input, double dx, double dy)
{
    const WeftPoint offset = weft_canvas_to_scene(input->canvas, dx, dy);
    const WeftPoint point = {input->start.x + offset.x, input->start.y + offset.y};

    input->is_click &= hypot(dx, dy) <= CLICK_DISTANCE;
    if (input->is_click)
        return;
    if (input->kind == DRAG_PLAYHEAD)
        weft_session_set_playhead(input->session, to_seconds(input, point.x));
    else if (input->kind == DRAG_RANGE)
        weft_session_select_range(input->session, input->fixed_s, to_seconds(input, point.x));
    else if (input->kind == DRAG_PAN)
        pan(input, point);
}

static void
on_drag_end(Input *input, double dx, double dy)
{
    on_drag_update(input, dx, dy);
    if (input->is_click && weft_canvas_get_scene(input->canvas))
        click(input, input->start);
    if (gtk_widget_get_realized(GTK_WIDGET(input->canvas)))
        weft_canvas_set_pointer(input->canvas, NULL);
}

static void
on_pinch_begin(Input *input)
{
    input->pinched = 1;
    input->kind = DRAG_NOTHING;
    input->is_click = FALSE;
}

static void
on_pinch(Input *input, double scale)
{
    WeftPoint centre;

    if (scale > 0 && gtk_gesture_get_bounding_box_center(input->pinch, &centre.x, &centre.y)) {
        weft_session_zoom(input->session, scale / input->pinched,
                          to_seconds(input, weft_canvas_to_scene(input->canvas, centre.x, 0).x));
        input->pinched = scale;
    }
}

static void
free_input(gpointer data)
{
    Input *input = data;

    g_object_unref(input->drag);
    g_object_unref(input->pinch);
    g_free(input);
}

void
weft_timeline_pointer_attach(WeftCanvas *canvas)
{
    Input *input = g_new(Input, 1);

    *input =
        (Input){canvas, weft_canvas_get_session(canvas), gtk_gesture_drag_new(GTK_WIDGET(canvas)),
                gtk_gesture_zoom_new(GTK_WIDGET(canvas))};
    g_object_set_data_full(G_OBJECT(canvas), "weft-timeline-pointer", input, free_input);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(input->drag), 0);
    g_signal_connect_swapped(canvas, "scroll-event", G_CALLBACK(on_scroll), input);
    g_signal_connect_swapped(canvas, "motion-notify-event", G_CALLBACK(on_motion), input);
    g_signal_connect_swapped(canvas, "button-press-event", G_CALLBACK(on_button_press), input);
    g_signal_connect_swapped(input->drag, "drag-begin", G_CALLBACK(on_drag_begin), input);
    g_signal_connect_swapped(input->drag, "drag-update", G_CALLBACK(on_drag_update), input);
    g_signal_connect_swapped(input->drag, "drag-end", G_CALLBACK(on_drag_end), input);
    g_signal_connect_swapped(input->pinch, "begin", G_CALLBACK(on_pinch_begin), input);
    g_signal_connect_swapped(input->pinch, "scale-changed", G_CALLBACK(on_pinch), input);
}
