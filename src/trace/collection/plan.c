#include "config.h"

#include "trace/collection/plan.h"

#include "trace/types.h"

#include <stdlib.h>

static int
compare_hosts(const void *left, const void *right, void *data)
{
    const guint64 *hosts = data;
    const WeftTreeAddress a = *(const WeftTreeAddress *)left;
    const WeftTreeAddress b = *(const WeftTreeAddress *)right;

    return hosts[a] != hosts[b] ? WEFT_COMPARE(hosts[a], hosts[b]) : WEFT_COMPARE(a, b);
}

static void
join_all(WeftTreePlan *plan, const WeftTreeAddress *peers, guint n_peers, guint32 fan_out)
{
    for (guint i = 0; i < n_peers; i++)
        weft_tree_place_join(&plan->places[(guint32)peers[i]], peers, n_peers, i, fan_out);
}

static void
deal(WeftTreePlan *plan, WeftTreeAddress address)
{
    const guint member = (guint32)address;

    for (gsize i = 0; i < plan->places[member].n_children; i++)
        deal(plan, plan->places[member].children[i]);
    g_array_append_val(plan->shares->pdata[address >> 32], member);
}

WeftTreePlan *
weft_tree_plan_new(const guint64 *hosts, guint n_members, guint32 fan_out, guint32 n_processes)
{
    WeftTreePlan *plan = g_new(WeftTreePlan, 1);
    g_autofree WeftTreeAddress *addresses = g_new0(WeftTreeAddress, n_members + 1);
    g_autofree WeftTreeAddress *leaders = g_new(WeftTreeAddress, n_members);
    guint n_leaders = 0;

    *plan = (WeftTreePlan){g_new0(WeftTreePlace, n_members), n_members,
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (guint i = 0; i < n_members; i++)
        addresses[i] = i;
    qsort_r(addresses, n_members, sizeof *addresses, compare_hosts, (gpointer)(guintptr)hosts);
    for (guint i = 0; i < n_members; i++) {
        addresses[i] |= (guint64)i * n_processes / n_members << 32;
        plan->places[(guint32)addresses[i]] = (WeftTreePlace){addresses[i], WEFT_NO_ADDRESS};
    }
    for (guint first = 0, end = 0; first < n_members; first = end) {
        while (end < n_members &&
               hosts[(guint32)addresses[end]] == hosts[(guint32)addresses[first]])
            end++;
        join_all(plan, addresses + first, end - first, fan_out);
        leaders[n_leaders++] = addresses[first];
    }
    join_all(plan, leaders, n_leaders, fan_out);

    for (guint32 process = 0; process < n_processes; process++)
        g_ptr_array_add(plan->shares, g_array_new(FALSE, FALSE, sizeof(guint)));
    deal(plan, addresses[0]);
    return plan;
}

void
weft_tree_plan_free(WeftTreePlan *plan)
{
    for (guint i = 0; i < plan->n_members; i++)
        free(plan->places[i].children);
    g_free(plan->places);
    g_ptr_array_unref(plan->shares);
    g_free(plan);
}
