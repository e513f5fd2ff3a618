#include "config.h"

#include "ui/stage-options.h"

#include "layout/patterns/words.h"
#include "ui/input/input.h"

#include <glib/gi18n.h>

enum {
    /* A longer menu would be slow and of no use. The rest are shown as the playhead meets them. */
    MAX_LISTED_PATTERNS = 60,
    PATTERN_CHOICE_CHARACTERS = 22,
};

static void
list_patterns(GtkComboBoxText *choice, WeftChange changes, WeftSession *session)
{
    const WeftDiagnosis *diagnosis = weft_session_get_diagnosis(session);
    const guint count = diagnosis ? diagnosis->patterns.list->len : 0;
    const guint chosen = weft_session_get_settings(session)->pattern;

    if (!(changes & WEFT_CHANGE_DIAGNOSIS))
        return;
    g_signal_handlers_block_matched(choice, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, session);
    gtk_combo_box_text_remove_all(choice);
    gtk_combo_box_text_append(choice, "", _("At the playhead"));
    for (guint i = 0; i < MIN(count, MAX_LISTED_PATTERNS); i++) {
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        g_autofree char *title =
            weft_pattern_dup_summary(weft_patterns_get(&diagnosis->patterns, i));
        g_autofree char *label = g_strdup_printf("%s. %s", number, title);

        gtk_combo_box_text_append(choice, number, label);
    }
    gtk_combo_box_set_active(GTK_COMBO_BOX(choice),
                             chosen <= MIN(count, MAX_LISTED_PATTERNS) ? (int)chosen : -1);
    g_signal_handlers_unblock_matched(choice, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, session);
    gtk_widget_set_visible(GTK_WIDGET(choice), count > 1 || chosen > count);
}

/* Only grids and meshes are shaded. */
static void
offer_shades(GtkWidget *choice, WeftChange changes, WeftSession *session)
{
    const WeftDiagnosis *diagnosis = weft_session_get_diagnosis(session);
    gboolean has_shades = FALSE;

    if (!(changes & WEFT_CHANGE_DIAGNOSIS))
        return;
    for (guint i = 0; diagnosis && i < diagnosis->patterns.list->len; i++)
        has_shades |= weft_pattern_is_of_neighbours(weft_patterns_get(&diagnosis->patterns, i));
    gtk_widget_set_visible(choice, has_shades);
}

static void
bind_patterns(GtkBuilder *builder, WeftSession *session)
{
    GObject *choice = gtk_builder_get_object(builder, "pattern");
    g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(choice));

    g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                 PATTERN_CHOICE_CHARACTERS, NULL);
    g_signal_connect_object(session, "changed", G_CALLBACK(list_patterns), choice,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(offer_shades),
                            gtk_builder_get_object(builder, "shade"), G_CONNECT_SWAPPED);
}

GtkWidget *
weft_stage_options_new(WeftCanvas *canvas)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource(WEFT_RESOURCE_PATH "/stage-options.ui");
    const WeftView *view = weft_canvas_get_view(canvas);
    WeftSession *session = weft_canvas_get_session(canvas);
    GObject *options = g_object_ref(gtk_builder_get_object(builder, "options"));

    g_object_set(gtk_builder_get_object(builder, "choices"), "visible",
                 view != &weft_animation_view, NULL);
    g_object_set(gtk_builder_get_object(builder, "layout"), "visible", view == &weft_topology_view,
                 NULL);
    g_object_set(gtk_builder_get_object(builder, "history"), "visible", view != &weft_pattern_view,
                 NULL);
    if (view == &weft_pattern_view)
        bind_patterns(builder, session);
    g_object_set(gtk_builder_get_object(builder, "tear_off"), "visible",
                 weft_session_get_leader(session) == session, NULL);
    g_signal_connect_object(gtk_builder_get_object(builder, "fit"), "clicked",
                            G_CALLBACK(weft_stage_input_show_all), canvas, G_CONNECT_SWAPPED);
    g_clear_object(&builder);
    g_object_force_floating(options);
    return GTK_WIDGET(options);
}
