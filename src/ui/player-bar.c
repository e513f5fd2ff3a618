#include "config.h"

#include "ui/player-bar.h"

#include "layout/caption.h"
#include "layout/tempo.h"
#include "layout/units.h"
#include "ui/player.h"

#include <glib/gi18n.h>

struct _WeftPlayerBar {
    GtkBox parent;
    GtkWidget *play_button;
    GtkImage *play_icon;
    GtkLabel *time_label;

    GtkRange *scrubber;
    GtkLabel *speed_label;
    GtkWidget *view_controls;
    GtkWidget *filter_button;
    GtkLabel *filter_label;
    GtkLabel *range_label;
    WeftSession *session;
    guint tick;
};

G_DEFINE_TYPE(WeftPlayerBar, weft_player_bar, GTK_TYPE_BOX)

static gboolean
on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    weft_player_tick(WEFT_PLAYER_BAR(widget)->session, gdk_frame_clock_get_frame_time(clock));
    return G_SOURCE_CONTINUE;
}

static void
update_playing(WeftPlayerBar *bar)
{
    const int direction = weft_session_get_direction(bar->session);

    gtk_image_set_from_icon_name(bar->play_icon,
                                 direction != 0 ? "media-playback-pause-symbolic"
                                                : "media-playback-start-symbolic",
                                 GTK_ICON_SIZE_BUTTON);
    gtk_widget_set_tooltip_text(bar->play_button,
                                direction != 0 ? _("Pause (Space)")
                                               : _("Play the selected or visible range (Space)"));
    if (bar->tick)
        gtk_widget_remove_tick_callback(GTK_WIDGET(bar), bar->tick);
    bar->tick = direction ? gtk_widget_add_tick_callback(GTK_WIDGET(bar), on_frame, NULL, NULL) : 0;
}

static void
update_time(WeftPlayerBar *bar)
{
    const WeftSettings *settings = weft_session_get_settings(bar->session);
    double from_s;
    double to_s;

    weft_settings_get_summed_range(settings, &from_s, &to_s);

    g_autofree char *text = weft_units_dup_time(
        settings->playhead_s, MAX(to_s, settings->playhead_s), weft_tempo_get_resolution(settings));
    gtk_label_set_text(bar->time_label, text);
    gtk_range_set_value(bar->scrubber,
                        to_s > from_s ? (settings->playhead_s - from_s) / (to_s - from_s) : 0);
}

static gboolean
scrub(WeftPlayerBar *bar, GtkScrollType type, double share)
{
    double from_s;
    double to_s;

    weft_settings_get_summed_range(weft_session_get_settings(bar->session), &from_s, &to_s);
    weft_session_pause(bar->session);
    weft_session_set_playhead(bar->session, from_s + (to_s - from_s) * CLAMP(share, 0, 1));
    return GDK_EVENT_STOP;
}

static void
update_speed(WeftPlayerBar *bar)
{
    const WeftSettings *settings = weft_session_get_settings(bar->session);
    g_autofree char *speed = g_strdup_printf(settings->speed < 1 ? "1/%.3g×" : "%.3g×",
                                             MAX(settings->speed, 1 / settings->speed));
    /* Translators: after a speed, as in "2× events". */
    g_autofree char *text =
        g_strdup_printf(settings->pace == WEFT_PACE_EVENTS ? _("%s events") : "%s", speed);

    gtk_label_set_text(bar->speed_label, text);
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
    if (changes & (WEFT_CHANGE_RANGE | WEFT_CHANGE_SELECTED_RANGE | WEFT_CHANGE_PLAYHEAD))
        update_time(bar);
    if (changes & WEFT_CHANGE_RANGE)
        update_range(bar);
    if (changes & WEFT_CHANGE_FILTER)
        update_filter(bar);
    if (changes & WEFT_CHANGE_PLAYER)
        update_speed(bar);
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
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, scrubber);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, speed_label);
    gtk_widget_class_bind_template_child(widget_class, WeftPlayerBar, view_controls);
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
    g_signal_connect_swapped(bar->scrubber, "change-value", G_CALLBACK(scrub), bar);
    atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(bar->scrubber)), _("Playhead"));
    gtk_widget_set_visible(bar->view_controls, weft_session_get_leader(session) == session);
    update_playing(bar);
}
