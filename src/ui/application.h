#pragma once

#include <gtk/gtk.h>

/* Each run is a process of its own, as befits a command that is started from a terminal. */
GtkApplication *weft_application_new(void);
