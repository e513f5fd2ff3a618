#include "config.h"

#include "analysis/patterns/steadiness.h"

#include "analysis/patterns/chance.h"

#define LEAST_INTERLEAVED 0.9
#define MOST_UNANSWERED 0.03
#define LEAST_CROSSING 0.75
#define LEAST_EVEN 0.8
#define COUNT_TOLERANCE 0.1
/* Other messages of the same ranks meanwhile, for each of the exchange's own. */
#define MOST_FOREIGN 0.3
#define MOST_FOREIGN_IF_UNEVEN 0.05

enum {
    /* Of so many rounds, equal counts cannot be chance. */
    MANY_ROUNDS = 16,
    /* A corner of a periodic 2 x 2 x 2 x 2 grid has that many messages for each of a face's. */
    MAX_MULTIPLE = 16,
    MAX_STRAYS = 2, /* on one way */
    N_CROSSING_SAMPLES = 16,
};

/* Each rank has sent to all its neighbours before it is done with any. */
static gboolean
is_interleaved(const WeftWeb *web)
{
    guint32 n_interleaved = 0;

    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++) {
        WeftSpan common = {0, WEFT_NEVER};

        for (guint32 i = web->graph.first[vertex]; i < web->graph.first[vertex + 1]; i++) {
            const WeftTie *tie = weft_web_get_tie(web, web->tie_of_neighbour[i]);
            const guint side = tie->ends[1] == vertex;

            common.start =
                MAX(common.start, weft_way_get_post(tie->ways[side], tie->posts[side].first)->time);
            common.end =
                MIN(common.end, weft_way_get_post(tie->ways[side], tie->posts[side].end - 1)->time);
        }
        n_interleaved += common.start <= common.end;
    }
    return n_interleaved >= LEAST_INTERLEAVED * web->graph.n_vertices;
}

/* In an exchange, a message is under way while that of the neighbour is. */
static gboolean
crosses_mostly(const WeftModel *model, const WeftTie *tie)
{
    const WeftRow count = weft_tie_count_side(tie, 0);
    guint n_crossing = 0;

    for (WeftRow i = 0; i < N_CROSSING_SAMPLES; i++)
        n_crossing += (guint)weft_way_crosses(model, tie->ways[0],
                                              tie->posts[0].first + i * count / N_CROSSING_SAMPLES,
                                              tie->ways[1]);
    return n_crossing >= LEAST_CROSSING * N_CROSSING_SAMPLES;
}

/* Nearly every pair sends as often one way as the other. Where empty messages are left out, it may
 * be half as often. */
static gboolean
is_symmetric(const WeftWeb *web)
{
    guint n_symmetric = 0;

    for (guint i = 0; i < web->ties->len; i++) {
        const WeftTie *tie = weft_web_get_tie(web, i);
        const double less = weft_tie_count(tie);
        const double more = MAX(weft_tie_count_side(tie, 0), weft_tie_count_side(tie, 1));

        n_symmetric += more - less <= MAX_STRAYS + MOST_UNANSWERED * more ||
                       (more <= 2 * less && crosses_mostly(web->traffic.model, tie));
    }
    return n_symmetric >= LEAST_EVEN * web->ties->len;
}

/* Among few, a message whose size and tag no other has is taken for a stray. */
static guint32
count_repeating(const WeftModel *model, const WeftTie *tie, guint side)
{
    const guint32 count = weft_tie_count_side(tie, side);
    WeftCrossing crossings[2 * MANY_ROUNDS];
    guint32 n_sized = 0;
    guint32 n_alike = 0;

    if (count > G_N_ELEMENTS(crossings))
        return count;
    for (guint32 i = 0; i < count; i++)
        crossings[i] = weft_way_get_crossing(model, tie->ways[side], tie->posts[side].first + i);
    for (guint32 i = 0; i < count; i++) {
        gboolean has_sized = FALSE;
        gboolean has_alike = FALSE;

        for (guint32 j = 0; j < count; j++) {
            has_sized |= i != j && crossings[i].bytes == crossings[j].bytes;
            has_alike |= i != j && crossings[i].bytes == crossings[j].bytes &&
                         crossings[i].tag == crossings[j].tag;
        }
        n_sized += (guint32)has_sized;
        n_alike += (guint32)has_alike;
    }
    return 2 * n_alike >= count ? n_alike : 2 * n_sized >= count ? n_sized : count;
}

/* Nearly all ways have the same number of messages, or twice or half that, and so on. */
static gboolean
is_even(const WeftWeb *web)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint n_even = 0;

    for (guint i = 0; i < 2 * web->ties->len; i++)
        g_array_append_vals(
            counts,
            &(guint64){count_repeating(web->traffic.model, weft_web_get_tie(web, i / 2), i % 2)},
            1);

    const guint64 usual = weft_numbers_take_median(counts);
    for (guint i = 0; i < counts->len; i++) {
        const guint64 more = MAX(g_array_index(counts, guint64, i), usual);
        const guint64 less = MIN(g_array_index(counts, guint64, i), usual);

        for (guint64 multiple = 1; multiple <= MAX_MULTIPLE; multiple *= 2)
            n_even +=
                ABS((double)more - (double)(less * multiple)) <= COUNT_TOLERANCE * (double)more;
    }
    return n_even >= LEAST_EVEN * counts->len;
}

/* Without those to and from the one rank that has most: many programs gather or reduce by hand. */
static double
measure_foreign(const WeftWeb *web)
{
    g_autofree double *by_vertex = g_new0(double, web->graph.n_vertices);
    double foreign = 0;
    double of_hub = 0;
    double own = 0;

    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++) {
        const WeftWayList ways = weft_way_list_of_source(web->traffic, web->ranks[vertex]);
        const WeftSpan life = weft_web_get_life(web, vertex);

        for (const WeftWay *way = ways.first; way < ways.end; way++) {
            const guint32 peer = weft_web_find_vertex(web, way->destination);
            const WeftTie *tie = weft_web_find_tie(web, vertex, peer);
            const WeftRowRange posts = tie ? (WeftRowRange){0} : weft_way_find(way, life);

            own += tie ? weft_tie_count(tie) : 0;
            foreign += (double)(posts.end - posts.first);
            by_vertex[vertex] += (double)(posts.end - posts.first);
            if (peer != WEFT_NONE)
                by_vertex[peer] += (double)(posts.end - posts.first);
        }
    }
    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++)
        of_hub = MAX(of_hub, by_vertex[vertex]);
    return (foreign - of_hub) / MAX(own, 1);
}

/* Most pairs have data one way, and only empty answers the other. */
static gboolean
is_acknowledged(const WeftWeb *web)
{
    guint n_acknowledged = 0;

    for (guint i = 0; i < web->ties->len; i++) {
        const WeftTie *tie = weft_web_get_tie(web, i);
        gboolean has_data[2] = {FALSE, FALSE};

        for (guint j = 0; j < 2 * N_CROSSING_SAMPLES; j++)
            has_data[j % 2] |=
                weft_way_get_bytes(web->traffic.model, tie->ways[j % 2],
                                   tie->posts[j % 2].first + (WeftRow)(j / 2) *
                                                                 weft_tie_count_side(tie, j % 2) /
                                                                 N_CROSSING_SAMPLES) > 0;
        n_acknowledged += has_data[0] != has_data[1];
    }
    return 2 * n_acknowledged > web->ties->len;
}

/* One pair after another bounces a message, and no two messages are ever under way at once. */
static gboolean
is_ping_pong(const WeftWeb *web)
{
    g_autoptr(GArray) trips = g_array_new(FALSE, FALSE, sizeof(WeftSpan));

    for (guint i = 0; i < web->ties->len; i++) {
        const WeftTie *tie = weft_web_get_tie(web, i);

        for (guint32 round = 0; round < MIN(weft_tie_count(tie), MANY_ROUNDS); round++) {
            const WeftCrossing there = weft_way_get_crossing(web->traffic.model, tie->ways[0],
                                                             tie->posts[0].first + round);
            const WeftCrossing back = weft_way_get_crossing(web->traffic.model, tie->ways[1],
                                                            tie->posts[1].first + round);

            if (MAX(there.sent, back.sent) < MIN(there.received, back.received))
                return FALSE;
            g_array_append_vals(
                trips, &(WeftSpan){MIN(there.sent, back.sent), MAX(there.sent, back.sent)}, 1);
        }
    }
    g_array_sort(trips, weft_compare_starts);
    for (guint i = 1; i < trips->len; i++) {
        if (g_array_index(trips, WeftSpan, i).start < g_array_index(trips, WeftSpan, i - 1).end)
            return FALSE;
    }
    return TRUE;
}

gboolean
weft_web_is_steady(const WeftWeb *web)
{
    const gboolean is_long = weft_web_get_median_count(web) >= MANY_ROUNDS;

    if (web->ties->len == 0 || !is_interleaved(web) || !is_symmetric(web) || is_acknowledged(web) ||
        is_ping_pong(web))
        return FALSE;
    if (is_even(web))
        return is_long || (measure_foreign(web) <= MOST_FOREIGN && !weft_web_may_be_chance(web));
    return is_long && measure_foreign(web) <= MOST_FOREIGN_IF_UNEVEN;
}
