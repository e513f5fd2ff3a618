#include "config.h"

#include "analysis/patterns/arrays.h"

#include "analysis/patterns/web.h"

#define LEAST_COVERAGE 0.9
#define LEAST_EXPLAINED 0.6
/* Between accesses that belong together there is no longer pause than this, or this many of their
 * length. */
#define MAX_PAUSE_S 3e-4
#define MAX_PAUSE_LENGTHS 2

enum {
    USUAL_ELEMENT_SIZE = 8,
    MAX_BASIC_SIZE = 16,
    /* In bytes. Such writes, with work between them, are the records of a stream. */
    MAX_RECORD_SIZE = 512,
    LEAST_RECORDS = 3,
    /* A header, and a last piece that is cut short. */
    MAX_ODD_PIECES = 2,
};

/* Where one array ends and the next begins, from the finest cut to none. */
typedef enum {
    CUT_EACH,
    CUT_AT_MESSAGES,
    CUT_AT_VIEWS,
    CUT_NOWHERE,
} Cut;

typedef struct {
    const WeftPattern *pattern;
    const WeftFileMap *map;
    const WeftTurns *turns;
    gboolean is_collective; /* Then the independent accesses are left out. */
    guint least_count;      /* of a rank */
} Finder;

/* One rank's pieces of an array. */
typedef struct {
    WeftRowRange reach;
    double bytes;
    WeftStripe main; /* The stripe with most pieces. */
    guint n_stripes;
    gboolean is_regular;
} Share;

static const WeftVisit *
get_visit(const GArray *visits, guint position)
{
    return g_array_index(visits, const WeftVisit *, position);
}

static int
compare_stripes(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const WeftStripe *)a)->offset, ((const WeftStripe *)b)->offset);
}

static Share
measure_share(const WeftFileMap *map, const GArray *visits, WeftRowRange own)
{
    g_autoptr(GArray) loose = g_array_new(FALSE, FALSE, sizeof(WeftStripe));
    g_autoptr(GArray) stripes = g_array_new(FALSE, FALSE, sizeof(WeftStripe));
    Share share = {{G_MAXUINT64, 0}};
    guint n_odd = 0;

    for (guint i = (guint)own.first; i < own.end; i++)
        g_array_append_vals(loose, weft_file_map_get_stripes(map, get_visit(visits, i)),
                            get_visit(visits, i)->n_stripes);
    g_array_sort(loose, compare_stripes);
    for (guint i = 0; i < loose->len; i++)
        weft_stripes_append(stripes, 0, g_array_index(loose, WeftStripe, i));
    for (guint i = 0; i < stripes->len; i++) {
        const WeftStripe *stripe = &g_array_index(stripes, WeftStripe, i);

        share.reach = (WeftRowRange){MIN(share.reach.first, stripe->offset),
                                     MAX(share.reach.end, weft_stripe_get_end(stripe))};
        share.bytes += (double)stripe->length * (double)stripe->count;
        share.main = stripe->count > share.main.count ? *stripe : share.main;
    }
    for (guint i = 0; i < stripes->len; i++) {
        const WeftStripe *stripe = &g_array_index(stripes, WeftStripe, i);

        n_odd += stripe->length != share.main.length ||
                 (stripe->count > 1 ? stripe->stride != share.main.stride : share.main.count > 1);
    }
    share.n_stripes = stripes->len;
    share.is_regular = n_odd <= MAX_ODD_PIECES;
    return share;
}

static guint64
get_element_size(const WeftModel *model, const WeftVisit *visit)
{
    const guint32 view = visit->access->view;

    if (view != WEFT_NONE && model->locations[visit->location].views[view].element_size > 1)
        return model->locations[visit->location].views[view].element_size;
    if (visit->type && visit->type->basic_size > 1)
        return MIN(visit->type->basic_size, MAX_BASIC_SIZE);
    return visit->access->type_size > 1 && visit->access->type_size <= MAX_BASIC_SIZE
               ? visit->access->type_size
               : USUAL_ELEMENT_SIZE;
}

static void
judge_geometry(WeftRound *round, const GArray *shares, guint64 element_size)
{
    if (shares->len == 0)
        return;

    const Share *all = &g_array_index(shares, Share, 0);
    WeftStripe main = all->main;
    gboolean is_dealt = TRUE;

    for (const Share *share = all; share < all + shares->len; share++) {
        if (!share->is_regular || (share->main.count == 1 && share->n_stripes > MAX_ODD_PIECES))
            return;
        main = share->main.count > main.count ? share->main : main;
    }
    for (const Share *share = all; share < all + shares->len; share++)
        is_dealt &= share->n_stripes <= 1 + MAX_ODD_PIECES &&
                    (share->main.count > 1
                         ? share->main.length == main.length && share->main.stride == main.stride
                         : share->main.length <= main.length);
    round->array.row_bytes = main.count > 1 ? main.stride : 0;
    if (main.count == 1)
        round->array.layout = WEFT_ARRAY_BLOCK;
    else if (is_dealt && main.stride / shares->len == main.length)
        round->array.layout =
            main.length <= element_size ? WEFT_ARRAY_CYCLIC : WEFT_ARRAY_BLOCK_CYCLIC;
    else
        round->array.layout = WEFT_ARRAY_SUBARRAY;
}

/* Its layout stays unknown unless several ranks each have their own part of it. */
static void
judge(const Finder *finder, WeftRound *round)
{
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(Share));
    const WeftVisit *leader = NULL;
    const WeftFileType *described = NULL;
    gboolean is_clear = TRUE;

    for (guint first = 0, end = 0; first < round->visits->len; first = end) {
        for (; end < round->visits->len &&
               get_visit(round->visits, end)->rank == get_visit(round->visits, first)->rank;
             end++) {
            const WeftVisit *visit = get_visit(round->visits, end);

            round->span = (WeftSpan){MIN(round->span.start, visit->span.start),
                                     MAX(round->span.end, visit->span.end)};
            leader = !leader || visit->access->bytes > leader->access->bytes ? visit : leader;
            described = visit->n_stripes > 0 && visit->type && visit->type->array.layout
                            ? visit->type
                            : described;
            is_clear &= !visit->is_rough;
        }

        const Share share = measure_share(finder->map, round->visits, (WeftRowRange){first, end});
        if (share.n_stripes == 0)
            continue;
        is_clear &= shares->len == 0 ||
                    share.reach.first != g_array_index(shares, Share, shares->len - 1).reach.first;
        round->reach = (WeftRowRange){MIN(round->reach.first, share.reach.first),
                                      MAX(round->reach.end, share.reach.end)};
        round->bytes += share.bytes;
        round->piece_bytes = MAX(round->piece_bytes, share.main.length);
        g_array_append_val(shares, share);
    }

    const double extent = (double)(round->reach.end - round->reach.first);
    if (!leader || shares->len < 2 || !is_clear)
        return;
    /* Blocks that are read with their halos overlap, and a view says what they are. */
    if (described)
        round->array = described->array;
    else if (round->bytes >= LEAST_COVERAGE * extent && round->bytes * LEAST_COVERAGE <= extent)
        judge_geometry(round, shares, get_element_size(finder->turns->model, leader));
}

static gboolean
is_cut(const Finder *finder, Cut cut, const WeftVisit *before, const WeftVisit *visit)
{
    if (cut == CUT_EACH || cut == CUT_NOWHERE)
        return cut == CUT_EACH;
    if (before->access->view != visit->access->view ||
        (before->n_stripes > 0 && visit->n_stripes > 0 &&
         visit->access->offset <= before->access->offset))
        return TRUE;
    return cut == CUT_AT_MESSAGES && before->location == visit->location &&
           weft_turns_find_after(finder->turns, visit->location, before->span.start) !=
               weft_turns_find_after(finder->turns, visit->location, visit->span.start - 1);
}

/* One rank writes it first, and in another size than its next. */
static guint
count_header(const Finder *finder, const WeftPart *part)
{
    guint count = 0;

    while (!finder->is_collective && count < MAX_ODD_PIECES &&
           part->visits->len - count > finder->least_count &&
           weft_part_get_visit(part, count)->access->bytes !=
               weft_part_get_visit(part, count + 1)->access->bytes &&
           weft_part_get_visit(part, count)->access->offset <
               weft_part_get_visit(part, count + 1)->access->offset)
        count++;
    return count;
}

static GArray *
list_rounds(const Finder *finder, Cut cut)
{
    GArray *rounds = g_array_new(FALSE, FALSE, sizeof(WeftRound));

    g_array_set_clear_func(rounds, weft_round_clear);
    for (guint32 i = 0; i < finder->pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(finder->pattern, i);
        const WeftVisit *before = NULL;
        guint round = 0;

        for (guint j = i == 0 ? count_header(finder, part) : 0; j < part->visits->len; j++) {
            const WeftVisit *visit = weft_part_get_visit(part, j);

            if (finder->is_collective && !visit->access->is_collective)
                continue;
            round += before && is_cut(finder, cut, before, visit);
            if (round == rounds->len)
                g_array_append_vals(
                    rounds,
                    &(WeftRound){g_array_new(FALSE, FALSE, sizeof(const WeftVisit *)),
                                 {WEFT_NEVER, 0},
                                 {G_MAXUINT64, 0}},
                    1);
            g_array_append_val(g_array_index(rounds, WeftRound, round).visits, visit);
            before = visit;
        }
    }
    return rounds;
}

static GArray *
try_cut(const Finder *finder, Cut cut)
{
    g_autoptr(GArray) rounds = list_rounds(finder, cut);
    double bytes[WEFT_ARRAY_SUBARRAY + 1] = {0};
    WeftArrayLayout best = WEFT_ARRAY_BLOCK;
    guint n_kept = 0;

    for (guint i = 0; i < rounds->len; i++) {
        WeftRound *round = &g_array_index(rounds, WeftRound, i);

        judge(finder, round);
        bytes[round->array.layout] += round->bytes;
        best = round->array.layout && bytes[round->array.layout] > bytes[best] ? round->array.layout
                                                                               : best;
    }
    if (bytes[best] == 0 ||
        bytes[WEFT_ARRAY_UNKNOWN] > (1 - LEAST_EXPLAINED) * finder->pattern->bytes)
        return NULL;
    for (guint i = 0; i < rounds->len; i++) {
        const WeftRound round = g_array_index(rounds, WeftRound, i);

        if (round.array.layout == best) {
            g_array_index(rounds, WeftRound, i) = g_array_index(rounds, WeftRound, n_kept);
            g_array_index(rounds, WeftRound, n_kept++) = round;
        }
    }
    g_array_set_size(rounds, n_kept);
    return g_steal_pointer(&rounds);
}

GArray *
weft_arrays_find(const WeftPattern *pattern, const WeftFileMap *map, const WeftTurns *turns)
{
    const WeftModel *model = turns->model;
    g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(guint64));
    Finder finder = {pattern, map, turns, .least_count = G_MAXUINT};
    const WeftVisit *largest = weft_part_get_visit(weft_pattern_get_part(pattern, 0), 0);
    double collective_bytes = 0;
    guint n_changes = 0; /* in size, from one of a rank to its next */

    for (guint32 i = 0; i < pattern->parts->len; i++) {
        const WeftPart *part = weft_pattern_get_part(pattern, i);

        finder.least_count = MIN(finder.least_count, part->visits->len);
        for (guint j = 0; j < part->visits->len; j++) {
            const WeftVisit *visit = weft_part_get_visit(part, j);

            collective_bytes += visit->access->is_collective ? (double)visit->access->bytes : 0;
            largest = visit->access->bytes > largest->access->bytes ? visit : largest;
            g_array_append_vals(lengths, &(guint64){(guint64)(visit->span.end - visit->span.start)},
                                1);
            n_changes +=
                j > 0 && visit->access->bytes != weft_part_get_visit(part, j - 1)->access->bytes;
            if (j > 0)
                g_array_append_vals(
                    pauses,
                    &(guint64){(guint64)MAX(
                        visit->span.start - weft_part_get_visit(part, j - 1)->span.end, 0)},
                    1);
        }
    }
    finder.is_collective = 2 * collective_bytes > pattern->bytes;

    const guint64 pause = weft_numbers_take_median(pauses);
    const gboolean pauses_between = weft_model_to_seconds(model, (WeftTicks)pause) > MAX_PAUSE_S &&
                                    pause / MAX_PAUSE_LENGTHS > weft_numbers_take_median(lengths);
    if (((pauses_between && !finder.is_collective) || 2 * n_changes > pauses->len) &&
        finder.least_count >= LEAST_RECORDS && largest->n_stripes == 1 &&
        largest->access->bytes <= MAX_RECORD_SIZE &&
        !(largest->type && largest->type->extent > largest->type->size))
        return NULL;

    GArray *rounds = NULL;
    const gboolean is_whole = (finder.is_collective || pauses_between) &&
                              largest->access->bytes > get_element_size(model, largest);
    for (Cut cut = is_whole ? CUT_EACH : CUT_AT_MESSAGES; cut <= CUT_NOWHERE && !rounds; cut++)
        rounds = try_cut(&finder, cut);
    return rounds;
}
