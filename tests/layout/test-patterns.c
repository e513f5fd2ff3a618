/* What the views of patterns and of I/O show, at moments that are known by construction. */
#include "config.h"

#include "analysis/happenings.h"
#include "layout/details/narration.h"
#include "support/plot.h"
#include "support/scenes.h"

#include <math.h>

#define MS ((WeftTicks)1000000)
#define WRITE(rank, start, end, offset, collective)                                                \
#rank ": " #start " enter MPI_File_write_at; " #start " access 1 1024 " #offset                \
          " " #collective "; " #end " accessed 1024; " #end " leave MPI_File_write_at\n"
#define BLOCKS                                                                                     \
    WRITE(0, 1000, 5000, 0, 1) WRITE(1, 1000, 5000, 1024, 1) WRITE(2, 3000, 5000, 2048, 1)

static WeftRequest
make_request(const WeftOutcome *outcome)
{
    WeftRequest request = weft_test_make_request(outcome->model);

    request.diagnosis = outcome->diagnosis;
    return request;
}

static WeftOutcome
diagnose(guint32 n_ranks, const char *script)
{
    WeftModel *model = weft_script_load(n_ranks, script);

    return (WeftOutcome){model, weft_diagnosis_new(model, WEFT_DIAGNOSE_REPORT, NULL)};
}

/* Before each of four swaps on 2 x 3 ranks, rank 0 works for 3 ms and the others for 1. */
static WeftOutcome
run_grid(void)
{
    const WeftStencil stencil = weft_stencil_parse("2 3");
    g_auto(WeftPlot) plot = weft_plot_begin(6, 0);

    for (guint step = 0; step < 4; step++) {
        for (WeftRank rank = 0; rank < plot.n_ranks; rank++)
            weft_plot_work(&plot, rank, rank == 0 ? 3 * MS : MS);
        weft_plot_swap_halos(&plot, &stencil, step);
        weft_plot_reduce(&plot);
    }
    return weft_plot_finish(&plot);
}

static void
test_grid(void)
{
    g_auto(WeftOutcome) outcome = run_grid();
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) working = weft_test_lay_out_at(&weft_pattern_view, &request, 3.5 * MS);
    g_autoptr(WeftScene) waiting = weft_test_lay_out_at(&weft_pattern_view, &request, 5.0 * MS);
    const WeftPoint corner = weft_test_find_text(waiting, "rank 0");

    weft_test_assert_texts(working, "Regular decomposition: 2 × 3 grid");
    weft_test_assert_texts(working, "6 computing, 0 swapping, 0 waiting");
    g_assert_cmpuint(weft_test_count_signs(working, WEFT_SIGN_HALO), ==, 14);
    g_assert_cmpuint(weft_test_count_signs(working, WEFT_SIGN_LATE), ==, 0);
    weft_test_assert_texts(waiting, "1 computing, 0 swapping, 2 waiting");
    g_assert_cmpfloat(weft_test_find_text(waiting, "rank 2").y, ==, corner.y);
    g_assert_cmpfloat(weft_test_find_text(waiting, "rank 3").x, ==, corner.x);

    /* The late faces are those of ranks 1 and 3 towards rank 0. */
    g_assert_cmpuint(weft_test_count_signs(waiting, WEFT_SIGN_LATE), ==, 2);
    for (guint i = 0; i < 2; i++) {
        const WeftShape *face = weft_test_find_sign(waiting, WEFT_SIGN_LATE, i);
        const WeftPoint own = weft_test_find_text(waiting, i == 0 ? "rank 1" : "rank 3");
        const WeftPoint place = weft_test_get_place(face);

        g_assert_cmpuint(face->subject.location, ==, 0);
        g_assert_true(i == 0 ? place.x > corner.x && place.x < own.x
                             : place.y > corner.y && place.y < own.y);
    }
}

/* A triangle of ranks 0 to 2 with rank 3 at one corner. Rank 3 works four times as long. */
static void
test_mesh(void)
{
    static const WeftLetter edges[] = {
        {0, 1, 0, 100}, {1, 2, 0, 200}, {0, 2, 0, 300}, {2, 3, 0, 4000}};
    g_auto(WeftPlot) plot = weft_plot_begin(4, 0);

    for (guint step = 0; step < 50; step++) {
        for (guint i = 0; i < G_N_ELEMENTS(edges); i++) {
            weft_plot_work(&plot, i, i == 3 ? 4 * MS : MS);
            weft_plot_add(&plot, edges[i]);
            weft_plot_add(&plot,
                          (WeftLetter){edges[i].destination, edges[i].source, 0, edges[i].bytes});
        }
        weft_plot_swap(&plot);
    }

    g_auto(WeftOutcome) outcome = weft_plot_finish(&plot);
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) scene = weft_test_lay_out_at(&weft_pattern_view, &request, 1.5 * MS);
    weft_test_assert_texts(scene, "Mesh: 4 parts with 4 boundaries");
    g_assert_cmpuint(weft_test_count_signs(scene, WEFT_SIGN_EDGE), ==, 4);
    g_assert_cmpfloat_with_epsilon(weft_test_find_seat(scene, 3)->disc.radius /
                                       weft_test_find_seat(scene, 0)->disc.radius,
                                   2, 0.05);
    weft_test_assert_signs_at(scene, WEFT_SIGN_LATE, "3");
}

/* Two workers each get three tasks of a millisecond. */
static void
test_farm(void)
{
    g_auto(WeftPlot) plot = weft_plot_begin(3, 0);
    WeftLetter results[2];

    for (guint task = 0; task < 8; task++) {
        const WeftRank worker = 1 + task % 2;

        if (task >= 2)
            weft_plot_receive(&plot, &results[task % 2]);
        weft_plot_pass(&plot, (WeftLetter){0, worker, task >= 6, task < 6 ? 64 : 0});
        if (task >= 6)
            continue;
        weft_plot_work(&plot, worker, MS);
        results[task % 2] = (WeftLetter){worker, 0, 2, 512};
        weft_plot_send(&plot, &results[task % 2]);
    }

    g_auto(WeftOutcome) outcome = weft_plot_finish(&plot);
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) scene = weft_test_lay_out_at(&weft_pattern_view, &request, 1.5 * MS);
    weft_test_assert_texts(scene, "Task farm: 6 tasks on 2 workers");
    weft_test_assert_texts(scene, "2 of 2 at work");
    weft_test_assert_texts(scene, "|2 queued|");
    weft_test_assert_texts(scene, "|2 returned|");
    g_assert_cmpuint(weft_test_count_signs(scene, WEFT_SIGN_TASK), ==, 4);
}

static void
test_array(void)
{
    g_auto(WeftOutcome) outcome = diagnose(3, BLOCKS);
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) waiting = weft_test_lay_out_at(&weft_pattern_view, &request, 1000);
    g_autoptr(WeftScene) moving = weft_test_lay_out_at(&weft_pattern_view, &request, 3000);
    g_autoptr(WeftScene) done = weft_test_lay_out_at(&weft_pattern_view, &request, 4000);

    weft_test_assert_texts(waiting, "Parallel file: blocks written to <b>&.dat");
    weft_test_assert_texts(waiting, "2 wait for rank 2");
    g_assert_cmpuint(weft_test_count_signs(waiting, WEFT_SIGN_CARGO), ==, 0);
    g_assert_cmpuint(weft_test_count_signs(moving, WEFT_SIGN_CARGO), ==, 3);
    g_assert_cmpuint(weft_test_count_signs(done, WEFT_SIGN_PIECE), ==, 3);
    for (guint i = 1; i < 3; i++)
        g_assert_cmpfloat(weft_test_get_place(weft_test_find_sign(done, WEFT_SIGN_PIECE, i)).x, >,
                          weft_test_get_place(weft_test_find_sign(done, WEFT_SIGN_PIECE, i - 1)).x);
}

static void
test_stream(void)
{
    g_auto(WeftOutcome) outcome = diagnose(2, WRITE(1, 0, 1000, 0, 0) WRITE(1, 2000, 3000, 1024, 0)
                                                  WRITE(1, 4000, 5000, 2048, 0));
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) scene = weft_test_lay_out_at(&weft_pattern_view, &request, 3500);

    weft_test_assert_texts(scene, "Global file: one rank writes <b>&.dat for all");
    weft_test_assert_texts(scene, "Pointer at byte 2,048");
    g_assert_cmpuint(weft_test_count_signs(scene, WEFT_SIGN_PIECE), ==, 2);
}

static void
test_io(void)
{
    g_auto(WeftOutcome) outcome = diagnose(3, BLOCKS WRITE(0, 8000, 9000, 2048, 0));
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_io_view, &request);
    g_autofree char *table = weft_view_dup_table(&weft_io_view, &request);

    weft_test_assert_texts(scene, "Collective: 3, 3 KiB, 10.0 µs");
    weft_test_assert_texts(scene, "Overlapping writes: 2");
    g_assert_cmpuint(weft_test_count_signs(scene, WEFT_SIGN_PIECE), ==, 4);
    weft_assert_contains(table, "\n'" WEFT_SCRIPT_FILE ",write,1,3,3072,1e-05,1\n");

    /* The same bytes later, and of another rank. */
    const WeftShape *first = weft_test_find_sign(scene, WEFT_SIGN_PIECE, 2);
    const WeftShape *again = weft_test_find_sign(scene, WEFT_SIGN_PIECE, 3);
    g_assert_cmpfloat(weft_test_get_place(first).y, ==, weft_test_get_place(again).y);
    g_assert_cmpfloat(weft_test_get_place(first).x, <, weft_test_get_place(again).x);
    g_assert_cmpint(first->ink, !=, again->ink);
    weft_test_click(&request, scene, weft_test_get_place(first));
    g_assert_true(request.settings.selection.kind == WEFT_SUBJECT_CALL &&
                  request.settings.selection.location == 2);

    weft_test_set(&request, "selected-from", "6us", "selected-to", "8us", NULL);

    g_autoptr(WeftScene) part = weft_test_lay_out(&weft_io_view, &request);
    weft_test_assert_texts(part, "Collective: 0");
    g_assert_cmpuint(weft_test_count_signs(part, WEFT_SIGN_PIECE), ==, 4);
}

static void
test_io_without_offsets(void)
{
    g_auto(WeftOutcome) outcome = diagnose(2, WRITE(0, 0, 1000, -1, 0) WRITE(1, 0, 2000, -1, 0));
    g_auto(WeftRequest) request = make_request(&outcome);
    g_autoptr(WeftScene) scene = weft_test_lay_out(&weft_io_view, &request);

    weft_test_assert_texts(scene, "by rank: the trace has no offsets");
    weft_test_assert_texts(scene, "Without offsets, overlaps cannot be told");
    g_assert_cmpuint(outcome.diagnosis->patterns.list->len, ==, 0);
}

static void
test_steps_through_accesses(void)
{
    static const char *const told[] = {"rank 2 writes 1 KiB to <b>&.dat",
                                       "rank 0 has written 1 KiB to <b>&.dat"};
    g_autoptr(WeftModel) model = weft_script_load(3, BLOCKS);
    g_auto(WeftRequest) request = weft_test_make_request(model);
    g_auto(WeftScope) scope =
        weft_scope_begin(model, (WeftSpan){0, model->duration}, &request.settings.filter, NULL);
    g_autoptr(GArray) next = weft_happenings_find(&scope, (WeftRowRange){0, 3}, 0, 1, 2);

    for (guint i = 0; i < G_N_ELEMENTS(told); i++) {
        g_autofree char *text = weft_narration_dup(model, &g_array_index(next, WeftHappening, i));

        g_assert_cmpstr(text, ==, told[i]);
    }
}

static void
test_commands(void)
{
    g_autofree char *folder = weft_script_write(3, BLOCKS);
    g_autofree char *plain = weft_script_write(1, "0: 0 enter main; 10 leave main");
    g_autofree char *json = weft_test_dup_output("weft report --json %s | tr -d ' \\n'", folder);
    g_autofree char *absent = weft_test_dup_output(
        "for view in pattern io; do weft export %s --view $view -o a.png 2>&1; done; "
        "weft export %s --view pattern --pattern 2 -o a.svg 2>&1",
        plain, folder);

    weft_assert_contains(json, "\"patterns\":[{\"kind\":\"parallel-file\",\"layout\":\"block\"");
    weft_assert_contains(absent, "no grid, task farm, mesh or shared file");
    weft_assert_contains(absent, "The trace has no file I/O.");
    weft_assert_contains(absent, "The run has only 1 pattern.");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    g_test_add_func("/patterns/grid", test_grid);
    g_test_add_func("/patterns/mesh", test_mesh);
    g_test_add_func("/patterns/farm", test_farm);
    g_test_add_func("/patterns/array", test_array);
    g_test_add_func("/patterns/stream", test_stream);
    g_test_add_func("/patterns/io", test_io);
    g_test_add_func("/patterns/io-without-offsets", test_io_without_offsets);
    g_test_add_func("/patterns/steps-through-accesses", test_steps_through_accesses);
    g_test_add_func("/patterns/commands", test_commands);
    return weft_test_finish();
}
