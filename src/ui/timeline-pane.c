#include "config.h"

#include "ui/timeline-pane.h"

#include <math.h>

#define ZOOM_PER_CLICK 1.4
#define ROW_ZOOM_PER_CLICK 1.25
#define PAN_PER_CLICK 0.1
/* In pixels: how near a press must be to grab the playhead, and how far it may move and still be
 * a click. */
#define GRAB_DISTANCE 5.0
#define CLICK_DISTANCE 4.0

enum {
    MIN_WIDTH = 360,
    MIN_HEIGHT = 150,
};

typedef enum {
    DRAG_CLICK, /* So far. */
    DRAG_PAN,
    DRAG_PLAYHEAD,
} DragKind;

struct _WeftTimelinePane {
    GtkGrid parent;
    WeftSession *session;
    WeftCanvas *canvas;
    GtkWidget *row_scrollbar;
    GtkAdjustment *rows;
    GtkGesture *drag;
    GtkGesture *pinch;
    DragKind drag_kind;
    WeftPoint dragged; /* What has been panned of the drag. */
    double pinched;
};

G_DEFINE_TYPE(WeftTimelinePane, weft_timeline_pane, GTK_TYPE_GRID)

static double
to_seconds(WeftTimelinePane *pane, double x)
{
    WeftTimeAxis axis = weft_canvas_get_axis(pane->canvas);

    return axis.area.width > 0 ? weft_time_axis_to_seconds(
                                     &axis, CLAMP(x, axis.area.x, axis.area.x + axis.area.width))
                               : axis.from_s;
}

static gboolean
grabs_playhead(WeftTimelinePane *pane, WeftPoint point)
{
    WeftTimeAxis axis = weft_canvas_get_axis(pane->canvas);
    double x = weft_time_axis_to_x(&axis, weft_session_get_settings(pane->session)->playhead_s);

    return point.y < axis.area.y || fabs(point.x - x) <= GRAB_DISTANCE;
}

static void
set_cursor(WeftTimelinePane *pane, const char *name)
{
    GtkWidget *canvas = GTK_WIDGET(pane->canvas);
    g_autoptr(GdkCursor) cursor =
        name ? gdk_cursor_new_from_name(gtk_widget_get_display(canvas), name) : NULL;

    gdk_window_set_cursor(gtk_widget_get_window(canvas), cursor);
}

static void
zoom_rows(WeftTimelinePane *pane, double factor, double y)
{
    const WeftSettings *settings = weft_session_get_settings(pane->session);
    const WeftBox area = weft_canvas_get_axis(pane->canvas).area;
    double share = CLAMP((y - area.y) / MAX(area.height, 1), 0, 1);
    double n_visible = MAX(settings->n_visible_rows / factor, 1);

    weft_session_set_rows(pane->session,
                          settings->first_row + (settings->n_visible_rows - n_visible) * share,
                          n_visible);
}

static void
scroll_rows(WeftTimelinePane *pane, double share)
{
    const WeftSettings *settings = weft_session_get_settings(pane->session);

    weft_session_set_rows(pane->session, settings->first_row + settings->n_visible_rows * share,
                          settings->n_visible_rows);
}

static WeftPoint
get_scroll(const GdkEventScroll *event)
{
    switch (event->direction) {
    case GDK_SCROLL_UP:
        return (WeftPoint){0, -1};
    case GDK_SCROLL_DOWN:
        return (WeftPoint){0, 1};
    case GDK_SCROLL_LEFT:
        return (WeftPoint){-1, 0};
    case GDK_SCROLL_RIGHT:
        return (WeftPoint){1, 0};
    default:
        return (WeftPoint){event->delta_x, event->delta_y};
    }
}

static gboolean
on_scroll(WeftTimelinePane *pane, GdkEventScroll *event)
{
    const WeftPoint scroll = get_scroll(event);

    if (event->state & GDK_CONTROL_MASK)
        zoom_rows(pane, pow(ROW_ZOOM_PER_CLICK, -scroll.y), event->y);
    else if (event->state & GDK_SHIFT_MASK || fabs(scroll.x) > fabs(scroll.y))
        weft_session_pan(pane->session, (scroll.x + scroll.y) * PAN_PER_CLICK);
    else if (event->x < weft_canvas_get_axis(pane->canvas).area.x)
        scroll_rows(pane, scroll.y * PAN_PER_CLICK);
    else
        weft_session_zoom(pane->session, pow(ZOOM_PER_CLICK, -scroll.y),
                          to_seconds(pane, event->x));
    return GDK_EVENT_STOP;
}

static gboolean
on_motion(WeftTimelinePane *pane, GdkEventMotion *event)
{
    if (!gtk_gesture_is_active(pane->drag))
        set_cursor(pane,
                   grabs_playhead(pane, (WeftPoint){event->x, event->y}) ? "ew-resize" : NULL);
    return GDK_EVENT_PROPAGATE;
}

static void
on_drag_begin(WeftTimelinePane *pane, double x, double y)
{
    pane->dragged = (WeftPoint){0, 0};
    pane->drag_kind = grabs_playhead(pane, (WeftPoint){x, y}) ? DRAG_PLAYHEAD : DRAG_CLICK;
    if (pane->drag_kind == DRAG_PLAYHEAD) {
        weft_session_set_playing(pane->session, FALSE);
        weft_session_set_playhead(pane->session, to_seconds(pane, x));
    }
}

static double
get_drag_start(WeftTimelinePane *pane)
{
    double x = 0;

    gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(pane->drag), &x, NULL);
    return x;
}

static void
on_drag_update(WeftTimelinePane *pane, double dx, double dy)
{
    const WeftBox area = weft_canvas_get_axis(pane->canvas).area;

    if (pane->drag_kind == DRAG_CLICK && hypot(dx, dy) > CLICK_DISTANCE) {
        pane->drag_kind = DRAG_PAN;
        set_cursor(pane, "grabbing");
    }
    if (pane->drag_kind == DRAG_PLAYHEAD) {
        weft_session_set_playhead(pane->session, to_seconds(pane, get_drag_start(pane) + dx));
    } else if (pane->drag_kind == DRAG_PAN && area.width > 0) {
        weft_session_pan(pane->session, (pane->dragged.x - dx) / area.width);
        scroll_rows(pane, (pane->dragged.y - dy) / area.height);
        pane->dragged = (WeftPoint){dx, dy};
    }
}

static void
on_drag_end(WeftTimelinePane *pane, double dx, double dy)
{
    on_drag_update(pane, dx, dy);
    if (pane->drag_kind == DRAG_CLICK &&
        get_drag_start(pane) >= weft_canvas_get_axis(pane->canvas).area.x)
        weft_session_set_playhead(pane->session, to_seconds(pane, get_drag_start(pane)));
    set_cursor(pane, NULL);
}

static void
on_pinch_begin(WeftTimelinePane *pane)
{
    pane->pinched = 1;
}

static void
on_pinch(WeftTimelinePane *pane, double scale)
{
    WeftPoint centre;

    if (scale > 0 && gtk_gesture_get_bounding_box_center(pane->pinch, &centre.x, &centre.y)) {
        weft_session_zoom(pane->session, scale / pane->pinched, to_seconds(pane, centre.x));
        pane->pinched = scale;
    }
}

static void
on_scrollbar_moved(WeftTimelinePane *pane)
{
    weft_session_set_rows(pane->session, gtk_adjustment_get_value(pane->rows),
                          weft_session_get_settings(pane->session)->n_visible_rows);
}

static void
update_scrollbar(WeftTimelinePane *pane)
{
    const WeftSettings *settings = weft_session_get_settings(pane->session);
    const guint n_rows = weft_session_count_rows(pane->session);

    g_signal_handlers_block_matched(pane->rows, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, pane);
    gtk_adjustment_configure(pane->rows, settings->first_row, 0, n_rows, 1,
                             settings->n_visible_rows, settings->n_visible_rows);
    g_signal_handlers_unblock_matched(pane->rows, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, pane);
    gtk_widget_set_visible(pane->row_scrollbar, settings->n_visible_rows < n_rows);
}

static void
dispose(GObject *object)
{
    WeftTimelinePane *pane = WEFT_TIMELINE_PANE(object);

    if (pane->session)
        g_signal_handlers_disconnect_by_data(pane->session, pane);
    g_clear_object(&pane->drag);
    g_clear_object(&pane->pinch);
    g_clear_object(&pane->session);
    G_OBJECT_CLASS(weft_timeline_pane_parent_class)->dispose(object);
}

static void
weft_timeline_pane_class_init(WeftTimelinePaneClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void
weft_timeline_pane_init(WeftTimelinePane *pane)
{
    GtkWidget *canvas =
        g_object_new(WEFT_TYPE_CANVAS, "visible", TRUE, "expand", TRUE, "width-request", MIN_WIDTH,
                     "height-request", MIN_HEIGHT, NULL);

    pane->canvas = WEFT_CANVAS(canvas);
    pane->row_scrollbar = gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, NULL);
    pane->rows = gtk_range_get_adjustment(GTK_RANGE(pane->row_scrollbar));
    gtk_grid_attach(GTK_GRID(pane), canvas, 0, 0, 1, 1);
    gtk_grid_attach(GTK_GRID(pane), pane->row_scrollbar, 1, 0, 1, 1);
    g_signal_connect_swapped(pane->rows, "value-changed", G_CALLBACK(on_scrollbar_moved), pane);

    gtk_widget_add_events(canvas, GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK |
                                      GDK_POINTER_MOTION_MASK | GDK_BUTTON_PRESS_MASK |
                                      GDK_BUTTON_RELEASE_MASK | GDK_TOUCHPAD_GESTURE_MASK);
    g_signal_connect_swapped(canvas, "scroll-event", G_CALLBACK(on_scroll), pane);
    g_signal_connect_swapped(canvas, "motion-notify-event", G_CALLBACK(on_motion), pane);

    pane->drag = gtk_gesture_drag_new(canvas);
    g_signal_connect_swapped(pane->drag, "drag-begin", G_CALLBACK(on_drag_begin), pane);
    g_signal_connect_swapped(pane->drag, "drag-update", G_CALLBACK(on_drag_update), pane);
    g_signal_connect_swapped(pane->drag, "drag-end", G_CALLBACK(on_drag_end), pane);
    pane->pinch = gtk_gesture_zoom_new(canvas);
    g_signal_connect_swapped(pane->pinch, "begin", G_CALLBACK(on_pinch_begin), pane);
    g_signal_connect_swapped(pane->pinch, "scale-changed", G_CALLBACK(on_pinch), pane);
}

void
weft_timeline_pane_bind(WeftTimelinePane *pane, WeftSession *session)
{
    pane->session = g_object_ref(session);
    weft_canvas_bind(pane->canvas, &weft_timeline_view, session);
    g_signal_connect_swapped(session, "range-changed", G_CALLBACK(update_scrollbar), pane);
}

WeftCanvas *
weft_timeline_pane_get_canvas(WeftTimelinePane *pane)
{
    return pane->canvas;
}
