/* Grids and meshes in imagined programs, and traffic that is neither. */
#include "config.h"

#include "support/outlines.h"

enum {
    WORK = 50000,
    MAX_RANKS = 72,
};

static char *
dup_expected(const WeftStencil *stencil)
{
    g_autofree char *sides = weft_test_dup_sides(stencil->n_dimensions, stencil->dimensions);

    return g_strdup_printf("grid %s%s", sides, stencil->has_diagonals ? " with diagonals" : "");
}

static void
run_stencil(WeftPlot *plot, const WeftStencil *stencil, guint n_steps, gboolean is_noisy)
{
    if (is_noisy)
        weft_plot_start_up(plot);
    for (guint step = 0; step < n_steps; step++) {
        weft_plot_work_all(plot, WORK);
        weft_plot_swap_halos(plot, stencil, step);
        if (is_noisy && step < 3)
            weft_plot_stray(plot, 1 + plot->n_ranks / 16);
        if (is_noisy && step % 3 == 2)
            weft_plot_reduce(plot);
    }
}

static WeftStencil
draw_stencil(guint seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);

    for (;;) {
        WeftStencil stencil = {1 + seed % WEFT_MAX_GRID_RANK,
                               .goes_by_side = g_rand_boolean(random)};

        for (guint i = 0; i < stencil.n_dimensions; i++)
            stencil.dimensions[i] = (WeftDimension){
                (guint32)g_rand_int_range(random, 2, 3 + 12 / (gint32)stencil.n_dimensions),
                g_rand_boolean(random)};
        stencil.has_diagonals = stencil.n_dimensions > 1 && g_rand_int_range(random, 0, 4) == 0;
        if (weft_stencil_count_ranks(&stencil) >= 4 &&
            weft_stencil_count_ranks(&stencil) <= MAX_RANKS)
            return stencil;
    }
}

/* With a tag for each direction, every grid can be told from every other. */
static void
test_seeded(void)
{
    for (guint seed = 0; seed < weft_test_count_seeds(120); seed++) {
        const WeftStencil stencil = draw_stencil(seed);
        g_auto(WeftPlot) plot = weft_plot_begin(weft_stencil_count_ranks(&stencil), seed);
        g_autofree char *expected = dup_expected(&stencil);
        const gboolean is_noisy = weft_plot_draw(&plot, 2) == 1;
        const guint n_steps = weft_plot_draw(&plot, 3) == 0 ? 2 : 3 + weft_plot_draw(&plot, 6);

        if (weft_plot_draw(&plot, 3) > 0)
            weft_plot_shuffle_ranks(&plot);
        run_stencil(&plot, &stencil, n_steps, is_noisy);
        weft_test_expect_outline(&plot, expected, "seed %u, %u steps, noise %d, by side %d", seed,
                                 n_steps, is_noisy, stencil.goes_by_side);
    }
}

/* Counts, order and numbering have to do. */
static void
test_without_tags(void)
{
    static const char *const grids[] = {"4",     "4p",       "2 2",         "2p 2p", "4p 2p",
                                        "4 2",   "3 2p",     "3p 2",        "4p 4p", "2p 2p 2p",
                                        "2 2 2", "3p 2p 2p", "4p 4p 2p 2p", "5p 4p", "6 3"};

    for (guint i = 0; i < 4 * G_N_ELEMENTS(grids); i++) {
        WeftStencil stencil = weft_stencil_parse(grids[i / 4]);
        g_auto(WeftPlot) plot = weft_plot_begin(weft_stencil_count_ranks(&stencil), i);
        g_autofree char *expected = dup_expected(&stencil);

        stencil.tagging = i % 2 ? WEFT_TAGS_BY_STEP : WEFT_TAGS_ALL_ZERO;
        stencil.goes_by_side = i / 2 % 2 == 1;
        run_stencil(&plot, &stencil, 6, FALSE);
        weft_test_expect_outline(&plot, expected, "case %u", i % 4);
    }
}

/* Rank 0 reduces by hand at each step. */
static void
test_beside_a_hub(void)
{
    for (guint seed = 0; seed < 18; seed++) {
        const WeftStencil stencil =
            weft_stencil_parse((const char *[]){"4p 4p", "4 3", "7"}[seed % 3]);
        g_auto(WeftPlot) plot = weft_plot_begin(weft_stencil_count_ranks(&stencil), seed);
        g_autofree char *expected = dup_expected(&stencil);

        for (guint step = 0; step < 2 + seed; step++) {
            run_stencil(&plot, &stencil, 1, FALSE);
            weft_plot_start_up(&plot);
        }
        weft_test_expect_outline(&plot, expected, "seed %u", seed);
    }
}

static void
test_declared(void)
{
    /* What the ranks do, what they declare, and what is found. */
    static const char *const cases[][3] = {
        {"2 2", "4p", "grid 2 2"}, {"4p", "4p", "grid 4p"}, {"2 2", "2p 2p", "grid 2p 2p"},
        {"3", "3", "grid 3"},      {"2p", "2p", "grid 2p"}, {"3p 1", "3p 1", "grid 3p 1"},
        {"12", "4 3", "grid 12"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const WeftStencil stencil = weft_stencil_parse(cases[i][0]);
        g_auto(WeftPlot) plot = weft_plot_begin(weft_stencil_count_ranks(&stencil), i);

        g_string_append_printf(plot.script, "grid %d: %s\n", WEFT_SCRIPT_WORLD, cases[i][1]);
        run_stencil(&plot, &stencil, 4, FALSE);
        weft_test_expect_outline(&plot, cases[i][2], "%s as %s", cases[i][0], cases[i][1]);
    }
}

static void
test_phases(void)
{
    static const char *const pairs[][3] = {
        {"4 3", "12p", "grid 12p; grid 4 3"},
        {"6p 2", "3 2 2", "grid 3 2 2; grid 6p 2"},
        {"4 3", "3 4", "grid 4 3; grid 4 3"},
    };

    for (guint seed = 0; seed < weft_test_count_seeds(12); seed++) {
        const char *const *pair = pairs[seed % G_N_ELEMENTS(pairs)];
        const WeftStencil stencils[] = {weft_stencil_parse(pair[0]), weft_stencil_parse(pair[1])};
        g_auto(WeftPlot) plot = weft_plot_begin(12, seed);

        weft_plot_shuffle_ranks(&plot);
        run_stencil(&plot, &stencils[0], 5 + weft_plot_draw(&plot, 20), FALSE);
        run_stencil(&plot, &stencils[1], 5 + weft_plot_draw(&plot, 20), FALSE);
        weft_test_expect_outline(&plot, pair[2], "seed %u", seed);
    }
}

static void
test_communicators(void)
{
    const WeftStencil stencils[] = {weft_stencil_parse("6p"), weft_stencil_parse("3 2")};
    g_auto(WeftPlot) plot = weft_plot_begin(6, 1);

    for (guint step = 0; step < 8; step++) {
        plot.communicator = step % 2 ? WEFT_SCRIPT_WORLD : WEFT_SCRIPT_REVERSED;
        run_stencil(&plot, &stencils[step % 2], 1, FALSE);
    }

    g_auto(WeftOutcome) outcome = weft_plot_finish(&plot);
    g_autofree char *outline = weft_test_dup_outline(outcome.diagnosis);
    g_assert_cmpstr(outline, ==, "grid 3 2; grid 6p");
    /* 7 pairs against 6. */
    g_assert_cmpfloat_with_epsilon(weft_patterns_get(&outcome.diagnosis->patterns, 0)->share,
                                   7.0 / 13, 1e-9);
    g_assert_cmpuint(weft_patterns_get(&outcome.diagnosis->patterns, 0)->n_exchanges, ==, 4);
}

/* A tree, a triangle with a tail at one corner so that it is no grid, and some more. Returns a
 * matrix of the bytes between neighbours. */
static guint64 *
draw_mesh(WeftPlot *plot, guint *n_edges)
{
    const gsize n = plot->n_ranks;
    guint64 *bytes = g_new0(guint64, n * n);

    *n_edges = 0;
    for (gsize i = 0; i < n + n / 2; i++) {
        /* Ranks 0 and 1 have only the triangle, and rank 3 only its corner. */
        const gsize a = i == 0 ? 2 : i < n ? i : 4 + weft_plot_draw(plot, (guint)n - 4);
        const gsize drawn = a <= 4 ? 2 : 4 + weft_plot_draw(plot, (guint)a - 4);
        const gsize b = i <= 1 ? 0 : i == 2 ? 1 : drawn;

        *n_edges += bytes[a * n + b] == 0;
        bytes[a * n + b] = 8 * (guint64)(10 + weft_plot_draw(plot, 300));
        bytes[b * n + a] = bytes[a * n + b] + 8 * (guint64)weft_plot_draw(plot, 4);
    }
    return bytes;
}

static void
test_meshes(void)
{
    for (guint seed = 0; seed < weft_test_count_seeds(60); seed++) {
        g_auto(WeftPlot) plot = weft_plot_begin(5 + seed % 30, seed);
        guint n_edges;
        g_autofree guint64 *bytes = draw_mesh(&plot, &n_edges);
        g_autofree char *expected = g_strdup_printf("mesh %u %u", plot.n_ranks, n_edges);
        const guint n_steps = 2 + weft_plot_draw(&plot, 10);
        const gboolean is_noisy = weft_plot_draw(&plot, 2) == 1;

        weft_plot_shuffle_ranks(&plot);
        if (is_noisy)
            weft_plot_start_up(&plot);
        for (guint step = 0; step < n_steps; step++) {
            weft_plot_work_all(&plot, WORK);
            for (guint i = 0; i < plot.n_ranks * plot.n_ranks; i++) {
                if (bytes[i] > 0)
                    weft_plot_add(&plot,
                                  (WeftLetter){i / plot.n_ranks, i % plot.n_ranks, 0, bytes[i]});
            }
            weft_plot_swap(&plot);
            weft_plot_stray(&plot, is_noisy && step < 3);
        }
        weft_test_expect_outline(&plot, expected, "seed %u, %u steps, noise %d", seed, n_steps,
                                 is_noisy);
    }
}

static void
bounce(WeftPlot *plot, WeftRank a, WeftRank b, guint count)
{
    for (guint i = 0; i < 2 * count; i++)
        weft_plot_pass(plot, (WeftLetter){i % 2 ? b : a, i % 2 ? a : b, 0, 1024});
}

static void
play_ping_pong(WeftPlot *plot, guint n_steps)
{
    for (WeftRank rank = 0; rank + 1 < plot->n_ranks; rank += 2)
        bounce(plot, rank, rank + 1, n_steps);
}

static void
play_ping_pong_with_each(WeftPlot *plot, guint n_steps)
{
    for (WeftRank rank = 1; rank < plot->n_ranks; rank++)
        bounce(plot, 0, rank, n_steps);
}

static void
play_ping_pong_in_rounds(WeftPlot *plot, guint n_steps)
{
    for (guint step = 0; step < n_steps; step++)
        play_ping_pong_with_each(plot, 1);
}

static void
play_ping_pong_along(WeftPlot *plot, guint n_steps)
{
    for (WeftRank rank = 1; rank < plot->n_ranks; rank++)
        bounce(plot, rank - 1, rank, n_steps);
}

static void
play_ping_pong_along_in_rounds(WeftPlot *plot, guint n_steps)
{
    for (guint step = 0; step < n_steps; step++) {
        play_ping_pong_along(plot, 1);
        weft_plot_reduce(plot);
    }
}

/* With @is_chain a pipeline, else all hand their data to rank 0. Each message gets an empty answer.
 */
static void
play_acknowledged(WeftPlot *plot, guint n_steps, gboolean is_chain)
{
    for (guint step = 0; step < n_steps; step++) {
        weft_plot_work_all(plot, WORK);
        for (WeftRank rank = 1; rank < plot->n_ranks; rank++) {
            weft_plot_pass(plot, (WeftLetter){rank, is_chain ? rank - 1 : 0, 0, 4096});
            weft_plot_pass(plot, (WeftLetter){is_chain ? rank - 1 : 0, rank, 1, 0});
        }
    }
}

static void
play_pipeline(WeftPlot *plot, guint n_steps)
{
    play_acknowledged(plot, n_steps, TRUE);
}

static void
play_server(WeftPlot *plot, guint n_steps)
{
    play_acknowledged(plot, n_steps + 1, FALSE);
}

static void
play_all_to_all(WeftPlot *plot, guint n_steps)
{
    const gboolean goes_by_shift = weft_plot_draw(plot, 2) == 1;

    for (guint i = 0; i < n_steps * plot->n_ranks; i++) {
        const guint shift = i % plot->n_ranks;

        for (WeftRank rank = 0; rank < plot->n_ranks && shift > 0; rank++)
            weft_plot_add(plot, (WeftLetter){rank, (rank + shift) % plot->n_ranks, 0, 512});
        if (goes_by_shift || shift + 1 == plot->n_ranks)
            weft_plot_swap(plot);
        weft_plot_work_all(plot, shift == 0 ? WORK : 0);
    }
}

static void
play_random_messages(WeftPlot *plot, guint n_steps)
{
    for (guint step = 0; step < n_steps; step++) {
        for (WeftRank rank = 0; rank < plot->n_ranks; rank++)
            weft_plot_add(plot, (WeftLetter){rank,
                                             (rank + 1 + weft_plot_draw(plot, plot->n_ranks - 1)) %
                                                 plot->n_ranks,
                                             0, 256});
        weft_plot_swap(plot);
        weft_plot_work_all(plot, WORK);
    }
}

static void
play_random_pairs(WeftPlot *plot, guint n_steps)
{
    for (guint step = 0; step < n_steps; step++) {
        weft_plot_shuffle_ranks(plot);
        for (WeftRank rank = 0; rank < plot->n_ranks / 2 * 2; rank++)
            weft_plot_add(plot, (WeftLetter){rank, rank ^ 1, 0, 256});
        weft_plot_swap(plot);
        weft_plot_work_all(plot, WORK);
    }
}

static void
play_collectives(WeftPlot *plot, guint n_steps)
{
    for (guint step = 0; step < n_steps; step++) {
        weft_plot_work_all(plot, WORK);
        weft_plot_reduce(plot);
    }
}

static void
play_tree(WeftPlot *plot, guint n_steps)
{
    for (guint step = 0; step < n_steps; step++) {
        weft_plot_work_all(plot, WORK);
        for (WeftRank rank = plot->n_ranks - 1; rank > 0; rank--)
            weft_plot_pass(plot, (WeftLetter){rank, (rank - 1) / 2, 0, 8});
        for (WeftRank rank = 1; rank < plot->n_ranks; rank++)
            weft_plot_pass(plot, (WeftLetter){(rank - 1) / 2, rank, 1, 8});
    }
}

static void
play_one_way_ring(WeftPlot *plot, guint n_steps)
{
    for (guint i = 0; i < n_steps * plot->n_ranks; i++)
        weft_plot_pass(plot, (WeftLetter){i % plot->n_ranks, (i + 1) % plot->n_ranks, 0, 64});
}

/* Each in turn is the root, and the value goes round one way or the other. */
static void
play_ring_broadcasts(WeftPlot *plot, guint n_steps)
{
    const guint n = plot->n_ranks;

    for (guint step = 0; step < 10 * n_steps; step++) {
        const guint stride = step % 7 < 4 ? 1 : n - 1;

        for (guint hop = 0; hop + 1 < n; hop++)
            weft_plot_pass(plot, (WeftLetter){(step + hop * stride) % n,
                                              (step + (hop + 1) * stride) % n, 0, 32});
    }
}

/* Two halves of the ranks, within which all send to all; some pairs have also met long before. */
static void
play_all_to_all_in_halves(WeftPlot *plot, guint n_steps)
{
    for (guint i = 0; i < 2 * plot->n_ranks; i++)
        weft_plot_add(plot, (WeftLetter){i / 2, (i / 2 + 2 + i % 2 * 2) % plot->n_ranks, 0, 4});
    weft_plot_swap(plot);
    weft_plot_work_all(plot, 100 * (WeftTicks)WORK);
    for (guint step = 0; step < n_steps; step++) {
        for (guint i = 0; i < plot->n_ranks * plot->n_ranks; i++) {
            const WeftLetter letter = {i / plot->n_ranks, i % plot->n_ranks, step,
                                       8 + 8 * (guint64)step};

            if (letter.source != letter.destination && letter.source % 2 == letter.destination % 2)
                weft_plot_add(plot, letter);
        }
        weft_plot_swap(plot);
    }
}

typedef struct {
    const char *name;
    void (*play)(WeftPlot *plot, guint n_steps);
    /* With fewer, chance makes true patterns. */
    guint least_ranks;
    guint least_steps;
} Nothing;

static const Nothing nothings[] = {
    {"ping-pong", play_ping_pong, 2, 2},
    {"ping-pong-with-each", play_ping_pong_with_each, 3, 2},
    {"ping-pong-in-rounds", play_ping_pong_in_rounds, 3, 2},
    {"ping-pong-along", play_ping_pong_along, 3, 2},
    {"ping-pong-along-in-rounds", play_ping_pong_along_in_rounds, 3, 2},
    {"pipeline", play_pipeline, 3, 2},
    {"server", play_server, 3, 3},
    {"all-to-all", play_all_to_all, 3, 2},
    {"random-messages", play_random_messages, 5, 8},
    {"random-pairs", play_random_pairs, 6, 8},
    {"collectives", play_collectives, 2, 2},
    {"tree", play_tree, 5, 2},
    {"one-way-ring", play_one_way_ring, 3, 2},
    {"ring-broadcasts", play_ring_broadcasts, 4, 8},
    {"all-to-all-in-halves", play_all_to_all_in_halves, 10, 4},
};

static void
test_nothing(gconstpointer data)
{
    const Nothing *nothing = data;

    for (guint seed = 0;
         seed < weft_test_count_seeds(g_str_has_prefix(nothing->name, "random") ? 80 : 14);
         seed++) {
        g_auto(WeftPlot) plot = weft_plot_begin(nothing->least_ranks + seed % 14, seed);
        const guint n_steps =
            nothing->least_steps + weft_plot_draw(&plot, 2U << weft_plot_draw(&plot, 6));

        nothing->play(&plot, n_steps);
        weft_test_expect_outline(&plot, "", "seed %u, %u ranks, %u steps", seed, plot.n_ranks,
                                 n_steps);
    }
}

static void
test_too_little(void)
{
    static const struct {
        const char *grid;
        guint n_steps;
    } cases[] = {{"3", 10}, {"3p", 10}, {"2p", 10}, {"4 3", 1}, {"5p", 1}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const WeftStencil stencil = weft_stencil_parse(cases[i].grid);
        g_auto(WeftPlot) plot = weft_plot_begin(weft_stencil_count_ranks(&stencil), i);

        run_stencil(&plot, &stencil, cases[i].n_steps, FALSE);
        weft_test_expect_outline(&plot, "", "%s", cases[i].grid);
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/grids/seeded", test_seeded);
    g_test_add_func("/grids/without-tags", test_without_tags);
    g_test_add_func("/grids/beside-a-hub", test_beside_a_hub);
    g_test_add_func("/grids/declared", test_declared);
    g_test_add_func("/grids/phases", test_phases);
    g_test_add_func("/grids/communicators", test_communicators);
    g_test_add_func("/grids/meshes", test_meshes);
    g_test_add_func("/grids/too-little", test_too_little);
    for (guint i = 0; i < G_N_ELEMENTS(nothings); i++) {
        g_autofree char *path = g_strconcat("/grids/nothing/", nothings[i].name, NULL);

        g_test_add_data_func(path, &nothings[i], test_nothing);
    }
    return weft_test_finish();
}
