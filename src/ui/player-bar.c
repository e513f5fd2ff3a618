#include "config.h"

#include "ui/player-bar.h"

#include "layout/caption.h"
#include "layout/units.h"

#include <glib/gi18n.h>

/* The time is given to this share of the visible range. */
#define TIME_RESOLUTION 1e-3

enum {
    HINT_SECONDS = 4,
};

struct _WeftPlayerBar {
    GtkBox parent;
    GtkWidget *play_button;
    GtkImage *play_icon;
    GtkLabel *time_label;
    GtkLabel *hint_label;
    GtkWidget *filter_button;
    GtkLabel *filter_label;
    GtkLabel *range_label;
    WeftSession *session;
    guint hint_source;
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
}

static void
update_filter(WeftPlayerBar *bar)
{
    g_autofree char *text = weft_caption_dup_filter(
        weft_session_get_model(bar->session), &weft_session_get_settings(bar->session)->filter);

    gtk_label_set_text(bar->filter_label, text);
    gtk_widget_set_visible(bar->filter_button, text != NULL);
}

static void
on_changed(WeftPlayerBar *bar, WeftChange changes)
{
    if (changes & (WEFT_CHANGE_RANGE | WEFT_CHANGE_PLAYHEAD))
        update_time(bar);
    if (changes & WEFT_CHANGE_RANGE)
        update_range(bar);
    if (changes & WEFT_CHANGE_FILTER)
        update_filter(bar);
    if (changes & (WEFT_CHANGE_FILTER | WEFT_CHANGE_QUERY))
        gtk_label_set_text(bar->hint_label, "");
}

static gboolean
clear_hint(gpointer data)
{
    WeftPlayerBar *bar = data;

    gtk_label_set_text(bar->hint_label, "");
    bar->hint_source = 0;
    return G_SOURCE_REMOVE;
}

static void
show_hint(WeftPlayerBar *bar, const char *sentence)
{
    if (bar->hint_source)
        g_source_remove(bar->hint_source);
    gtk_label_set_text(bar->hint_label, sentence);
    bar->hint_source = g_timeout_add_seconds(HINT_SECONDS, clear_hint, bar);
}

static void
dispose(GObject *object)
{
    WeftPlayerBar *bar = WEFT_PLAYER_BAR(object);

    if (bar->session)
        g_signal_handlers_disconnect_by_data(bar->session, bar);
    if (bar->hint_source)
        g_source_remove(bar->hint_source);
    bar->hint_source = 0;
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
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, hint_label);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, filter_button);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, filter_label);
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
    g_signal_connect_swapped(session, "changed", G_CALLBACK(on_changed), bar);
    g_signal_connect_swapped(session, "hint", G_CALLBACK(show_hint), bar);
    update_playing(bar);
}
