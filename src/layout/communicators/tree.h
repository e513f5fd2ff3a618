/* The rows of the tree of communicators. A program that makes the same one over and over would bury
 * the rest, so many alike siblings share a row until the user lists them. So do the many parts of a
 * split. */
#pragma once

#include "layout/view.h"

typedef struct {
    WeftCommunicatorId id;
    guint32 depth;
    guint32 parent_row; /* or WEFT_NONE */
    guint32 n_alike;    /* Above 1 for the first of many alike siblings. */
    guint32 n_shown;    /* How many communicators the row stands for, with all that it hides. */
    gboolean has_children;
    gboolean is_folded;
    gboolean stands_for_alike;
    gboolean is_split; /* The alike ones have the same size and spacing, but other members. */
} WeftTreeRow;

typedef struct {
    GArray *rows;
    guint32 *row_of_communicator; /* One that is hidden counts in the row that hides it. */
} WeftCommunicatorTree;

WeftCommunicatorTree weft_communicator_tree_arrange(const WeftRequest *request);
void weft_communicator_tree_clear(WeftCommunicatorTree *tree);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftCommunicatorTree, weft_communicator_tree_clear)
