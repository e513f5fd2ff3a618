#include "config.h"

#include "ui/player-bar.h"

#include "layout/units.h"

#include <glib/gi18n.h>

/* The time is given to this share of the visible range. */
#define TIME_RESOLUTION 1e-3

struct _WeftPlayerBar {
    GtkBox parent;
    GtkWidget *play_button;
    GtkImage *play_icon;
    GtkLabel *time_label;
    GtkLabel *range_label;
    WeftSession *session;
    guint tick;
    gint64 last_frame_us;
};

G_DEFINE_TYPE(WeftPlayerBar, weft_player_bar, GTK_TYPE_BOX)

static gboolean
on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    WeftPlayerBar *bar = WEFT_PLAYER_BAR(widget);
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    gint64 elapsed = bar->last_frame_us ? now - bar->last_frame_us : 0;

    bar->last_frame_us = now;
    weft_session_advance(bar->session, (double)elapsed / G_USEC_PER_SEC);
    return G_SOURCE_CONTINUE;
}

static void
update_playing(WeftPlayerBar *bar)
{
    gboolean is_playing = weft_session_is_playing(bar->session);

    gtk_image_set_from_icon_name(bar->play_icon,
                                 is_playing ? "media-playback-pause-symbolic"
                                            : "media-playback-start-symbolic",
                                 GTK_ICON_SIZE_BUTTON);
    gtk_widget_set_tooltip_text(bar->play_button, is_playing ? _("Pause (Space)")
                                                             : _("Play the visible range (Space)"));
    if (bar->tick)
        gtk_widget_remove_tick_callback(GTK_WIDGET(bar), bar->tick);
    bar->last_frame_us = 0;
    bar->tick =
        is_playing ? gtk_widget_add_tick_callback(GTK_WIDGET(bar), on_frame, NULL, NULL) : 0;
}

static void
update_time(WeftPlayerBar *bar)
{
    const WeftSettings *settings = weft_session_get_settings(bar->session);
    g_autofree char *text =
        weft_units_dup_time(settings->playhead_s, MAX(settings->to_s, settings->playhead_s),
                            (settings->to_s - settings->from_s) * TIME_RESOLUTION);

    gtk_label_set_text(bar->time_label, text);
}

static void
update_range(WeftPlayerBar *bar)
{
    const WeftSettings *settings = weft_session_get_settings(bar->session);
    g_autofree char *range = weft_units_dup_duration(settings->to_s - settings->from_s);
    g_autofree char *text = g_strdup_printf(_("%s in view"), range);

    gtk_label_set_text(bar->range_label, text);
    update_time(bar);
}

static void
dispose(GObject *object)
{
    WeftPlayerBar *bar = WEFT_PLAYER_BAR(object);

    if (bar->session)
        g_signal_handlers_disconnect_by_data(bar->session, bar);
    g_clear_object(&bar->session);
    G_OBJECT_CLASS(weft_player_bar_parent_class)->dispose(object);
}

static void
weft_player_bar_class_init(WeftPlayerBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, WEFT_RESOURCE_PATH "/player-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, play_button);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, play_icon);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, time_label);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, range_label);
}

static void
weft_player_bar_init(WeftPlayerBar *bar)
{
    gtk_widget_init_template(GTK_WIDGET(bar));
}

void
weft_player_bar_bind(WeftPlayerBar *bar, WeftSession *session)
{
    bar->session = g_object_ref(session);
    g_signal_connect_swapped(session, "playing-changed", G_CALLBACK(update_playing), bar);
    g_signal_connect_swapped(session, "playhead-changed", G_CALLBACK(update_time), bar);
    g_signal_connect_swapped(session, "range-changed", G_CALLBACK(update_range), bar);
    update_playing(bar);
}
