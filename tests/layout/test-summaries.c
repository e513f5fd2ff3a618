/* The scenes of the matrix, the profile, the statistics and the communicators. */
#include "config.h"

#include "support/scenes.h"

#define TRAFFIC                                                                                    \
    "comm 1: 2 0\ncomm 4: 0\n"                                                                     \
    "0: 0 enter main; 100 create 4; 150 create 5; 200 enter MPI_Send; 200 send 1 1 7 2048; "       \
    "300 leave MPI_Send; 400 enter MPI_Send; 400 send 0 4 8 100; 410 leave MPI_Send; "             \
    "700 destroy 4; 1000 leave main\n"                                                             \
    "1: 0 enter main; 100 enter MPI_Recv; 600 recv 0 1 7 0; 600 leave MPI_Recv; 1000 leave main\n" \
    "2: 0 enter main; 110 create 4; 500 recv 1 4 8 0; 800 destroy 4; 1000 leave main"

static void
assert_texts(const WeftView *view, const WeftRequest *request, const char *part)
{
    g_autoptr(WeftScene) scene = weft_test_lay_out(view, request);

    weft_test_assert_texts(scene, part);
}

static void
click_text(const WeftView *view, WeftRequest *request, const char *text)
{
    g_autoptr(WeftScene) scene = weft_test_lay_out(view, request);

    weft_test_click(request, scene, weft_test_find_text(scene, text));
}

static void
assert_query(const WeftRequest *request, const char *expected)
{
    g_autofree char *text = weft_query_dup_text(request->model, &request->settings.query);

    g_assert_cmpstr(text, ==, expected);
}

static void
test_matrix(void)
{
    g_autoptr(WeftModel) model = weft_script_load(3, TRAFFIC);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    assert_texts(&weft_matrix_view, &request, "|2 KiB|100 B|0 B|512 B|1 KiB|1.5 KiB|2 KiB|");
    weft_test_set(&request, "measure", "time", NULL);
    assert_texts(&weft_matrix_view, &request, "|400 ns|100 ns|");

    /* The selected range counts, not the visible one. */
    weft_test_set(&request, "measure", "rate", "to", "300ns", "selected-from", "350ns",
                  "selected-to", "450ns", NULL);
    click_text(&weft_matrix_view, &request, "954 MiB/s");
    assert_query(&request, "from:0 to:2 time:350ns..450ns");
    weft_test_set(&request, "tag", "1", NULL);
    assert_texts(&weft_matrix_view, &request, "|No message in this range passes the filters.|");
}

static void
test_profile(void)
{
    g_autoptr(WeftModel) model = weft_script_load(3, TRAFFIC);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    assert_texts(&weft_profile_view, &request,
                 "|main|79.7%|2.39 µs|3.00 µs|3|500 ns|1.00 µs|rank 2|MPI_Recv|16.7%|");
    click_text(&weft_profile_view, &request, "Calls");
    click_text(&weft_profile_view, &request, "Calls ↓");
    assert_texts(&weft_profile_view, &request, "|Most on|MPI_Recv|");
    click_text(&weft_profile_view, &request, "MPI_Send");
    assert_query(&request, "\"MPI_Send\"");

    weft_test_set(&request, "profile", "tree", "sort", "time", "sort-reversed", "no", "from",
                  "250ns", "ranks", "0", NULL);

    g_autofree char *table = weft_view_dup_table(&weft_profile_view, &request);
    g_assert_cmpstr(
        table, ==,
        "region,depth,calls,inclusive_s,exclusive_s,least_s,mean_s,most_s,most_rank\n"
        "main,0,1,0.000000750000,0.000000690000,0.000000750000,0.000000750000,0.000000750000,0\n"
        "MPI_Send,1,2,0.000000060000,0.000000060000,0.000000060000,0.000000060000,0.000000060000,"
        "0\n");

    g_autoptr(WeftScene) open = weft_test_lay_out(&weft_profile_view, &request);
    weft_test_click(&request, open, (WeftPoint){12, weft_test_find_text(open, "main").y});

    g_autoptr(WeftScene) folded = weft_test_lay_out(&weft_profile_view, &request);
    g_assert_cmpfloat(folded->n_rows, ==, 1);

    weft_test_set(&request, "profile", "groups", "from", "0", "ranks", "", NULL);
    weft_settings_set_region_group(&request.settings, 0, &(WeftRegionGroup){"All MPI", "MPI_*", 0});
    assert_texts(&weft_profile_view, &request, "|All MPI|20.3%|610 ns|610 ns|3|");
}

static void
test_statistics(void)
{
    g_autoptr(WeftModel) model = weft_script_load(3, TRAFFIC);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_statistics_view, &request);
    const WeftBox first =
        weft_test_find_shape(scene, WEFT_SHAPE_BOX, WEFT_SUBJECT_SET, 0)->box.area;
    const WeftBox last = weft_test_find_shape(scene, WEFT_SHAPE_BOX, WEFT_SUBJECT_SET, 7)->box.area;

    weft_test_assert_tooltip(&request, scene, (WeftPoint){first.x, first.y},
                             "Messages\nSize: 64 B to under 128 B\nCount: 1\nBytes: 100 B\nTotal "
                             "time: 100 ns\nRate: 954 MiB/s");
    weft_test_click(&request, scene, (WeftPoint){last.x, last.y});
    assert_query(&request, "duration:1us..1999ns");

    request.width = request.height = 380;
    assert_texts(&weft_statistics_view, &request, "|Only one of the three charts fits.|");
    weft_test_set(&request, "chart", "durations", NULL);
    assert_texts(&weft_statistics_view, &request, "|Calls by duration|");
}

static void
test_communicators(void)
{
    g_autoptr(WeftModel) model = weft_script_load(3, TRAFFIC);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    weft_test_set(&request, "at", "450ns", NULL);

    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_communicators_view, &request);
    weft_test_assert_texts(
        scene,
        "|world|0|1|2|1|2 KiB|0|#4: ranks 2, 0|1|0|1|100 B|0|#5: rank 0|0|self|0|0|0|inter|0|0|1|");
    g_assert_cmpfloat(weft_test_find_text(scene, "#5: rank 0").x, >,
                      weft_test_find_text(scene, "#4: ranks 2, 0").x);
    g_assert_cmpuint(weft_test_count_shapes(scene, WEFT_SHAPE_BOX, WEFT_INK_OTHER_BAR), ==, 2);
    /* Two are busy, one exists, and two are in the legend. */
    g_assert_cmpuint(weft_test_count_shapes(scene, WEFT_SHAPE_DISC, WEFT_INK_PLAYHEAD), ==, 5);
    weft_test_assert_tooltip(&request, scene, weft_test_find_text(scene, "#4: ranks 2, 0"),
                             "#4: ranks 2, 0\nNumber: 4\nMembers: ranks 2, 0\nRanks: 2\nMade at: "
                             "100 ns\nFreed at: 800 ns\nUses in the run: 1");

    click_text(&weft_communicators_view, &request, "#4: ranks 2, 0");
    assert_texts(&weft_matrix_view, &request, "|Sender|0|0|2|2|100 B|");
    assert_texts(&weft_profile_view, &request, "summed over 2 ranks");

    /* Of the two sends only the short one is on it. The other still counts inside main. */
    g_autofree char *profile = weft_view_dup_table(&weft_profile_view, &request);
    g_autofree char *statistics = weft_view_dup_table(&weft_statistics_view, &request);
    weft_assert_contains(profile, "\nmain,0,2,0.000002000000,0.000001890000,");
    weft_assert_contains(profile, "\nMPI_Send,0,1,0.000000010000,");
    weft_assert_contains(statistics, "\ncall_s,1e-08,2e-08,1,1e-08,,\ncall_s,1e-06,");
}

/* It is made in a collective on one of its sides. */
static void
test_inter_communicator_has_parent(void)
{
    g_autofree char *script = g_strdup_printf(
        "comm 1: 0 2\n0: 0 begin; 5 create 3; 9 end %d 4 -1 0", OTF2_COLLECTIVE_OP_CREATE_HANDLE);
    g_autoptr(WeftModel) model = weft_script_load(3, script);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_autofree char *table = weft_view_dup_table(&weft_communicators_view, &request);

    weft_assert_contains(table, "\n3,inter,4,3,5e-09,,0,0,0,0,0 2 / 1,\n");
}

static void
test_many_communicators(void)
{
    g_autoptr(GString) script = g_string_new("0: 0 fork; 9 fork\n");

    for (guint i = 0; i < 500; i++)
        g_string_append_printf(script, "comm 1: 0 1\ncomm %u: 1\n", WEFT_SCRIPT_DEFINED + 2 * i);

    g_autoptr(WeftModel) model = weft_script_load(3, script->str);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    assert_texts(&weft_communicators_view, &request, "|+500|500 × ranks 0, 1|0|1|self|");
    click_text(&weft_communicators_view, &request, "500 × ranks 0, 1");
    assert_texts(&weft_communicators_view, &request,
                 "|1 of 500|#4: ranks 0, 1|0|1|#5: rank 1|0|#6: ranks 0, 1|");
    assert_texts(&weft_communicators_view, &request, " more rows do not fit.|");
}

/* No text leaves its picture. */
static void
test_sizes(void)
{
    static const WeftPoint sizes[] = {{240, 170}, {380, 270}, {640, 130}, {300, 900}, {3000, 2000}};
    g_autoptr(WeftModel) model = weft_script_load(70, TRAFFIC);
    g_auto(WeftRequest) request = weft_test_make_request(model);

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        request.width = sizes[i].x;
        request.height = sizes[i].y;
        for (const WeftView *const *view = weft_views; *view; view++) {
            g_test_message("%s", (*view)->name);
            assert_texts(*view, &request, "|");
        }
    }
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/summaries/matrix", test_matrix);
    g_test_add_func("/summaries/profile", test_profile);
    g_test_add_func("/summaries/statistics", test_statistics);
    g_test_add_func("/summaries/communicators", test_communicators);
    g_test_add_func("/summaries/inter-communicator-has-parent", test_inter_communicator_has_parent);
    g_test_add_func("/summaries/many-communicators", test_many_communicators);
    g_test_add_func("/summaries/sizes", test_sizes);
    return weft_test_finish();
}
