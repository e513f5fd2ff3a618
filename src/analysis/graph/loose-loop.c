#include "config.h"

#include "analysis/graph/folding.h"

#include "analysis/diagnosis/ledger.h"

/* Two counts that differ by a smaller share are of the same loop. */
#define SAME_COUNT 0.02

enum {
    /* With more, a loose loop is tried. */
    FEW_NODES = 32,
    LEAST_LOOSE_ITERATIONS = 6,
    MAX_LOOSE_BODY = 512,
    MAX_CANDIDATES = 128,
};

/* An item in the body of a loose loop. */
typedef struct {
    WeftFoldingCursor first; /* Where it is first met. */
    guint32 next;            /* in the body, or WEFT_NONE */
    guint32 node;
} Slot;

/* A loop whose iterations differ. Each begins with one item, its anchor, and its body is all
 * that any of them holds. An item is an innermost loop, or a visit outside those. */
typedef struct {
    guint64 anchor;
    WeftRowRange visits;
    GArray *slots;
    WeftIdMap positions; /* by an item's symbol and how often its iteration had that before */
    WeftIdMap seen;      /* By symbol: the last iteration that had it, and how often. */
    guint32 iteration;
} Loose;

static guint64
get_symbol(const WeftStrandFinder *finder)
{
    const WeftPath *action =
        weft_folding_peek(finder)
            ? NULL
            : weft_folding_get_action(finder,
                                      weft_strand_get_visit(finder->strand, finder->next.visit));

    return (action                      ? weft_id_hash(weft_place_of_path(action))
            : weft_folding_peek(finder) ? weft_folding_peek(finder)->item.symbol
                                        : 0) >>
           1;
}

static void
skip(WeftStrandFinder *finder)
{
    const WeftFoundLoop *loop = weft_folding_peek(finder);

    finder->next = loop ? (WeftFoldingCursor){finder->next.loop + 1, (guint)loop->item.last + 1}
                        : (WeftFoldingCursor){finder->next.loop, finder->next.visit + 1};
}

/* Of a sorted ledger of items: the first with the count that most of the program has. */
static const WeftEntry *
choose_anchor(const WeftLedger *counts)
{
    const WeftEntry *end = counts->entries + MIN(counts->length, MAX_CANDIDATES);
    const WeftEntry *best = counts->entries;
    double most = 0;

    for (const WeftEntry *entry = counts->entries; entry < end; entry++) {
        double sum = 0;

        for (const WeftEntry *other = entry;
             other < end && other->ticks >= (1 - SAME_COUNT) * entry->ticks; other++)
            sum += other->ticks;
        best = sum > most && entry->count >= LEAST_LOOSE_ITERATIONS ? entry : best;
        most = MAX(most, sum);
    }
    return best;
}

static gboolean
find_anchor(WeftStrandFinder *finder, Loose *loose)
{
    g_auto(WeftLedger) counts = {0};

    for (finder->next = (WeftFoldingCursor){0}; finder->next.visit < finder->strand->visits->len;
         skip(finder))
        weft_ledger_add(&counts, get_symbol(finder), 1, (WeftInstance){.step = finder->next.visit});
    weft_ledger_sort(&counts);

    const WeftEntry *anchor = choose_anchor(&counts);
    loose->anchor = anchor->key;
    loose->visits.first = anchor->worst.step;
    for (finder->next = (WeftFoldingCursor){0}; finder->next.visit < finder->strand->visits->len;
         skip(finder))
        loose->visits.end =
            get_symbol(finder) == loose->anchor ? finder->next.visit : loose->visits.end;
    loose->visits.end++;
    return anchor->count >= LEAST_LOOSE_ITERATIONS;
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
    const WeftFoldingCursor start = finder->next;
    const guint32 node = strand->nodes->len;

    for (guint32 slot = WEFT_NONE; finder->next.visit < loose->visits.end; skip(finder)) {
        slot = find_slot(finder, loose, slot);
        if (slot >= MAX_LOOSE_BODY)
            return FALSE;
    }
    weft_folding_add_node(finder, WEFT_STRAND_LOOP, WEFT_NONE, loose->anchor);
    for (guint32 i = 0; i != WEFT_NONE; i = g_array_index(loose->slots, Slot, i).next) {
        finder->next = g_array_index(loose->slots, Slot, i).first;
        g_array_index(loose->slots, Slot, i).node = strand->nodes->len;
        weft_folding_walk(finder, strand->nodes->len, node);
    }
    g_array_index(strand->nodes, WeftStrandNode, node).end = strand->nodes->len;
    finder->n_entered = 1;
    for (finder->next = start; finder->next.visit < loose->visits.end;) {
        const guint32 slot = find_slot(finder, loose, WEFT_NONE);

        finder->repeats = slot == 0 && finder->next.visit > start.visit;
        weft_folding_walk(finder, g_array_index(loose->slots, Slot, slot).node, node);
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
    for (finder->next = (WeftFoldingCursor){0}; finder->next.visit < strand->visits->len;) {
        if (loose && finder->next.visit == loose->visits.first) {
            if (!walk_loosely(finder, loose))
                return FALSE;
        } else if (!weft_folding_take_as_rest(finder)) {
            weft_folding_walk(finder, strand->nodes->len, WEFT_NONE);
        }
    }
    return TRUE;
}

/* Makes the nodes with a loose loop, inside which only @loops count. Returns how many they are. */
static guint
make_loose_nodes(WeftStrandFinder *finder, GArray *loops)
{
    GArray *all = finder->found;
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    Loose loose = {.slots = slots};

    finder->found = loops;

    const gboolean is_made = find_anchor(finder, &loose) && make_nodes(finder, &loose);
    finder->found = all;
    weft_id_map_clear(&loose.positions);
    weft_id_map_clear(&loose.seen);
    return is_made ? finder->strand->nodes->len : G_MAXUINT;
}

/* A form that tells less must have far fewer nodes. */
void
weft_folding_make_nodes(WeftStrandFinder *finder)
{
    g_autoptr(GArray) innermost = g_array_new(FALSE, FALSE, sizeof(WeftFoundLoop));
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(WeftFoundLoop));

    make_nodes(finder, NULL);

    const guint n_exact = finder->strand->nodes->len;
    if (n_exact <= FEW_NODES)
        return;
    for (guint i = 0; i < finder->found->len; i++) {
        if (g_array_index(finder->found, WeftFoundLoop, i).is_innermost)
            g_array_append_val(innermost, g_array_index(finder->found, WeftFoundLoop, i));
    }

    const guint n_loose = make_loose_nodes(finder, innermost);
    const gboolean is_better = n_loose <= n_exact / 2;
    if (make_loose_nodes(finder, none) <= (is_better ? n_loose * 2 / 3 : n_exact / 2))
        return;
    if (is_better)
        make_loose_nodes(finder, innermost);
    else
        make_nodes(finder, NULL);
}
