/* Lays a graph out in the plane, so that distances in it follow those along its edges.
 *
 * It starts from pivot multidimensional scaling (Brandes and Pich). A small graph is then refined
 * by stress majorisation; a large one is dealt out to the cells of a grid. Nothing is random, so
 * the same graph always gets the same picture. */
#pragma once

#include "layout/scene.h"

/* Its direction does not count. */
typedef struct {
    guint32 from;
    guint32 to;
} WeftGraphEdge;

/* An array of a WeftPoint for each vertex, wider than high, of which no two are nearer than 1. */
GArray *weft_embedding_make(guint32 n_vertices, const GArray *edges);
