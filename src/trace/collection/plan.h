/* Lays out a tree whose members are all known, and deals them to processes.
 *
 * Each process gets a stretch of the members in the order of their hosts, and so whole subtrees but
 * for its edges. An address is the process in the upper half, and the member in the lower. */
#pragma once

#include "journal/place.h"

#include <glib.h>

typedef struct {
    WeftPlace *places; /* by member */
    guint n_members;
    /* For each process a GArray of its members, each after all beneath it. The first has the root.
     */
    GPtrArray *shares;
} WeftPlan;

/* @hosts has one for each member, of which there must be some. */
WeftPlan *weft_plan_new(const guint64 *hosts, guint n_members, guint32 fan_out,
                        guint32 n_processes);
void weft_plan_free(WeftPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPlan, weft_plan_free)
