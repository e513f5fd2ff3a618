/* The findings, a second run and mended clocks in the real window. */
#include "config.h"

#include "ui/driver.h"

#include "support/slow-run.h"

#include <math.h>

static void
test_findings(WeftFixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;

    WAIT_UNTIL(weft_drive_find_label("rank 0 computes longer in solve"));
    weft_drive_keys("i i k");
    WAIT_UNTIL(fabs(settings->playhead_s - 0.002) < 1e-9 && settings->shows_critical_path);
    weft_drive_click_label("Uneven work");
    WAIT_UNTIL(settings->selection.kind == WEFT_SUBJECT_CALL);
    g_assert_cmpfloat(fabs(settings->playhead_s - 0.0057), <, 1e-9);

    weft_session_select_range(fixture->session, 0.004, 0.007);
    WAIT_UNTIL(weft_drive_find_label("Efficiency of the selected range") &&
               weft_drive_find_label("42%"));
}

static void
test_second_run(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *script = weft_test_dup_slow_run(2, 2000, 2000, 2000);
    g_autofree char *path = weft_script_write(2, script);
    GActionGroup *actions = G_ACTION_GROUP(fixture->window);

    g_action_group_activate_action(actions, "compare-path", g_variant_new_bytestring("missing"));
    WAIT_UNTIL(weft_drive_find_label("“missing”"));
    g_action_group_activate_action(actions, "compare-path", g_variant_new_bytestring(path));
    WAIT_UNTIL(weft_drive_shows(weft_window_get_canvas(fixture->window, &weft_comparison_view),
                                "from 12.0 ms to 20.0 ms"));

    g_assert_cmpfloat(fixture->settings->to_s, ==, 0.02);

    /* A zoom in the lower timeline moves the upper. */
    GtkWidget *box =
        gtk_widget_get_parent(gtk_widget_get_parent(weft_drive_find_label("Compared with")));
    weft_drive_point_at(box, 400, 70, "keydown ctrl click 4 keyup ctrl");
    WAIT_UNTIL(fixture->settings->to_s - fixture->settings->from_s < 0.0199);
}

static void
test_clocks_and_hang(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *path = weft_script_write(
        2, "0: 0 enter MPI_Init; 10 leave MPI_Init; 900 enter MPI_Send; 900 send 1 1 0 8; 910 "
           "leave MPI_Send; 1000 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
           "1: 0 enter MPI_Init; 10 leave MPI_Init; 50 enter MPI_Recv; 100 recv 0 1 0 8; 100 leave "
           "MPI_Recv; 200 enter MPI_Recv @source=0 @tag=0 @communicator=1\n");

    weft_window_open(fixture->window, path);
    WAIT_UNTIL(weft_drive_shows(weft_window_get_canvas(fixture->window, &weft_hang_view),
                                "Who waits for whom"));
    weft_drive_click_label("Mend the clocks");
    WAIT_UNTIL(weft_session_get_model(fixture->session)->totals.backward_messages == 0 &&
               weft_drive_find_label("Deadlock"));
    weft_drive_click_label("Mend the clocks");
    WAIT_UNTIL(weft_session_get_model(fixture->session)->totals.backward_messages == 1);
}

static void
test_patterns(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *path =
        weft_script_write(2, "0: 0 enter MPI_File_write_at; 0 access 1 64 0 0; 4000 accessed 64; "
                             "4000 leave MPI_File_write_at; "
                             "9000 enter MPI_File_read_at; 9000 access 0 8 0 0; 10000 accessed 8; "
                             "10000 leave MPI_File_read_at\n"
                             "1: 0 enter MPI_File_write_at; 0 access 1 64 64 0; 4000 accessed 64; "
                             "4000 leave MPI_File_write_at; "
                             "9000 enter MPI_File_read_at; 9000 access 0 8 0 0; 10000 accessed 8; "
                             "10000 leave MPI_File_read_at\n");
    WeftCanvas *io = weft_window_get_canvas(fixture->window, &weft_io_view);

    weft_window_open(fixture->window, path);
    WAIT_UNTIL(weft_drive_find_label("blocks written to <b>&.dat"));
    weft_drive_click_label("Parallel file: blocks written");
    WAIT_UNTIL(weft_drive_shows(weft_window_get_canvas(fixture->window, &weft_pattern_view),
                                "Parallel file: blocks written to <b>&.dat"));
    g_assert_cmpuint(fixture->settings->pattern, ==, 1);
    g_assert_cmpfloat(fixture->settings->to_s, <, 5e-6);

    weft_drive_keys("alt+8");
    WAIT_UNTIL(weft_drive_shows(io, "Bandwidth") && gtk_widget_get_mapped(GTK_WIDGET(io)));

    const WeftPoint piece =
        weft_test_get_place(weft_test_find_sign(weft_canvas_get_scene(io), WEFT_SIGN_PIECE, 1));
    weft_drive_point_at(GTK_WIDGET(io), piece.x, piece.y, "click 1");
    WAIT_UNTIL(fixture->settings->selection.kind == WEFT_SUBJECT_CALL &&
               fixture->settings->selection.location == 1);
}

static void
test_graph_and_counters(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *path =
        weft_script_write(1, "counter 0 0 first\ncounter 0 0 second\nclass 0 1\n0: 0 metric 0 0 0; "
                             "0 enter MPI_A; 10 leave MPI_A; "
                             "20 enter MPI_A; 30 leave MPI_A; 40 metric 0 5 9");
    WeftCanvas *graph = weft_window_get_canvas(fixture->window, &weft_graph_view);
    WeftCanvas *counters = weft_window_get_canvas(fixture->window, &weft_counters_view);

    weft_window_open(fixture->window, path);
    WAIT_UNTIL(weft_drive_shows(fixture->timeline, "first, rank 0"));
    weft_drive_keys("alt+8");
    WAIT_UNTIL(weft_drive_shows(graph, "Loop × 2"));
    weft_drive_click_text(graph, "Loop × 2");
    WAIT_UNTIL(weft_drive_shows(graph, "Iteration 2"));
    weft_drive_keys("alt+9");
    WAIT_UNTIL(weft_drive_shows(counters, "first, rank 0"));
    weft_drive_click_text(counters, "second");
    WAIT_UNTIL(weft_drive_shows(counters, "second, rank 0"));
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *script = weft_test_dup_slow_run(3, 1000, 400, 3000);
    weft_drive_start(3, script);
    weft_drive_add("/diagnosing/findings", test_findings);
    weft_drive_add("/diagnosing/second-run", test_second_run);
    weft_drive_add("/diagnosing/clocks-and-hang", test_clocks_and_hang);
    weft_drive_add("/diagnosing/patterns", test_patterns);
    weft_drive_add("/diagnosing/graph-and-counters", test_graph_and_counters);
    return weft_test_finish();
}
