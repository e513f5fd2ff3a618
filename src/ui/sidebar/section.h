/* The widgets that the pages of the sidebar show details with. */
#pragma once

#include "layout/details/details.h"

#include <gtk/gtk.h>

/* GTK also lays out each label at its least width, which is slow with a letter a line. */
#define WEFT_LEAST_CHARACTERS 13

/* Plain text that wraps. @style_class may be NULL. */
GtkWidget *weft_section_new_label(const char *text, const char *style_class);
void weft_section_add_facts(GtkWidget *section, const WeftDetails *details);
