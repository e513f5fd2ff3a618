#include "config.h"

#include "ui/sidebar/section.h"

enum {
    COLUMN_SPACING = 12,
    MAX_LABEL_CHARACTERS = 24,
};

GtkWidget *
weft_section_new_label(const char *text, const char *style_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0,
                                    "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                                    WEFT_LEAST_CHARACTERS, "max-width-chars", WEFT_LEAST_CHARACTERS,
                                    "hexpand", TRUE, "selectable", TRUE, "can-focus", FALSE, NULL);

    if (style_class)
        gtk_style_context_add_class(gtk_widget_get_style_context(label), style_class);
    return label;
}

void
weft_section_add_facts(GtkWidget *section, const WeftDetails *details)
{
    GtkGrid *grid =
        g_object_new(GTK_TYPE_GRID, "column-spacing", COLUMN_SPACING, "row-spacing", 2, NULL);

    for (guint i = 0; i < details->facts->len; i++) {
        const WeftFact *fact = &g_array_index(details->facts, WeftFact, i);

        if (fact->label) {
            GtkWidget *label =
                g_object_new(GTK_TYPE_LABEL, "label", fact->label, "xalign", 0.0, "yalign", 0.0,
                             "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
                             (int)MIN(g_utf8_strlen(fact->label, -1),
                                      MAX_LABEL_CHARACTERS - WEFT_LEAST_CHARACTERS / 2),
                             "max-width-chars", MAX_LABEL_CHARACTERS, NULL);

            gtk_style_context_add_class(gtk_widget_get_style_context(label),
                                        GTK_STYLE_CLASS_DIM_LABEL);
            gtk_grid_attach(grid, label, 0, (int)i, 1, 1);
        }
        gtk_grid_attach(grid, weft_section_new_label(fact->value, NULL), fact->label != NULL,
                        (int)i, fact->label ? 1 : 2, 1);
    }
    gtk_container_add(GTK_CONTAINER(section), GTK_WIDGET(grid));
}
