/* Working with a trace by pointer and by keyboard. */
#include "config.h"

#include "ui/driver.h"

#include <math.h>

/* A second long. Rank 0 sends to rank 1 at 0.2 s, and on communicator 4 to rank 2 at 0.7 s. */
#define SCRIPT                                                                                     \
    "comm 1: 0 2\n0: 0 enter main; 200000000 enter MPI_Send; 200000000 send 1 1 7 2048; "          \
    "300000000 leave MPI_Send; 700000000 enter MPI_Send; 700000000 send 1 4 9 100; "               \
    "750000000 leave MPI_Send; 1000000000 leave main\n"                                            \
    "1: 50000000 enter MPI_Irecv; 50000000 post 1; 60000000 leave MPI_Irecv; 100000000 enter "     \
    "MPI_Wait; 600000000 irecv 0 1 7 0 1; 600000000 leave MPI_Wait\n"                              \
    "2: 0 enter MPI_Recv; 900000000 recv 0 4 9 0; 900000000 leave MPI_Recv"

static gboolean
is_near(double a, double b)
{
    return fabs(a - b) < 0.005;
}

static WeftCanvas *
open_panel(WeftFixture *fixture, const WeftView *view)
{
    WeftCanvas *canvas = weft_window_get_canvas(fixture->window, view);

    weft_drive_click_label(view->title);
    WAIT_UNTIL(weft_canvas_get_scene(canvas) && !weft_canvas_is_behind(canvas));
    return canvas;
}

static void
test_range_and_history(WeftFixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;
    WeftCanvas *matrix = open_panel(fixture, &weft_matrix_view);

    g_assert_true(weft_drive_shows(matrix, "2 KiB"));
    weft_drive_click_label("Details");
    weft_drive_point_at_time(fixture, 0.8, 100, "mousedown 1");
    weft_drive_point_at_time(fixture, 0.5, 100, "mouseup 1");
    WAIT_UNTIL(is_near(settings->selected_from_s, 0.5) && is_near(settings->selected_to_s, 0.8));
    WAIT_UNTIL(weft_drive_find_label("Selected range") && !weft_drive_shows(matrix, "2 KiB"));

    weft_drive_keys("f");
    WAIT_UNTIL(is_near(settings->from_s, 0.5) && is_near(settings->to_s, 0.8));
    weft_drive_keys("alt+Left");
    WAIT_UNTIL(settings->from_s == 0 && weft_drive_shows(matrix, "2 KiB"));
    weft_drive_keys("alt+Right");
    WAIT_UNTIL(is_near(settings->from_s, 0.5));

    /* The handle moves by as much as the pointer. */
    WeftCanvas *overview = weft_window_get_canvas(fixture->window, &weft_overview_view);
    const WeftTimeAxis axis = weft_canvas_get_scene(overview)->axis;
    weft_drive_point_at(GTK_WIDGET(overview), weft_time_axis_to_x(&axis, 0.6), 20, "mousedown 1");
    weft_drive_point_at(GTK_WIDGET(overview), weft_time_axis_to_x(&axis, 0.2), 20, "mouseup 1");
    WAIT_UNTIL(is_near(settings->from_s, 0.1) && is_near(settings->to_s, 0.4));
}

static void
test_wasd(WeftFixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;

    weft_drive_point_at_time(fixture, 0.25, 100, "keydown w");
    WAIT_UNTIL(settings->to_s - settings->from_s < 0.2);
    weft_test_do("xdotool keyup w");
    weft_drive_settle();
    g_assert_true(is_near(settings->from_s + (settings->to_s - settings->from_s) * 0.25, 0.25));

    const double from_s = settings->from_s;
    weft_drive_keys("d");
    WAIT_UNTIL(settings->from_s > from_s);
    weft_test_do("xdotool keydown s");
    WAIT_UNTIL(settings->from_s == 0 && settings->to_s == 1);
    weft_test_do("xdotool keyup s");
}

static void
test_details_and_jumps(WeftFixture *fixture, gconstpointer data)
{
    weft_drive_click_text(fixture->timeline, "MPI_Wait");
    WAIT_UNTIL(weft_drive_find_label("Waiting, on rank 1"));
    weft_drive_click_label("Request started in MPI_Irecv");
    WAIT_UNTIL(is_near(fixture->settings->playhead_s, 0.05) &&
               weft_drive_find_label("Request completed in MPI_Wait"));
    weft_drive_click_label("2 KiB from rank 0, tag 7");
    weft_drive_click_label("Other end: the send on rank 0");
    WAIT_UNTIL(is_near(fixture->settings->playhead_s, 0.2));

    weft_drive_keys("bracketleft period");
    WAIT_UNTIL(is_near(fixture->settings->playhead_s, 0.7) &&
               weft_drive_find_label("#4: ranks 0, 2"));
    weft_drive_keys("Escape");
    WAIT_UNTIL(fixture->settings->selection.kind == WEFT_SUBJECT_NONE);
}

static void
test_search(WeftFixture *fixture, gconstpointer data)
{
    /* Letters that are shortcuts elsewhere go into the entry. */
    weft_drive_keys("ctrl+f s e n d");
    WAIT_UNTIL(weft_drive_find_label("2 results"));
    g_assert_cmpfloat(fixture->settings->to_s, ==, 1);
    weft_drive_keys("Return Return");
    WAIT_UNTIL(weft_drive_find_label("2 of 2") && is_near(fixture->settings->playhead_s, 0.7));
    weft_drive_keys("shift+Return");
    WAIT_UNTIL(weft_drive_find_label("1 of 2"));
    weft_drive_keys("ctrl+a t a g colon x");
    WAIT_UNTIL(weft_drive_find_label("tag takes a value"));
    weft_drive_keys("BackSpace 9 Return");
    WAIT_UNTIL(weft_drive_find_label("Message from rank 0 to rank 2"));
}

static void
test_panels_by_pointer(WeftFixture *fixture, gconstpointer data)
{
    weft_drive_click_text(open_panel(fixture, &weft_matrix_view), "100 B");
    WAIT_UNTIL(weft_drive_find_label("1 result") &&
               weft_drive_shows(fixture->timeline, "Selected"));
    weft_drive_click_text(open_panel(fixture, &weft_communicators_view), "#4: ranks 0, 2");
    WAIT_UNTIL(!weft_drive_shows(fixture->timeline, "rank 1"));
    weft_drive_click_label("Only #4");
    WAIT_UNTIL(weft_drive_shows(fixture->timeline, "rank 1"));
}

static void
test_keyboard_only(WeftFixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;
    GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);

    weft_drive_keys("Return Down Down p e shift+Right shift+Right m");
    weft_drive_keys("s a w Return");
    WAIT_UNTIL(weft_settings_count(settings->bookmarks) == 1);
    g_assert_cmpstr(g_array_index(settings->bookmarks, WeftBookmark, 0).name, ==, "saw");
    g_assert_true(weft_id_set_contains(settings->pinned, 2) &&
                  weft_id_set_contains(settings->expanded, 2));
    g_assert_true(is_near(g_array_index(settings->bookmarks, WeftBookmark, 0).to_s, 0.04));

    weft_drive_keys("Escape");
    g_action_group_activate_action(G_ACTION_GROUP(fixture->window), "panel",
                                   g_variant_new_int32(5));
    WAIT_UNTIL(
        weft_drive_shows(weft_window_get_canvas(fixture->window, &weft_profile_view), "MPI_Recv"));
    weft_drive_keys("Down Return");
    WAIT_UNTIL(settings->sort_key == WEFT_SORT_NAME);
    weft_drive_keys("Down Down Return ctrl+c");
    WAIT_UNTIL(g_strcmp0(settings->query.name, "main") == 0 &&
               weft_drive_find_label("Copied as CSV"));

    g_autofree char *copied = gtk_clipboard_wait_for_text(clipboard);
    weft_assert_contains(copied, "\nMPI_Send,0,2,0.150000000000,");
}

/* The window's own export and the command's, from the saved file, are the same picture. */
static void
test_saved_view(WeftFixture *fixture, gconstpointer data)
{
    weft_drive_click_label("View");
    weft_drive_click_label("Add a Group of Regions");
    weft_drive_keys("alt+t 7 Escape plus Return p m");
    WAIT_UNTIL(fixture->settings->filter.tag.least == 7 &&
               weft_settings_count(fixture->settings->bookmarks) == 1);
    weft_drive_keys("ctrl+w");
    weft_drive_click_label("Save View…");
    weft_drive_answer_dialog("Save the View", "mine");
    weft_drive_click_label("Export");
    weft_drive_answer_dialog("Export", "mine.png");
    WAIT_UNTIL(g_file_test("mine.png", G_FILE_TEST_EXISTS));
    weft_test_do("weft export run --settings mine.weftview -o again.png && cmp mine.png again.png");

    /* The file names its trace. */
    WeftWindow *other = weft_window_new(gtk_window_get_application(GTK_WINDOW(fixture->window)));
    const WeftSettings *loaded = weft_session_get_settings(weft_window_get_session(other));
    weft_window_open(other, "mine.weftview");
    WAIT_UNTIL(weft_settings_count(loaded->region_groups) == 1);
    g_assert_true(loaded->to_s == fixture->settings->to_s && loaded->filter.tag.most == 7 &&
                  weft_id_set_contains(loaded->pinned, 0));
    gtk_widget_destroy(GTK_WIDGET(other));
}

/* Xvfb has no touchpad, so its events are made here. */
static void
send_touchpad_event(GtkWidget *widget, GdkEvent *event)
{
    event->any.window = g_object_ref(gtk_widget_get_window(widget));
    gdk_event_set_device(
        event, gdk_seat_get_pointer(gdk_display_get_default_seat(gtk_widget_get_display(widget))));
    gtk_main_do_event(event);
    gdk_event_free(event);
}

static void
test_touchpad(WeftFixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;
    const double whole_s = settings->to_s - settings->from_s;

    for (gint8 phase = 0; phase <= (gint8)GDK_TOUCHPAD_GESTURE_PHASE_END; phase++) {
        GdkEvent *pinch = gdk_event_new(GDK_TOUCHPAD_PINCH);

        pinch->touchpad_pinch =
            (GdkEventTouchpadPinch){GDK_TOUCHPAD_PINCH, .phase = phase, .n_fingers = 2,
                                    .x = 400,           .y = 80,        .scale = phase ? 2 : 1};
        send_touchpad_event(GTK_WIDGET(fixture->timeline), pinch);
    }
    g_assert_true(is_near(settings->to_s - settings->from_s, whole_s / 2));

    const double from_s = settings->from_s;
    GdkEvent *swipe = gdk_event_new(GDK_SCROLL);
    swipe->scroll = (GdkEventScroll){GDK_SCROLL, .x = 400, .y = 80, .direction = GDK_SCROLL_SMOOTH,
                                     .delta_x = 0.5};
    send_touchpad_event(GTK_WIDGET(fixture->timeline), swipe);
    g_assert_cmpfloat(settings->from_s, >, from_s);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    weft_drive_start(3, SCRIPT);
    weft_drive_add("/working/range-and-history", test_range_and_history);
    weft_drive_add("/working/wasd", test_wasd);
    weft_drive_add("/working/details-and-jumps", test_details_and_jumps);
    weft_drive_add("/working/search", test_search);
    weft_drive_add("/working/panels-by-pointer", test_panels_by_pointer);
    weft_drive_add("/working/keyboard-only", test_keyboard_only);
    weft_drive_add("/working/saved-view", test_saved_view);
    weft_drive_add("/working/touchpad", test_touchpad);
    return weft_test_finish();
}
