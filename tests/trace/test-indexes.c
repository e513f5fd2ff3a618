/* Each index against a naive version, on seeded input. */
#include "config.h"

#include "support/script.h"
#include "trace/id-map.h"
#include "trace/track.h"

enum {
    N_SEEDS = 12,
    N_ROWS = 5000,
    N_KEYS = 300,
    N_QUERIES = 60,
    MAX_DEPTH = 5,
    MAX_MIXES = 200,
};

static void
test_column(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(WeftStore) store = weft_store_new();
    g_auto(WeftColumnBuilder) builder = {0};
    guint64 naive[N_ROWS];

    for (guint width = 0; width <= sizeof(guint64); width++) {
        for (guint row = 0; row < N_ROWS; row++) {
            guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
            guint other = (guint)g_rand_int_range(random, 0, (gint32)row + 1);

            naive[row] = bits & weft_column_masks[width * row / N_ROWS];
            weft_column_builder_append(&builder, naive[row]);
            naive[other] = ~bits & weft_column_masks[width * (row + 1) / N_ROWS];
            weft_column_builder_set(&builder, other, naive[other]);
        }

        WeftColumn column = weft_column_builder_commit(&builder, store);
        g_assert_cmpuint(column.width, ==, width);
        for (guint row = 0; row < N_ROWS; row++)
            g_assert_cmpuint(weft_column_get(&column, row), ==, naive[row]);
    }
}

static void
test_id_map(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(WeftIdMap) map = {0};
    guint64 naive[N_KEYS];

    memset(naive, 0xFF, sizeof naive);
    for (guint64 step = 0; step < 100000; step++) {
        guint64 key = (guint64)g_rand_int_range(random, 0, N_KEYS);
        gboolean removes = g_rand_boolean(random);

        g_assert_cmpuint(weft_id_map_lookup(&map, key << 40), ==, naive[key]);
        g_assert_cmpuint(removes ? weft_id_map_remove(&map, key << 40)
                                 : weft_id_map_insert(&map, key << 40, step),
                         ==, naive[key]);
        naive[key] = removes ? WEFT_ID_ABSENT : step;
    }
}

typedef struct {
    WeftSpanSource source;
    WeftSpan spans[N_ROWS];
} Spans;

static WeftSpan
get_span(const WeftSpanSource *source, WeftRow row)
{
    return ((const Spans *)source)->spans[row];
}

static void
check_span_query(const WeftSpanIndex *index, const Spans *table, WeftSpan query)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(WeftRowRange));
    WeftRow count = weft_span_index_find(index, &table->source, query, ranges);
    gboolean is_found[N_ROWS] = {0};

    for (guint i = 0; i < ranges->len; i++) {
        for (WeftRow row = g_array_index(ranges, WeftRowRange, i).first;
             row < g_array_index(ranges, WeftRowRange, i).end; row++, count--)
            is_found[row] = TRUE;
    }
    g_assert_cmpuint(count, ==, 0);
    for (WeftRow row = 0; row < N_ROWS; row++)
        g_assert_cmpint(is_found[row], ==,
                        row < index->n_rows && table->spans[row].start <= query.end &&
                            table->spans[row].end >= query.start);
}

static void
test_span_index(void)
{
    static const WeftRow lengths[] = {0, 1, 2, 31, 32, 33, 1024, 1025, N_ROWS};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(WeftStore) store = weft_store_new();
    g_autofree Spans *table = g_new(Spans, 1);

    table->source.get = get_span;
    for (guint row = 0; row < N_ROWS; row++) {
        WeftTicks start = row * 10 + (guint)g_rand_int_range(random, 0, 100);

        table->spans[row] =
            (WeftSpan){start, start + g_rand_int_range(random, 0, row % 97 ? 50 : 30000)};
    }
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        WeftSpanIndex index = weft_span_index_build(&table->source, lengths[i], store);

        for (guint query = 0; query < N_QUERIES; query++) {
            WeftTicks start = g_rand_int_range(random, -100, (gint32)lengths[i] * 11 + 100);

            check_span_query(
                &index, table,
                (WeftSpan){start, start + g_rand_int_range(random, 0, 1 << query % 16)});
        }
    }
}

/* A run of one location, as the category at each depth in every single tick. */
typedef struct {
    GString *script;
    GByteArray *ticks[MAX_DEPTH + 1]; /* 0 is the innermost call. WEFT_N_CATEGORIES is no call. */
} NaiveRun;

static void
make_run(NaiveRun *run, GRand *random, guint n_events)
{
    static const char *const names[] = {"solve", "MPI_Send", "MPI_Wait", "MPI_Bcast"};
    static const guint8 categories[] = {WEFT_CATEGORY_COMPUTE, WEFT_CATEGORY_POINT_TO_POINT,
                                        WEFT_CATEGORY_WAITING, WEFT_CATEGORY_COLLECTIVE};
    guint stack[MAX_DEPTH + 1] = {0};
    guint depth = 0;

    run->script = g_string_new("0: 0 fork;");
    for (guint lane = 0; lane <= MAX_DEPTH; lane++)
        run->ticks[lane] = g_byte_array_new();
    for (guint event = 0; event < n_events; event++) {
        for (int pause = g_rand_int_range(random, -2, event % 211 ? 8 : 900); pause > 0; pause--) {
            for (guint lane = 0; lane <= MAX_DEPTH; lane++) {
                guint8 category =
                    lane > depth ? WEFT_N_CATEGORIES : categories[stack[lane ? lane : depth]];

                g_byte_array_append(run->ticks[lane], &category, 1);
            }
        }
        if (depth == 0 || (depth < MAX_DEPTH && g_rand_boolean(random))) {
            stack[++depth] = (guint)g_rand_int_range(random, 0, G_N_ELEMENTS(names));
            g_string_append_printf(run->script, "%u enter %s;", run->ticks[0]->len,
                                   names[stack[depth]]);
        } else {
            g_string_append_printf(run->script, "%u leave %s;", run->ticks[0]->len,
                                   names[stack[depth--]]);
        }
    }
}

static void
check_track(const WeftCallTable *table, guint32 depth, const GByteArray *ticks, GRand *random)
{
    const WeftTrack track = weft_track_get(table, depth);
    const guint n_mixes = (guint)g_rand_int_range(random, 1, MAX_MIXES);
    const int widest = 1 << g_rand_int_range(random, 1, 11);
    WeftTicks edges[MAX_MIXES + 1] = {g_rand_int_range(random, -200, (gint32)ticks->len)};
    WeftMix mixes[MAX_MIXES];

    for (guint i = 1; i <= n_mixes; i++)
        edges[i] = edges[i - 1] + g_rand_int_range(random, 0, widest);
    weft_track_measure(&track, edges, n_mixes, mixes);

    for (guint i = 0; i < n_mixes; i++) {
        WeftTicks naive[WEFT_N_CATEGORIES + 1] = {0};
        WeftRow n_started = 0;

        for (WeftTicks tick = MAX(edges[i], 0); tick < MIN(edges[i + 1], (WeftTicks)ticks->len);
             tick++)
            naive[ticks->data[tick]]++;
        for (guint slot = 0; slot < table->n_slots; slot++)
            g_assert_cmpint(mixes[i].ticks[slot], ==, naive[table->slot_categories[slot]]);
        for (WeftRow row = track.rows.first; row < track.rows.end && i % 16 == 0; row++) {
            WeftTicks start = weft_track_get_interval(&track, row).span.start;

            n_started += start >= edges[i] && start < edges[i + 1];
        }
        if (i % 16 == 0)
            g_assert_cmpuint(mixes[i].rows.end - mixes[i].rows.first, ==, n_started);
    }

    for (guint tick = (guint)MAX(edges[0], 0); tick < ticks->len; tick += 37) {
        WeftCall call = {.category = weft_call_table_find_path(table, tick)->category};

        if (depth > 0 && !weft_call_table_find_call(table, depth, tick, &call))
            call.category = WEFT_N_CATEGORIES;
        g_assert_cmpuint(call.category, ==, ticks->data[tick]);
    }
}

/* Against the exact mixes: up to each edge, no category may be off by more than half a mix. */
static void
check_sketch(const WeftTrack *track, WeftTicks start, WeftTicks width, guint *n_blurred)
{
    WeftTicks edges[MAX_MIXES + 1];
    WeftMix exact[MAX_MIXES];
    WeftMix sketched[MAX_MIXES];

    for (guint i = 0; i <= MAX_MIXES; i++)
        edges[i] = start + i * width;
    weft_track_measure(track, edges, MAX_MIXES, exact);
    weft_track_sketch(track, edges, MAX_MIXES, sketched);
    for (guint slot = 0; slot < track->table->n_slots; slot++) {
        WeftTicks error = 0;

        for (guint i = 0; i < MAX_MIXES; i++) {
            error += sketched[i].ticks[slot] - exact[i].ticks[slot];
            *n_blurred += error != 0;
            g_assert_cmpint(ABS(error), <=, width / 2);
            g_assert_cmpint(sketched[i].ticks[slot], >=, 0);
            g_assert_cmpuint(sketched[i].rows.first, <=, sketched[i].rows.end);
        }
        g_assert_cmpint(error, ==, 0);
    }
    g_assert_cmpuint(sketched[0].rows.first, ==, exact[0].rows.first);
    g_assert_cmpuint(sketched[MAX_MIXES - 1].rows.end, ==, exact[MAX_MIXES - 1].rows.end);
}

static void
test_sketches(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint n_blurred = 0;

    weft_test_do("generate dense 1 2000000");

    g_autoptr(WeftModel) model = weft_test_load("dense");
    for (guint query = 0; query < N_QUERIES; query++) {
        const WeftTrack track = weft_track_get(&model->locations[0].calls, query % 5);
        const double width = g_rand_double(random) * (double)model->duration / MAX_MIXES;

        check_sketch(&track,
                     (WeftTicks)(g_rand_double_range(random, -0.2, 0.7) * (double)model->duration),
                     1 + (WeftTicks)width, &n_blurred);
    }
    g_assert_cmpuint(n_blurred, >, 0);
}

static void
test_tracks(void)
{
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        NaiveRun run;

        make_run(&run, random, 3 + seed * seed * 30);

        g_autoptr(WeftModel) model = weft_script_load(1, run.script->str);
        for (guint32 depth = 0; depth <= MAX_DEPTH; depth++) {
            for (guint query = 0; query < N_QUERIES / 4; query++)
                check_track(&model->locations[0].calls, depth, run.ticks[depth], random);
            g_byte_array_unref(run.ticks[depth]);
        }
        g_string_free(run.script, TRUE);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/indexes/column", test_column);
    g_test_add_func("/indexes/id-map", test_id_map);
    g_test_add_func("/indexes/span-index", test_span_index);
    g_test_add_func("/indexes/tracks", test_tracks);
    g_test_add_func("/indexes/sketches", test_sketches);
    return weft_test_finish();
}
