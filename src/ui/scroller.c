#include "config.h"

#include "ui/scroller.h"

#include <glib/gi18n.h>

#define PIXELS_PER_CLICK 60.0
#define PAGE_SHARE 0.9

static gboolean
can_scroll(WeftCanvas *canvas)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);

    return scene && weft_canvas_get_view(canvas)->scroll_offset &&
           scene->scroll.n_visible < scene->n_rows;
}

static double
limit(WeftCanvas *canvas, double first)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);

    return CLAMP(first, 0, scene->n_rows - scene->scroll.n_visible);
}

static gboolean
move_to(WeftCanvas *canvas, double first)
{
    if (!can_scroll(canvas))
        return FALSE;

    g_auto(WeftSettings) settings = weft_session_copy_settings(weft_canvas_get_session(canvas));
    weft_view_get_scroll(weft_canvas_get_view(canvas), &settings)->first = limit(canvas, first);
    weft_session_apply(weft_canvas_get_session(canvas), &settings);
    return TRUE;
}

gboolean
weft_scroller_move_by(WeftCanvas *canvas, double rows)
{
    WeftSettings settings = *weft_session_get_settings(weft_canvas_get_session(canvas));

    return can_scroll(canvas) &&
           move_to(
               canvas,
               limit(canvas, weft_view_get_scroll(weft_canvas_get_view(canvas), &settings)->first) +
                   rows);
}

WeftPoint
weft_scroller_read_event(const GdkEventScroll *event)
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

gboolean
weft_scroller_turn_wheel(WeftCanvas *canvas, double clicks)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);

    return can_scroll(canvas) &&
           weft_scroller_move_by(canvas, clicks * PIXELS_PER_CLICK * scene->scroll.n_visible /
                                             scene->rows_area.height);
}

gboolean
weft_scroller_press_key(WeftCanvas *canvas, const GdkEventKey *event)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);
    const gboolean has_control = (event->state & GDK_CONTROL_MASK) != 0;

    if (!can_scroll(canvas))
        return FALSE;
    if (!has_control && (event->keyval == GDK_KEY_Page_Up || event->keyval == GDK_KEY_Page_Down))
        return weft_scroller_move_by(
            canvas, scene->scroll.n_visible *
                        (event->keyval == GDK_KEY_Page_Up ? -PAGE_SHARE : PAGE_SHARE));
    if (has_control && (event->keyval == GDK_KEY_Home || event->keyval == GDK_KEY_End))
        return move_to(canvas, event->keyval == GDK_KEY_Home ? 0 : scene->n_rows);
    return FALSE;
}

static gboolean
on_bar_moved(WeftCanvas *canvas, GtkScrollType type, double value)
{
    move_to(canvas, value);
    return GDK_EVENT_PROPAGATE;
}

static void
update_bar(WeftCanvas *canvas, GtkRange *bar)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);

    if (!weft_canvas_is_behind(canvas))
        gtk_adjustment_configure(gtk_range_get_adjustment(bar), scene->scroll.first, 0,
                                 scene->n_rows, 1, scene->scroll.n_visible,
                                 scene->scroll.n_visible);
    gtk_widget_set_visible(GTK_WIDGET(bar), can_scroll(canvas));
}

GtkWidget *
weft_scroller_wrap(WeftCanvas *canvas)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *bar = gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, NULL);

    atk_object_set_name(gtk_widget_get_accessible(bar), _("Rows"));
    gtk_container_add(GTK_CONTAINER(box), GTK_WIDGET(canvas));
    gtk_container_add(GTK_CONTAINER(box), bar);
    g_signal_connect_object(bar, "change-value", G_CALLBACK(on_bar_moved), canvas,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(canvas, "painted", G_CALLBACK(update_bar), bar, 0);
    gtk_widget_set_vexpand(box, TRUE);
    gtk_widget_show(box);
    return box;
}
