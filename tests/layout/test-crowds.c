/* The views and findings of more ranks than a picture has room for. */
#include "config.h"

#include "analysis/traffic.h"
#include "layout/crowd.h"
#include "layout/findings/findings.h"
#include "layout/findings/phrases.h"
#include "layout/geometry.h"
#include "layout/memo.h"
#include "layout/timeline/timeline.h"
#include "support/scenes.h"

#include <math.h>

enum {
    N_RANKS = 2400,
    SLOW = 1501,
    ROW_LENGTH = 40,
    N_ROWS = N_RANKS / ROW_LENGTH,
};

/* Each rank sends 8 bytes to the next, works until about 300 and enters a barrier, which lasts
 * until 1000. The slow one works until 900. Each 40 ranks have a communicator. */
static const WeftModel *
get_crowd(void)
{
    static WeftModel *model;
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint rank = 0; !model && rank < N_RANKS; rank++)
        g_string_append_printf(script, "%s %u%s", rank % ROW_LENGTH ? "" : "comm 1:", rank,
                               (rank + 1) % ROW_LENGTH ? "" : "\n");
    for (guint rank = 0; !model && rank < N_RANKS; rank++) {
        const guint end = rank == SLOW ? 900 : 290 + rank % 20;

        g_string_append_printf(
            script,
            "%u: 0 enter MPI_Sendrecv; 0 send %u 1 0 8; 10 recv %u 1 0 8; 10 leave MPI_Sendrecv; "
            "10 enter solve; %u leave solve; %u enter MPI_Barrier; %u begin; 1000 end 0 1 -1 0; "
            "1000 leave MPI_Barrier\n",
            rank, (rank + 1) % N_RANKS, (rank + N_RANKS - 1) % N_RANKS, end, end, end);
    }
    model = model ? model : weft_script_load(N_RANKS, script->str);
    return model;
}

static WeftPoint
get_point(const WeftScene *scene, const WeftShape *strip, double nanoseconds)
{
    return (WeftPoint){weft_time_axis_to_x(&scene->axis, nanoseconds * 1e-9),
                       weft_box_get_centre(strip->strip.area).y};
}

static guint
get_share(const WeftScene *scene, const WeftShape *strip, double nanoseconds, guint ink)
{
    return weft_test_get_share(scene, strip, (guint)(strip->strip.n_columns * nanoseconds / 1000),
                               ink);
}

static const WeftShape *
find_band(const WeftScene *scene, const char *label)
{
    const double y = weft_test_find_text(scene, label).y;

    for (guint i = 0;; i++) {
        const WeftShape *band =
            weft_test_find_shape(scene, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, i);

        g_assert_nonnull(band);
        if (weft_box_contains(band->strip.area, (WeftPoint){band->strip.area.x, y}))
            return band;
    }
}

static void
test_blocks(void)
{
    static const guint32 cases[][3] = {{1, 1, 1},  {1, 5, 8},  {48, 100, 192}, {48, 10, 12},
                                       {48, 2, 3}, {48, 1, 1}, {7, 2, 2}};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpuint(weft_crowd_choose_block(cases[i][0], cases[i][1]), ==, cases[i][2]);
}

static void
test_timeline(void)
{
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());

    request.has_controls = TRUE;

    g_autoptr(WeftScene) all = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(all, "|host750|rank 1501|host0–host63|ranks 0–127|host64–host127|");
    weft_test_assert_texts(all, "|1 outlier in its time outside MPI|");
    g_assert_false(all->is_draft);

    /* One in 128 would be a tenth of a pixel. */
    const WeftShape *band = find_band(all, "ranks 1408–1535");
    g_assert_cmpfloat(get_share(all, band, 600, WEFT_CATEGORY_COMPUTE) * band->strip.area.height /
                          WEFT_FULL_SHARE,
                      >=, 1);
    g_assert_cmpuint(get_share(all, band, 950, WEFT_CATEGORY_COLLECTIVE), ==, WEFT_FULL_SHARE);
    g_assert_cmpuint(get_share(all, find_band(all, "ranks 0–127"), 600, WEFT_CATEGORY_COMPUTE), ==,
                     0);
    g_assert_cmpuint(get_share(all, find_band(all, "rank 1501"), 600, WEFT_CATEGORY_COMPUTE), ==,
                     WEFT_FULL_SHARE);
    weft_test_assert_tooltip(&request, all, get_point(all, band, 600.2),
                             "From rank 1408 to rank 1535\nTime: 599 ns to 600 ns\nComputing: "
                             "only rank 1501\nCollective: 99.2%");

    weft_test_click(&request, all, weft_test_find_text(all, "ranks 1408–1535"));
    g_assert_cmpfloat(request.settings.rows.first, ==, 1408);
    g_assert_cmpfloat(request.settings.rows.n_visible, ==, 128);

    g_autoptr(WeftScene) closer = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(closer, "|host708|rank 1416|");
    weft_test_click(&request, closer, weft_test_find_text(closer, "‹ All rows"));
    g_assert_cmpfloat(request.settings.rows.n_visible, ==, 0);

    weft_test_click(&request, all, weft_test_find_text(all, "rank 1501"));
    g_assert_cmpuint(request.settings.selection.location, ==, SLOW);
    request.settings.rows = weft_timeline_find_scroll(&request, SLOW);

    g_autoptr(WeftScene) around = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(around, "|rank 1500|host750|rank 1501|host751|rank 1502|");
}

/* Of each 20 ranks, one more has stopped working with each nanosecond from 290 on. */
static void
test_shares(void)
{
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());

    weft_test_set(&request, "ranks", "0-1199", NULL);
    request.width = 1020;
    request.has_controls = TRUE;

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_overview_view, &request);
    const WeftShape *strip = weft_test_find_shape(scene, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, 0);
    g_assert_cmpuint(strip->strip.n_columns, ==, 1000);
    for (guint time = 280; time < 320; time++) {
        const double expected = CLAMP(time - 289.0, 0, 20) / 20 * WEFT_FULL_SHARE;
        const guint share = weft_test_get_share(scene, strip, time, WEFT_CATEGORY_COLLECTIVE);

        /* An edge may be rounded to the tick before. */
        g_assert_cmpfloat(fabs(share - expected), <=, 1 + WEFT_FULL_SHARE / 20.0);
        g_assert_cmpuint(share + weft_test_get_share(scene, strip, time, WEFT_CATEGORY_COMPUTE), ==,
                         WEFT_FULL_SHARE);
    }
}

static void
test_draft(void)
{
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());

    request.allows_draft = TRUE;

    g_autoptr(WeftScene) draft = weft_test_lay_out(&weft_timeline_view, &request);
    g_assert_true(draft->is_draft);
    weft_test_assert_texts(draft, "|Draft, from a sample of the rows|");
    g_assert_cmpuint(get_share(draft, find_band(draft, "rank 1501"), 600, WEFT_CATEGORY_COMPUTE),
                     ==, WEFT_FULL_SHARE);

    weft_test_set(&request, "visible-rows", "50", NULL);

    g_autoptr(WeftScene) few = weft_test_lay_out(&weft_timeline_view, &request);
    g_assert_false(few->is_draft);
}

static void
test_alike(void)
{
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());

    weft_test_set(&request, "group", "alike", "folded", "all", NULL);

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(scene, "|like rank 0|like rank 1501|rank 1501|2,399 rows|rank 1501|");
}

static void
test_stage(void)
{
    g_autoptr(WeftMemo) memo = weft_memo_new();
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());
    guint n_working = 0;

    request.memo = memo;
    request.width = 300;
    request.height = 160;
    weft_test_set(&request, "legend", "no", NULL);

    g_autoptr(WeftScene) tiled = weft_test_lay_out_at(&weft_animation_view, &request, 600);
    g_assert_cmpuint(weft_test_count_signs(tiled, WEFT_SIGN_TILE), <, N_RANKS / 8);
    for (guint i = 0; i < weft_test_count_signs(tiled, WEFT_SIGN_TILE); i++) {
        const WeftShape *stripe = weft_test_find_sign(tiled, WEFT_SIGN_TILE, i);

        if (stripe->ink == weft_ink_for_category(WEFT_CATEGORY_COMPUTE)) {
            g_assert_cmpuint(stripe->subject.location, ==, SLOW);
            g_assert_cmpfloat(stripe->box.area.height, >=, 2);
            n_working++;
        }
    }
    g_assert_cmpuint(n_working, ==, 1);
    weft_test_click(&request, tiled,
                    weft_test_get_place(weft_test_find_sign(tiled, WEFT_SIGN_OUTLIER, 0)));
    g_assert_cmpuint(request.settings.selection.location, ==, SLOW);

    /* The memo must not give the seats of another size or camera. */
    request.width = 1000;
    request.height = 600;

    g_autoptr(WeftScene) larger = weft_test_lay_out_at(&weft_animation_view, &request, 600);
    g_assert_cmpuint(weft_test_count_signs(larger, WEFT_SIGN_RANK), ==, N_RANKS);
    weft_test_set(&request, "animation-zoom", "4", NULL);

    g_autoptr(WeftScene) closer = weft_test_lay_out_at(&weft_animation_view, &request, 600);
    g_assert_cmpuint(weft_test_count_signs(closer, WEFT_SIGN_RANK), <, N_RANKS / 8);
}

static void
test_matrix(void)
{
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());
    guint64 n_messages = 0;

    g_autoptr(WeftScene) all = weft_test_lay_out(&weft_matrix_view, &request);
    weft_test_assert_texts(all, "|Receiver, 8 nodes (16 ranks) to a cell|");
    weft_test_assert_texts(all, "|Outlier rank|");
    for (guint i = 0; i < all->sets->len; i++)
        n_messages += g_array_index(all->sets, WeftSet, i).total.count;
    g_assert_cmpuint(n_messages, ==, N_RANKS);

    /* Eight ranks about 1,800. */
    weft_test_set(&request, "matrix-zoom", "300", "matrix-x", "0.5", "matrix-y", "0.5", NULL);

    g_autoptr(WeftScene) close = weft_test_lay_out(&weft_matrix_view, &request);
    g_assert_cmpuint(close->sets->len, ==, 7);
    for (guint i = 0; i < close->sets->len; i++) {
        const WeftQuery *query = &g_array_index(close->sets, WeftSet, i).query;

        g_assert_true(weft_bounds_equal(query->source, (WeftBounds){1796 + i, 1796 + i}));
        g_assert_true(weft_bounds_equal(query->destination, (WeftBounds){1797 + i, 1797 + i}));
    }
    weft_test_set(&request, "matrix-x", "-0.5", NULL);

    g_autoptr(WeftScene) aside = weft_test_lay_out(&weft_matrix_view, &request);
    weft_test_assert_texts(aside, "|No messages here|");
}

static void
test_communicators(void)
{
    g_auto(WeftRequest) request = weft_test_make_request(get_crowd());

    request.has_controls = TRUE;
    request.width = 1200;

    g_autoptr(WeftScene) all = weft_test_lay_out(&weft_communicators_view, &request);
    const double n_rows = all->n_rows;
    weft_test_click(&request, all, weft_test_find_text(all, "60 of size 40, like ranks 0–39"));
    weft_test_click(&request, all, weft_test_find_text(all, "1024"));

    g_autoptr(WeftScene) listed = weft_test_lay_out(&weft_communicators_view, &request);
    g_assert_cmpfloat(listed->n_rows, ==, n_rows + N_ROWS - 1);
    weft_test_assert_texts(listed, "|Communicator|1024|");
    weft_test_assert_texts(listed, "|‹ All ranks|");
}

/* Only the last ranks talk: on the world from 100 to 300, and on the reversed one from 200 to 400.
 */
static void
test_busy_communicators(void)
{
    static const guint cases[][3] = {
        {50, FALSE, FALSE}, {150, TRUE, FALSE}, {250, TRUE, TRUE}, {350, FALSE, TRUE}};
    g_autoptr(WeftModel) model = weft_script_load(
        N_RANKS, "0: 0 enter main; 500 leave main\n2398: 100 send 2399 1 0 8; 200 send 0 0 0 8\n"
                 "2399: 300 recv 2398 1 0 8; 400 recv 1 0 0 8");

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree guint8 *is_busy = weft_traffic_find_busy(model, cases[i][0]);

        g_assert_cmpuint(is_busy[WEFT_SCRIPT_WORLD], ==, cases[i][1]);
        g_assert_cmpuint(is_busy[WEFT_SCRIPT_REVERSED], ==, cases[i][2]);
    }
}

static void
test_findings(void)
{
    g_autoptr(WeftDiagnosis) diagnosis =
        weft_diagnosis_new(get_crowd(), WEFT_DIAGNOSE_REPORT, NULL);
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);
    const WeftFinding *last = &g_array_index(findings, WeftFinding, findings->len - 1);

    weft_assert_contains(g_array_index(findings, WeftFinding, 0).text, "All ranks but 1501 wait ");
    weft_assert_contains(g_array_index(findings, WeftFinding, 0).text,
                         "because rank 1501 (on node host750) computes longer in solve");
    g_assert_cmpuint(last->kind, ==, WEFT_FINDING_OUTLIERS);
    g_assert_cmpuint(last->instance.location, ==, SLOW);
    g_assert_cmpstr(last->text, ==,
                    "Rank 1501 (on node host750) spends 890 ns outside MPI, 3.07 times the median "
                    "of 290 ns. Most of that is in solve.");
}

static void
test_groups(void)
{
    static const struct {
        WeftRank first;
        WeftRank end;
        guint stride;
        const char *text;
    } cases[] = {
        {4, 6, 1, "ranks 4, 5 (all of node host2)"},
        {3, 6, 1, "ranks 3–5 (on nodes host1, host2)"},
        {128, 256, 1, "ranks 128–255 (all of 64 nodes)"},
        {1, N_RANKS, 40, "ranks 1, 41, …, 2361"},
        {3, N_RANKS, 1, "all ranks but 0–2"},
        {0, N_RANKS, 1, "all ranks"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(WeftRank));

        for (WeftRank rank = cases[i].first; rank < cases[i].end; rank += cases[i].stride)
            g_array_prepend_val(ranks, rank);

        g_autofree char *text = weft_phrases_dup_group(get_crowd(), ranks);
        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

static WeftModel *
load_work(guint n_ranks, guint (*get_work)(guint rank))
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint rank = 0; rank < n_ranks; rank++)
        g_string_append_printf(script, "%u: 0 enter solve; %u leave solve\n", rank, get_work(rank));
    return weft_script_load(n_ranks, script->str);
}

static guint
rise_steadily(guint rank)
{
    return 100 + rank * rank / 10;
}

static guint
have_idler_and_slow_nodes(guint rank)
{
    return rank == 0 ? 10 : (rank >= 100 && rank < 116 ? 2000 : 1000) + rank % 50;
}

static void
test_outliers(void)
{
    g_autoptr(WeftModel) steady = load_work(300, rise_steadily);
    g_autoptr(WeftModel) uneven = load_work(300, have_idler_and_slow_nodes);
    g_auto(WeftRequest) smooth = weft_test_make_request(steady);
    g_auto(WeftRequest) request = weft_test_make_request(uneven);
    g_autoptr(WeftScene) without = weft_test_lay_out(&weft_timeline_view, &smooth);
    g_autoptr(WeftScene) with = weft_test_lay_out(&weft_timeline_view, &request);

    g_assert_cmpuint(weft_test_count_shapes(without, WEFT_SHAPE_POLYGON, WEFT_INK_OUTLIER), ==, 0);
    weft_test_assert_texts(with, "|rank 0|ranks 100–115|rank 0|");
    weft_test_assert_texts(with, "|17 outliers in their time outside MPI|");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/crowds/blocks", test_blocks);
    g_test_add_func("/crowds/timeline", test_timeline);
    g_test_add_func("/crowds/shares", test_shares);
    g_test_add_func("/crowds/draft", test_draft);
    g_test_add_func("/crowds/alike", test_alike);
    g_test_add_func("/crowds/stage", test_stage);
    g_test_add_func("/crowds/matrix", test_matrix);
    g_test_add_func("/crowds/communicators", test_communicators);
    g_test_add_func("/crowds/busy-communicators", test_busy_communicators);
    g_test_add_func("/crowds/findings", test_findings);
    g_test_add_func("/crowds/groups", test_groups);
    g_test_add_func("/crowds/outliers", test_outliers);
    return weft_test_finish();
}
