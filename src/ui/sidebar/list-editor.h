/* A box with a row of controls for each item of a list in the settings. */
#pragma once

#include "ui/session.h"

#include <gtk/gtk.h>

typedef struct {
    gsize list_offset; /* in the settings */
    int name_column;   /* of the entry for an item's name, in its row's first line */
    /* Puts the controls for an item into @row, a grid. */
    void (*fill_row)(GtkGrid *row, const WeftSettings *settings, guint position);
    /* Sets that item from them; or, without a row, removes it. */
    void (*read_row)(GtkGrid *row, WeftSettings *settings, guint position);
} WeftListKind;

void weft_list_editor_bind(GtkBox *box, const WeftListKind *kind, WeftSession *session);

/* Each of these makes a control that applies its row when it changes. */
GtkWidget *weft_list_editor_new_entry(const char *text, const char *name);
GtkWidget *weft_list_editor_new_remover(const char *name);
void weft_list_editor_apply(GtkWidget *control);

/* Safe to show, and interned. */
const char *weft_list_editor_get_text(GtkGrid *row, int left, int top);

/* For a control in a row. */
WeftSession *weft_list_editor_find(GtkWidget *control, guint *position);
