#include "config.h"

#include "ui/dialogs.h"

#include "layout/settings/saved-view.h"

#include <glib/gi18n.h>

enum {
    /* On its own responses, a file chooser goes into a folder rather than return it. */
    RESPONSE_OPEN_FOLDER = 1,
};

typedef struct {
    WeftPathTaker take;
} Question;

GtkWidget *
weft_dialogs_new_chooser(GtkWindow *parent, const char *title, const char *verb, const char *ending)
{
    GtkWidget *dialog = gtk_file_chooser_dialog_new(
        title, parent, ending ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
        _("_Cancel"), GTK_RESPONSE_CANCEL, verb, GTK_RESPONSE_ACCEPT, NULL);
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *name = g_strconcat(gtk_window_get_title(parent), ending, NULL);

    g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, "local-only", TRUE,
                 "do-overwrite-confirmation", TRUE, NULL);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder);
    if (ending)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), g_strdelimit(name, "/", '-'));
    return dialog;
}

static void
on_response(GtkWidget *dialog, int response, const Question *question)
{
    GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(dialog));
    const WeftPathTaker take = question->take;
    g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
    g_autofree char *folder = gtk_file_chooser_get_current_folder(GTK_FILE_CHOOSER(dialog));

    gtk_widget_destroy(dialog);
    if ((response == GTK_RESPONSE_ACCEPT || response == RESPONSE_OPEN_FOLDER) && (path || folder))
        take(parent, path ? path : folder);
}

static void
add_filter(GtkWidget *dialog, const char *name, const char *patterns)
{
    GtkFileFilter *filter = gtk_file_filter_new();
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);

    gtk_file_filter_set_name(filter, name);
    for (char **pattern = each; *pattern; pattern++)
        gtk_file_filter_add_pattern(filter, *pattern);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(dialog), filter);
}

static void
ask(GtkWidget *dialog, WeftPathTaker take)
{
    Question *question = g_new(Question, 1);

    question->take = take;
    add_filter(dialog, _("All files"), "*");
    g_object_set_data_full(G_OBJECT(dialog), "weft-question", question, g_free);
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), question);
    gtk_widget_show(dialog);
}

void
weft_dialogs_choose_trace(GtkWindow *parent, const char *title, WeftPathTaker take)
{
    GtkWidget *dialog = weft_dialogs_new_chooser(parent, title, _("_Open"), NULL);

    gtk_dialog_add_button(GTK_DIALOG(dialog), _("Open _Folder"), RESPONSE_OPEN_FOLDER);
    add_filter(dialog, _("Traces and packed runs"), "*.otf2 *.weftpack");
    ask(dialog, take);
}

void
weft_dialogs_choose_view(GtkWindow *parent, GtkFileChooserAction action, WeftPathTaker take)
{
    GtkWidget *dialog =
        action == GTK_FILE_CHOOSER_ACTION_SAVE
            ? weft_dialogs_new_chooser(parent, _("Save the View"), _("_Save"),
                                       WEFT_SAVED_VIEW_ENDING)
            : weft_dialogs_new_chooser(parent, _("Open a Saved View"), _("_Open"), NULL);

    add_filter(dialog, _("Saved views"), "*" WEFT_SAVED_VIEW_ENDING);
    ask(dialog, take);
}
