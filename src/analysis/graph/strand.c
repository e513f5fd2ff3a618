#include "config.h"

#include "analysis/graph/strand.h"

#include "analysis/diagnosis/ledger.h"

/* Beyond so many nodes, what takes a smaller share of the time gets none of its own. */
#define LEAST_SHARE 0.005
#define NODE_MASK 0xFFFFFFFU

enum {
    ENOUGH_NODES = 4096,
    /* With more, a loose loop is tried. */
    FEW_NODES = 32,
    LEAST_LOOSE_ITERATIONS = 6,
    MAX_LOOSE_BODY = 512,
};

typedef struct {
    WeftLoopItem item;
    guint32 body_length;
    gboolean is_innermost;
} Loop;

typedef struct {
    guint loop;
    guint visit;
} Cursor;

/* An item in the body of a loose loop. */
typedef struct {
    Cursor first; /* Where it is first met. */
    guint32 next; /* in the body, or WEFT_NONE */
    guint32 node;
} Slot;

/* A loop whose iterations differ. Each begins with the most frequent item, and its body is all
 * that any of them holds. An item is an innermost loop, or a visit outside those. */
typedef struct {
    guint64 anchor;
    WeftRowRange visits;
    GArray *slots;
    WeftIdMap positions; /* by an item's symbol and how often its iteration had that before */
    WeftIdMap seen;      /* By symbol: the last iteration that had it, and how often. */
    guint32 iteration;
} Loose;

struct WeftStrandFinder {
    WeftLoopListener listener;
    WeftLoopFinder *loops;
    GArray *found;

    /* Of the strand in hand. */
    const WeftModel *model;
    WeftStrand *strand;
    Cursor next;
    guint n_entered;
    gboolean repeats;
};

static void
take_loop(WeftLoopListener *listener, unsigned level, const WeftLoop *loop)
{
    g_array_append_vals(((WeftStrandFinder *)listener)->found,
                        &(Loop){loop->item, (guint32)loop->body_length, level == 0}, 1);
}

WeftStrandFinder *
weft_strand_finder_new(void)
{
    WeftStrandFinder *finder = g_new0(WeftStrandFinder, 1);

    finder->listener.take_loop = take_loop;
    finder->loops = weft_loop_finder_new(&finder->listener);
    finder->found = g_array_new(FALSE, FALSE, sizeof(Loop));
    return finder;
}

void
weft_strand_finder_free(WeftStrandFinder *finder)
{
    weft_loop_finder_free(finder->loops);
    g_array_unref(finder->found);
    g_free(finder);
}

/* The outermost call on a stack that is not plain work; or NULL. */
static const WeftPath *
find_action(const WeftModel *model, const WeftCallTable *table, const WeftPath *path)
{
    const WeftPath *action = NULL;

    for (; path->depth > 0; path = &table->paths[path->parent]) {
        const WeftRegion *region = &model->regions[path->region];

        if (region->team_role == WEFT_TEAM_ROLE_PARALLEL ||
            !((WEFT_COMPUTING_CATEGORIES | 1U << WEFT_CATEGORY_UNRECORDED) >> region->category & 1))
            action = path;
    }
    return action;
}

static const WeftPath *
get_action(const WeftStrandFinder *finder, const WeftStrandVisit *visit)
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

    for (WeftPathId path = 0; path < table->n_paths; path++)
        actions[path] = find_action(finder->model, table, &table->paths[path]);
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
static const Loop *
peek(const WeftStrandFinder *finder)
{
    const Loop *loop = finder->next.loop < finder->found->len
                           ? &g_array_index(finder->found, Loop, finder->next.loop)
                           : NULL;

    return loop && loop->item.first == finder->next.visit ? loop : NULL;
}

static void
add_node(const WeftStrandFinder *finder, WeftStrandKind kind, guint32 parent, guint64 symbol)
{
    WeftStrand *strand = finder->strand;
    const guint32 outer = parent == WEFT_NONE ? 0 : weft_strand_get_node(strand, parent)->key;
    const WeftStrandNode node = {kind, strand->nodes->len + 1, parent,
                                 (guint32)weft_id_hash(weft_id_hash(symbol) + outer)};

    strand->form = weft_id_hash(strand->form + weft_id_hash(symbol) + parent);
    g_array_append_val(strand->nodes, node);
}

/* Takes the next loop or visit as @node, which is made if it is the next. */
static void
walk(WeftStrandFinder *finder, guint32 node, guint32 parent)
{
    const WeftStrand *strand = finder->strand;
    const Loop *loop = peek(finder);
    const gboolean is_new = node == strand->nodes->len;

    if (!loop) {
        WeftStrandVisit *visit =
            &g_array_index(strand->visits, WeftStrandVisit, finder->next.visit++);
        const WeftPath *action = is_new ? get_action(finder, visit) : NULL;

        if (is_new)
            add_node(finder,
                     !action ? WEFT_STRAND_END
                     : finder->model->regions[action->region].team_role == WEFT_TEAM_ROLE_PARALLEL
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
        add_node(finder, WEFT_STRAND_LOOP, parent, loop->item.symbol);
    finder->next.loop++;
    finder->n_entered++;
    while (finder->next.visit <= loop->item.last) {
        guint32 child = node + 1;

        finder->repeats |= finder->next.visit > loop->item.first;
        for (guint32 i = 0; i < loop->body_length; i++) {
            walk(finder, child, node);
            child = weft_strand_get_node(strand, child)->end;
        }
        g_array_index(strand->nodes, WeftStrandNode, node).end = child;
    }
}

/* FALSE if the next loop or visit deserves its own nodes. */
static gboolean
take_as_rest(WeftStrandFinder *finder)
{
    const WeftStrand *strand = finder->strand;
    const guint last = peek(finder) ? (guint)peek(finder)->item.last : finder->next.visit;

    if (strand->nodes->len < ENOUGH_NODES || last + 1 == strand->visits->len ||
        (double)(weft_strand_get_span(strand, finder->model, last).end -
                 weft_strand_get_span(strand, finder->model, finder->next.visit - 1).end) >=
            LEAST_SHARE * (double)(strand->span.end - strand->span.start))
        return FALSE;
    if (weft_strand_get_node(strand, strand->nodes->len - 1)->kind != WEFT_STRAND_REST)
        add_node(finder, WEFT_STRAND_REST, WEFT_NONE, 1);
    for (; finder->next.visit <= last; finder->next.visit++) {
        while (peek(finder))
            finder->next.loop++;

        WeftStrandVisit *visit =
            &g_array_index(strand->visits, WeftStrandVisit, finder->next.visit);
        *visit = (WeftStrandVisit){visit->first_step, visit->end_step,
                                   (strand->nodes->len - 1) & NODE_MASK};
    }
    return TRUE;
}

static guint64
get_symbol(const WeftStrandFinder *finder)
{
    const WeftPath *action =
        peek(finder)
            ? NULL
            : get_action(finder, weft_strand_get_visit(finder->strand, finder->next.visit));

    return (action         ? weft_id_hash(weft_place_of_path(action))
            : peek(finder) ? peek(finder)->item.symbol
                           : 0) >>
           1;
}

static void
skip(WeftStrandFinder *finder)
{
    const Loop *loop = peek(finder);

    finder->next = loop ? (Cursor){finder->next.loop + 1, (guint)loop->item.last + 1}
                        : (Cursor){finder->next.loop, finder->next.visit + 1};
}

static gboolean
find_anchor(WeftStrandFinder *finder, Loose *loose)
{
    g_auto(WeftLedger) counts = {0};

    for (finder->next = (Cursor){0}; finder->next.visit < finder->strand->visits->len; skip(finder))
        weft_ledger_add(&counts, get_symbol(finder), 1, (WeftInstance){.step = finder->next.visit});
    weft_ledger_sort(&counts);
    loose->anchor = counts.entries->key;
    loose->visits.first = counts.entries->worst.step;
    for (finder->next = (Cursor){0}; finder->next.visit < finder->strand->visits->len; skip(finder))
        loose->visits.end =
            get_symbol(finder) == loose->anchor ? finder->next.visit : loose->visits.end;
    loose->visits.end++;
    return counts.entries->count >= LEAST_LOOSE_ITERATIONS;
}

/* That of the next item. A new one goes after @previous. */
static guint32
find_slot(const WeftStrandFinder *finder, Loose *loose, guint32 previous)
{
    const guint64 symbol = get_symbol(finder);
    const guint64 seen = weft_id_map_lookup(&loose->seen, symbol);

    loose->iteration += symbol == loose->anchor;

    const guint32 n_before = seen >> 32 == loose->iteration ? (guint32)seen : 0;
    const guint64 key = weft_id_hash(symbol + n_before) >> 1;
    weft_id_map_insert(&loose->seen, symbol, (guint64)loose->iteration << 32 | (n_before + 1));
    if (weft_id_map_lookup(&loose->positions, key) == WEFT_ID_ABSENT) {
        Slot slot = {finder->next, WEFT_NONE};

        if (previous != WEFT_NONE) {
            slot.next = g_array_index(loose->slots, Slot, previous).next;
            g_array_index(loose->slots, Slot, previous).next = loose->slots->len;
        }
        weft_id_map_insert(&loose->positions, key, loose->slots->len);
        g_array_append_val(loose->slots, slot);
    }
    return (guint32)weft_id_map_lookup(&loose->positions, key);
}

/* FALSE if its body would be too long. */
static gboolean
walk_loosely(WeftStrandFinder *finder, Loose *loose)
{
    const WeftStrand *strand = finder->strand;
    const Cursor start = finder->next;
    const guint32 node = strand->nodes->len;

    for (guint32 slot = WEFT_NONE; finder->next.visit < loose->visits.end; skip(finder)) {
        slot = find_slot(finder, loose, slot);
        if (slot >= MAX_LOOSE_BODY)
            return FALSE;
    }
    add_node(finder, WEFT_STRAND_LOOP, WEFT_NONE, loose->anchor);
    for (guint32 i = 0; i != WEFT_NONE; i = g_array_index(loose->slots, Slot, i).next) {
        finder->next = g_array_index(loose->slots, Slot, i).first;
        g_array_index(loose->slots, Slot, i).node = strand->nodes->len;
        walk(finder, strand->nodes->len, node);
    }
    g_array_index(strand->nodes, WeftStrandNode, node).end = strand->nodes->len;
    finder->n_entered = 1;
    for (finder->next = start; finder->next.visit < loose->visits.end;) {
        const guint32 slot = find_slot(finder, loose, WEFT_NONE);

        finder->repeats = slot == 0 && finder->next.visit > start.visit;
        walk(finder, g_array_index(loose->slots, Slot, slot).node, node);
    }
    return TRUE;
}

/* @loose may be NULL. FALSE if it is of no use. */
static gboolean
make_nodes(WeftStrandFinder *finder, Loose *loose)
{
    WeftStrand *strand = finder->strand;

    g_array_set_size(strand->nodes, 0);
    strand->form = 0;
    for (finder->next = (Cursor){0}; finder->next.visit < strand->visits->len;) {
        if (loose && finder->next.visit == loose->visits.first) {
            if (!walk_loosely(finder, loose))
                return FALSE;
        } else if (!take_as_rest(finder)) {
            walk(finder, strand->nodes->len, WEFT_NONE);
        }
    }
    return TRUE;
}

/* It must halve the number of nodes. */
static void
try_loose_loop(WeftStrandFinder *finder)
{
    GArray *all = finder->found;
    const guint n_nodes = finder->strand->nodes->len;
    g_autoptr(GArray) innermost = g_array_new(FALSE, FALSE, sizeof(Loop));
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    Loose loose = {.slots = slots};

    for (guint i = 0; i < all->len; i++)
        g_array_append_vals(innermost, &g_array_index(all, Loop, i),
                            (guint)g_array_index(all, Loop, i).is_innermost);
    finder->found = innermost;

    const gboolean is_tried = find_anchor(finder, &loose);
    const gboolean is_better =
        is_tried && make_nodes(finder, &loose) && 2 * finder->strand->nodes->len <= n_nodes;
    finder->found = all;
    if (is_tried && !is_better)
        make_nodes(finder, NULL);
    weft_id_map_clear(&loose.positions);
    weft_id_map_clear(&loose.seen);
}

WeftStrand
weft_strand_fold(WeftStrandFinder *finder, const WeftModel *model, WeftLocationId location,
                 WeftSpan span)
{
    const WeftSpan own = model->locations[location].calls.span;
    const WeftTicks start = MAX(span.start, own.start);
    WeftStrand strand = {location,
                         {start, MAX(MIN(span.end, own.end), start)},
                         g_array_new(FALSE, FALSE, sizeof(WeftStrandNode)),
                         g_array_new(FALSE, FALSE, sizeof(WeftStrandVisit))};

    *finder = (WeftStrandFinder){finder->listener, finder->loops,
                                 g_array_set_size(finder->found, 0), model, &strand};
    list_visits(finder);
    g_array_sort(finder->found, compare_loops);
    make_nodes(finder, NULL);
    if (strand.nodes->len > FEW_NODES)
        try_loose_loop(finder);
    finder->strand = NULL;
    return strand;
}

void
weft_strand_clear(WeftStrand *strand)
{
    g_clear_pointer(&strand->nodes, g_array_unref);
    g_clear_pointer(&strand->visits, g_array_unref);
}

WeftSpan
weft_strand_get_span(const WeftStrand *strand, const WeftModel *model, WeftRow visit)
{
    const WeftCallTable *table = &model->locations[strand->location].calls;
    const WeftStrandVisit *own = weft_strand_get_visit(strand, visit);
    const WeftTicks start =
        table->span.start + weft_call_table_get_step_offset(table, own->first_step);
    const WeftTicks end = table->span.start + weft_call_table_get_step_offset(table, own->end_step);

    return (WeftSpan){CLAMP(start, strand->span.start, strand->span.end),
                      CLAMP(end, strand->span.start, strand->span.end)};
}

guint32
weft_strand_get_entry(const WeftStrand *strand, const WeftStrandVisit *visit)
{
    guint32 node = visit->node;

    for (guint i = 0; i < visit->n_entered; i++)
        node = weft_strand_get_node(strand, node)->parent;
    return node;
}

WeftRow
weft_strand_find_visit(const WeftStrand *strand, const WeftModel *model, WeftTicks time)
{
    WeftRow low = 0;

    for (WeftRow high = strand->visits->len - 1; low < high;) {
        const WeftRow middle = low + (high - low) / 2;

        if (weft_strand_get_span(strand, model, middle).end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gboolean
begins_iteration(const WeftStrand *strand, guint32 loop, const WeftStrandVisit *visit)
{
    guint32 node = visit->node;

    for (guint i = 0; i < (guint)visit->n_entered + visit->repeats && node != loop; i++)
        node = weft_strand_get_node(strand, node)->parent;
    return node == loop;
}

WeftRowRange
weft_strand_find_iteration(const WeftStrand *strand, guint32 loop, WeftRowRange visits)
{
    while (visits.first < visits.end &&
           !begins_iteration(strand, loop, weft_strand_get_visit(strand, visits.first)))
        visits.first++;
    for (WeftRow row = visits.first + 1; row < visits.end; row++) {
        const WeftStrandVisit *visit = weft_strand_get_visit(strand, row);

        if (visit->node < loop || visit->node >= weft_strand_get_node(strand, loop)->end ||
            begins_iteration(strand, loop, visit))
            visits.end = row;
    }
    return visits;
}
