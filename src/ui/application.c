#include "config.h"

#include "ui/application.h"

#include "ui/resources.h"
#include "ui/window.h"

#include <glib/gi18n.h>

static void
show_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    gtk_show_about_dialog(gtk_application_get_active_window(application), "program-name", "Weft",
                          "version", PACKAGE_VERSION, "comments",
                          _("See why a parallel program is slow"), "license-type",
                          GTK_LICENSE_MIT_X11, "logo-icon-name", WEFT_APPLICATION_ID, NULL);
}

static void
on_startup(GtkApplication *application)
{
    static const GActionEntry actions[] = {{.name = "about", .activate = show_about}};
    static const struct {
        const char *action;
        const char *keys[6];
    } shortcuts[] = {
        {"win.open", {"<Primary>o"}},
        {"win.export", {"<Primary>e"}},
        {"win.cancel", {"Escape"}},
        {"win.close", {"<Primary>w", "<Primary>q"}},
        {"session.play", {"space"}},
        {"session.rewind", {"Home"}},
        {"session.zoom-in", {"plus", "equal", "KP_Add", "<Primary>plus", "<Primary>equal"}},
        {"session.zoom-out", {"minus", "KP_Subtract", "<Primary>minus"}},
        {"session.zoom-all", {"0", "<Primary>0"}},
        {"session.pan-left", {"Left"}},
        {"session.pan-right", {"Right"}},
    };
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();

    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
    gtk_css_provider_load_from_resource(style, WEFT_RESOURCE_PATH "/style.css");
    gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_window_set_default_icon_name(WEFT_APPLICATION_ID);
}

static void
on_activate(GtkApplication *application)
{
    gtk_window_present(GTK_WINDOW(weft_window_new(application)));
}

static void
on_open(GtkApplication *application, GFile **files, int n_files)
{
    for (int i = 0; i < n_files; i++) {
        WeftWindow *window = weft_window_new(application);
        g_autofree char *path = g_file_get_path(files[i]);
        g_autofree char *uri = g_file_get_uri(files[i]);

        weft_window_open(window, path ? path : uri);
        gtk_window_present(GTK_WINDOW(window));
    }
}

GtkApplication *
weft_application_new(void)
{
    weft_register_resource();

    GtkApplication *application = gtk_application_new(
        WEFT_APPLICATION_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE);
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
    return application;
}
