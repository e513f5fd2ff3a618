#include "config.h"

#include "analysis/diagnosis/placement.h"

#include "base/cpu-set.h"

/* Fewer are often left to the system on purpose. */
#define LEAST_UNUSED_SHARE 0.25
/* With more threads than processors in all, some must share. */
#define LEAST_LOSS 0.3

/* The threads of a node that have the same processors. */
typedef struct {
    WeftCpuSet cpus;
    WeftLocationId first;
    guint32 n_threads;
} Binding;

/* Others, such as those of the MPI library, mostly sleep. */
static gboolean
needs_core(const WeftLocation *location)
{
    return location->cpus != WEFT_NO_FACT && location->n_events > 0 &&
           (location->thread == 0 || location->n_thread_events > 0);
}

static GArray *
list_bindings(const WeftModel *model, const GArray *locations)
{
    GArray *bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    g_auto(WeftIdMap) positions = {0};

    for (guint i = 0; i < locations->len; i++) {
        const WeftLocationId id = g_array_index(locations, WeftLocationId, i);
        const WeftName cpus = model->locations[id].cpus;

        if (weft_id_map_lookup(&positions, cpus) == WEFT_ID_ABSENT) {
            weft_id_map_insert(&positions, cpus, bindings->len);
            g_array_append_vals(
                bindings, &(Binding){weft_cpu_set_read(weft_model_get_fact(model, cpus)), id}, 1);
        }
        g_array_index(bindings, Binding, weft_id_map_lookup(&positions, cpus)).n_threads++;
    }
    return bindings;
}

static gboolean
is_batch_job(const WeftModel *model)
{
    for (guint32 i = 0; i < model->n_facts; i++) {
        if (model->facts[i].kind == WEFT_FACT_JOB)
            return TRUE;
    }
    return FALSE;
}

/* Returns whether it is one. */
static gboolean
add_crowding(WeftPlacement *placement, const WeftModel *model, const GArray *locations,
             WeftCrowding crowding)
{
    const WeftCpuSet host =
        weft_cpu_set_read(weft_model_get_fact(model, model->nodes[crowding.node].cpus));
    const guint n_host_cpus = weft_cpu_set_count(&host);
    const WeftLocation *first = &model->locations[crowding.location];
    const gboolean is_of_team = crowding.n_cpus == 1 &&
                                model->processes[first->process].n_threads > 1 &&
                                crowding.location + 1 < model->n_locations &&
                                first[1].process == first->process && first[1].cpus == first->cpus;

    if (crowding.n_cpus == 0 || crowding.n_threads <= crowding.n_cpus ||
        crowding.n_cpus >= n_host_cpus)
        return FALSE;
    crowding.loss = MAX(1 - (double)crowding.n_cpus / crowding.n_threads /
                                MIN((double)n_host_cpus / locations->len, 1),
                        0);
    if (crowding.loss < LEAST_LOSS && !is_of_team)
        return FALSE;
    g_array_append_val(placement->crowdings, crowding);
    for (guint i = 0; i < locations->len; i++) {
        const WeftLocation *location =
            &model->locations[g_array_index(locations, WeftLocationId, i)];

        placement->is_crowded[location->process] |= location->cpus == first->cpus;
    }
    return TRUE;
}

static void
look_at_node(WeftPlacement *placement, const WeftModel *model, WeftNodeId node,
             const GArray *locations)
{
    g_autoptr(GArray) bindings = list_bindings(model, locations);
    const Binding *all = &g_array_index(bindings, Binding, 0);
    const guint32 n_cores = model->nodes[node].n_cores;
    gboolean is_crowded = FALSE;
    WeftCpuSet used = {0};
    guint32 n_used = 0;

    for (const Binding *binding = all; binding < all + bindings->len; binding++) {
        WeftCrowding crowding = {node, binding->first, weft_cpu_set_count(&binding->cpus)};

        for (const Binding *other = all; other < all + bindings->len; other++)
            crowding.n_threads +=
                weft_cpu_set_contains(&binding->cpus, &other->cpus) ? other->n_threads : 0;
        is_crowded |= add_crowding(placement, model, locations, crowding);
        weft_cpu_set_add_all(&used, &binding->cpus);
        n_used += MIN(binding->n_threads, crowding.n_cpus);
    }
    n_used = MIN(n_used, weft_cpu_set_count(&used));

    /* On a workstation, nobody means to fill all. */
    if (n_used >= n_cores || n_cores - n_used < LEAST_UNUSED_SHARE * n_cores ||
        !(is_crowded || is_batch_job(model)))
        return;
    placement->n_idle_nodes++;
    if (n_cores - n_used > placement->n_cores - placement->n_used) {
        placement->idlest = node;
        placement->n_cores = n_cores;
        placement->n_used = n_used;
    }
}

static int
compare_crowdings(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftCrowding *)b)->loss, ((const WeftCrowding *)a)->loss);
}

WeftPlacement
weft_placement_find(const WeftTurns *turns, WeftSpan phase)
{
    const WeftModel *model = turns->model;
    WeftPlacement placement = {g_array_new(FALSE, FALSE, sizeof(WeftCrowding)),
                               g_new0(guint8, model->n_processes + 1),
                               .slow_nodes = g_array_new(FALSE, FALSE, sizeof(WeftNodeId))};
    g_autofree GArray **residents = g_new0(GArray *, model->n_nodes + 1);

    /* An excerpt lacks some who share the nodes. */
    for (WeftLocationId id = 0; id < model->n_locations && model->n_absent_ranks == 0; id++) {
        const WeftNodeId node = model->processes[model->locations[id].process].node;

        if (node == WEFT_NONE || !needs_core(&model->locations[id]))
            continue;
        if (!residents[node])
            residents[node] = g_array_new(FALSE, FALSE, sizeof id);
        g_array_append_val(residents[node], id);
    }
    for (WeftNodeId node = 0; node < model->n_nodes; node++) {
        g_autoptr(GArray) locations = residents[node];

        if (locations)
            look_at_node(&placement, model, node, locations);
    }
    g_array_sort(placement.crowdings, compare_crowdings);
    if (!model->has_only_totals)
        weft_placement_find_slow_nodes(&placement, turns, phase);
    return placement;
}

void
weft_placement_clear(WeftPlacement *placement)
{
    g_array_unref(placement->crowdings);
    g_array_unref(placement->slow_nodes);
    g_free(placement->is_crowded);
}
