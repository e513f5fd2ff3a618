/* A rival is a message of the same ranks, to another than a neighbour, that looks like those of the
 * web. With hardly any, there is no random traffic that the web could be a part of. With many, it
 * must be too unlikely that the ranks kept to their neighbours for so long. */
#include "config.h"

#include "analysis/patterns/chance.h"

#include <math.h>

/* For each message of the web. */
#define FEW_RIVALS 0.2
#define LEAST_BITS 18.0
#define BITS_PER_INTRUDER 6.0

enum {
    N_SAMPLES = 32,
};

typedef enum {
    TRAIT_TAG,
    TRAIT_SIZE,
    N_TRAITS,
} Trait;

/* A trait tells messages apart only if its values come again on the same way. */
typedef struct {
    WeftIdMap values[N_TRAITS];
    guint64 n_repeated[N_TRAITS];
    guint64 count;
} Look;

static guint64
get_trait(WeftCrossing crossing, Trait trait)
{
    return trait == TRAIT_TAG ? crossing.tag : MIN(crossing.bytes, G_MAXINT64);
}

static void
learn(Look *look, const WeftModel *model, const WeftWay *way, WeftRowRange posts)
{
    const guint count = (guint)MIN(posts.end - posts.first, N_SAMPLES);
    WeftCrossing crossings[N_SAMPLES];

    for (guint i = 0; i < count; i++)
        crossings[i] = weft_way_get_crossing(model, way, posts.first + i);
    for (guint i = 0; i < N_TRAITS * count; i++) {
        const Trait trait = i / count;
        const guint64 value = get_trait(crossings[i % count], trait);
        guint n_equal = 0;

        for (guint j = 0; j < count; j++)
            n_equal += get_trait(crossings[j], trait) == value;
        if (n_equal > 1) {
            weft_id_map_insert(&look->values[trait], value, 0);
            look->n_repeated[trait]++;
        }
    }
    look->count += count;
}

static gboolean
resembles(const Look *look, WeftCrossing crossing)
{
    for (Trait trait = 0; trait < N_TRAITS; trait++) {
        if (3 * look->n_repeated[trait] > 2 * look->count &&
            weft_id_map_lookup(&look->values[trait], get_trait(crossing, trait)) == WEFT_ID_ABSENT)
            return FALSE;
    }
    return TRUE;
}

/* From a sample, if they are many. */
static double
count_resembling(const Look *look, const WeftModel *model, const WeftWay *way, WeftRowRange posts)
{
    const WeftRow stride = (posts.end - posts.first) / N_SAMPLES + 1;
    double count = 0;

    for (WeftRow row = posts.first; row < posts.end; row += stride)
        count += resembles(look, weft_way_get_crossing(model, way, row)) ? (double)stride : 0;
    return count;
}

WeftSpan
weft_web_get_life(const WeftWeb *web, guint32 vertex)
{
    WeftSpan life = {WEFT_NEVER, 0};

    for (guint32 i = web->graph.first[vertex]; i < web->graph.first[vertex + 1]; i++) {
        const WeftTie *tie = weft_web_get_tie(web, web->tie_of_neighbour[i]);
        const guint side = tie->ends[1] == vertex;

        life.start =
            MIN(life.start, weft_way_get_post(tie->ways[side], tie->posts[side].first)->time);
        life.end =
            MAX(life.end, weft_way_get_post(tie->ways[side], tie->posts[side].end - 1)->time);
    }
    return life;
}

typedef struct {
    double n_own;
    double n_rivals;
    double n_intruders; /* Rivals between a rank's own. */
    double bits;
    guint32 *n_greetings; /* By vertex: lone rivals before the web begins, to or from it. */
} Tally;

static void
count_at(Tally *tally, const WeftWeb *web, const Look *look, guint32 vertex)
{
    const WeftModel *model = web->traffic.model;
    const WeftWayList ways = weft_way_list_of_source(web->traffic, web->ranks[vertex]);
    const WeftSpan life = weft_web_get_life(web, vertex);
    const double degree = weft_graph_get_degree(&web->graph, vertex);
    double n_peers = degree;
    double n_own = 0;

    for (const WeftWay *way = ways.first; way < ways.end; way++) {
        const guint32 peer = weft_web_find_vertex(web, way->destination);
        const WeftTie *tie = weft_web_find_tie(web, vertex, peer);
        const double count =
            tie ? 0 : count_resembling(look, model, way, (WeftRowRange){0, way->posts->len});

        n_own += tie ? weft_tie_count(tie) : 0;
        if (count == 0)
            continue;
        n_peers++;
        tally->n_rivals += count;
        tally->n_intruders += count_resembling(look, model, way, weft_way_find(way, life));
        if (count == 1 && peer != WEFT_NONE && weft_way_get_post(way, 0)->time < life.start) {
            tally->n_greetings[vertex]++;
            tally->n_greetings[peer]++;
        }
    }
    /* The first round only picks the neighbours, and a pair may draw its two messages at once. */
    tally->bits += (n_own - degree) * log2(n_peers / degree) / 2;
    tally->n_own += n_own;
}

static gsize
count_ways(const WeftWeb *web, guint32 vertex)
{
    const WeftWayList ways = weft_way_list_of_source(web->traffic, web->ranks[vertex]);

    return (gsize)(ways.end - ways.first);
}

gboolean
weft_web_may_be_chance(const WeftWeb *web)
{
    g_autofree guint32 *n_greetings = g_new0(guint32, web->graph.n_vertices);
    Look look = {0};
    Tally tally = {.n_greetings = n_greetings};
    guint32 start_up = 0;
    guint32 hub = 0;

    /* The ways of a rank that all report to also carry those reports. */
    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++)
        hub = count_ways(web, vertex) > count_ways(web, hub) ? vertex : hub;
    for (guint i = 0; i < 2 * web->ties->len; i++)
        if (weft_web_get_tie(web, i / 2)->ends[0] != hub &&
            weft_web_get_tie(web, i / 2)->ends[1] != hub)
            learn(&look, web->traffic.model, weft_web_get_tie(web, i / 2)->ways[i % 2],
                  weft_web_get_tie(web, i / 2)->posts[i % 2]);
    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++)
        count_at(&tally, web, &look, vertex);
    for (guint32 vertex = 0; vertex < web->graph.n_vertices; vertex++)
        start_up = MAX(start_up, n_greetings[vertex]);
    for (Trait trait = 0; trait < N_TRAITS; trait++)
        weft_id_map_clear(&look.values[trait]);
    return tally.n_rivals - start_up > FEW_RIVALS * tally.n_own &&
           tally.bits < LEAST_BITS + BITS_PER_INTRUDER * tally.n_intruders;
}
