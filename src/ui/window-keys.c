#include "config.h"

#include "ui/window-keys.h"

#include "ui/input/input.h"

static gboolean
on_key_press(GtkWindow *window, GdkEventKey *event, WeftCanvas *timeline)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    const gboolean is_plain = !(event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK));

    if (gtk_window_propagate_key_event(window, event))
        return GDK_EVENT_STOP;
    if (is_plain && event->keyval == GDK_KEY_space && !(event->state & GDK_SHIFT_MASK) &&
        (GTK_IS_BUTTON(focus) || GTK_IS_LIST_BOX_ROW(focus)))
        return gtk_window_activate_focus(window);
    if (!timeline)
        return GDK_EVENT_PROPAGATE;
    if (is_plain && event->keyval == GDK_KEY_Escape && GTK_IS_ENTRY(focus) &&
        gtk_widget_get_mapped(GTK_WIDGET(timeline))) {
        gtk_widget_grab_focus(GTK_WIDGET(timeline));
        return GDK_EVENT_STOP;
    }
    return weft_canvas_get_scene(timeline) && weft_timeline_keys_hold(timeline, event);
}

static gboolean
on_key_release(GtkWindow *window, GdkEventKey *event, WeftCanvas *timeline)
{
    weft_timeline_keys_hold(timeline, event);
    return GDK_EVENT_PROPAGATE;
}

static gboolean
on_focus_out(GtkWindow *window, GdkEvent *event, WeftCanvas *timeline)
{
    weft_timeline_keys_hold(timeline, NULL);
    return GDK_EVENT_PROPAGATE;
}

void
weft_window_keys_attach(GtkWindow *window, WeftCanvas *timeline)
{
    g_signal_connect_object(window, "key-press-event", G_CALLBACK(on_key_press), timeline, 0);
    if (!timeline)
        return;
    g_signal_connect_object(window, "key-release-event", G_CALLBACK(on_key_release), timeline, 0);
    g_signal_connect_object(window, "focus-out-event", G_CALLBACK(on_focus_out), timeline, 0);
}
