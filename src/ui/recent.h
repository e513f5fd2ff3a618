/* The traces that were opened last, in the desktop's list of recent files. */
#pragma once

#include <gtk/gtk.h>

void weft_recent_add(const char *path, const char *description);

/* Keeps @list filled, and the box around its frame hidden while it is empty. A row opens its trace
 * through "win.open-path". */
void weft_recent_bind(GtkListBox *list);
