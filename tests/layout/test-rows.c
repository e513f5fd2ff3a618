/* The timeline's groups, pins, lanes, filters and colours, and its overview. */
#include "config.h"

#include "layout/geometry.h"
#include "layout/memo.h"
#include "layout/thinning.h"
#include "layout/timeline/rows.h"
#include "layout/timeline/timeline.h"
#include "support/scenes.h"

#include <math.h>

/* Rank 0 waits all the time, and the others compute. Communicator 4 has ranks 3 and 1. */
#define FOUR                                                                                       \
    "comm 1: 3 1\n0: 0 enter MPI_Wait; 500 recv 1 1 7 0; 1000 leave MPI_Wait\n"                    \
    "1: 0 enter main; 0 enter solve; 100 send 0 1 7 8; 200 enter MPI_Send; 200 send 0 4 9 4096; "  \
    "400 leave MPI_Send; 1000 leave solve; 1000 leave main\n"                                      \
    "2: 0 enter main; 1000 leave main\n"                                                           \
    "3: 0 enter main; 100 enter MPI_Irecv; 100 post 5; 110 leave MPI_Irecv; 600 enter MPI_Wait; "  \
    "800 irecv 1 4 9 0 5; 800 leave MPI_Wait; 1000 leave main"

static const WeftShape *
get_band(const WeftScene *scene, guint position)
{
    const WeftShape *band =
        weft_test_find_shape(scene, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, position);

    g_assert_nonnull(band);
    return band;
}

static guint
get_share(const WeftScene *scene, guint band, double time, guint ink)
{
    return weft_test_get_share(scene, get_band(scene, band),
                               (guint)(get_band(scene, band)->strip.n_columns * time / 1000), ink);
}

static void
test_fold_and_pin(void)
{
    g_autoptr(WeftModel) model = weft_script_load(4, FOUR);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    request.has_controls = TRUE;
    weft_test_set(&request, "group", "node", "pinned", "3", NULL);

    g_autoptr(WeftScene) open = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(open, "|host0|host1|rank 3|rank 0|rank 1|rank 2|");
    weft_test_click(&request, open, weft_test_find_text(open, "host0"));

    g_autoptr(WeftScene) folded = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(folded, "|rank 3|2 rows|rank 2|");
    g_assert_cmpfloat(fabs(get_share(folded, 1, 700, WEFT_CATEGORY_WAITING) - 127.5), <, 1);
    /* The message inside the folded group is left out, and the other goes up to the pinned row. */
    g_assert_null(weft_test_find_shape(folded, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, 1));
    g_assert_true(weft_box_contains(
        get_band(folded, 0)->strip.area,
        weft_test_find_shape(folded, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, 0)->line.to));
}

static void
test_group_by_communicator(void)
{
    g_autoptr(WeftModel) model = weft_script_load(4, FOUR);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    weft_test_set(&request, "group", "communicator", NULL);

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_timeline_view, &request);
    const WeftShape *arrow = weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, 1);
    weft_test_assert_texts(scene,
                           "|world|#4: ranks 3, 1|rank 0|rank 1|rank 2|rank 3|rank 3|rank 1|");
    g_assert_true(weft_box_contains(get_band(scene, 5)->strip.area, arrow->line.from));
    g_assert_true(weft_box_contains(get_band(scene, 4)->strip.area, arrow->line.to));
}

static void
test_expand_and_scroll(void)
{
    g_autoptr(WeftModel) model = weft_script_load(200, FOUR);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    weft_test_set(&request, "expanded", "1", NULL);

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_timeline_view, &request);
    g_assert_cmpfloat(weft_test_find_text(scene, "main").y, <,
                      weft_test_find_text(scene, "MPI_Send").y - 20);

    weft_test_set(&request, "expanded", "", "visible-rows", "10", NULL);
    g_assert_cmpfloat(weft_timeline_find_scroll(&request, 3).first, ==, 0);
    g_assert_cmpfloat(fabs(weft_timeline_find_scroll(&request, 49).first - 40), <, 1e-6);
}

static void
test_scrolling_keeps_arrangement(void)
{
    g_autoptr(WeftModel) model = weft_script_load(200, FOUR);
    g_autoptr(WeftMemo) memo = weft_memo_new();
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){0}, &WEFT_NO_FILTER, NULL);

    request.memo = memo;

    g_auto(WeftRows) first = weft_rows_arrange(&request, &scope);
    weft_test_set(&request, "first-row", "40", "visible-rows", "10", NULL);

    g_auto(WeftRows) scrolled = weft_rows_arrange(&request, &scope);
    weft_test_set(&request, "pinned", "3", NULL);

    g_auto(WeftRows) pinned = weft_rows_arrange(&request, &scope);
    g_assert_true(scrolled.owner == first.owner);
    g_assert_cmpuint(pinned.n_pinned, ==, 1);
}

/* The first and the last five of 60 ranks meet, so their line crosses any rows between them. */
static void
test_collective_beyond_view(void)
{
    g_autoptr(GString) script = g_string_new("comm 1: 0 1 2 3 4 55 56 57 58 59\n");

    for (guint rank = 0; rank < 60; rank++)
        g_string_append_printf(
            script, "%u: 0 enter main; %s1000 leave main\n", rank,
            rank < 5 || rank >= 55
                ? "400 enter MPI_Barrier; 400 begin; 600 end 0 4 -1 0; 600 leave MPI_Barrier; "
                : "");

    g_autoptr(WeftModel) model = weft_script_load(60, script->str);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    weft_test_set(&request, "first-row", "20", "visible-rows", "10", NULL);

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_timeline_view, &request);
    const WeftShape *line =
        weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_COLLECTIVE, 0);
    g_assert_nonnull(line);
    g_assert_cmpfloat_with_epsilon(line->line.from.x, weft_time_axis_to_x(&scene->axis, 400e-9), 1);
    g_assert_cmpfloat_with_epsilon(line->line.from.y, scene->axis.area.y, 1);
    g_assert_cmpfloat_with_epsilon(line->line.to.y - line->line.from.y, scene->axis.area.height, 1);
    g_assert_null(weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_COLLECTIVE, 1));
}

/* Each of 64 pairs meets on a communicator of its own, and then all ranks meet. */
static void
test_thinning_spares_large_collective(void)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint rank = 0; rank < 128; rank += 2)
        g_string_append_printf(script, "comm 1: %u %u\n", rank, rank + 1);
    for (guint rank = 0; rank < 128; rank++)
        g_string_append_printf(script,
                               "%u: 10 begin; 20 end 0 %u -1 0; 30 begin; 40 end 0 1 -1 0\n", rank,
                               WEFT_SCRIPT_DEFINED + rank / 2);

    g_autoptr(WeftModel) model = weft_script_load(128, script->str);
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){0, 30}, &WEFT_NO_FILTER, NULL);
    g_auto(WeftThinning) thinning = weft_thinning_begin(&scope, scope.span);
    guint32 most_ranks = 0;
    weft_thinning_add_collectives(&thinning);

    g_autoptr(GArray) chosen = weft_thinning_choose(&thinning, 10);
    for (guint i = 0; i < chosen->len; i++)
        most_ranks = MAX(most_ranks,
                         model->collectives[g_array_index(chosen, WeftMessageEnd, i).row].n_ranks);
    g_assert_cmpuint(chosen->len, <=, 10);
    g_assert_cmpuint(most_ranks, ==, 128);
}

static void
test_filters(void)
{
    static const struct {
        const char *key;
        const char *text;
        const char *rows;
        guint n_arrows;
    } cases[] = {
        {"comm", "4", "|rank 1|rank 3|", 1},
        {"tag", "7", "|rank 0|rank 1|rank 2|rank 3|", 1},
        {"bytes", ">1MiB", "|rank 2|rank 3|", 0},
        {"ranks", "0-1", "|rank 0|rank 1|MPI_Wait|", 1},
        {"row-name", "HOST1", "|rank 2|rank 3|", 0},
    };
    g_autoptr(WeftModel) model = weft_script_load(4, FOUR);

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(WeftRequest) request = weft_test_make_request(model);

        weft_test_set(&request, cases[i].key, cases[i].text, NULL);

        g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_timeline_view, &request);
        weft_test_assert_texts(scene, cases[i].rows);
        weft_test_assert_texts(scene, "|Only ");
        g_assert_null(
            weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, cases[i].n_arrows));
        g_assert_true(cases[i].n_arrows == 0 ||
                      weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, 0));
    }
}

static void
test_colours(void)
{
    g_autoptr(WeftModel) model = weft_script_load(4, FOUR);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    /* The most time is in main, then MPI_Wait, then solve. */
    weft_test_set(&request, "colour", "region", NULL);
    weft_settings_set_region_group(&request.settings, 0,
                                   &(WeftRegionGroup){"Mine", "nothing; mpi_s*", 0x123456});

    g_autoptr(WeftScene) regions = weft_test_lay_out(&weft_timeline_view, &request);
    weft_test_assert_texts(regions, "|main|MPI_Wait|solve|MPI_Irecv|Mine|");
    g_assert_cmpuint(get_share(regions, 1, 700, WEFT_INK_FIRST_SERIES + 2), ==, WEFT_FULL_SHARE);
    g_assert_cmpuint(get_share(regions, 1, 300, WEFT_INK_FIRST_OWN), ==, WEFT_FULL_SHARE);
    g_assert_cmpuint(regions->own_colours[0], ==, 0x123456);

    /* A Wait takes the colour of what it completes. */
    weft_test_set(&request, "colour", "communicator", NULL);

    g_autoptr(WeftScene) communicators = weft_test_lay_out(&weft_timeline_view, &request);
    g_assert_cmpuint(get_share(communicators, 0, 700, WEFT_INK_FIRST_SERIES), ==, WEFT_FULL_SHARE);
    g_assert_cmpuint(get_share(communicators, 3, 700, WEFT_INK_FIRST_SERIES + 1), ==,
                     WEFT_FULL_SHARE);
    g_assert_cmpuint(get_share(communicators, 3, 900, WEFT_CATEGORY_COMPUTE), ==, WEFT_FULL_SHARE);
}

static void
test_search_marks(void)
{
    g_autoptr(WeftModel) model = weft_script_load(4, FOUR);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    /* Each count is with the legend's key. */
    weft_test_set(&request, "search", "wait", "from", "650ns", NULL);

    g_autoptr(WeftScene) calls = weft_test_lay_out(&weft_timeline_view, &request);
    g_assert_cmpuint(weft_test_count_shapes(calls, WEFT_SHAPE_BOX, WEFT_INK_SELECTION), ==, 3);
    weft_test_set(&request, "search", "size>1k", "from", "0", NULL);

    g_autoptr(WeftScene) messages = weft_test_lay_out(&weft_timeline_view, &request);
    g_assert_cmpuint(weft_test_count_shapes(messages, WEFT_SHAPE_LINE, WEFT_INK_SELECTION), ==, 2);
}

static void
test_overview(void)
{
    g_autoptr(WeftModel) model = weft_script_load(4, FOUR);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    /* It shows the whole run whatever is in view. */
    weft_test_set(&request, "from", "900ns", NULL);

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_overview_view, &request);
    g_assert_cmpfloat(
        fabs(get_share(scene, 0, 300, WEFT_CATEGORY_POINT_TO_POINT) - WEFT_FULL_SHARE / 4.0), <, 1);
    g_assert_cmpfloat(fabs(get_share(scene, 0, 700, WEFT_CATEGORY_WAITING) - WEFT_FULL_SHARE / 2.0),
                      <, 1);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/rows/fold-and-pin", test_fold_and_pin);
    g_test_add_func("/rows/group-by-communicator", test_group_by_communicator);
    g_test_add_func("/rows/expand-and-scroll", test_expand_and_scroll);
    g_test_add_func("/rows/scrolling-keeps-arrangement", test_scrolling_keeps_arrangement);
    g_test_add_func("/rows/collective-beyond-view", test_collective_beyond_view);
    g_test_add_func("/rows/thinning-spares-large-collective",
                    test_thinning_spares_large_collective);
    g_test_add_func("/rows/filters", test_filters);
    g_test_add_func("/rows/colours", test_colours);
    g_test_add_func("/rows/search-marks", test_search_marks);
    g_test_add_func("/rows/overview", test_overview);
    return weft_test_finish();
}
