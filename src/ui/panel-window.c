#include "config.h"

#include "ui/panel-window.h"

#include "analysis/communicators.h"
#include "ui/form.h"
#include "ui/input/input.h"
#include "ui/outputs.h"
#include "ui/player-bar.h"
#include "ui/session-actions.h"
#include "ui/sidebar/sidebar.h"
#include "ui/stage-options.h"
#include "ui/toast.h"
#include "ui/window-keys.h"

#include <glib/gi18n.h>

enum {
    WIDTH = 670,
    HEIGHT = 560,
    LEAST_HEIGHT = 200,
    CHOICE_WIDTH = 170,
};

static void
update_title(WeftCanvas *canvas, WeftChange changes, WeftSession *session)
{
    const WeftModel *model = weft_session_get_model(session);
    const WeftCommunicatorId id = weft_session_get_settings(session)->filter.communicator;
    GtkWidget *window = gtk_widget_get_toplevel(GTK_WIDGET(canvas));

    if (!(changes & WEFT_CHANGE_FILTER) || !GTK_IS_WINDOW(window))
        return;

    g_autofree char *label = id == WEFT_NONE ? g_strdup(weft_model_get_name(model, model->title))
                                             : weft_communicator_dup_label(model, id);
    g_autofree char *title =
        g_strdup_printf("%s: %s", _(weft_canvas_get_view(canvas)->title), label);
    gtk_window_set_title(GTK_WINDOW(window), title);
}

static void
close_window(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_close(window);
}

static GtkWidget *
new_header(WeftCanvas *canvas)
{
    GtkHeaderBar *header =
        g_object_new(GTK_TYPE_HEADER_BAR, "visible", TRUE, "show-close-button", TRUE, NULL);
    GtkWidget *choice = g_object_new(GTK_TYPE_COMBO_BOX_TEXT, "visible", TRUE, "name", "comm",
                                     "focus-on-click", FALSE, "width-request", CHOICE_WIDTH,
                                     "tooltip-text", _("The communicator to show"), NULL);
    GtkWidget *export = weft_form_new_icon_button("document-save-symbolic",
                                                  _("Export a picture or a film (Ctrl+E)"));

    weft_communicator_choice_bind(GTK_COMBO_BOX_TEXT(choice), weft_canvas_get_session(canvas));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(export), "win.export");
    gtk_widget_show(export);
    gtk_header_bar_set_custom_title(header, choice);
    gtk_header_bar_pack_end(header, export);
    gtk_header_bar_pack_end(header, weft_stage_options_new(canvas));
    return GTK_WIDGET(header);
}

void
weft_panel_window_open(WeftCanvas *panel)
{
    static const GActionEntry entries[] = {{.name = "close", .activate = close_window}};
    GtkWidget *parent = gtk_widget_get_toplevel(GTK_WIDGET(panel));
    g_autoptr(WeftSession) session = weft_session_new_follower(weft_canvas_get_session(panel));
    GtkWindow *window =
        GTK_WINDOW(gtk_application_window_new(gtk_window_get_application(GTK_WINDOW(parent))));
    GtkContainer *box =
        g_object_new(GTK_TYPE_BOX, "visible", TRUE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    WeftNotice *notice = g_object_new(WEFT_TYPE_NOTICE, NULL);
    WeftPlayerBar *player = g_object_new(WEFT_TYPE_PLAYER_BAR, "visible", TRUE, NULL);
    WeftCanvas *canvas = weft_canvas_new(weft_canvas_get_view(panel), session);
    GActionGroup *actions = weft_session_actions_new(canvas);

    g_object_set(canvas, "vexpand", TRUE, "height-request", LEAST_HEIGHT, NULL);
    weft_stage_input_attach(canvas);
    weft_player_bar_bind(player, session);
    gtk_container_add(box, GTK_WIDGET(notice));
    gtk_container_add(box, weft_toast_wrap(GTK_WIDGET(canvas), session));
    gtk_container_add(box, GTK_WIDGET(player));
    gtk_container_add(GTK_CONTAINER(window), GTK_WIDGET(box));
    gtk_window_set_titlebar(window, new_header(canvas));
    gtk_window_set_default_size(window, WIDTH, HEIGHT);

    gtk_widget_insert_action_group(GTK_WIDGET(window), "session", actions);
    g_object_unref(actions);
    g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
    weft_outputs_attach_to_panel(GTK_APPLICATION_WINDOW(window), canvas, notice);
    weft_window_keys_attach(window, NULL);
    weft_form_bind(GTK_WIDGET(window), session);
    weft_form_name_controls(GTK_WIDGET(window));
    g_signal_connect_object(session, "changed", G_CALLBACK(update_title), canvas,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(parent, "destroy", G_CALLBACK(gtk_widget_destroy), window,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_session_get_leader(session), "trace-changed",
                            G_CALLBACK(gtk_widget_destroy), window, G_CONNECT_SWAPPED);
    weft_session_announce(session);
    gtk_widget_grab_focus(GTK_WIDGET(canvas));
    gtk_window_present(window);
}
