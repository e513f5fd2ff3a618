#include "config.h"

#include "ui/sidebar/list-editor.h"

#include "trace/text.h"
#include "ui/form.h"

#define DATA_KEY "weft-list-editor"

enum {
    SPACING = 4,
};

typedef struct {
    const WeftListKind *kind;
    WeftSession *session;
    GArray *shown; /* The list that the rows are of. */
} Editor;

static Editor *
find_editor(GtkWidget *control, guint *position)
{
    GtkWidget *row = gtk_widget_get_parent(control);
    GtkWidget *box = gtk_widget_get_parent(row);
    int place = 0;

    gtk_container_child_get(GTK_CONTAINER(box), row, "position", &place, NULL);
    *position = (guint)place;
    return g_object_get_data(G_OBJECT(box), DATA_KEY);
}

WeftSession *
weft_list_editor_find(GtkWidget *control, guint *position)
{
    return find_editor(control, position)->session;
}

static GArray *
get_list(const Editor *editor, const WeftSettings *settings)
{
    return G_STRUCT_MEMBER(GArray *, settings, editor->kind->list_offset);
}

static void
remember(Editor *editor, GArray *list)
{
    g_clear_pointer(&editor->shown, g_array_unref);
    editor->shown = list ? g_array_ref(list) : NULL;
}

/* The rows stay, or typing would lose the focus. */
void
weft_list_editor_apply(GtkWidget *control)
{
    guint position;
    Editor *editor = find_editor(control, &position);
    g_auto(WeftSettings) settings = weft_session_copy_settings(editor->session);

    editor->kind->read_row(GTK_GRID(gtk_widget_get_parent(control)), &settings, position);
    remember(editor, get_list(editor, &settings));
    weft_session_apply(editor->session, &settings);
}

static void
remove_item(GtkWidget *control)
{
    guint position;
    Editor *editor = find_editor(control, &position);
    g_auto(WeftSettings) settings = weft_session_copy_settings(editor->session);

    editor->kind->read_row(NULL, &settings, position);
    weft_session_apply(editor->session, &settings);
}

static void
leave_entry(GtkWidget *entry)
{
    g_action_group_activate_action(G_ACTION_GROUP(gtk_widget_get_toplevel(entry)), "timeline",
                                   NULL);
}

GtkWidget *
weft_list_editor_new_entry(const char *text, const char *name)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "tooltip-text", name,
                                    "width-chars", 1, "hexpand", TRUE, NULL);

    weft_form_name_controls(entry);
    g_signal_connect(entry, "changed", G_CALLBACK(weft_list_editor_apply), NULL);
    g_signal_connect(entry, "activate", G_CALLBACK(leave_entry), NULL);
    return entry;
}

GtkWidget *
weft_list_editor_new_remover(const char *name)
{
    GtkWidget *button = weft_form_new_icon_button("user-trash-symbolic", name);

    g_signal_connect(button, "clicked", G_CALLBACK(remove_item), NULL);
    return button;
}

const char *
weft_list_editor_get_text(GtkGrid *row, int left, int top)
{
    g_autofree char *text = weft_text_dup_printable(
        gtk_entry_get_text(GTK_ENTRY(gtk_grid_get_child_at(row, left, top))));

    return g_intern_string(g_strstrip(text));
}

static void
fill(GtkBox *box)
{
    Editor *editor = g_object_get_data(G_OBJECT(box), DATA_KEY);
    const WeftSettings *settings = weft_session_get_settings(editor->session);

    if (get_list(editor, settings) == editor->shown)
        return;

    const guint n_before = weft_settings_count(editor->shown);
    GtkGrid *row = NULL;

    remember(editor, get_list(editor, settings));
    weft_form_empty(GTK_CONTAINER(box));
    for (guint i = 0; i < weft_settings_count(editor->shown); i++) {
        row = g_object_new(GTK_TYPE_GRID, "row-spacing", SPACING, "column-spacing", SPACING, NULL);

        editor->kind->fill_row(row, settings, i);
        gtk_container_add(GTK_CONTAINER(box), GTK_WIDGET(row));
    }
    gtk_widget_show_all(GTK_WIDGET(box));
    /* What was just added wants its name. */
    if (weft_settings_count(editor->shown) == n_before + 1 &&
        gtk_widget_is_visible(GTK_WIDGET(box)))
        gtk_widget_grab_focus(gtk_grid_get_child_at(row, editor->kind->name_column, 0));
}

static void
free_editor(gpointer editor)
{
    remember(editor, NULL);
    g_free(editor);
}

void
weft_list_editor_bind(GtkBox *box, const WeftListKind *kind, WeftSession *session)
{
    Editor *editor = g_new(Editor, 1);

    *editor = (Editor){kind, session};
    g_object_set_data_full(G_OBJECT(box), DATA_KEY, editor, free_editor);
    g_signal_connect_object(session, "changed", G_CALLBACK(fill), box,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
