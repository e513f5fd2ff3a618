#include "config.h"

#include "ui/outputs.h"

#include "ui/dialogs.h"
#include "ui/exporter.h"

#include <glib/gi18n.h>
#include <math.h>

#define DATA_KEY "weft-outputs"

typedef struct {
    WeftWorkspace *workspace; /* NULL in the window of one panel, */
    WeftCanvas *panel;        /* which is this. */
    WeftNotice *notice;
    WeftSession *session;
    WeftFigure figure;    /* As the user last chose it; without a size until then. */
    gboolean has_unsaved; /* Bookmarks or groups of regions, which took the user work. */
    GArray *groups;       /* As they were last seen. */
} Outputs;

/* The timeline is as large as on the screen. The others take the size that suits them. */
static WeftFigure
suggest_figure(const Outputs *outputs, WeftCanvas *canvas)
{
    const WeftRequest request = weft_canvas_get_request(canvas);
    WeftFigure figure = outputs->figure;

    figure.view = weft_canvas_get_view(canvas);
    if (!figure.is_physical) {
        figure.width = figure.view == &weft_timeline_view
                           ? round(request.width * weft_figure_get_zoom(&figure))
                           : 0;
        figure.height = figure.view == &weft_timeline_view
                            ? round(request.height * weft_figure_get_zoom(&figure))
                            : 0;
    }
    return figure;
}

static void
take_export(GtkWindow *window, const char *path, const WeftFigure *figure)
{
    Outputs *outputs = g_object_get_data(G_OBJECT(window), DATA_KEY);

    outputs->figure = *figure;
    weft_exporter_start(outputs->session, outputs->notice, figure, path);
}

static void
choose_export(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    Outputs *outputs = g_object_get_data(window, DATA_KEY);
    const gboolean is_table = g_str_equal(g_action_get_name(G_ACTION(action)), "save-table");
    const WeftFigure figure =
        suggest_figure(outputs, outputs->panel ? outputs->panel
                                : is_table     ? weft_workspace_get_panel(outputs->workspace)
                                               : weft_workspace_get_current(outputs->workspace));

    weft_session_pause(outputs->session);
    weft_dialogs_choose_export(window, &figure, is_table ? ".csv" : ".png", take_export);
}

static void
copy_table(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    Outputs *outputs = g_object_get_data(window, DATA_KEY);
    const WeftFigure figure = {weft_canvas_get_view(weft_workspace_get_panel(outputs->workspace)),
                               1, 1};

    if (figure.view->write_table)
        weft_exporter_start(outputs->session, outputs->notice, &figure, NULL);
}

static void
take_view_path(GtkWindow *window, const char *typed)
{
    /* The ending tells a view from a trace. The user has not agreed to replace a file that has it.
     */
    g_autofree char *ended = g_strconcat(typed, WEFT_SAVED_VIEW_ENDING, NULL);
    const char *path =
        g_str_has_suffix(typed, WEFT_SAVED_VIEW_ENDING) || g_file_test(ended, G_FILE_TEST_EXISTS)
            ? typed
            : ended;
    Outputs *outputs = g_object_get_data(G_OBJECT(window), DATA_KEY);
    const WeftFigure figure =
        suggest_figure(outputs, weft_workspace_get_current(outputs->workspace));
    g_auto(WeftSettings) settings = weft_session_copy_settings(outputs->session);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *done = g_strdup_printf(_("Saved the view as “%s”"), name);
    g_autoptr(GError) error = NULL;

    weft_exporter_hide_resting_playhead(&settings, figure.view);
    if (weft_saved_view_write(path, weft_session_get_path(outputs->session),
                              weft_session_get_model(outputs->session), &settings, &figure,
                              &error)) {
        outputs->has_unsaved = FALSE;
        weft_session_hint(outputs->session, done);
    } else {
        weft_notice_show(outputs->notice, GTK_MESSAGE_ERROR, error->message);
    }
}

static void
choose_view_path(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    weft_dialogs_choose_view(window, GTK_FILE_CHOOSER_ACTION_SAVE, take_view_path);
}

void
weft_outputs_apply_view(GtkApplicationWindow *window, const WeftSavedView *saved,
                        GPtrArray *warnings)
{
    Outputs *outputs = g_object_get_data(G_OBJECT(window), DATA_KEY);
    const WeftModel *model = weft_session_get_model(outputs->session);
    g_auto(WeftSettings) settings = weft_settings_for_opening(model);

    outputs->figure = (WeftFigure){&weft_timeline_view};
    weft_saved_view_apply(saved, model, &settings, &outputs->figure, warnings);
    weft_session_pause(outputs->session);
    weft_session_apply(outputs->session, &settings);
    weft_workspace_show_view(outputs->workspace, outputs->figure.view);
    outputs->has_unsaved = FALSE;
}

static void
on_changed(GObject *window, WeftChange changes, WeftSession *session)
{
    Outputs *outputs = g_object_get_data(window, DATA_KEY);
    const WeftSettings *settings = weft_session_get_settings(session);

    if (outputs &&
        (changes & WEFT_CHANGE_BOOKMARKS || settings->region_groups != outputs->groups)) {
        outputs->has_unsaved = weft_settings_count(settings->bookmarks) +
                                   weft_settings_count(settings->region_groups) >
                               0;
        outputs->groups = settings->region_groups;
    }
}

static void
on_close_answered(GtkWidget *dialog, int response, GtkWindow *window)
{
    gtk_widget_destroy(dialog);
    if (response == GTK_RESPONSE_YES) {
        choose_view_path(NULL, NULL, window);
    } else if (response == GTK_RESPONSE_NO) {
        ((Outputs *)g_object_get_data(G_OBJECT(window), DATA_KEY))->has_unsaved = FALSE;
        gtk_window_close(window);
    }
}

static gboolean
on_delete(GtkWindow *window)
{
    if (!((const Outputs *)g_object_get_data(G_OBJECT(window), DATA_KEY))->has_unsaved)
        return GDK_EVENT_PROPAGATE;

    GtkWidget *dialog = gtk_message_dialog_new(
        window, GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_WARNING,
        GTK_BUTTONS_NONE, "%s",
        _("Bookmarks and groups of regions are lost unless you save the view."));
    gtk_dialog_add_buttons(GTK_DIALOG(dialog), _("Close _Without Saving"), GTK_RESPONSE_NO,
                           _("_Cancel"), GTK_RESPONSE_CANCEL, _("_Save View…"), GTK_RESPONSE_YES,
                           NULL);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_YES);
    g_signal_connect(dialog, "response", G_CALLBACK(on_close_answered), window);
    gtk_widget_show(dialog);
    return GDK_EVENT_STOP;
}

void
weft_outputs_attach_to_panel(GtkApplicationWindow *window, WeftCanvas *panel, WeftNotice *notice)
{
    static const GActionEntry actions[] = {{.name = "export", .activate = choose_export}};
    Outputs *outputs = g_new(Outputs, 1);

    *outputs = (Outputs){
        NULL, panel, notice, weft_canvas_get_session(panel), {weft_canvas_get_view(panel)}};
    g_object_set_data_full(G_OBJECT(window), DATA_KEY, outputs, g_free);
    g_action_map_add_action_entries(G_ACTION_MAP(window), actions, G_N_ELEMENTS(actions), window);
}

void
weft_outputs_attach(GtkApplicationWindow *window, WeftWorkspace *workspace, WeftNotice *notice)
{
    static const GActionEntry actions[] = {
        {.name = "export", .activate = choose_export},
        {.name = "save-table", .activate = choose_export},
        {.name = "copy-table", .activate = copy_table},
        {.name = "save-view", .activate = choose_view_path},
    };
    Outputs *outputs = g_new(Outputs, 1);

    *outputs = (Outputs){workspace,
                         NULL,
                         notice,
                         weft_canvas_get_session(weft_workspace_get_panel(workspace)),
                         {&weft_timeline_view}};
    g_object_set_data_full(G_OBJECT(window), DATA_KEY, outputs, g_free);
    g_signal_connect_object(outputs->session, "changed", G_CALLBACK(on_changed), window,
                            G_CONNECT_SWAPPED);
    g_signal_connect(window, "delete-event", G_CALLBACK(on_delete), NULL);

    g_action_map_add_action_entries(G_ACTION_MAP(window), actions, G_N_ELEMENTS(actions), window);
}
