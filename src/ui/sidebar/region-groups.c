#include "config.h"

#include "ui/sidebar/sidebar.h"

#include "ui/sidebar/list-editor.h"

#include <glib/gi18n.h>
#include <math.h>

static double
get_channel(WeftColour colour, guint shift)
{
    return (double)(colour >> shift & 0xFF) / 0xFF;
}

static void
fill_row(GtkGrid *row, const WeftSettings *settings, guint position)
{
    const WeftRegionGroup *group =
        &g_array_index(settings->region_groups, WeftRegionGroup, position);
    GtkWidget *colour = gtk_color_button_new_with_rgba(
        &(GdkRGBA){get_channel(group->colour, 16), get_channel(group->colour, 8),
                   get_channel(group->colour, 0), 1});
    GtkWidget *patterns = weft_list_editor_new_entry(
        group->patterns,
        _("Regions of the group\nSeparate names with semicolons; * stands for any characters."));

    atk_object_set_name(gtk_widget_get_accessible(colour), _("Colour of the group"));
    gtk_entry_set_placeholder_text(GTK_ENTRY(patterns), "solve*; MPI_Wait*");
    g_signal_connect(colour, "color-set", G_CALLBACK(weft_list_editor_apply), NULL);
    gtk_grid_attach(row, colour, 0, 0, 1, 1);
    gtk_grid_attach(row, weft_list_editor_new_entry(group->name, _("Name of the group")), 1, 0, 1,
                    1);
    gtk_grid_attach(row, weft_list_editor_new_remover(_("Remove this group")), 2, 0, 1, 1);
    gtk_grid_attach(row, patterns, 0, 1, 3, 1);
}

static void
read_row(GtkGrid *row, WeftSettings *settings, guint position)
{
    WeftRegionGroup group;
    GdkRGBA colour;

    if (row) {
        gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(gtk_grid_get_child_at(row, 0, 0)), &colour);
        group = (WeftRegionGroup){
            weft_list_editor_get_text(row, 1, 0), weft_list_editor_get_text(row, 0, 1),
            (WeftColour)(lround(colour.red * 0xFF) << 16 | lround(colour.green * 0xFF) << 8 |
                         lround(colour.blue * 0xFF))};
    }
    weft_settings_set_region_group(settings, position, row ? &group : NULL);
}

/* It starts with the region that is selected. */
static void
add_group(WeftSession *session)
{
    static const WeftColour colours[] = {0x2EC27E, 0x9141AC, 0xE01B24,
                                         0x986A44, 0x1A8A8A, 0x5E5C64};
    const WeftModel *model = weft_session_get_model(session);
    g_auto(WeftSettings) settings = weft_session_copy_settings(session);
    const guint count = weft_settings_count(settings.region_groups);
    const WeftRegionId region = settings.selection.kind == WEFT_SUBJECT_CALL
                                    ? weft_subject_get_call(model, settings.selection).region
                                    : WEFT_NONE;
    const char *pattern =
        region != WEFT_NONE ? weft_model_get_region_name(model, region) : settings.query.name;
    g_autofree char *name = g_strdup_printf(_("Group %u"), count + 1);

    weft_settings_set_region_group(&settings, count,
                                   &(WeftRegionGroup){g_intern_string(name),
                                                      g_intern_string(pattern ? pattern : ""),
                                                      colours[count % G_N_ELEMENTS(colours)]});
    weft_session_apply(session, &settings);
}

static void
update_button(GtkWidget *button, WeftChange changes, WeftSession *session)
{
    gtk_widget_set_sensitive(
        button,
        weft_settings_count(weft_session_get_settings(session)->region_groups) < WEFT_N_OWN_INKS);
}

void
weft_region_groups_bind(GtkBox *box, GtkButton *add, WeftSession *session)
{
    static const WeftListKind kind = {offsetof(WeftSettings, region_groups), 1, fill_row, read_row};

    weft_list_editor_bind(box, &kind, session);
    g_signal_connect_object(add, "clicked", G_CALLBACK(add_group), session, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "changed", G_CALLBACK(update_button), add, G_CONNECT_SWAPPED);
}
