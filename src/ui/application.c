#include "config.h"

#include "ui/application.h"

#include "command/excerpt-options.h"
#include "command/guest.h"
#include "trace/text.h"
#include "ui/job.h"
#include "ui/preferences.h"
#include "ui/resources.h"
#include "ui/shortcuts.h"
#include "ui/window.h"

#include <glib/gi18n.h>

enum {
    GO_ON = -1,
    EXIT_USAGE = 2,
};

#define WEFT_TYPE_APPLICATION (weft_application_get_type())
G_DECLARE_FINAL_TYPE(WeftApplication, weft_application, WEFT, APPLICATION, GtkApplication)

struct _WeftApplication {
    GtkApplication parent;
    char *schema_folder;
    char *saved_view; /* These three are from the command line. */
    WeftExcerptOptions part;
    WeftExcerpt excerpt;
    GSettings *desktop;
    gboolean is_dark_by_gtk;
};

G_DEFINE_TYPE(WeftApplication, weft_application, GTK_TYPE_APPLICATION)

static void
show_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    /* Translators: say here who or what made the translation. */
    const char *translators = _("translator-credits");

    gtk_show_about_dialog(gtk_application_get_active_window(application), "program-name", "Weft",
                          "version", PACKAGE_VERSION, "comments",
                          _("See why a parallel program is slow"), "license-type",
                          GTK_LICENSE_MIT_X11, "logo-icon-name", WEFT_APPLICATION_ID,
                          "translator-credits", translators, NULL);
}

static void
new_window(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    g_application_activate(application);
}

static void
quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    for (GList *window = gtk_application_get_windows(application); window; window = window->next)
        gtk_window_close(window->data);
}

static void
update_theme(WeftApplication *application)
{
    g_autoptr(GVariant) state =
        g_action_group_get_action_state(G_ACTION_GROUP(application), "theme");
    g_autofree char *scheme =
        application->desktop ? g_settings_get_string(application->desktop, "color-scheme") : NULL;
    const char *theme = g_variant_get_string(state, NULL);
    const gboolean is_dark =
        g_str_equal(theme, "system")
            ? application->is_dark_by_gtk || g_strcmp0(scheme, "prefer-dark") == 0
            : g_str_equal(theme, "dark");

    g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", is_dark, NULL);
}

static void
update_type(GtkApplication *application)
{
    g_autoptr(GVariant) state =
        g_action_group_get_action_state(G_ACTION_GROUP(application), "large-type");

    for (GList *window = gtk_application_get_windows(application); window; window = window->next)
        (g_variant_get_boolean(state) ? gtk_style_context_add_class
                                      : gtk_style_context_remove_class)(
            gtk_widget_get_style_context(window->data), WEFT_LARGE_TYPE_CLASS);
}

static void
startup(GApplication *base)
{
    static const GActionEntry actions[] = {
        {.name = "about", .activate = show_about},
        {.name = "new-window", .activate = new_window},
        {.name = "quit", .activate = quit},
        {.name = "theme", .parameter_type = "s", .state = "'system'"},
        {.name = "large-type", .state = "false"},
    };
    WeftApplication *application = WEFT_APPLICATION(base);
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();

    G_APPLICATION_CLASS(weft_application_parent_class)->startup(base);
    g_action_map_add_action_entries(G_ACTION_MAP(base), actions, G_N_ELEMENTS(actions), base);
    weft_shortcuts_install(GTK_APPLICATION(base));
    gtk_css_provider_load_from_resource(style, WEFT_RESOURCE_PATH "/style.css");
    gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_window_set_default_icon_name(WEFT_APPLICATION_ID);

    weft_preferences_open(application->schema_folder);
    weft_preferences_keep_action(g_action_map_lookup_action(G_ACTION_MAP(base), "theme"));
    weft_preferences_keep_action(g_action_map_lookup_action(G_ACTION_MAP(base), "large-type"));
    g_object_get(gtk_settings_get_default(), "gtk-application-prefer-dark-theme",
                 &application->is_dark_by_gtk, NULL);
    application->desktop = weft_preferences_new_desktop();
    if (application->desktop)
        g_signal_connect_swapped(application->desktop, "changed::color-scheme",
                                 G_CALLBACK(update_theme), base);
    g_signal_connect_swapped(g_action_map_lookup_action(G_ACTION_MAP(base), "theme"),
                             "notify::state", G_CALLBACK(update_theme), base);
    g_signal_connect_swapped(g_action_map_lookup_action(G_ACTION_MAP(base), "large-type"),
                             "notify::state", G_CALLBACK(update_type), base);
    g_signal_connect_after(base, "window-added", G_CALLBACK(update_type), NULL);
    update_theme(application);
}

static void
shut_down(GApplication *base)
{
    weft_job_wait_for_all();
    weft_preferences_close();
    G_APPLICATION_CLASS(weft_application_parent_class)->shutdown(base);
}

static void
activate(GApplication *base)
{
    gtk_window_present(GTK_WINDOW(weft_window_new(GTK_APPLICATION(base))));
}

static void
open_files(GApplication *base, GFile **files, int n_files, const char *hint)
{
    for (int i = 0; i < n_files; i++) {
        WeftWindow *window = weft_window_new(GTK_APPLICATION(base));
        g_autofree char *path = g_file_get_path(files[i]);
        g_autofree char *uri = g_file_get_uri(files[i]);

        weft_window_open_excerpt(window, path ? path : uri, &WEFT_APPLICATION(base)->excerpt);
        if (WEFT_APPLICATION(base)->saved_view)
            weft_window_open_view(window, WEFT_APPLICATION(base)->saved_view);
        gtk_window_present(GTK_WINDOW(window));
    }
}

static int
handle_local_options(GApplication *base, GVariantDict *options)
{
    WeftApplication *application = WEFT_APPLICATION(base);
    g_autoptr(GError) error = NULL;

    if (weft_guest_settle(&error) &&
        weft_excerpt_options_parse(&application->part, &application->excerpt, &error))
        return GO_ON;

    g_autofree char *text = weft_text_dup_printable(error->message);
    g_printerr("weft: %s\n", text);
    return EXIT_USAGE;
}

static void
finalize(GObject *object)
{
    WeftApplication *application = WEFT_APPLICATION(object);

    g_free(application->schema_folder);
    g_free(application->saved_view);
    weft_excerpt_options_clear(&application->part);
    g_clear_object(&application->desktop);
    G_OBJECT_CLASS(weft_application_parent_class)->finalize(object);
}

static void
weft_application_class_init(WeftApplicationClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_APPLICATION_CLASS(class)->startup = startup;
    G_APPLICATION_CLASS(class)->shutdown = shut_down;
    G_APPLICATION_CLASS(class)->activate = activate;
    G_APPLICATION_CLASS(class)->handle_local_options = handle_local_options;
    G_APPLICATION_CLASS(class)->open = open_files;
}

static void
weft_application_init(WeftApplication *application)
{
    const GOptionEntry options[] = {
        {"settings", 0, 0, G_OPTION_ARG_FILENAME, &application->saved_view,
         _("A saved view to show the trace in"), _("FILE")},
        WEFT_EXCERPT_ENTRIES(&application->part),
        {0},
    };

    application->excerpt = WEFT_WHOLE_RUN;
    g_application_add_main_option_entries(G_APPLICATION(application), options);
}

GtkApplication *
weft_application_new(const char *schema_folder)
{
    weft_register_resource();

    WeftApplication *application =
        g_object_new(WEFT_TYPE_APPLICATION, "application-id", WEFT_APPLICATION_ID, "flags",
                     G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
    application->schema_folder = g_strdup(schema_folder);
    return GTK_APPLICATION(application);
}
