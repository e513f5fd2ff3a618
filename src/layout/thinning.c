#include "config.h"

#include "layout/thinning.h"

#include "trace/collective-table.h"
#include "trace/id-map.h"

typedef struct {
    WeftLocationId location;
    WeftSide side;
    WeftRowRange rows; /* of the table; or, if it is filtered, of the rows that passed */
    gboolean is_filtered;
} Candidates;

typedef struct {
    const WeftModel *model;
    const WeftRow *passed;
    const Candidates *candidates;
    WeftTicks gap; /* Rows within less than this are represented by one. */
    guint limit;   /* The search is given up beyond this many. */
    GArray *chosen;
} Search;

WeftThinning
weft_thinning_begin(const WeftScope *scope, WeftSpan span)
{
    return (WeftThinning){scope,
                          span,
                          NULL,
                          g_array_new(FALSE, FALSE, sizeof(WeftRow)),
                          g_array_new(FALSE, FALSE, sizeof(Candidates)),
                          0};
}

void
weft_thinning_clear(WeftThinning *thinning)
{
    g_array_unref(thinning->passed);
    g_array_unref(thinning->candidates);
}

static gboolean
passes(const WeftThinning *thinning, WeftMessageEnd end)
{
    const WeftScope *scope = thinning->scope;
    WeftMessage message;

    if (end.location == WEFT_THINNING_COLLECTIVES)
        return weft_filter_has_communicator(scope->filter,
                                            scope->model->collectives[end.row].communicator);
    return weft_message_table_get(scope->model, end, &message) &&
           weft_scope_has_message(scope, &message) &&
           (!thinning->match || weft_match_has_message(thinning->match, &message));
}

static void
add_ranges(WeftThinning *thinning, Candidates candidates, const GArray *ranges)
{
    for (guint i = 0; i < ranges->len && !weft_scope_is_cancelled(thinning->scope); i++) {
        const WeftRowRange rows = g_array_index(ranges, WeftRowRange, i);

        candidates.rows = rows;
        if (candidates.is_filtered) {
            candidates.rows.first = thinning->passed->len;
            for (WeftRow row = rows.first; row < rows.end; row++) {
                if (passes(thinning, (WeftMessageEnd){candidates.location, candidates.side, row}))
                    g_array_append_val(thinning->passed, row);
            }
            candidates.rows.end = thinning->passed->len;
        }
        thinning->n_rows += candidates.rows.end - candidates.rows.first;
        if (candidates.rows.first < candidates.rows.end)
            g_array_append_val(thinning->candidates, candidates);
    }
}

void
weft_thinning_add_messages(WeftThinning *thinning, WeftLocationId location, WeftSide side)
{
    const gboolean is_filtered = thinning->match || weft_filter_is_set(thinning->scope->filter);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    weft_message_table_find(thinning->scope->model, location, side, thinning->span, ranges);
    add_ranges(thinning, (Candidates){location, side, .is_filtered = is_filtered}, ranges);
}

void
weft_thinning_add_collectives(WeftThinning *thinning)
{
    const gboolean is_filtered = thinning->scope->filter->communicator != WEFT_NONE;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    weft_collective_table_find(thinning->scope->model, thinning->span, ranges);
    add_ranges(thinning, (Candidates){WEFT_THINNING_COLLECTIVES, .is_filtered = is_filtered},
               ranges);
}

static inline WeftRow
get_row(const Search *search, WeftRow position)
{
    return search->candidates->is_filtered ? search->passed[position] : position;
}

static gboolean
are_close(const Search *search, WeftRow first, WeftRow last)
{
    const Candidates *candidates = search->candidates;

    if (candidates->location == WEFT_THINNING_COLLECTIVES) {
        const WeftCollective *a = &search->model->collectives[first];
        const WeftCollective *b = &search->model->collectives[last];

        return a->communicator == b->communicator &&
               ABS(b->span.start - a->span.start) < search->gap;
    }

    const WeftColumn *posted =
        &search->model->locations[candidates->location].ends[candidates->side].posted;
    return (WeftTicks)(weft_column_get(posted, last) - weft_column_get(posted, first)) <
           search->gap;
}

static guint64
hash_row(WeftLocationId location, WeftRow row)
{
    return weft_id_hash(weft_id_hash(weft_id_hash(row + 1) ^ weft_id_hash(location)));
}

/* Where the smallest aligned group that holds all these candidates divides. */
static WeftRow
find_border(const Search *search, WeftRowRange rows)
{
    const WeftRow last = get_row(search, rows.end - 1);
    const guint bit = 63 - (guint)__builtin_clzll(get_row(search, rows.first) ^ last);

    return last >> bit << bit;
}

/* The first candidate from that row on. */
static WeftRow
find_middle(const Search *search, WeftRowRange rows, WeftRow border)
{
    while (search->candidates->is_filtered && rows.first < rows.end) {
        const WeftRow middle = rows.first + (rows.end - rows.first) / 2;

        if (search->passed[middle] < border)
            rows.first = middle + 1;
        else
            rows.end = middle;
    }
    return search->candidates->is_filtered ? rows.first : border;
}

static void
choose_among(Search *search, WeftRowRange rows)
{
    if (search->chosen->len > search->limit)
        return;
    if (rows.end - rows.first > 1 &&
        !are_close(search, get_row(search, rows.first), get_row(search, rows.end - 1))) {
        WeftRow middle = find_middle(search, rows, find_border(search, rows));

        choose_among(search, (WeftRowRange){rows.first, middle});
        choose_among(search, (WeftRowRange){middle, rows.end});
        return;
    }

    while (rows.end - rows.first > 1) {
        const WeftRow border = find_border(search, rows);

        if (hash_row(search->candidates->location, border) & 1)
            rows.first = find_middle(search, rows, border);
        else
            rows.end = find_middle(search, rows, border);
    }

    WeftMessageEnd end = {search->candidates->location, search->candidates->side,
                          get_row(search, rows.first)};
    g_array_append_val(search->chosen, end);
}

static GArray *
choose_with_gap(const WeftThinning *thinning, WeftTicks gap, guint limit)
{
    Search search = {thinning->scope->model,
                     (const WeftRow *)(gconstpointer)thinning->passed->data,
                     NULL,
                     gap,
                     limit,
                     g_array_new(FALSE, FALSE, sizeof(WeftMessageEnd))};

    for (guint i = 0; i < thinning->candidates->len; i++) {
        search.candidates = &g_array_index(thinning->candidates, Candidates, i);
        choose_among(&search, search.candidates->rows);
    }
    return search.chosen;
}

static guint32
get_weight(const WeftModel *model, WeftMessageEnd end)
{
    return end.location == WEFT_THINNING_COLLECTIVES ? model->collectives[end.row].n_ranks : 1;
}

/* For when even one row of each table or communicator is too much. Each round halves them, and a
 * collective sits out one round for each time that its ranks double those of the smallest. */
static void
drop_by_hash(const WeftModel *model, GArray *chosen, guint budget)
{
    guint32 least = G_MAXUINT32;

    for (guint i = 0; i < chosen->len; i++)
        least = MIN(least, get_weight(model, g_array_index(chosen, WeftMessageEnd, i)));
    for (guint64 bit = 1; chosen->len > budget; bit <<= 1) {
        guint kept = 0;

        for (guint i = 0; i < chosen->len; i++) {
            WeftMessageEnd end = g_array_index(chosen, WeftMessageEnd, i);

            if (hash_row(end.location, ~end.row) & bit ||
                (bit > 0 && get_weight(model, end) / MAX(least, 1) / 2 >= bit))
                g_array_index(chosen, WeftMessageEnd, kept++) = end;
        }
        g_array_set_size(chosen, kept);
    }
}

GArray *
weft_thinning_choose(const WeftThinning *thinning, guint budget)
{
    if (thinning->n_rows <= budget)
        return choose_with_gap(thinning, 0, budget);

    WeftTicks gap = 1;
    while (gap <= MIN(thinning->span.end - thinning->span.start, WEFT_MAX_TICKS))
        gap *= 2;

    GArray *best = choose_with_gap(thinning, gap, G_MAXUINT);
    while (best->len <= budget && (gap /= 2) > 0) {
        g_autoptr(GArray) finer = choose_with_gap(thinning, gap, budget);

        if (finer->len > budget)
            break;
        g_array_unref(best);
        best = g_steal_pointer(&finer);
    }
    drop_by_hash(thinning->scope->model, best, budget);
    return best;
}
