#include "config.h"

#include "ui/toast.h"

#define TIMER_KEY "weft-toast-timer"

enum {
    SHOWN_SECONDS = 4,
    MARGIN = 30,
};

static void
stop_timer(gpointer timer)
{
    g_source_destroy(timer);
    g_source_unref(timer);
}

static gboolean
hide(gpointer label)
{
    gtk_widget_hide(label);
    gtk_label_set_text(label, "");
    return G_SOURCE_REMOVE;
}

static void
show(GtkLabel *label, const char *sentence)
{
    GSource *timer = g_timeout_source_new_seconds(SHOWN_SECONDS);

    gtk_label_set_text(label, sentence);
    gtk_widget_show(GTK_WIDGET(label));
    g_source_set_callback(timer, hide, label, NULL);
    g_source_attach(timer, NULL);
    g_object_set_data_full(G_OBJECT(label), TIMER_KEY, timer, stop_timer);
}

/* A complaint about what was typed is over once that is taken. */
static void
on_changed(GtkLabel *label, WeftChange changes)
{
    if (changes & (WEFT_CHANGE_FILTER | WEFT_CHANGE_QUERY))
        hide(label);
}

GtkWidget *
weft_toast_wrap(GtkWidget *child, WeftSession *session)
{
    GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "visible", TRUE, "child", child, NULL);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_END, "margin",
                     MARGIN, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

    gtk_style_context_add_class(gtk_widget_get_style_context(label), "toast");
    atk_object_set_role(gtk_widget_get_accessible(label), ATK_ROLE_NOTIFICATION);
    gtk_overlay_add_overlay(overlay, label);
    gtk_overlay_set_overlay_pass_through(overlay, label, TRUE);
    g_signal_connect_object(session, "hint", G_CALLBACK(show), label, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), label, G_CONNECT_SWAPPED);
    return GTK_WIDGET(overlay);
}
