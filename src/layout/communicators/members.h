/* The membership matrix: a cell for each world rank, with its local rank where there is room. With
 * more ranks than cells, a cell is as strong as the share of its ranks that are members, and a
 * click on a heading zooms in. */
#pragma once

#include "layout/communicators/tree.h"
#include "layout/list.h"

typedef struct {
    const WeftList *list;
    guint32 *position_of_rank; /* WEFT_NONE for those that are filtered out. */
    GArray *ranks;             /* that have cells */
    guint first;               /* How many that pass the filter lie before them, */
    guint n_all;               /* and how many do. */
    guint per_cell;
    guint n_cells;
    double left;
    double cell_width;
} WeftMembership;

/* It takes at most @width. */
WeftMembership weft_membership_plan(const WeftList *list, const WeftScope *scope, double width);
void weft_membership_clear(WeftMembership *membership);

void weft_membership_add_heading(const WeftMembership *membership);
void weft_membership_add_row(const WeftMembership *membership, WeftCommunicatorId id, double y);
/* For the row at @position of @tree, which stands for the parts of a split. */
void weft_membership_add_split(const WeftMembership *membership, const WeftCommunicatorTree *tree,
                               guint position, double y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMembership, weft_membership_clear)
