/* The findings of where the threads ran. */
#include "config.h"

#include "layout/findings/writer.h"

#include "analysis/diagnosis/placement.h"
#include "layout/findings/phrases.h"

#include <glib/gi18n.h>

enum {
    MAX_NAMED = 4,
};

static const char *
get_node_name(const WeftModel *model, WeftNodeId node)
{
    return weft_model_get_name(model, model->nodes[node].name);
}

static GArray *
list_ranks(const WeftModel *model, const guint8 *is_listed)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));

    for (WeftRank rank = 0; rank < model->n_processes; rank++) {
        if (is_listed[rank])
            g_array_append_val(ranks, rank);
    }
    return ranks;
}

static WeftInstance
find_middle(const WeftWriter *writer, WeftLocationId location)
{
    const WeftSpan phase = writer->diagnosis->waits.phase;

    return (WeftInstance){
        location, weft_call_table_find_step_near(&writer->model->locations[location].calls,
                                                 phase.start + (phase.end - phase.start) / 2, 0)};
}

/* Removes the findings of those @kinds, a bit each, that blame one of the processes. @finding gets
 * their cost, and the instances of the dearest. */
static void
absorb(const WeftWriter *writer, guint64 kinds, const guint8 *is_meant, WeftFinding *finding)
{
    double most = 0;

    for (guint i = writer->findings->len; i-- > 0;) {
        const WeftFinding *other = &g_array_index(writer->findings, WeftFinding, i);
        const WeftLocationId culprit =
            other->cause.location != WEFT_NONE ? other->cause.location : other->instance.location;

        if (!(kinds >> other->kind & 1) || culprit == WEFT_NONE ||
            !is_meant[writer->model->locations[culprit].process])
            continue;
        if (other->cost > most) {
            most = other->cost;
            finding->instance = other->instance;
            finding->cause = other->cause;
        }
        finding->cost += other->cost;
        g_array_remove_index(writer->findings, i);
    }
}

#define KIND(name) (G_GUINT64_CONSTANT(1) << WEFT_FINDING_##name)
#define AMONG_RANKS (KIND(IMBALANCE) | KIND(SCATTERED_WAITS) | KIND(OUTLIERS))
#define AMONG_THREADS (KIND(THREAD_IMBALANCE) | KIND(THREAD_OVERHEAD))

static void
add_crowding(const WeftWriter *writer, const WeftPlacement *placement)
{
    const WeftModel *model = writer->model;
    const WeftCrowding *worst = &g_array_index(placement->crowdings, WeftCrowding, 0);
    const WeftLocation *first = &model->locations[worst->location];
    g_autoptr(GArray) all = list_ranks(model, placement->is_crowded);
    g_autoptr(GArray) sharing = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    WeftFinding finding = {WEFT_FINDING_PINNED_THREADS, 0, find_middle(writer, worst->location),
                           WEFT_NO_INSTANCE, .is_of_totals = model->has_only_totals};
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < all->len; i++) {
        const WeftProcess *process = &model->processes[g_array_index(all, WeftRank, i)];

        if (process == &model->processes[first->process] ||
            (process->node == worst->node &&
             model->locations[process->first_location].cpus == first->cpus))
            g_array_append_val(sharing, g_array_index(all, WeftRank, i));
    }

    g_autofree char *who = weft_phrases_dup_ranks(model, sharing);
    g_autofree char *everyone = weft_phrases_dup_group(model, all);
    weft_phrases_append(
        text,
        ngettext("%u threads of %s are pinned to one core, CPU %s of %s, and take turns on it.",
                 "%u threads of %s are pinned to the CPUs %s of %s, and take turns on them.",
                 worst->n_cpus),
        worst->n_threads, who, weft_model_get_fact(model, first->cpus),
        get_node_name(model, worst->node));
    if (all->len > sharing->len)
        weft_phrases_append(text, _("In all, %s are bound like that."), everyone);
    absorb(writer,
           AMONG_THREADS |
               (all->len < weft_model_count_ranks(model) || sharing->len > 1 ? AMONG_RANKS : 0),
           placement->is_crowded, &finding);
    finding.cost = MIN(MAX(finding.cost, worst->loss * writer->length * all->len), writer->whole);
    if (weft_writer_cares(writer, finding.cost)) {
        g_autofree char *cost = weft_writer_dup_cost(writer, finding.cost, FALSE);

        weft_phrases_append(text, _("That may cost up to %s."), cost);
    }
    finding.text = g_string_free(text, FALSE);
    weft_writer_add(writer, finding);
}

static void
add_unused(const WeftWriter *writer, const WeftPlacement *placement)
{
    const WeftModel *model = writer->model;
    const guint n_more = placement->n_idle_nodes - 1;
    GString *text = g_string_new(NULL);
    WeftLocationId location = 0;

    while (model->processes[model->locations[location].process].node != placement->idlest ||
           model->locations[location].n_events == 0)
        location++;
    weft_phrases_append(
        text,
        _("The ranks and their OpenMP threads use %u of the %u cores that the job has on %s."),
        placement->n_used, placement->n_cores, get_node_name(model, placement->idlest));
    if (n_more > 0)
        weft_phrases_append(text,
                            ngettext("%u more node has cores to spare.",
                                     "%u more nodes have cores to spare.", n_more),
                            n_more);
    weft_writer_add(writer,
                    (WeftFinding){WEFT_FINDING_UNUSED_CORES, 0, find_middle(writer, location),
                                  WEFT_NO_INSTANCE, g_string_free(text, FALSE),
                                  .is_of_totals = model->has_only_totals});
}

static void
add_slow_nodes(const WeftWriter *writer, const WeftPlacement *placement)
{
    const WeftModel *model = writer->model;
    const GArray *nodes = placement->slow_nodes;
    g_autofree guint8 *is_slow_node = g_new0(guint8, model->n_nodes + 1);
    g_autofree guint8 *is_slow = g_new0(guint8, model->n_processes + 1);
    g_autoptr(GString) names = g_string_new(NULL);
    WeftFinding finding = {WEFT_FINDING_SLOW_NODE};

    for (guint i = 0; i < nodes->len; i++) {
        is_slow_node[g_array_index(nodes, WeftNodeId, i)] = TRUE;
        if (i <= MAX_NAMED)
            g_string_append_printf(
                names, "%s%s", i ? ", " : "",
                i < MAX_NAMED ? get_node_name(model, g_array_index(nodes, WeftNodeId, i)) : "…");
    }
    for (WeftRank rank = 0; rank < model->n_ranks; rank++) {
        const WeftProcess *process = &model->processes[rank];

        is_slow[rank] = process->node != WEFT_NONE && is_slow_node[process->node] &&
                        !placement->is_crowded[rank];
    }

    g_autoptr(GArray) ranks = list_ranks(model, is_slow);
    if (ranks->len == 0)
        return;
    finding.instance = finding.cause =
        find_middle(writer, model->processes[g_array_index(ranks, WeftRank, 0)].first_location);
    absorb(writer, AMONG_RANKS, is_slow, &finding);

    g_autofree char *who = weft_phrases_dup_ranks(model, ranks);
    g_autofree char *cost = weft_writer_dup_cost(writer, finding.cost, FALSE);
    GString *text = g_string_new(NULL);
    weft_phrases_append(text,
                        ngettext("Every rank on node %s (%s) computes %.2f times as long as is "
                                 "usual, in each part of the run.",
                                 "Every rank on the nodes %s (%s) computes up to %.2f times as "
                                 "long as is usual, in each part of the run.",
                                 nodes->len),
                        names->str, who, placement->slowness);
    if (finding.cost > 0)
        weft_phrases_append(text, _("The others wait %s for them."), cost);
    finding.text = g_string_free(text, FALSE);
    weft_writer_add(writer, finding);
}

void
weft_writer_add_placement(const WeftWriter *writer)
{
    /* Where a run hangs, that is all that matters. */
    if (weft_diagnosis_is_stuck(writer->diagnosis))
        return;

    g_auto(WeftPlacement) placement =
        weft_placement_find(&writer->diagnosis->turns, writer->diagnosis->waits.phase);
    if (placement.crowdings->len > 0)
        add_crowding(writer, &placement);
    if (placement.n_idle_nodes > 0)
        add_unused(writer, &placement);
    if (placement.slow_nodes->len > 0)
        add_slow_nodes(writer, &placement);
}
