#include "config.h"

#include "support/tangle.h"

enum {
    N_ROUNDS = 60,
    ROUND_TICKS = WEFT_TANGLE_TICKS / N_ROUNDS,
    N_LETTERS = 5,
};

typedef struct {
    GString *script;
    GRand *random;
    guint clocks[WEFT_TANGLE_RANKS];
    guint request;
} Tangle;

static guint
draw(Tangle *tangle, guint end)
{
    return (guint)g_rand_int_range(tangle->random, 0, (gint32)end);
}

G_GNUC_PRINTF(4, 5)
static void
add(Tangle *tangle, guint rank, guint thread, const char *format, ...)
{
    va_list arguments;

    tangle->clocks[rank] += 1 + draw(tangle, 3);
    g_string_append_printf(tangle->script, "%u.%u: %u ", rank, thread, tangle->clocks[rank]);
    va_start(arguments, format);
    g_string_append_vprintf(tangle->script, format, arguments);
    va_end(arguments);
    g_string_append_c(tangle->script, '\n');
}

static void
add_letter(Tangle *tangle)
{
    const guint from = draw(tangle, WEFT_TANGLE_RANKS);
    const guint to = draw(tangle, WEFT_TANGLE_RANKS);
    const guint tag = draw(tangle, 2);
    const guint kind = draw(tangle, 12);
    const guint thread = from % 2 ? draw(tangle, 2) : 0;

    if (kind != 0) {
        add(tangle, from, thread, "enter MPI_Send");
        add(tangle, from, thread, "send %u 1 %u %u", to, tag, 1 + draw(tangle, 100000));
        add(tangle, from, thread, "leave MPI_Send");
    }
    if (kind > 5)
        add(tangle, to, 0, "post %u", ++tangle->request);
    if (kind != 1) {
        const guint taker = to % 2 ? draw(tangle, 2) : 0;

        add(tangle, to, taker, "enter MPI_Wait");
        if (kind > 5)
            add(tangle, to, taker, "irecv %u 1 %u 0 %u", from, tag, tangle->request);
        else
            add(tangle, to, taker, "recv %u 1 %u 0", from, tag);
        add(tangle, to, taker, "leave MPI_Wait");
    }
}

static void
add_rest(Tangle *tangle, guint rank, guint round)
{
    if (rank == 1 && round % 4 == 0) {
        add(tangle, rank, 0, "fork");
        add(tangle, rank, 0, "team 0");
        add(tangle, rank, 1, "team 0");
        add(tangle, rank, 1, "part 0");
        add(tangle, rank, 0, "part 0");
        add(tangle, rank, 0, "join");
    } else if (rank == 2) {
        add(tangle, rank, 0, "access 1 8 %u 0", 8 * round);
        add(tangle, rank, 0, "accessed 8");
    } else if (rank == 4) {
        add(tangle, rank, 0, "put 0 64 %u", round);
        add(tangle, rank, 0, "done %u", round);
        add(tangle, rank, 0, "metric 0 %u", round * round);
    }
    add(tangle, rank, 0, "enter MPI_Allreduce");
    add(tangle, rank, 0, "begin");
    add(tangle, rank, 0, "end 11 %u -1 %u", round % 3 ? WEFT_SCRIPT_WORLD : WEFT_SCRIPT_REVERSED,
        round);
    add(tangle, rank, 0, "leave MPI_Allreduce");
    add(tangle, rank, 0, "leave step");
}

char *
weft_tangle_write(guint32 seed)
{
    g_autoptr(GString) script = g_string_new("counter 0 0 misses\nclass 0\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Tangle tangle = {script, random};

    for (guint round = 0; round < N_ROUNDS; round++) {
        for (guint rank = 0; rank < WEFT_TANGLE_RANKS; rank++) {
            tangle.clocks[rank] = round * ROUND_TICKS + draw(&tangle, ROUND_TICKS / 2);
            add(&tangle, rank, 0, "enter step");
        }
        for (guint i = 0; i < N_LETTERS; i++)
            add_letter(&tangle);
        for (guint rank = 0; rank < WEFT_TANGLE_RANKS; rank++)
            add_rest(&tangle, rank, round);
    }
    add(&tangle, seed % WEFT_TANGLE_RANKS, 0, "enter MPI_Recv");
    return weft_script_write(WEFT_TANGLE_RANKS, script->str);
}

static char *
dup_outputs(const char *trace)
{
    return weft_test_dup_output(
        "exec 2>/dev/null; for table in messages calls regions collectives io transfers markers "
        "counters; do weft dump %s --table $table; done && "
        "weft info %s --json | grep -v '\"index\"' && weft report %s --json && "
        "weft export %s -o same.png --size 500x300 && cksum <same.png",
        trace, trace, trace, trace);
}

void
weft_assert_same_outputs(const char *expected, const char *found)
{
    g_autofree char *first = dup_outputs(expected);
    g_autofree char *second = dup_outputs(found);

    g_assert_cmpstr(second, ==, first);
}

static void
assert_same_column(const WeftColumn *expected, const WeftColumn *found)
{
    g_assert_cmpuint(found->length, ==, expected->length);
    for (WeftRow row = 0; row < expected->length; row++)
        g_assert_cmpuint(weft_column_get(found, row), ==, weft_column_get(expected, row));
}

static void
assert_same_index(const WeftSpanIndex *expected, const WeftSpanIndex *found)
{
    g_assert_cmpuint(found->n_rows, ==, expected->n_rows);
    if (expected->n_rows > 0)
        g_assert_true(memcmp(found->nodes, expected->nodes,
                             weft_span_index_count_nodes(expected) * sizeof(WeftSpanNode)) == 0);
}

void
weft_assert_same_matching(const WeftModel *expected, const WeftModel *found)
{
    g_assert_true(memcmp(&found->totals, &expected->totals, sizeof(WeftTotals)) == 0);
    g_assert_cmpuint(found->n_locations, ==, expected->n_locations);
    g_assert_cmpuint(found->n_teams, ==, expected->n_teams);
    assert_same_index(&expected->collective_index, &found->collective_index);
    for (guint i = 0; i < expected->n_locations * WEFT_N_END_TABLES; i++) {
        const WeftLocation *own = &expected->locations[i / WEFT_N_END_TABLES];
        const WeftLocation *other = &found->locations[i / WEFT_N_END_TABLES];
        const WeftMessageEnds *a = &own->ends[i % WEFT_N_END_TABLES];
        const WeftMessageEnds *b = &other->ends[i % WEFT_N_END_TABLES];

        g_assert_cmpint(other->calls.span.start, ==, own->calls.span.start);
        g_assert_cmpint(other->calls.span.end, ==, own->calls.span.end);
        assert_same_column(&own->calls.step_summary.totals, &other->calls.step_summary.totals);
        assert_same_column(&a->partner, &b->partner);
        assert_same_column(&a->partner_thread, &b->partner_thread);
        assert_same_column(&a->traits, &b->traits);
        assert_same_index(&a->index, &b->index);
        assert_same_index(&a->requests, &b->requests);
        g_assert_cmpint(b->longest_flight, ==, a->longest_flight);
        g_assert_cmpint(b->longest_request, ==, a->longest_request);
    }
}
