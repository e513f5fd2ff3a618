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

static GPtrArray *
list_traces(void)
{
    GList *items = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()),
                               compare_newest_first);
    GPtrArray *traces = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_recent_info_unref);

    for (GList *item = items; item && traces->len < MAX_LISTED; item = item->next) {
        /* File choosers add the pictures and views that Weft saves. */
        if (gtk_recent_info_has_application(item->data, APPLICATION_NAME) &&
            gtk_recent_info_get_description(item->data) && gtk_recent_info_exists(item->data))
            g_ptr_array_add(traces, gtk_recent_info_ref(item->data));
    }
    g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
    return traces;
}

/* Any program may change the recent files. New rows would lose the focus, or a click under way. */
static void
fill(GtkListBox *list)
{
    g_autoptr(GPtrArray) traces = list_traces();
    g_autoptr(GString) shown = g_string_new(NULL);

    for (guint i = 0; i < traces->len; i++)
        g_string_append_printf(shown, "%s %s\n", gtk_recent_info_get_uri(traces->pdata[i]),
                               gtk_recent_info_get_description(traces->pdata[i]));
    if (g_strcmp0(shown->str, g_object_get_data(G_OBJECT(list), "weft-shown")) == 0)
        return;
    g_object_set_data_full(G_OBJECT(list), "weft-shown", g_strdup(shown->str), g_free);

    weft_form_empty(GTK_CONTAINER(list));
    for (guint i = 0; i < traces->len; i++) {
        g_autofree char *path =
            g_filename_from_uri(gtk_recent_info_get_uri(traces->pdata[i]), NULL, NULL);

        if (path)
            add_row(list, traces->pdata[i], path);
    }
    gtk_widget_set_visible(gtk_widget_get_parent(gtk_widget_get_parent(GTK_WIDGET(list))),
                           traces->len > 0);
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
