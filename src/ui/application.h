#pragma once

#include <gtk/gtk.h>

/* @schema_folder may be NULL. */
GtkApplication *weft_application_new(const char *schema_folder);
