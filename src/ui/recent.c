#include "config.h"

#include "ui/recent.h"

#include "trace/anchor.h"

#include "trace/text.h"
#include "ui/form.h"

#define APPLICATION_NAME "Weft"

enum {
    MAX_LISTED = 5,
    PADDING = 6,
};

static const char *
get_mime_type(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return "inode/directory";
    return weft_packed_is_file(path) ? "application/x-weft-pack" : "application/x-otf2";
}

void
weft_recent_add(const char *path, const char *description)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *uri = g_file_get_uri(file);
    const GtkRecentData data = {
        .description = (char *)description,
        .mime_type = (char *)get_mime_type(path),
        .app_name = (char *)APPLICATION_NAME,
        .app_exec = (char *)"weft-view %f",
    };

    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int
compare_newest_first(gconstpointer left, gconstpointer right)
{
    const time_t a = gtk_recent_info_get_modified((GtkRecentInfo *)left);
    const time_t b = gtk_recent_info_get_modified((GtkRecentInfo *)right);

    return (b > a) - (b < a);
}

static void
add_label(GtkWidget *box, const char *bytes, gboolean is_dim)
{
    g_autofree char *text = weft_text_dup_printable(bytes ? bytes : "");
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_START, "max-width-chars", 1, NULL);

    if (is_dim)
        gtk_style_context_add_class(gtk_widget_get_style_context(label), GTK_STYLE_CLASS_DIM_LABEL);
    gtk_container_add(GTK_CONTAINER(box), label);
}

static void
add_row(GtkListBox *list, GtkRecentInfo *info, const char *path)
{
    GtkWidget *row = gtk_list_box_row_new();
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin",
                                  PADDING, NULL);

    add_label(box, gtk_recent_info_get_description(info), FALSE);
    add_label(box, path, TRUE);
    gtk_container_add(GTK_CONTAINER(row), box);
    g_object_set_data_full(G_OBJECT(row), "weft-path", g_strdup(path), g_free);
    gtk_widget_show_all(row);
    gtk_container_add(GTK_CONTAINER(list), row);
}

static void
fill(GtkListBox *list)
{
    GList *items = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()),
                               compare_newest_first);
    guint n_listed = 0;

    weft_form_empty(GTK_CONTAINER(list));
    for (GList *item = items; item && n_listed < MAX_LISTED; item = item->next) {
        g_autofree char *path =
            g_filename_from_uri(gtk_recent_info_get_uri(item->data), NULL, NULL);

        /* File choosers add the pictures and views that Weft saves. */
        if (path && gtk_recent_info_has_application(item->data, APPLICATION_NAME) &&
            gtk_recent_info_get_description(item->data) && gtk_recent_info_exists(item->data)) {
            add_row(list, item->data, path);
            n_listed++;
        }
    }
    g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
    gtk_widget_set_visible(gtk_widget_get_parent(gtk_widget_get_parent(GTK_WIDGET(list))),
                           n_listed > 0);
}

static void
open_row(GtkListBox *list, GObject *row)
{
    g_action_group_activate_action(G_ACTION_GROUP(gtk_widget_get_toplevel(GTK_WIDGET(list))),
                                   "open-path",
                                   g_variant_new_bytestring(g_object_get_data(row, "weft-path")));
}

void
weft_recent_bind(GtkListBox *list)
{
    g_signal_connect(list, "row-activated", G_CALLBACK(open_row), NULL);
    g_signal_connect_object(gtk_recent_manager_get_default(), "changed", G_CALLBACK(fill), list,
                            G_CONNECT_SWAPPED);
    fill(list);
}
