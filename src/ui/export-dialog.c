/* Asks for a file to export to, and for the figure: its controls are named after the figure's keys.
 */
#include "config.h"

#include "ui/dialogs.h"

#include "render/export.h"
#include "ui/form.h"

#include <glib/gi18n.h>

typedef struct {
    GtkWidget *dialog;
    GtkBuilder *builder;
    WeftFigure figure;
    WeftFigureTaker take;
} Question;

static GObject *
get_control(const Question *question, const char *key)
{
    return gtk_builder_get_object(question->builder, key);
}

static void
read_controls(Question *question)
{
    gboolean is_valid = TRUE;
    const char *key;

    for (guint i = 0; (key = weft_figure_get_key(i)); i++) {
        GObject *control = get_control(question, key);
        g_autoptr(GError) error = NULL;

        if (GTK_IS_ENTRY(control)) {
            is_valid &= weft_figure_set(&question->figure, key, key,
                                        gtk_entry_get_text(GTK_ENTRY(control)), &error);
            weft_form_show_error(GTK_ENTRY(control), error ? error->message : NULL);
        } else {
            weft_figure_set(&question->figure, key, key,
                            gtk_combo_box_get_active_id(GTK_COMBO_BOX(control)), NULL);
        }
    }
    gtk_dialog_set_response_sensitive(GTK_DIALOG(question->dialog), GTK_RESPONSE_ACCEPT, is_valid);
}

static void
enable_film_controls(const Question *question)
{
    WeftFormat format = WEFT_FORMAT_PNG;

    weft_format_find(gtk_combo_box_get_active_id(GTK_COMBO_BOX(get_control(question, "format"))),
                     NULL, &format, NULL);
    g_object_set(get_control(question, "fps"), "sensitive", weft_format_is_film(format), NULL);
    g_object_set(get_control(question, "duration"), "sensitive", weft_format_is_film(format), NULL);
}

static void
rename_file(Question *question)
{
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(question->dialog);
    g_autofree char *name = gtk_file_chooser_get_current_name(chooser);
    WeftFormat format;

    if (weft_format_find(name, NULL, &format, NULL))
        *strrchr(name, '.') = '\0';

    g_autofree char *renamed = g_strconcat(
        name, gtk_combo_box_get_active_id(GTK_COMBO_BOX(get_control(question, "format"))), NULL);
    gtk_file_chooser_set_current_name(chooser, renamed);
    enable_film_controls(question);
}

static void
follow_name(GtkEntry *entry, Question *question)
{
    GObject *choice = get_control(question, "format");
    WeftFormat format;

    if (!weft_format_find(gtk_entry_get_text(entry), NULL, &format, NULL))
        return;
    g_signal_handlers_block_matched(choice, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, question);
    g_object_set(choice, "active-id", weft_format_get_ending(format), NULL);
    g_signal_handlers_unblock_matched(choice, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, question);
    enable_film_controls(question);
}

/* A chooser has no signal for the name that is typed, but it opens with the focus in that entry. */
static void
watch_name(Question *question)
{
    GtkWidget *entry = gtk_window_get_focus(GTK_WINDOW(question->dialog));

    if (entry && GTK_IS_ENTRY(entry))
        g_signal_connect(entry, "changed", G_CALLBACK(follow_name), question);
}

static void
on_response(GtkWidget *dialog, int response, const Question *question)
{
    g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));

    if (response == GTK_RESPONSE_ACCEPT && path)
        question->take(gtk_window_get_transient_for(GTK_WINDOW(dialog)), path, &question->figure);
    gtk_widget_destroy(dialog);
}

static void
free_question(gpointer data)
{
    g_object_unref(((Question *)data)->builder);
    g_free(data);
}

void
weft_dialogs_choose_export(GtkWindow *parent, const WeftFigure *figure, const char *ending,
                           WeftFigureTaker take)
{
    Question *question = g_new(Question, 1);
    const char *key;

    *question = (Question){weft_dialogs_new_chooser(parent, _("Export"), _("_Export"), ending),
                           gtk_builder_new_from_resource(WEFT_RESOURCE_PATH "/export-options.ui"),
                           *figure, take};
    for (const WeftView *const *view = weft_views; *view; view++)
        gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(get_control(question, "view")), (*view)->name,
                                  _((*view)->title));
    for (guint i = 0; (key = weft_figure_get_key(i)); i++) {
        g_autofree char *text = weft_figure_dup_text(figure, key);
        GObject *control = get_control(question, key);

        g_object_set(control, GTK_IS_ENTRY(control) ? "text" : "active-id", text, NULL);
        g_signal_connect_swapped(control, "changed", G_CALLBACK(read_controls), question);
    }
    g_object_set(get_control(question, "format"), "active-id", ending, NULL);
    enable_film_controls(question);
    g_signal_connect_swapped(get_control(question, "format"), "changed", G_CALLBACK(rename_file),
                             question);

    gtk_file_chooser_set_extra_widget(GTK_FILE_CHOOSER(question->dialog),
                                      GTK_WIDGET(get_control(question, "options")));
    g_object_set_data_full(G_OBJECT(question->dialog), "weft-question", question, free_question);
    g_signal_connect(question->dialog, "response", G_CALLBACK(on_response), question);
    gtk_widget_show(question->dialog);
    watch_name(question);
}
