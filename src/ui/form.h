/* Ties controls to the fields of a session. */
#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

/* For each entry, combo box and toggle in @widget whose name is the key of a field. An entry takes
 * effect as it is typed in, and shows a text that is not valid as an error. */
void weft_form_bind(GtkWidget *widget, WeftSession *session);

/* NULL clears it. */
void weft_form_show_error(GtkEntry *entry, const char *message);

/* Gives each control in @widget that shows no text its tooltip as its accessible name. */
void weft_form_name_controls(GtkWidget *widget);

GtkWidget *weft_form_new_icon_button(const char *icon, const char *tooltip);
void weft_form_empty(GtkContainer *container);
