/* The scenes of the timeline and the animation. */
#include "config.h"

#include "layout/geometry.h"
#include "layout/thinning.h"
#include "support/scenes.h"

#include <math.h>

#define PING                                                                                       \
    "0: 0 enter main; 200 enter MPI_Send; 200 send 1 1 7 2048; 300 leave MPI_Send; 700 begin; "    \
    "900 end 0 1 -1 0; 1000 leave main\n"                                                          \
    "1: 0 enter main; 100 enter MPI_Wait; 600 recv 0 1 7 0; 600 leave MPI_Wait; 800 begin; 900 "   \
    "end 0 1 -1 0; 1000 leave main"

static void
test_timeline(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, PING);
    WeftRequest request = weft_test_make_request(model);
    g_autoptr(WeftScene) scene = weft_view_lay_out(&weft_timeline_view, &request);
    const WeftShape *arrow = weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, 0);
    const WeftShape *link =
        weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_COLLECTIVE, 0);
    const WeftBox area = scene->axis.area;
    const WeftBox second_band =
        weft_test_find_shape(scene, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, 1)->strip.area;
    g_autofree char *texts = weft_test_dup_texts(scene);

    g_assert_cmpfloat(fabs(arrow->line.from.x - (area.x + 0.2 * area.width)), <, 0.01);
    g_assert_cmpfloat(fabs(arrow->line.to.x - (area.x + 0.6 * area.width)), <, 0.01);
    g_assert_true(weft_box_contains(second_band, arrow->line.to));
    g_assert_cmpfloat(fabs(link->line.from.x - (area.x + 0.8 * area.width)), <, 1);
    weft_assert_contains(texts, "|rank 0|rank 1|");
    weft_assert_contains(texts, "|MPI_Wait|");
    weft_assert_contains(texts, "|0.4 µs|");
    weft_assert_contains(
        texts,
        "|Computing|Point-to-point|Waiting|Waits for another|Messages|Ranks of a collective|");

    weft_test_assert_tooltip(
        &request, scene, weft_point_between(arrow->line.from, arrow->line.to, 0.5),
        "Message from rank 0 to rank 1\nTo: rank 1\nSize: 2 KiB\nTag: 7\nCommunicator: world\n"
        "Duration: 400 ns\nStart: 200 ns\nEnd: 600 ns\nRate: 4.8 GiB/s\nReceive posted earlier by: "
        "100 ns");
    weft_test_assert_tooltip(
        &request, scene, (WeftPoint){area.x + 0.15 * area.width, second_band.y + 2},
        "MPI_Wait\nWaiting, on rank 1\nDuration: 500 ns\nStart: 100 ns\nEnd: 600 ns\n"
        "From: rank 0\nSize: 2 KiB\nTag: 7\nCommunicator: world");
}

/* Rank 0 waits for 3 ns in every 10, with a message each time. Rank 2 sends one alone. */
static WeftModel *
load_dense(guint32 n_ranks)
{
    g_autoptr(GString) script =
        g_string_new("2: 0 fork; 500000 send 3 1 0 1; 1000000 fork\n3: 500100 recv 2 1 0 1\n");

    for (guint time = 0; time < 1000000; time += 10)
        g_string_append_printf(
            script,
            "0: %u enter MPI_Wait; %u recv 1 1 0 1; %u leave MPI_Wait\n1: %u send 0 1 0 1\n", time,
            time + 3, time + 3, time);
    return weft_script_load(n_ranks, script->str);
}

static void
test_dense(void)
{
    g_autoptr(WeftModel) model = load_dense(4);
    WeftRequest request = weft_test_make_request(model);
    g_autoptr(WeftScene) scene = weft_view_lay_out(&weft_timeline_view, &request);
    const WeftShape *band = weft_test_find_shape(scene, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, 0);
    g_autofree char *texts = weft_test_dup_texts(scene);
    guint n_arrows = 0;
    guint n_lone = 0;

    for (guint column = 0; column + 1 < band->strip.n_columns; column++) {
        g_assert_cmpfloat(fabs(weft_test_get_share(scene, band, column, WEFT_CATEGORY_WAITING) -
                               0.3 * WEFT_FULL_SHARE),
                          <=, 1.5);
        g_assert_cmpuint(weft_test_get_share(scene, band, column, WEFT_CATEGORY_WAITING) +
                             weft_test_get_share(scene, band, column, WEFT_CATEGORY_COMPUTE),
                         ==, WEFT_FULL_SHARE);
    }
    for (const WeftShape *arrow;
         (arrow = weft_test_find_shape(scene, WEFT_SHAPE_LINE, WEFT_SUBJECT_MESSAGE, n_arrows));
         n_arrows++)
        n_lone += arrow->subject.location == 2;
    g_assert_true(n_arrows > 30 && n_arrows < 300);
    g_assert_cmpuint(n_lone, ==, 1);
    weft_assert_contains(texts, "of 100,001 drawn)");

    /* Ten nanoseconds, far from the start. */
    request.settings.from_s = 700000e-9;
    request.settings.to_s = 700010e-9;

    g_autoptr(WeftScene) near = weft_view_lay_out(&weft_timeline_view, &request);
    g_autofree char *near_texts = weft_test_dup_texts(near);
    band = weft_test_find_shape(near, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, 0);
    g_assert_cmpuint(
        weft_test_get_share(near, band, band->strip.n_columns * 29 / 100, WEFT_CATEGORY_WAITING),
        ==, WEFT_FULL_SHARE);
    g_assert_cmpuint(
        weft_test_get_share(near, band, band->strip.n_columns * 31 / 100, WEFT_CATEGORY_COMPUTE),
        ==, WEFT_FULL_SHARE);
    weft_assert_contains(near_texts, " ns|");
}

static void
test_zooming_in_only_adds_arrows(void)
{
    g_autoptr(WeftModel) model = load_dense(4);
    const WeftFilter all = WEFT_NO_FILTER;
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){0, model->duration}, &all, NULL);
    g_auto(WeftThinning) thinning = weft_thinning_begin(&scope, scope.span);

    weft_thinning_add_messages(&thinning, 1, WEFT_SENDS);

    g_autoptr(GArray) few = weft_thinning_choose(&thinning, 50);
    g_autoptr(GArray) many = weft_thinning_choose(&thinning, 500);
    guint n_shared = 0;
    for (guint i = 0; i < many->len && n_shared < few->len; i++)
        n_shared += g_array_index(many, WeftMessageEnd, i).row ==
                    g_array_index(few, WeftMessageEnd, n_shared).row;
    g_assert_true(few->len >= 25 && few->len <= 50);
    g_assert_cmpuint(n_shared, ==, few->len);
}

static void
test_more_rows_than_pixels(void)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint rank = 0; rank < 600; rank++)
        g_string_append_printf(script,
                               rank % 2 ? "%u: 0 enter MPI_Wait; 1000 leave MPI_Wait\n"
                                        : "%u: 0 enter a; 1000 leave a\n",
                               rank);

    g_autoptr(WeftModel) model = weft_script_load(600, script->str);
    WeftRequest request = weft_test_make_request(model);
    g_autoptr(WeftScene) scene = weft_view_lay_out(&weft_timeline_view, &request);
    const WeftShape *band = weft_test_find_shape(scene, WEFT_SHAPE_STRIP, WEFT_SUBJECT_TRACK, 7);

    g_assert_cmpuint(band->subject.count, ==, 4);
    g_assert_cmpfloat(
        fabs(weft_test_get_share(scene, band, 100, WEFT_CATEGORY_WAITING) - 0.5 * WEFT_FULL_SHARE),
        <, 1);
}

static void
test_open_call(void)
{
    g_autoptr(WeftModel) model =
        weft_script_load(2, "0: 0 enter MPI_Recv\n1: 0 enter MPI_Send; 1000 leave MPI_Send");
    WeftRequest request = weft_test_make_request(model);
    g_autoptr(WeftScene) scene = weft_view_lay_out(&weft_timeline_view, &request);
    g_autofree char *texts = weft_test_dup_texts(scene);

    weft_assert_contains(texts, "|MPI_Recv (has not returned)|MPI_Send|");
}

static void
test_opening_range(void)
{
    g_autoptr(WeftModel) slow_start =
        weft_script_load(1, "0: 0 enter MPI_Init; 9000 leave MPI_Init; 9100 enter MPI_Finalize; "
                            "9900 leave MPI_Finalize");
    g_autoptr(WeftModel) usual =
        weft_script_load(1, "0: 0 enter MPI_Init; 1000 leave MPI_Init; 9100 enter MPI_Finalize; "
                            "9900 leave MPI_Finalize");
    WeftSettings settings = weft_settings_for_opening(slow_start);

    g_assert_true(settings.from_s > 8990e-9 && settings.from_s <= 9000e-9 &&
                  settings.to_s >= 9100e-9 && settings.to_s < 9110e-9);
    g_assert_cmpfloat(weft_settings_for_opening(usual).from_s, ==, 0);
}

static void
test_nothing_to_show(void)
{
    g_autoptr(WeftModel) model = weft_script_load(2, "");
    WeftRequest request = weft_test_make_request(model);

    for (const WeftView *const *view = weft_views; *view; view++) {
        g_autoptr(WeftScene) scene = weft_view_lay_out(*view, &request);
        g_autofree char *texts = weft_test_dup_texts(scene);

        g_assert_cmpstr(texts, ==, "|The trace has no events.|");
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/views/timeline", test_timeline);
    g_test_add_func("/views/dense", test_dense);
    g_test_add_func("/views/zooming-in-only-adds-arrows", test_zooming_in_only_adds_arrows);
    g_test_add_func("/views/more-rows-than-pixels", test_more_rows_than_pixels);
    g_test_add_func("/views/open-call", test_open_call);
    g_test_add_func("/views/opening-range", test_opening_range);
    g_test_add_func("/views/nothing-to-show", test_nothing_to_show);
    return weft_test_finish();
}
