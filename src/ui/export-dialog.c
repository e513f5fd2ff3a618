#include "config.h"

#include "ui/export-dialog.h"

#include "render/export.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define VIEW_KEY "weft-view-choice"

enum {
    SPACING = 12,
};

static void
on_format_changed(GtkComboBox *formats, GtkFileChooser *chooser)
{
    g_autofree char *name = gtk_file_chooser_get_current_name(chooser);
    WeftFormat format;

    if (weft_export_find_format(name, &format, NULL))
        *strrchr(name, '.') = '\0';

    g_autofree char *renamed = g_strconcat(name, gtk_combo_box_get_active_id(formats), NULL);
    gtk_file_chooser_set_current_name(chooser, renamed);
}

static GtkComboBoxText *
add_choice(GtkWidget *box, const char *mnemonic)
{
    GtkWidget *label = gtk_label_new_with_mnemonic(mnemonic);
    GtkWidget *choice = gtk_combo_box_text_new();

    gtk_label_set_mnemonic_widget(GTK_LABEL(label), choice);
    gtk_container_add(GTK_CONTAINER(box), label);
    gtk_container_add(GTK_CONTAINER(box), choice);
    return GTK_COMBO_BOX_TEXT(choice);
}

GtkWidget *
weft_export_dialog_new(GtkWindow *parent, const char *trace_title)
{
    GtkWidget *dialog = gtk_file_chooser_dialog_new(
        _("Export a Picture"), parent, GTK_FILE_CHOOSER_ACTION_SAVE, _("_Cancel"),
        GTK_RESPONSE_CANCEL, _("_Export"), GTK_RESPONSE_ACCEPT, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, SPACING);
    GtkComboBoxText *views = add_choice(box, _("_View"));
    GtkComboBoxText *formats = add_choice(box, _("_Format"));
    g_autofree char *name = g_strconcat(trace_title, ".png", NULL);
    g_autofree char *folder = g_get_current_dir();

    for (const WeftView *const *view = weft_views; *view; view++)
        gtk_combo_box_text_append(views, (*view)->name, _((*view)->title));
    gtk_combo_box_text_append(formats, ".png", "PNG");
    gtk_combo_box_text_append(formats, ".svg", "SVG");
    gtk_combo_box_text_append(formats, ".pdf", "PDF");
    gtk_combo_box_set_active(GTK_COMBO_BOX(views), 0);
    gtk_combo_box_set_active(GTK_COMBO_BOX(formats), 0);
    g_signal_connect(formats, "changed", G_CALLBACK(on_format_changed), chooser);
    g_object_set_data(G_OBJECT(dialog), VIEW_KEY, views);

    gtk_widget_show_all(box);
    gtk_file_chooser_set_extra_widget(chooser, box);
    gtk_file_chooser_set_current_folder(chooser, folder);
    gtk_file_chooser_set_current_name(chooser, g_strdelimit(name, "/", '-'));
    gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
    gtk_dialog_set_default_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
    return dialog;
}

const WeftView *
weft_export_dialog_get_view(GtkWidget *dialog)
{
    return weft_view_find(
        gtk_combo_box_get_active_id(g_object_get_data(G_OBJECT(dialog), VIEW_KEY)));
}

gboolean
weft_export_dialog_write(GtkWidget *dialog, WeftCanvas *canvas, GError **error)
{
    g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
    g_autoptr(WeftTypesetter) typesetter = weft_typesetter_new(WEFT_EXPORT_FONT);
    g_autofree char *empty_reason = NULL;
    const WeftView *view = weft_canvas_get_view(canvas);
    WeftRequest request = weft_canvas_get_request(canvas);

    if (!path) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNWRITABLE,
                    _("Pictures can only be written to local files."));
        return FALSE;
    }
    /* A playhead that was never moved would only cover the ruler's first label. */
    if (view->lay_out_playhead && request.settings.playhead_s == request.settings.from_s)
        request.settings.playhead_s = NAN;
    return weft_export_write(view, request, typesetter, path, &empty_reason, error);
}
