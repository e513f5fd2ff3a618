#include "config.h"

#include "ui/window.h"

#include "command/guest.h"
#include "layout/units.h"
#include "trace/loader.h"
#include "trace/text.h"
#include "ui/dialogs.h"
#include "ui/form.h"
#include "ui/outputs.h"
#include "ui/preferences.h"
#include "ui/recent.h"
#include "ui/search-box.h"
#include "ui/session-actions.h"
#include "ui/shortcuts.h"
#include "ui/window-keys.h"

#include <glib/gi18n.h>

/* Of the screen, for a first window. */
#define SCREEN_SHARE 0.94

enum {
    LARGEST_FIRST_WIDTH = 1600,
    LARGEST_FIRST_HEIGHT = 1000,
    /* A window's size does not count its header bar. */
    HEADER_HEIGHT = 48,
};

struct _WeftWindow {
    GtkApplicationWindow parent;
    GtkHeaderBar *header;
    GtkWidget *trace_controls;
    WeftSearchBox *search;
    GtkToggleButton *menu_button;
    WeftNotice *notice;
    GtkStack *pages;
    GtkListBox *recent;
    GtkLabel *loading_label;
    GtkLabel *loading_note;
    GtkProgressBar *progress;
    GtkLabel *failure_label;
    WeftWorkspace *workspace;

    WeftSession *session;
    WeftFinder *finder;
    GActionGroup *session_actions;

    /* Of the load under way, if any: */
    WeftLoader *loader;
    GCancellable *cancellable;
    char *path;
    WeftSavedView *saved_view;
};

G_DEFINE_TYPE(WeftWindow, weft_window, GTK_TYPE_APPLICATION_WINDOW)

static void
enable_action(WeftWindow *window, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), name)), is_enabled);
}

static void
fit_to_totals(WeftWindow *window)
{
    static const char *const event_actions[] = {"search", "tear-off", "fix-clocks", "what-if"};
    const gboolean has_events = !weft_session_get_model(window->session)->has_only_totals;

    gtk_widget_set_visible(GTK_WIDGET(window->search), has_events);
    for (guint i = 0; i < G_N_ELEMENTS(event_actions); i++)
        enable_action(window, event_actions[i], has_events);
}

/* The keys belong to the trace only while it is shown. */
static void
show_page(WeftWindow *window, const char *name)
{
    static const char *const trace_actions[] = {
        "export",   "save-table", "copy-table", "save-view",    "search",     "panel",  "timeline",
        "tear-off", "view",       "compare",    "compare-path", "fix-clocks", "what-if"};
    const gboolean is_trace = g_str_equal(name, "trace");

    gtk_stack_set_visible_child_name(window->pages, name);
    gtk_widget_set_visible(window->trace_controls, is_trace);
    gtk_widget_insert_action_group(GTK_WIDGET(window), "session",
                                   is_trace ? window->session_actions : NULL);
    for (guint i = 0; i < G_N_ELEMENTS(trace_actions); i++)
        enable_action(window, trace_actions[i], is_trace);
    if (is_trace)
        fit_to_totals(window);
    enable_action(window, "cancel", g_str_equal(name, "loading"));
}

static void
show_error(WeftWindow *window, const char *message)
{
    g_autofree char *text = weft_text_dup_printable(message);

    if (window->loader || weft_session_get_model(window->session)) {
        weft_notice_show(window->notice, GTK_MESSAGE_ERROR, text);
        show_page(window, window->loader ? "loading" : "trace");
    } else {
        gtk_label_set_text(window->failure_label, text);
        show_page(window, "failure");
    }
}

static char *
dup_excerpt_subtitle(const WeftModel *model)
{
    g_autofree char *present = weft_units_dup_count(weft_model_count_present_ranks(model));
    g_autofree char *all = weft_units_dup_count(weft_model_count_ranks(model));
    g_autofree char *range =
        weft_units_dup_range(weft_model_to_seconds(model, model->excerpt.start),
                             weft_model_to_seconds(model, model->excerpt.end));

    return g_strdup_printf(_("Only a part: %s of %s ranks, %s"), present, all, range);
}

static char *
dup_subtitle(const WeftModel *model)
{
    const guint32 count = weft_model_count_ranks(model);
    g_autofree char *duration =
        weft_units_dup_duration(weft_model_to_seconds(model, model->duration));
    g_autofree char *events = weft_units_dup_count(model->totals.events);
    g_autofree char *number = weft_units_dup_count(count);
    g_autofree char *size = g_strdup_printf(
        model->n_ranks
            ? ngettext("%s rank, %s, %s events", "%s ranks, %s, %s events", count)
            : ngettext("%s process, %s, %s events", "%s processes, %s, %s events", count),
        number, duration, events);

    if (model->is_excerpt)
        return dup_excerpt_subtitle(model);
    if (model->has_only_totals)
        return g_strdup_printf(_("%s, only totals kept"), size);
    /* Translators: the first part is such as "8 ranks, 3 s, 900 events". */
    return model->are_times_reconstructed ? g_strdup_printf(_("%s, times reconstructed"), size)
                                          : g_steal_pointer(&size);
}

static void
show_trace(WeftWindow *window, WeftTrace *trace, const char *path, const WeftSavedView *saved)
{
    const WeftModel *model = weft_trace_get_model(trace);
    g_autofree char *subtitle = dup_subtitle(model);
    g_autofree char *description =
        g_strdup_printf("%s: %s", weft_model_get_name(model, model->title), subtitle);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    weft_session_set_trace(window->session, trace, path);
    gtk_window_set_title(GTK_WINDOW(window), weft_model_get_name(model, model->title));
    gtk_header_bar_set_subtitle(window->header, subtitle);
    show_page(window, "trace");
    weft_workspace_show_view(window->workspace, &weft_timeline_view);
    if (saved)
        weft_outputs_apply_view(GTK_APPLICATION_WINDOW(window), saved, warnings);
    for (guint i = 0; i < model->warnings->len; i++)
        g_ptr_array_add(warnings, g_strdup(model->warnings->pdata[i]));
    weft_notice_show_warnings(window->notice, warnings);
    weft_recent_add(path, description);
}

static void
stop_loading(WeftWindow *window)
{
    if (window->loader) {
        g_signal_handlers_disconnect_by_data(window->loader, window->progress);
        g_signal_handlers_disconnect_by_data(window->loader, window->loading_note);
    }
    g_cancellable_cancel(window->cancellable);
    g_clear_object(&window->cancellable);
    g_clear_object(&window->loader);
    g_clear_pointer(&window->path, g_free);
    g_clear_pointer(&window->saved_view, weft_saved_view_free);
}

static void
on_loaded(GObject *loader, GAsyncResult *result, gpointer data)
{
    g_autoptr(WeftWindow) window = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftTrace) trace = weft_loader_load_finish(WEFT_LOADER(loader), result, &error);

    /* It was cancelled, replaced by another, or its window was closed. */
    if (WEFT_LOADER(loader) != window->loader)
        return;

    g_autofree char *path = g_steal_pointer(&window->path);
    g_autoptr(WeftSavedView) saved = g_steal_pointer(&window->saved_view);
    stop_loading(window);
    if (trace)
        show_trace(window, trace, path, saved);
    else
        show_error(window, error->message);
}

static void
show_notice(GtkLabel *label, const char *sentence)
{
    g_autofree char *printable = weft_text_dup_printable(sentence);

    gtk_label_set_text(label, printable);
    gtk_widget_show(GTK_WIDGET(label));
}

static void
load(WeftWindow *window, const char *path, const WeftExcerpt *excerpt)
{
    g_autofree char *name = weft_text_dup_printable(path);
    g_autofree char *text = g_strdup_printf(_("Opening “%s”"), name);

    stop_loading(window);
    weft_session_pause(window->session);
    gtk_widget_hide(GTK_WIDGET(window->notice));
    gtk_label_set_text(window->loading_label, text);
    gtk_widget_hide(GTK_WIDGET(window->loading_note));
    gtk_progress_bar_set_fraction(window->progress, 0);
    show_page(window, "loading");

    window->path = g_strdup(path);
    window->loader = weft_loader_new(path, excerpt, weft_guest_get_index_folder());
    window->cancellable = g_cancellable_new();
    g_signal_connect_swapped(window->loader, "progress", G_CALLBACK(gtk_progress_bar_set_fraction),
                             window->progress);
    g_signal_connect_swapped(window->loader, "notice", G_CALLBACK(show_notice),
                             window->loading_note);
    weft_loader_load_async(window->loader, window->cancellable, on_loaded, g_object_ref(window));
}

void
weft_window_open_excerpt(WeftWindow *window, const char *path, const WeftExcerpt *excerpt)
{
    if (g_str_has_suffix(path, WEFT_SAVED_VIEW_ENDING))
        weft_window_open_view(window, path);
    else
        load(window, path, excerpt);
}

void
weft_window_open(WeftWindow *window, const char *path)
{
    weft_window_open_excerpt(window, path, NULL);
}

void
weft_window_open_view(WeftWindow *window, const char *path)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftSavedView) saved = weft_saved_view_read(path, &error);
    g_autofree char *trace = saved ? weft_saved_view_dup_trace(saved) : NULL;

    if (!saved) {
        show_error(window, error->message);
    } else if (!window->loader && weft_session_get_model(window->session)) {
        weft_outputs_apply_view(GTK_APPLICATION_WINDOW(window), saved, warnings);
        weft_notice_show_warnings(window->notice, warnings);
    } else if (window->loader || trace) {
        if (!window->loader)
            load(window, trace, NULL);
        g_clear_pointer(&window->saved_view, weft_saved_view_free);
        window->saved_view = g_steal_pointer(&saved);
    } else {
        g_autofree char *message =
            g_strdup_printf(_("The saved view “%s” names no trace. Open one first."), path);

        show_error(window, message);
    }
}

/* A trace that is open stays so: the next gets a window of its own. */
static void
open_beside(GtkWindow *parent, const char *path)
{
    WeftWindow *window = WEFT_WINDOW(parent);

    if ((window->loader || weft_session_get_model(window->session)) &&
        !g_str_has_suffix(path, WEFT_SAVED_VIEW_ENDING))
        window = weft_window_new(gtk_window_get_application(parent));
    weft_window_open(window, path);
    gtk_window_present(GTK_WINDOW(window));
}

static void
open_view(GtkWindow *window, const char *path)
{
    weft_window_open_view(WEFT_WINDOW(window), path);
}

static void
choose_trace(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    weft_dialogs_choose_trace(window, _("Open a Trace"), open_beside);
}

static void
choose_view(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    weft_dialogs_choose_view(window, GTK_FILE_CHOOSER_ACTION_OPEN, open_view);
}

static void
open_path(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    open_beside(window, g_variant_get_bytestring(parameter));
}

static void
cancel(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    WeftWindow *window = data;

    stop_loading(window);
    show_page(window, weft_session_get_model(window->session) ? "trace" : "welcome");
}

static void
show_menu(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_button_clicked(GTK_BUTTON(WEFT_WINDOW(window)->menu_button));
}

static void
show_shortcuts(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    GtkWidget *shortcuts = weft_shortcuts_new_window();

    g_object_set(shortcuts, "modal", TRUE, "transient-for", window, "destroy-with-parent", TRUE,
                 NULL);
    gtk_widget_show(shortcuts);
}

static void
close_window(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_close(window);
}

static void
drag_data_received(GtkWidget *widget, GdkDragContext *context, int x, int y, GtkSelectionData *data,
                   guint info, guint time)
{
    g_auto(GStrv) uris = gtk_selection_data_get_uris(data);

    for (char **uri = uris; uri && *uri; uri++) {
        g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);

        open_beside(GTK_WINDOW(widget), path ? path : *uri);
    }
}

static void
choose_size(WeftWindow *window)
{
    GdkMonitor *monitor = gdk_display_get_monitor(gtk_widget_get_display(GTK_WIDGET(window)), 0);
    GdkRectangle screen = {0, 0, LARGEST_FIRST_WIDTH, LARGEST_FIRST_HEIGHT};
    g_autoptr(GVariant) is_maximized = weft_preferences_get("maximized");

    if (monitor)
        gdk_monitor_get_workarea(monitor, &screen);

    const double width =
        weft_preferences_get_number("width", MIN(screen.width * SCREEN_SHARE, LARGEST_FIRST_WIDTH));
    const double height = weft_preferences_get_number(
        "height", MIN(screen.height * SCREEN_SHARE - HEADER_HEIGHT, LARGEST_FIRST_HEIGHT));
    gtk_window_set_default_size(GTK_WINDOW(window), (int)MIN(width, screen.width),
                                (int)MIN(height, screen.height - HEADER_HEIGHT));
    if (is_maximized && g_variant_get_boolean(is_maximized))
        gtk_window_maximize(GTK_WINDOW(window));
}

static gboolean
delete_event(GtkWidget *widget, GdkEventAny *event)
{
    const gboolean is_maximized = gtk_window_is_maximized(GTK_WINDOW(widget));
    int width;
    int height;

    gtk_window_get_size(GTK_WINDOW(widget), &width, &height);
    weft_preferences_set("maximized", g_variant_new_boolean(is_maximized));
    if (!is_maximized) {
        weft_preferences_set("width", g_variant_new_double(width));
        weft_preferences_set("height", g_variant_new_double(height));
    }
    weft_workspace_keep_layout(WEFT_WINDOW(widget)->workspace);
    return GDK_EVENT_PROPAGATE;
}

static void
dispose(GObject *object)
{
    WeftWindow *window = WEFT_WINDOW(object);

    stop_loading(window);
    weft_session_pause(window->session);
    g_clear_object(&window->finder);
    G_OBJECT_CLASS(weft_window_parent_class)->dispose(object);
}

static void
finalize(GObject *object)
{
    g_object_unref(WEFT_WINDOW(object)->session_actions);
    g_object_unref(WEFT_WINDOW(object)->session);
    G_OBJECT_CLASS(weft_window_parent_class)->finalize(object);
}

static void
weft_window_class_init(WeftWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->drag_data_received = drag_data_received;
    widget_class->delete_event = delete_event;

    g_type_ensure(WEFT_TYPE_NOTICE);
    g_type_ensure(WEFT_TYPE_SEARCH_BOX);
    g_type_ensure(WEFT_TYPE_WORKSPACE);
    gtk_widget_class_set_template_from_resource(widget_class, WEFT_RESOURCE_PATH "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, header);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, trace_controls);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, search);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, notice);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, recent);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, loading_label);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, loading_note);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, failure_label);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, workspace);
}

static void
weft_window_init(WeftWindow *window)
{
    static const GActionEntry actions[] = {
        {.name = "open", .activate = choose_trace},
        {.name = "open-view", .activate = choose_view},
        {.name = "open-path", .activate = open_path, .parameter_type = "ay"},
        {.name = "cancel", .activate = cancel},
        {.name = "menu", .activate = show_menu},
        {.name = "shortcuts", .activate = show_shortcuts},
        {.name = "close", .activate = close_window},
    };

    gtk_widget_init_template(GTK_WIDGET(window));
    g_action_map_add_action_entries(G_ACTION_MAP(window), actions, G_N_ELEMENTS(actions), window);
    gtk_drag_dest_set(GTK_WIDGET(window), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
    gtk_drag_dest_add_uri_targets(GTK_WIDGET(window));

    window->session = weft_session_new();
    window->finder = weft_finder_new(window->session);
    weft_workspace_bind(window->workspace, window->session, window->finder, G_ACTION_MAP(window),
                        window->notice);
    weft_search_box_bind(window->search, window->session, window->finder, G_ACTION_MAP(window));
    weft_outputs_attach(GTK_APPLICATION_WINDOW(window), window->workspace, window->notice);
    weft_recent_bind(window->recent);
    weft_form_bind(GTK_WIDGET(window), window->session);
    weft_form_name_controls(GTK_WIDGET(window));

    WeftCanvas *timeline = weft_window_get_canvas(window, &weft_timeline_view);
    window->session_actions = weft_session_actions_new(timeline);
    weft_window_keys_attach(GTK_WINDOW(window), timeline);
    choose_size(window);
    show_page(window, "welcome");
}

WeftWindow *
weft_window_new(GtkApplication *application)
{
    return g_object_new(WEFT_TYPE_WINDOW, "application", application, NULL);
}

WeftSession *
weft_window_get_session(WeftWindow *window)
{
    return window->session;
}

WeftCanvas *
weft_window_get_canvas(WeftWindow *window, const WeftView *view)
{
    return weft_workspace_get_canvas(window->workspace, view);
}
