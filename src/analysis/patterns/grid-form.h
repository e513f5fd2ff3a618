/* Finds the grid that a web is as a graph, however its ranks are numbered.
 *
 * Every grid with as many places and as many pairs of neighbours is tried. A graph does not tell
 * all: a side of 2 looks the same whether it is periodic or not, and without diagonals a periodic
 * side of 4 looks like two sides of 2, as which it is given. */
#pragma once

#include "analysis/patterns/web.h"

enum {
    WEFT_MAX_FORM_AXES = 2 * WEFT_MAX_GRID_RANK,
};

/* A diagonal's messages are at least this much smaller than a face's, where all ranks are
 * neighbours. */
#define WEFT_CORNER_RATIO 3

typedef struct {
    guint n_axes;
    WeftDimension axes[WEFT_MAX_FORM_AXES];
    guint reach; /* Along how many axes at once a neighbour may lie off: 1 without diagonals. */
    gboolean is_by_size; /* Faces were told from diagonals by that. */
    guint32 *vertices;   /* by place, in row-major order */
} WeftGridForm;

/* Without vertices if there is none. */
WeftGridForm weft_grid_form_find(const WeftWeb *web);
void weft_grid_form_clear(WeftGridForm *form);

guint32 weft_grid_form_get_stride(const WeftGridForm *form, guint axis);

/* The pairs of neighbours in such a grid. */
guint64 weft_grid_form_count_pairs(const WeftGridForm *form, guint reach);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftGridForm, weft_grid_form_clear)
