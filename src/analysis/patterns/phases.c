#include "config.h"

#include "analysis/patterns/phases.h"

#include "analysis/patterns/exchanges.h"
#include "analysis/patterns/grid.h"

/* Two pairs last equally long if their ends differ by no more than this share, or this many
 * messages. */
#define SLACK_SHARE 0.15
#define SLACK_MESSAGES 2.5
/* A pair that begins late or ends early still belongs to a phase with this share of its count. */
#define LEAST_OVERLAP 0.6
/* Pairs whose counts differ less would only find the same phase again. */
#define ALIKE_COUNTS 1.45
/* Of a communicator's messages, on the faces of a declared grid: to take it at once, and in the
 * end. */
#define SURE_SHARE 0.98
#define LIKELY_SHARE 0.8

enum {
    LEAST_ROUNDS = 2,
    /* In a round, each pair is visited about so often at most. Random traffic would take far more.
     */
    VISITS_PER_PAIR = 8,
    LEAST_VISITS = 4096,
};

typedef struct {
    WeftSpan span;
    guint32 count;
} Life;

typedef struct {
    WeftWeb web;    /* Of all pairs and all time. Their ways shrink as patterns are found. */
    guint32 *flood; /* By tie: the last that took it. */
    guint8 *is_tried;
    guint32 n_floods;
    guint64 n_visits;
} Finder;

GArray *
weft_ties_list(WeftWayList traffic, WeftSpan span, guint least)
{
    GArray *ties = g_array_new(FALSE, FALSE, sizeof(WeftTie));

    for (WeftWay *way = traffic.first; way < traffic.end; way++) {
        WeftWay *back = way->source < way->destination && way->posts->len >= least
                            ? weft_way_list_find(traffic, way->destination, way->source)
                            : NULL;
        const WeftTie tie =
            back ? (WeftTie){{way, back}, {weft_way_find(way, span), weft_way_find(back, span)}}
                 : (WeftTie){0};

        if (back && weft_tie_count(&tie) >= least)
            g_array_append_val(ties, tie);
    }
    return ties;
}

/* Of what is left of it. */
static Life
get_life(const WeftTie *tie)
{
    Life life = {{WEFT_NEVER, 0}, MIN(tie->ways[0]->posts->len, tie->ways[1]->posts->len)};

    for (guint side = 0; side < 2 && life.count > 0; side++) {
        life.span.start = MIN(life.span.start, weft_way_get_post(tie->ways[side], 0)->time);
        life.span.end =
            MAX(life.span.end,
                weft_way_get_post(tie->ways[side], tie->ways[side]->posts->len - 1)->time);
    }
    return life;
}

/* Whether @tie belongs to a phase that has that @life where it is reached. Fills in its posts
 * there. */
static gboolean
joins(WeftTie *tie, Life life)
{
    const Life own = get_life(tie);
    const double length = (double)(life.span.end - life.span.start);
    const WeftTicks slack =
        (WeftTicks)(length * CLAMP(SLACK_MESSAGES / life.count, SLACK_SHARE, 1));
    const WeftTicks margin = (WeftTicks)(length / (2.0 * (life.count - 1)));

    if (own.count < LEAST_ROUNDS)
        return FALSE;

    const gboolean starts_here = own.span.start >= life.span.start - slack;
    const gboolean ends_here = own.span.end <= life.span.end + slack;
    const WeftSpan window = {starts_here ? own.span.start : life.span.start - margin,
                             ends_here ? own.span.end : life.span.end + margin};
    const WeftRowRange inner =
        weft_way_find(tie->ways[0], (WeftSpan){life.span.start + margin, life.span.end - margin});
    const WeftRowRange during = weft_way_find(tie->ways[0], life.span);
    const gboolean is_short =
        own.span.start > life.span.start + slack || own.span.end < life.span.end - slack;
    tie->is_local = starts_here && ends_here && !is_short;
    for (guint side = 0; side < 2; side++)
        tie->posts[side] = weft_way_find(tie->ways[side], window);
    if (is_short)
        return MIN(weft_tie_count(tie), (double)(during.end - during.first)) >=
               MAX(LEAST_OVERLAP * life.count, LEAST_ROUNDS);
    return weft_tie_count(tie) >= LEAST_ROUNDS &&
           (tie->is_local || life.count < 2 * LEAST_ROUNDS || inner.first < inner.end);
}

static GArray *
flood(Finder *finder, guint32 seed)
{
    const WeftWeb *web = &finder->web;
    GArray *ties = g_array_new(FALSE, FALSE, sizeof(WeftTie));
    g_autoptr(GArray) lives = g_array_new(FALSE, FALSE, sizeof(Life));
    g_auto(WeftIdMap) reached = {0};
    const Life first = get_life(weft_web_get_tie(web, seed));

    g_array_append_vals(ties, weft_web_get_tie(web, seed), 1);
    g_array_append_val(lives, first);
    joins(&g_array_index(ties, WeftTie, 0), first);
    finder->flood[seed] = ++finder->n_floods;
    for (guint next = 0; next < 2 * ties->len; next++) {
        const guint32 vertex = g_array_index(ties, WeftTie, next / 2).ends[next % 2];
        const Life life = g_array_index(lives, Life, next / 2);

        if (weft_id_map_insert(&reached, vertex, 0) != WEFT_ID_ABSENT)
            continue;
        finder->n_visits += weft_graph_get_degree(&web->graph, vertex);
        for (guint32 i = web->graph.first[vertex]; i < web->graph.first[vertex + 1]; i++) {
            const guint32 position = web->tie_of_neighbour[i];
            WeftTie tie = *weft_web_get_tie(web, position);

            if (finder->flood[position] == finder->n_floods || !joins(&tie, life))
                continue;

            /* Far ranks may be well ahead of each other, so the phase goes by the nearest pair like
             * the first. */
            const Life own = get_life(&tie);
            const gboolean is_alike =
                tie.is_local &&
                MAX(own.count, first.count) < ALIKE_COUNTS * MIN(own.count, first.count);
            finder->flood[position] = finder->n_floods;
            finder->is_tried[position] |= (guint8)is_alike;
            g_array_append_val(ties, tie);
            g_array_append_vals(lives, is_alike ? &own : &life, 1);
        }
    }
    return ties;
}

typedef struct {
    double key;
    guint32 tie;
} Seed;

static int
compare_seeds(gconstpointer a, gconstpointer b)
{
    return WEFT_COMPARE(((const Seed *)a)->key, ((const Seed *)b)->key);
}

/* From the shortest pair up, or else from the busiest down. */
static void
run_round(Finder *finder, gboolean is_by_length, GPtrArray *patterns, WeftProgress *progress)
{
    const WeftWeb *web = &finder->web;
    g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(Seed));
    const guint64 most_visits = (guint64)VISITS_PER_PAIR * web->ties->len + LEAST_VISITS;

    for (guint32 i = 0; i < web->ties->len; i++) {
        const Life life = get_life(weft_web_get_tie(web, i));
        const double length = (double)(life.span.end - life.span.start);

        if (life.count >= LEAST_ROUNDS)
            g_array_append_vals(
                seeds, &(Seed){is_by_length ? length : 1 / (length + 2) - life.count, i}, 1);
    }
    g_array_sort(seeds, compare_seeds);
    memset(finder->is_tried, 0, web->ties->len);
    finder->n_visits = 0;
    for (guint i = 0;
         i < seeds->len && finder->n_visits < most_visits && !weft_progress_is_cancelled(progress);
         i++) {
        const guint32 seed = g_array_index(seeds, Seed, i).tie;

        if (finder->is_tried[seed] || get_life(weft_web_get_tie(web, seed)).count < LEAST_ROUNDS)
            continue;

        const guint64 n_before = finder->n_visits;
        g_autoptr(GArray) ties = flood(finder, seed);
        WeftPattern *pattern = weft_exchange_pattern_find(web->traffic, ties);
        if (pattern) {
            g_ptr_array_add(patterns, pattern);
            finder->n_visits = n_before;
        }
    }
}

/* A declared grid needs no steady counts: particles cross a face only now and then. */
static gboolean
follow_topology(WeftWayList traffic, double share, GPtrArray *patterns)
{
    if (traffic.model->n_topologies == 0)
        return FALSE;

    g_autoptr(GArray) ties = weft_ties_list(traffic, (WeftSpan){0, WEFT_NEVER}, LEAST_ROUNDS);
    g_auto(WeftWeb) web = weft_web_new(traffic, ties, FALSE);
    double n_messages = 0;
    for (const WeftWay *way = traffic.first; way < traffic.end; way++)
        n_messages += way->posts->len;

    WeftPattern *pattern =
        ties->len > 0 ? weft_grid_follow_topology(&web, share * n_messages) : NULL;
    if (pattern)
        g_ptr_array_add(patterns, pattern);
    return pattern != NULL;
}

void
weft_phases_find(WeftWayList traffic, GPtrArray *patterns, WeftProgress *progress)
{
    if (follow_topology(traffic, SURE_SHARE, patterns))
        return;

    g_autoptr(GArray) ties = weft_ties_list(traffic, (WeftSpan){0, WEFT_NEVER}, LEAST_ROUNDS);
    /* A few rounds are too short for their phase to be told by its times. */
    WeftPattern *whole = weft_exchange_pattern_find_whole(traffic, ties);
    if (whole) {
        g_ptr_array_add(patterns, whole);
        return;
    }

    g_autofree guint32 *floods = g_new0(guint32, ties->len + 1);
    g_autofree guint8 *is_tried = g_new0(guint8, ties->len + 1);
    Finder finder = {weft_web_new(traffic, ties, FALSE), floods, is_tried};
    run_round(&finder, TRUE, patterns, progress);
    run_round(&finder, FALSE, patterns, progress);
    weft_web_clear(&finder.web);
    follow_topology(traffic, LIKELY_SHARE, patterns);
}
