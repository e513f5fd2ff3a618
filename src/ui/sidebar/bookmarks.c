#include "config.h"

#include "ui/sidebar/sidebar.h"

#include "layout/interaction.h"
#include "layout/units.h"
#include "ui/form.h"
#include "ui/sidebar/list-editor.h"

#include <glib/gi18n.h>

static void
go(GtkWidget *control)
{
    guint position;
    WeftSession *session = weft_list_editor_find(control, &position);
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);

    weft_interaction_go_to_bookmark(&settings, position);
    weft_session_apply(session, &settings);
}

static void
fill_row(GtkGrid *row, const WeftSettings *settings, guint position)
{
    const WeftBookmark *bookmark = &g_array_index(settings->bookmarks, WeftBookmark, position);
    g_autofree char *range = weft_units_dup_range(bookmark->from_s, bookmark->to_s);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", range, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *name = weft_list_editor_new_entry(bookmark->name, _("Name of the bookmark"));
    GtkWidget *button = weft_form_new_icon_button("go-next-symbolic", _("Go to this bookmark"));

    gtk_style_context_add_class(gtk_widget_get_style_context(label), GTK_STYLE_CLASS_DIM_LABEL);
    g_signal_connect(button, "clicked", G_CALLBACK(go), NULL);
    gtk_grid_attach(row, name, 0, 0, 1, 1);
    gtk_grid_attach(row, button, 1, 0, 1, 1);
    gtk_grid_attach(row, weft_list_editor_new_remover(_("Remove this bookmark")), 2, 0, 1, 1);
    gtk_grid_attach(row, label, 0, 1, 3, 1);
}

static void
read_row(GtkGrid *row, WeftSettings *settings, guint position)
{
    WeftBookmark bookmark = g_array_index(settings->bookmarks, WeftBookmark, position);

    if (row)
        bookmark.name = weft_list_editor_get_text(row, 0, 0);
    weft_settings_set_bookmark(settings, position, row ? &bookmark : NULL);
}

void
weft_bookmarks_bind(GtkBox *box, WeftSession *session)
{
    static const WeftListKind kind = {offsetof(WeftSettings, bookmarks), 0, fill_row, read_row};

    weft_list_editor_bind(box, &kind, session);
}
