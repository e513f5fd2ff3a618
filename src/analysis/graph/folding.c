#include "config.h"

#include "analysis/graph/folding.h"

#include "analysis/diagnosis/ledger.h"
#include "analysis/main-phase.h"

/* Beyond so many nodes, what takes a smaller share of the time gets none of its own. */
#define LEAST_SHARE 0.005
#define NODE_MASK 0xFFFFFFFU

enum {
    ENOUGH_NODES = 4096,
};

static void
take_loop(WeftLoopListener *listener, unsigned level, const WeftLoop *loop)
{
    g_array_append_vals(((WeftStrandFinder *)listener)->found,
                        &(WeftFoundLoop){loop->item, (guint32)loop->body_length, level == 0}, 1);
}

WeftStrandFinder *
weft_strand_finder_new(void)
{
    WeftStrandFinder *finder = g_new0(WeftStrandFinder, 1);

    finder->listener.take_loop = take_loop;
    finder->loops = weft_loop_finder_new(&finder->listener);
    finder->found = g_array_new(FALSE, FALSE, sizeof(WeftFoundLoop));
    return finder;
}

void
weft_strand_finder_free(WeftStrandFinder *finder)
{
    weft_loop_finder_free(finder->loops);
    g_array_unref(finder->found);
    g_free(finder);
}

static gboolean
is_action(const WeftModel *model, const WeftPath *path)
{
    const WeftRegion *region = &model->regions[path->region];

    return region->team_role == WEFT_TEAM_ROLE_PARALLEL ||
           !((WEFT_COMPUTING_CATEGORIES | 1U << WEFT_CATEGORY_UNRECORDED) >> region->category & 1);
}

/* The outermost call on a stack that is not plain work; or NULL. */
static const WeftPath *
find_action(const WeftModel *model, const WeftCallTable *table, const WeftPath *path)
{
    const WeftPath *action = NULL;

    for (; path->depth > 0; path = &table->paths[path->parent])
        action = is_action(model, path) ? path : action;
    return action;
}

const WeftPath *
weft_folding_get_action(const WeftStrandFinder *finder, const WeftStrandVisit *visit)
{
    const WeftCallTable *table = &finder->model->locations[finder->strand->location].calls;

    return visit->first_step == visit->end_step
               ? NULL
               : find_action(finder->model, table,
                             weft_call_table_get_step_path(table, visit->first_step));
}

static void
list_visits(const WeftStrandFinder *finder)
{
    const WeftStrand *strand = finder->strand;
    const WeftCallTable *table = &finder->model->locations[strand->location].calls;
    const WeftRowRange steps = weft_call_table_find_steps(table, strand->span);
    g_autofree const WeftPath **actions = g_new0(const WeftPath *, table->n_paths + 1);

    /* A path comes after its parent. */
    for (WeftPathId id = 0; id < table->n_paths; id++) {
        const WeftPath *path = &table->paths[id];

        if (path->depth > 0)
            actions[id] = actions[path->parent]            ? actions[path->parent]
                          : is_action(finder->model, path) ? path
                                                           : NULL;
    }
    for (WeftRow step = steps.first; step < steps.end;) {
        const WeftPath *action = actions[weft_column_get(&table->path, step)];
        WeftStrandVisit visit = {(guint32)step++};

        while (action && step < steps.end && actions[weft_column_get(&table->path, step)] == action)
            step++;
        visit.end_step = (guint32)step;
        /* What only touches the span is not in it. */
        if (!action || weft_call_table_get_step_span(table, step - 1).end <= strand->span.start ||
            weft_call_table_get_step_span(table, visit.first_step).start >= strand->span.end)
            continue;
        if (finder->loops)
            weft_loop_finder_add(finder->loops, weft_place_of_path(action), strand->visits->len);
        g_array_append_val(strand->visits, visit);
    }
    if (finder->loops)
        weft_loop_finder_finish(finder->loops);
    g_array_append_vals(strand->visits, &(WeftStrandVisit){(guint32)steps.end, (guint32)steps.end},
                        1);
}

static int
compare_loops(gconstpointer left, gconstpointer right)
{
    const WeftLoopItem *a = left;
    const WeftLoopItem *b = right;

    return a->first != b->first ? WEFT_COMPARE(a->first, b->first) : WEFT_COMPARE(b->last, a->last);
}

/* The outermost that starts with the next visit and is not entered yet; or NULL. */
const WeftFoundLoop *
weft_folding_peek(const WeftStrandFinder *finder)
{
    const WeftFoundLoop *loop =
        finder->next.loop < finder->found->len
            ? &g_array_index(finder->found, WeftFoundLoop, finder->next.loop)
            : NULL;

    return loop && loop->item.first == finder->next.visit ? loop : NULL;
}

void
weft_folding_add_node(const WeftStrandFinder *finder, WeftStrandKind kind, guint32 parent,
                      guint64 symbol)
{
    WeftStrand *strand = finder->strand;
    const guint32 outer = parent == WEFT_NONE ? 0 : weft_strand_get_node(strand, parent)->key;
    const WeftStrandNode node = {kind, strand->nodes->len + 1, parent,
                                 (guint32)weft_id_hash(weft_id_hash(symbol) + outer)};

    strand->form = weft_id_hash(strand->form + weft_id_hash(symbol) + parent);
    g_array_append_val(strand->nodes, node);
}

/* Takes the next loop or visit as @node, which is made if it is the next. */
void
weft_folding_walk(WeftStrandFinder *finder, guint32 node, guint32 parent)
{
    const WeftStrand *strand = finder->strand;
    const WeftFoundLoop *loop = weft_folding_peek(finder);
    const gboolean is_new = node == strand->nodes->len;

    if (!loop) {
        WeftStrandVisit *visit =
            &g_array_index(strand->visits, WeftStrandVisit, finder->next.visit++);
        const WeftPath *action = is_new ? weft_folding_get_action(finder, visit) : NULL;

        if (is_new)
            weft_folding_add_node(finder,
                                  !action ? WEFT_STRAND_END
                                  : weft_model_get_team_role(finder->model, action) ==
                                          WEFT_TEAM_ROLE_PARALLEL
                                      ? WEFT_STRAND_TEAM
                                      : WEFT_STRAND_CALL,
                                  parent, action ? weft_place_of_path(action) : 0);
        *visit = (WeftStrandVisit){visit->first_step, visit->end_step, node & NODE_MASK,
                                   finder->n_entered & 7U, finder->repeats != FALSE};
        finder->n_entered = 0;
        finder->repeats = FALSE;
        return;
    }
    if (is_new)
        weft_folding_add_node(finder, WEFT_STRAND_LOOP, parent, loop->item.symbol);
    finder->next.loop++;
    finder->n_entered++;
    while (finder->next.visit <= loop->item.last) {
        guint32 child = node + 1;

        finder->repeats |= finder->next.visit > loop->item.first;
        for (guint32 i = 0; i < loop->body_length; i++) {
            weft_folding_walk(finder, child, node);
            child = weft_strand_get_node(strand, child)->end;
        }
        g_array_index(strand->nodes, WeftStrandNode, node).end = child;
    }
}

/* FALSE if the next loop or visit deserves its own nodes. */
gboolean
weft_folding_take_as_rest(WeftStrandFinder *finder)
{
    const WeftStrand *strand = finder->strand;
    const guint last = weft_folding_peek(finder) ? (guint)weft_folding_peek(finder)->item.last
                                                 : finder->next.visit;

    if (strand->nodes->len < ENOUGH_NODES || last + 1 == strand->visits->len ||
        (double)(weft_strand_get_span(strand, finder->model, last).end -
                 weft_strand_get_span(strand, finder->model, finder->next.visit - 1).end) >=
            LEAST_SHARE * (double)(strand->span.end - strand->span.start))
        return FALSE;
    if (weft_strand_get_node(strand, strand->nodes->len - 1)->kind != WEFT_STRAND_REST)
        weft_folding_add_node(finder, WEFT_STRAND_REST, WEFT_NONE, 1);
    for (; finder->next.visit <= last; finder->next.visit++) {
        while (weft_folding_peek(finder))
            finder->next.loop++;

        WeftStrandVisit *visit =
            &g_array_index(strand->visits, WeftStrandVisit, finder->next.visit);
        *visit = (WeftStrandVisit){visit->first_step, visit->end_step,
                                   (strand->nodes->len - 1) & NODE_MASK};
    }
    return TRUE;
}

WeftStrand
weft_strand_fold(WeftStrandFinder *finder, const WeftModel *model, WeftLocationId location,
                 WeftSpan span)
{
    const WeftSpan own = weft_main_phase_find_own(model, location);
    const WeftTicks start = MAX(span.start, own.start);
    WeftStrand strand = {location,
                         {start, MAX(MIN(span.end, own.end), start)},
                         g_array_new(FALSE, FALSE, sizeof(WeftStrandNode)),
                         g_array_new(FALSE, FALSE, sizeof(WeftStrandVisit))};

    *finder = (WeftStrandFinder){finder->listener, finder->loops,
                                 g_array_set_size(finder->found, 0), model, &strand};
    list_visits(finder);
    g_array_sort(finder->found, compare_loops);
    weft_folding_make_nodes(finder);
    finder->strand = NULL;
    return strand;
}

void
weft_strand_clear(WeftStrand *strand)
{
    g_clear_pointer(&strand->nodes, g_array_unref);
    g_clear_pointer(&strand->visits, g_array_unref);
}
