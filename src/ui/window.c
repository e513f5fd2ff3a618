#include "config.h"

#include "ui/window.h"

#include "layout/units.h"
#include "trace/loader.h"
#include "trace/text.h"
#include "ui/export-dialog.h"
#include "ui/player-bar.h"
#include "ui/session-actions.h"
#include "ui/timeline-pane.h"

#include <glib/gi18n.h>

/* Of the screen, for a new window; and of the window, for the timeline. */
#define SCREEN_SHARE 0.9
#define TIMELINE_SHARE 0.52

enum {
    LARGEST_FIRST_WIDTH = 1500,
    LARGEST_FIRST_HEIGHT = 950,
    MAX_SHOWN_WARNINGS = 3,
    /* On its own responses, a file chooser goes into a folder rather than return it. */
    RESPONSE_OPEN_FOLDER = 1,
};

struct _WeftWindow {
    GtkApplicationWindow parent;
    GtkHeaderBar *header;
    GtkInfoBar *notice;
    GtkLabel *notice_label;
    GtkStack *pages;
    GtkLabel *loading_label;
    GtkProgressBar *progress;
    GtkLabel *failure_label;
    GtkPaned *panes;
    WeftTimelinePane *timeline;
    WeftPlayerBar *player;
    WeftCanvas *animation;

    WeftSession *session;
    GActionGroup *session_actions;
    WeftLoader *loader; /* The load under way, if any. */
    GCancellable *cancellable;
};

G_DEFINE_TYPE(WeftWindow, weft_window, GTK_TYPE_APPLICATION_WINDOW)

static void
enable_action(WeftWindow *window, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), name)), is_enabled);
}

/* Space and the arrows belong to the trace only while it is shown. */
static void
show_page(WeftWindow *window, const char *name)
{
    gboolean is_trace = g_str_equal(name, "trace");

    gtk_stack_set_visible_child_name(window->pages, name);
    gtk_widget_insert_action_group(GTK_WIDGET(window), "session",
                                   is_trace ? window->session_actions : NULL);
    enable_action(window, "export", is_trace);
    enable_action(window, "cancel", g_str_equal(name, "loading"));
}

static void
show_notice(WeftWindow *window, GtkMessageType type, const char *text)
{
    gtk_label_set_text(window->notice_label, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(window->notice_label), NULL);
    gtk_info_bar_set_message_type(window->notice, type);
    gtk_widget_show(GTK_WIDGET(window->notice));
}

static void
show_error(WeftWindow *window, const GError *error)
{
    g_autofree char *text = weft_text_dup_printable(error->message);

    if (weft_session_get_model(window->session)) {
        show_notice(window, GTK_MESSAGE_ERROR, text);
        show_page(window, "trace");
    } else {
        gtk_label_set_text(window->failure_label, text);
        show_page(window, "failure");
    }
}

static void
show_warnings(WeftWindow *window, const GPtrArray *warnings)
{
    g_autoptr(GString) all = g_string_new(NULL);
    g_autofree char *shown = NULL;

    for (guint i = 0; i < warnings->len; i++) {
        guint n_more = warnings->len - i;

        if (i == MAX_SHOWN_WARNINGS && n_more > 1)
            shown = g_strdup_printf(ngettext("%s\nPoint here for %u more warning.",
                                             "%s\nPoint here for %u more warnings.", n_more),
                                    all->str, n_more);
        g_string_append_printf(all, "%s%s", i ? "\n" : "", (const char *)warnings->pdata[i]);
    }
    show_notice(window, GTK_MESSAGE_WARNING, shown ? shown : all->str);
    if (shown)
        gtk_widget_set_tooltip_text(GTK_WIDGET(window->notice_label), all->str);
}

static void
show_trace(WeftWindow *window, WeftTrace *trace)
{
    const WeftModel *model = weft_trace_get_model(trace);
    const guint32 count = model->n_ranks ? model->n_ranks : model->n_processes;
    g_autofree char *duration =
        weft_units_dup_duration(weft_model_to_seconds(model, model->duration));
    g_autofree char *events = weft_units_dup_count(model->totals.events);
    g_autofree char *number = weft_units_dup_count(count);
    const char *format =
        model->n_ranks
            ? ngettext("%s rank, %s, %s events", "%s ranks, %s, %s events", count)
            : ngettext("%s process, %s, %s events", "%s processes, %s, %s events", count);
    g_autofree char *subtitle = g_strdup_printf(format, number, duration, events);

    weft_session_set_trace(window->session, trace);
    gtk_window_set_title(GTK_WINDOW(window), weft_model_get_name(model, model->title));
    gtk_header_bar_set_subtitle(window->header, subtitle);
    if (model->warnings->len > 0)
        show_warnings(window, model->warnings);
    show_page(window, "trace");
}

static void
stop_loading(WeftWindow *window)
{
    if (window->loader)
        g_signal_handlers_disconnect_by_data(window->loader, window->progress);
    g_cancellable_cancel(window->cancellable);
    g_clear_object(&window->cancellable);
    g_clear_object(&window->loader);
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
    stop_loading(window);
    if (trace)
        show_trace(window, trace);
    else
        show_error(window, error);
}

void
weft_window_open(WeftWindow *window, const char *path)
{
    g_autofree char *name = weft_text_dup_printable(path);
    g_autofree char *text = g_strdup_printf(_("Opening “%s”"), name);

    stop_loading(window);
    weft_session_set_playing(window->session, FALSE);
    gtk_widget_hide(GTK_WIDGET(window->notice));
    gtk_label_set_text(window->loading_label, text);
    gtk_progress_bar_set_fraction(window->progress, 0);
    show_page(window, "loading");

    window->loader = weft_loader_new(path);
    window->cancellable = g_cancellable_new();
    g_signal_connect_swapped(window->loader, "progress", G_CALLBACK(gtk_progress_bar_set_fraction),
                             window->progress);
    weft_loader_load_async(window->loader, window->cancellable, on_loaded, g_object_ref(window));
}

static void
cancel(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    WeftWindow *window = data;

    stop_loading(window);
    show_page(window, weft_session_get_model(window->session) ? "trace" : "welcome");
}

static void
present_dialog(WeftWindow *window, GtkWidget *dialog, GCallback on_response)
{
    g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
    g_signal_connect(dialog, "response", on_response, window);
    gtk_widget_show(dialog);
}

static void
on_open_response(GtkWidget *dialog, int response, WeftWindow *window)
{
    g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
    g_autofree char *folder = gtk_file_chooser_get_current_folder(GTK_FILE_CHOOSER(dialog));

    gtk_widget_destroy(dialog);
    if ((response == GTK_RESPONSE_ACCEPT || response == RESPONSE_OPEN_FOLDER) && (path || folder))
        weft_window_open(window, path ? path : folder);
}

static void
add_filter(GtkWidget *dialog, const char *name, const char *pattern)
{
    GtkFileFilter *filter = gtk_file_filter_new();

    gtk_file_filter_set_name(filter, name);
    gtk_file_filter_add_pattern(filter, pattern);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(dialog), filter);
}

static void
choose_trace(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    GtkWidget *dialog = gtk_file_chooser_dialog_new(
        _("Open a Trace"), window, GTK_FILE_CHOOSER_ACTION_OPEN, _("_Cancel"), GTK_RESPONSE_CANCEL,
        _("Open _Folder"), RESPONSE_OPEN_FOLDER, _("_Open"), GTK_RESPONSE_ACCEPT, NULL);
    g_autofree char *folder = g_get_current_dir();

    add_filter(dialog, _("OTF2 traces"), "*.otf2");
    add_filter(dialog, _("All files"), "*");
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
    present_dialog(window, dialog, G_CALLBACK(on_open_response));
}

static void
on_export_response(GtkWidget *dialog, int response, WeftWindow *window)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
    g_autofree char *name = weft_text_dup_printable(path ? path : "");
    g_autofree char *done = g_strdup_printf(_("Exported to “%s”."), name);

    if (response == GTK_RESPONSE_ACCEPT &&
        weft_export_dialog_write(
            dialog, weft_window_get_canvas(window, weft_export_dialog_get_view(dialog)), &error))
        show_notice(window, GTK_MESSAGE_INFO, done);
    else if (error)
        show_error(window, error);
    gtk_widget_destroy(dialog);
}

static void
choose_picture(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    WeftWindow *window = data;

    weft_session_set_playing(window->session, FALSE);
    present_dialog(
        window,
        weft_export_dialog_new(GTK_WINDOW(window), gtk_window_get_title(GTK_WINDOW(window))),
        G_CALLBACK(on_export_response));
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
    g_autofree char *path = uris && uris[0] ? g_filename_from_uri(uris[0], NULL, NULL) : NULL;

    if (path)
        weft_window_open(WEFT_WINDOW(widget), path);
}

static void
choose_size(WeftWindow *window)
{
    GdkMonitor *monitor = gdk_display_get_monitor(gtk_widget_get_display(GTK_WIDGET(window)), 0);
    GdkRectangle screen = {0, 0, LARGEST_FIRST_WIDTH, LARGEST_FIRST_HEIGHT};

    if (monitor)
        gdk_monitor_get_workarea(monitor, &screen);

    int height = MIN((int)(screen.height * SCREEN_SHARE), LARGEST_FIRST_HEIGHT);
    gtk_window_set_default_size(
        GTK_WINDOW(window), MIN((int)(screen.width * SCREEN_SHARE), LARGEST_FIRST_WIDTH), height);
    gtk_paned_set_position(window->panes, (int)(height * TIMELINE_SHARE));
}

static void
dispose(GObject *object)
{
    stop_loading(WEFT_WINDOW(object));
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

    g_type_ensure(WEFT_TYPE_CANVAS);
    g_type_ensure(WEFT_TYPE_PLAYER_BAR);
    g_type_ensure(WEFT_TYPE_TIMELINE_PANE);
    gtk_widget_class_set_template_from_resource(widget_class, WEFT_RESOURCE_PATH "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, header);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, notice);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, notice_label);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, loading_label);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, failure_label);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, panes);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, timeline);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, player);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, animation);
}

static void
weft_window_init(WeftWindow *window)
{
    static const GActionEntry actions[] = {
        {.name = "open", .activate = choose_trace},
        {.name = "export", .activate = choose_picture},
        {.name = "cancel", .activate = cancel},
        {.name = "close", .activate = close_window},
    };

    gtk_widget_init_template(GTK_WIDGET(window));
    g_action_map_add_action_entries(G_ACTION_MAP(window), actions, G_N_ELEMENTS(actions), window);
    g_signal_connect(window->notice, "response", G_CALLBACK(gtk_widget_hide), NULL);
    gtk_drag_dest_set(GTK_WIDGET(window), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
    gtk_drag_dest_add_uri_targets(GTK_WIDGET(window));

    window->session = weft_session_new();
    window->session_actions = weft_session_actions_new(window->session);
    weft_timeline_pane_bind(window->timeline, window->session);
    weft_player_bar_bind(window->player, window->session);
    weft_canvas_bind(window->animation, &weft_animation_view, window->session);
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
    return view == &weft_timeline_view ? weft_timeline_pane_get_canvas(window->timeline)
                                       : window->animation;
}
