/* Nodes on which every rank computes longer, by the same factor and all the time. Uneven work
 * seldom follows the borders of nodes so well. */
#include "config.h"

#include "analysis/diagnosis/placement.h"

#include "analysis/diagnosis/efficiency.h"

#include <stdlib.h>

#define LEAST_SLOWNESS 1.12
/* Of a slow node's distance from the usual: ranks differ by less, and it is further from others. */
#define HALF 0.5

enum {
    N_PARTS = 8,
    LEAST_SLOW_PARTS = 7,
};

typedef struct {
    WeftNodeId id;
    guint32 n_ranks;
    double least;
    double most;
    double mean;
} Node;

static int
compare_nodes(const void *a, const void *b)
{
    return WEFT_COMPARE(((const Node *)a)->mean, ((const Node *)b)->mean);
}

/* By their ids. Without @is_wanted, all are measured. */
static Node *
measure(const WeftTurns *turns, WeftSpan span, const guint8 *is_wanted)
{
    const WeftModel *model = turns->model;
    Node *nodes = g_new0(Node, model->n_nodes + 1);

    for (const WeftProcess *process = model->processes; process < model->processes + model->n_ranks;
         process++) {
        if (process->node == WEFT_NONE || process->n_locations == 0 ||
            model->locations[process->first_location].n_events == 0 ||
            (is_wanted && !is_wanted[process->node]))
            continue;

        const double work =
            (double)weft_efficiency_measure_useful(turns, process->first_location, span);
        Node *node = &nodes[process->node];
        *node =
            (Node){process->node, node->n_ranks + 1, node->n_ranks ? MIN(node->least, work) : work,
                   MAX(node->most, work), node->mean + (work - node->mean) / (node->n_ranks + 1)};
    }
    return nodes;
}

static void
keep_steady(WeftPlacement *placement, const WeftTurns *turns, WeftSpan phase, WeftNodeId usual)
{
    g_autofree guint8 *is_wanted = g_new0(guint8, turns->model->n_nodes + 1);
    g_autofree guint *counts = g_new0(guint, placement->slow_nodes->len + 1);
    const WeftNodeId *slow = &g_array_index(placement->slow_nodes, WeftNodeId, 0);
    const WeftTicks length = (phase.end - phase.start) / N_PARTS;

    is_wanted[usual] = TRUE;
    for (guint i = 0; i < placement->slow_nodes->len; i++)
        is_wanted[slow[i]] = TRUE;
    for (WeftTicks part = 0; part < N_PARTS; part++) {
        g_autofree Node *nodes = measure(
            turns, (WeftSpan){phase.start + part * length, phase.start + (part + 1) * length},
            is_wanted);

        for (guint i = 0; i < placement->slow_nodes->len; i++)
            counts[i] +=
                nodes[slow[i]].least > nodes[usual].mean * (1 + HALF * (LEAST_SLOWNESS - 1));
    }
    for (guint i = placement->slow_nodes->len; i-- > 0;) {
        if (counts[i] < LEAST_SLOW_PARTS)
            g_array_remove_index(placement->slow_nodes, i);
    }
}

void
weft_placement_find_slow_nodes(WeftPlacement *placement, const WeftTurns *turns, WeftSpan phase)
{
    g_autofree Node *nodes = turns->model->n_nodes > 1 ? measure(turns, phase, NULL) : NULL;
    guint count = 0;

    for (WeftNodeId id = 0; nodes && id < turns->model->n_nodes; id++) {
        if (nodes[id].n_ranks > 0)
            nodes[count++] = nodes[id];
    }
    if (count < 2)
        return;
    qsort(nodes, count, sizeof *nodes, compare_nodes);

    const Node *usual = &nodes[(count - 1) / 2];
    const Node *first = usual + 1;
    while (first < nodes + count && first->least < LEAST_SLOWNESS * usual->mean)
        first++;
    if (first == nodes + count || usual->mean <= 0 ||
        first->least - first[-1].most < HALF * (first->least - usual->mean))
        return;
    for (const Node *node = nodes + count; node-- > first;) {
        const double distance = node->least - usual->mean;

        if (node->n_ranks > 1 &&
            MAX(node->most - node->least, usual->most - usual->least) < HALF * distance)
            g_array_append_val(placement->slow_nodes, node->id);
    }
    if (placement->slow_nodes->len > 0)
        keep_steady(placement, turns, phase, usual->id);
    for (const Node *node = first; node < nodes + count && placement->slow_nodes->len > 0; node++) {
        if (node->id == g_array_index(placement->slow_nodes, WeftNodeId, 0))
            placement->slowness = node->mean / usual->mean;
    }
}
