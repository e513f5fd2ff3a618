/* The dialogs that ask for a file. Each is modal, and calls back with a local path unless it is
 * cancelled. */
#pragma once

#include "layout/settings/figure.h"

#include <gtk/gtk.h>

typedef void (*WeftPathTaker)(GtkWindow *parent, const char *path);
typedef void (*WeftFigureTaker)(GtkWindow *parent, const char *path, const WeftFigure *figure);

void weft_dialogs_choose_trace(GtkWindow *parent, const char *title, WeftPathTaker take);
void weft_dialogs_choose_view(GtkWindow *parent, GtkFileChooserAction action, WeftPathTaker take);

/* It starts from @figure, and from the format with that @ending. */
void weft_dialogs_choose_export(GtkWindow *parent, const WeftFigure *figure, const char *ending,
                                WeftFigureTaker take);

/* For those: a chooser that starts in the current folder, and offers the parent's title with
 * @ending as a name to save under. */
GtkWidget *weft_dialogs_new_chooser(GtkWindow *parent, const char *title, const char *verb,
                                    const char *ending);
