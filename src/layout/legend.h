/* A legend that flows from left to right, and wraps. */
#pragma once

#include "layout/view.h"

#define WEFT_LEGEND_LINE_HEIGHT 20.0

typedef enum {
    WEFT_KEY_NONE, /* A note. */
    WEFT_KEY_SWATCH,
    WEFT_KEY_ARROW,
    WEFT_KEY_LINK,
    WEFT_KEY_DOT,
    WEFT_KEY_RING,
    WEFT_KEY_UNDERLINE,
    WEFT_KEY_POINTER,
} WeftKey;

typedef struct {
    const WeftRequest *request;
    WeftScene *scene;  /* NULL only measures. */
    WeftBox area;      /* Its height grows with each line. */
    double used;       /* of the last line */
    double max_height; /* If set, it goes on in a new column from there. */
    guint n_more_columns;
} WeftLegend;

void weft_legend_add(WeftLegend *legend, WeftKey key, WeftInk ink, const char *text);

/* The next entry starts a line. */
void weft_legend_break_line(WeftLegend *legend);
