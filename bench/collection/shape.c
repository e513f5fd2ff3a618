#include "config.h"

#include "study.h"

WeftTreePlan *
shape_new_plan(const Setting *setting)
{
    g_autofree guint64 *hosts = g_new0(guint64, setting->n_ranks);

    return weft_tree_plan_new(hosts, setting->n_ranks, get_fan_out(setting), 1);
}

guint *
shape_dup_ranks(const Setting *setting, const WeftTreePlan *plan, const guint *slowness)
{
    guint *ranks = g_new0(guint, plan->n_members);

    for (guint position = 0; position < plan->n_members; position++)
        ranks[position] = position;
    for (guint position = 0, leaf = 0;
         position < plan->n_members && setting->structure == STRUCTURE_DYNAMIC; position++) {
        if (plan->places[position].n_children == 0 || slowness[position] == 1)
            continue;
        while (leaf < plan->n_members &&
               (plan->places[leaf].n_children > 0 || slowness[ranks[leaf]] > 1))
            leaf++;
        if (leaf < plan->n_members) {
            ranks[position] = leaf;
            ranks[leaf] = position;
        }
    }
    return ranks;
}
