/* The membership matrix: a cell for each world rank, with its local rank where there is room. With
 * more ranks than cells, a cell is as strong as the share of its ranks that are members. */
#pragma once

#include "layout/list.h"

typedef struct {
    const WeftList *list;
    guint32 *position_of_rank; /* WEFT_NONE for those that are filtered out. */
    GArray *ranks;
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

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMembership, weft_membership_clear)
