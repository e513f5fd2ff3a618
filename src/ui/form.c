#include "config.h"

#include "ui/form.h"

#include "layout/settings/fields.h"

#define TEXT_KEY "weft-field-text"

void
weft_form_show_error(GtkEntry *entry, const char *message)
{
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(entry));

    if (!message && !gtk_style_context_has_class(style, GTK_STYLE_CLASS_ERROR))
        return;
    (message ? gtk_style_context_add_class : gtk_style_context_remove_class)(style,
                                                                             GTK_STYLE_CLASS_ERROR);
    atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(entry)),
                               message ? message : "");
    if (GTK_IS_SEARCH_ENTRY(entry))
        return;
    gtk_entry_set_icon_from_icon_name(entry, GTK_ENTRY_ICON_SECONDARY,
                                      message ? "dialog-warning-symbolic" : NULL);
    if (message)
        gtk_entry_set_icon_tooltip_text(entry, GTK_ENTRY_ICON_SECONDARY, message);
}

static char *
dup_field_text(GtkWidget *control, WeftSession *session)
{
    return weft_fields_dup_text(weft_session_get_settings(session), weft_session_get_model(session),
                                gtk_widget_get_name(control));
}

static const char *
get_control_text(GtkWidget *control)
{
    if (GTK_IS_TOGGLE_BUTTON(control))
        return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(control)) ? "yes" : "no";
    return GTK_IS_ENTRY(control) ? gtk_entry_get_text(GTK_ENTRY(control))
                                 : gtk_combo_box_get_active_id(GTK_COMBO_BOX(control));
}

/* What the user typed stays as it is, for as long as the field keeps the value that it gave. */
static void
read_control(GtkWidget *control, WeftSession *session)
{
    const char *key = gtk_widget_get_name(control);
    const char *text = get_control_text(control);
    const WeftModel *model = weft_session_get_model(session);
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);
    g_autoptr(GError) error = NULL;

    if (!text || !model)
        return;
    if (weft_fields_set(&settings, model, key, key, text, &error)) {
        g_object_set_data_full(G_OBJECT(control), TEXT_KEY,
                               weft_fields_dup_text(&settings, model, key), g_free);
        weft_session_apply(session, &settings);
    } else {
        weft_session_hint(session, error->message);
    }
    if (GTK_IS_ENTRY(control))
        weft_form_show_error(GTK_ENTRY(control), error ? error->message : NULL);
}

static void
write_control(GtkWidget *control, WeftChange changes, WeftSession *session)
{
    if (!(changes &
          ~(WeftChange)(WEFT_CHANGE_RANGE | WEFT_CHANGE_PLAYHEAD | WEFT_CHANGE_SELECTED_RANGE)))
        return;

    char *text = dup_field_text(control, session);
    if (g_strcmp0(text, g_object_get_data(G_OBJECT(control), TEXT_KEY)) != 0 ||
        changes == WEFT_CHANGE_ALL) {
        g_signal_handlers_block_matched(control, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, session);
        if (GTK_IS_ENTRY(control)) {
            gtk_entry_set_text(GTK_ENTRY(control), text);
            weft_form_show_error(GTK_ENTRY(control), NULL);
        } else if (GTK_IS_TOGGLE_BUTTON(control)) {
            gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(control), g_str_equal(text, "yes"));
        } else {
            gtk_combo_box_set_active_id(GTK_COMBO_BOX(control), text);
        }
        g_signal_handlers_unblock_matched(control, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, session);
    }
    g_object_set_data_full(G_OBJECT(control), TEXT_KEY, text, g_free);
}

static void
bind_child(GtkWidget *widget, gpointer session)
{
    weft_form_bind(widget, session);
}

void
weft_form_bind(GtkWidget *widget, WeftSession *session)
{
    if ((GTK_IS_ENTRY(widget) || GTK_IS_COMBO_BOX(widget) || GTK_IS_TOGGLE_BUTTON(widget)) &&
        weft_fields_have_key(gtk_widget_get_name(widget))) {
        g_signal_connect_object(widget, GTK_IS_TOGGLE_BUTTON(widget) ? "toggled" : "changed",
                                G_CALLBACK(read_control), session, 0);
        g_signal_connect_object(session, "changed", G_CALLBACK(write_control), widget,
                                G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    } else if (GTK_IS_MENU_BUTTON(widget) && gtk_menu_button_get_popover(GTK_MENU_BUTTON(widget))) {
        gtk_container_forall(GTK_CONTAINER(gtk_menu_button_get_popover(GTK_MENU_BUTTON(widget))),
                             bind_child, session);
    } else if (GTK_IS_CONTAINER(widget) && !GTK_IS_POPOVER(widget)) {
        gtk_container_forall(GTK_CONTAINER(widget), bind_child, session);
    }
}

static void
name_child(GtkWidget *widget, gpointer unused)
{
    weft_form_name_controls(widget);
}

void
weft_form_name_controls(GtkWidget *widget)
{
    g_autofree char *tooltip = gtk_widget_get_tooltip_text(widget);
    g_autoptr(GList) labels = gtk_widget_list_mnemonic_labels(widget);
    const gboolean has_text =
        labels || (GTK_IS_BUTTON(widget) && gtk_button_get_label(GTK_BUTTON(widget)));

    /* Without the key that follows it in brackets, or any lines of help. */
    if (tooltip && !has_text &&
        (GTK_IS_BUTTON(widget) || GTK_IS_ENTRY(widget) || GTK_IS_COMBO_BOX(widget))) {
        tooltip[strcspn(tooltip, "(\n")] = '\0';
        atk_object_set_name(gtk_widget_get_accessible(widget), g_strchomp(tooltip));
    } else if (GTK_IS_CONTAINER(widget)) {
        gtk_container_forall(GTK_CONTAINER(widget), name_child, NULL);
    }
}

GtkWidget *
weft_form_new_icon_button(const char *icon, const char *tooltip)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon, GTK_ICON_SIZE_BUTTON);

    g_object_set(button, "tooltip-text", tooltip, "relief", GTK_RELIEF_NONE, "focus-on-click",
                 FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    weft_form_name_controls(button);
    return button;
}

static void
destroy_child(GtkWidget *widget, gpointer unused)
{
    gtk_widget_destroy(widget);
}

void
weft_form_empty(GtkContainer *container)
{
    gtk_container_foreach(container, destroy_child, NULL);
}
