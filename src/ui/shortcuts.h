/* One table of keys and gestures makes both the accelerators and the window that lists them. */
#pragma once

#include <gtk/gtk.h>

void weft_shortcuts_install(GtkApplication *application);
GtkWidget *weft_shortcuts_new_window(void);
