/* Asks which view to write, in what format, and where. */
#pragma once

#include "ui/canvas.h"

/* The dialog answers GTK_RESPONSE_ACCEPT once a file is chosen. */
GtkWidget *weft_export_dialog_new(GtkWindow *parent, const char *trace_title);

const WeftView *weft_export_dialog_get_view(GtkWidget *dialog);

/* Writes what @canvas shows, at its size, to the chosen file. */
gboolean weft_export_dialog_write(GtkWidget *dialog, WeftCanvas *canvas, GError **error);
