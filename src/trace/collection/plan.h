/* Lays out a tree whose members are all known, and deals them to processes.
 *
 * Each process gets a stretch of the members in the order of their hosts, and so whole subtrees but
 * for its edges. An address is the process in the upper half, and the member in the lower. */
#pragma once

#include "journal/place.h"

#include <glib.h>

typedef struct {
    WeftTreePlace *places; /* by member */
    guint n_members;
    /* For each process a GArray of its members, each after all beneath it. The first has the root.
     */
    GPtrArray *shares;
} WeftTreePlan;

/* @hosts has one for each member, of which there must be some. */
WeftTreePlan *weft_tree_plan_new(const guint64 *hosts, guint n_members, guint32 fan_out,
                                 guint32 n_processes);
void weft_tree_plan_free(WeftTreePlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTreePlan, weft_tree_plan_free)
