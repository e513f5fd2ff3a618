#include "config.h"

#include "layout/thinning.h"

#include "trace/collective-table.h"
#include "trace/id-map.h"

typedef struct {
    WeftLocationId location;
    WeftSide side;
    WeftRowRange rows;
} Candidates;

typedef struct {
    const WeftModel *model;
    const Candidates *candidates;
    WeftTicks gap; /* Rows within less than this are represented by one. */
    guint limit;   /* The search is given up beyond this many. */
    GArray *chosen;
} Search;

WeftThinning
weft_thinning_begin(const WeftModel *model, WeftSpan span)
{
    return (WeftThinning){model, span, g_array_new(FALSE, FALSE, sizeof(Candidates)), 0};
}

void
weft_thinning_clear(WeftThinning *thinning)
{
    g_array_unref(thinning->candidates);
}

static void
add_ranges(WeftThinning *thinning, WeftLocationId location, WeftSide side, const GArray *ranges)
{
    for (guint i = 0; i < ranges->len; i++) {
        Candidates candidates = {location, side, g_array_index(ranges, WeftRowRange, i)};

        g_array_append_val(thinning->candidates, candidates);
    }
}

void
weft_thinning_add_messages(WeftThinning *thinning, WeftLocationId location, WeftSide side)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    thinning->n_rows +=
        weft_message_table_find(thinning->model, location, side, thinning->span, ranges);
    add_ranges(thinning, location, side, ranges);
}

void
weft_thinning_add_collectives(WeftThinning *thinning)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));

    thinning->n_rows += weft_collective_table_find(thinning->model, thinning->span, ranges);
    add_ranges(thinning, WEFT_THINNING_COLLECTIVES, WEFT_SENDS, ranges);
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

/* Where the smallest aligned group that holds all of @rows divides. */
static WeftRow
find_middle(WeftRowRange rows)
{
    guint bit = 63 - (guint)__builtin_clzll(rows.first ^ (rows.end - 1));

    return (rows.end - 1) >> bit << bit;
}

static void
choose_among(Search *search, WeftRowRange rows)
{
    if (search->chosen->len > search->limit)
        return;
    if (rows.end - rows.first > 1 && !are_close(search, rows.first, rows.end - 1)) {
        WeftRow middle = find_middle(rows);

        choose_among(search, (WeftRowRange){rows.first, middle});
        choose_among(search, (WeftRowRange){middle, rows.end});
        return;
    }

    while (rows.end - rows.first > 1) {
        WeftRow middle = find_middle(rows);

        if (hash_row(search->candidates->location, middle) & 1)
            rows.first = middle;
        else
            rows.end = middle;
    }

    WeftMessageEnd end = {search->candidates->location, search->candidates->side, rows.first};
    g_array_append_val(search->chosen, end);
}

static GArray *
choose_with_gap(const WeftThinning *thinning, WeftTicks gap, guint limit)
{
    Search search = {thinning->model, NULL, gap, limit,
                     g_array_new(FALSE, FALSE, sizeof(WeftMessageEnd))};

    for (guint i = 0; i < thinning->candidates->len; i++) {
        search.candidates = &g_array_index(thinning->candidates, Candidates, i);
        choose_among(&search, search.candidates->rows);
    }
    return search.chosen;
}

/* For when even one row of each table is too much. */
static void
drop_by_hash(GArray *chosen, guint budget)
{
    for (guint64 bit = 1; chosen->len > budget; bit <<= 1) {
        guint kept = 0;

        for (guint i = 0; i < chosen->len; i++) {
            WeftMessageEnd end = g_array_index(chosen, WeftMessageEnd, i);

            if (hash_row(end.location, ~end.row) & bit)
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
    drop_by_hash(best, budget);
    return best;
}
