/* A table under a caption: a line of headings, and rows that scroll. */
#pragma once

#include "layout/view.h"

#define WEFT_LIST_ROW_HEIGHT 20.0
#define WEFT_LIST_INDENT 14.0
#define WEFT_LIST_GAP 14.0

typedef struct {
    const WeftRequest *request;
    WeftScene *scene;
    double heading_y;
    guint first; /* The rows in view. */
    guint end;
} WeftList;

/* Tells @scene how it scrolls. @footer is the height to leave free below. */
WeftList weft_list_begin(const WeftRequest *request, guint n_rows, double first, double footer,
                         WeftScene *scene);
double weft_list_get_natural_height(guint n_rows, double footer);

/* Of a row in the picture that a list was laid out in. */
WeftBox weft_list_get_row_box(const WeftScene *picture, guint row);

/* The background of a row, which stands for @subject. Returns the y of its middle. */
double weft_list_add_row(const WeftList *list, guint row, WeftSubject subject,
                         gboolean is_selected);

/* The control to fold a row, in the indent that begins at @x. */
void weft_list_add_fold(const WeftList *list, guint row, double x, gboolean is_open,
                        WeftSubject control);

/* Frees @text. */
void weft_list_take_figure(const WeftList *list, WeftInk ink, WeftPoint right, char *text);
