#include "config.h"

#include "ui/sidebar/sidebar.h"

#include "analysis/communicators.h"
#include "layout/settings/references.h"

#include <glib/gi18n.h>

enum {
    /* A longer menu would be slow and of no use. The rest are chosen in their own view. */
    MAX_LISTED = 40,
};

static void
append(GtkComboBoxText *choice, const WeftModel *model, WeftCommunicatorId id)
{
    g_autofree char *number = weft_reference_dup_text(model, WEFT_REFERENCE_COMMUNICATOR, id);
    g_autofree char *label = weft_communicator_dup_label(model, id);
    GtkTreeModel *items = gtk_combo_box_get_model(GTK_COMBO_BOX(choice));
    GtkTreeIter item;

    for (gboolean has_item = gtk_tree_model_get_iter_first(items, &item); has_item;
         has_item = gtk_tree_model_iter_next(items, &item)) {
        g_autofree char *other = NULL;

        gtk_tree_model_get(items, &item, gtk_combo_box_get_id_column(GTK_COMBO_BOX(choice)), &other,
                           -1);
        if (g_str_equal(other, number))
            return;
    }
    gtk_combo_box_text_append(choice, number, label);
}

static void
fill(GtkComboBoxText *choice, WeftSession *session)
{
    const WeftModel *model = weft_session_get_model(session);
    guint n_listed = 0;

    gtk_combo_box_text_remove_all(choice);
    gtk_combo_box_text_append(choice, "", _("All"));
    for (WeftCommunicatorId id = 0; id < model->n_communicators && n_listed < MAX_LISTED; id++) {
        if (model->communicators[id].n_uses > 0 || model->n_communicators <= MAX_LISTED) {
            append(choice, model, id);
            n_listed++;
        }
    }
}

static void
add_chosen(GtkComboBoxText *choice, WeftChange changes, WeftSession *session)
{
    const WeftCommunicatorId id = weft_session_get_settings(session)->filter.communicator;

    if (changes & WEFT_CHANGE_FILTER && id != WEFT_NONE)
        append(choice, weft_session_get_model(session), id);
}

void
weft_communicator_choice_bind(GtkComboBoxText *choice, WeftSession *session)
{
    g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(choice));

    g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_combo_box_set_popup_fixed_width(GTK_COMBO_BOX(choice), FALSE);
    g_signal_connect_object(session, "trace-changed", G_CALLBACK(fill), choice, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(add_chosen), choice, G_CONNECT_SWAPPED);
}
