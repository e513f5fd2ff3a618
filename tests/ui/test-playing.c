/* The player, the panels that move, their own windows, and films. */
#include "config.h"

#include "ui/driver.h"

#include "layout/geometry.h"

#include "ui/player.h"

#include <math.h>

#define SCRIPT                                                                                     \
    "grid 1: 2 2 2\ncomm 1: 0 1\n0: 0 enter main; 200000000 send 1 1 7 8192; 1000000000 leave "    \
    "main\n"                                                                                       \
    "1: 300000000 recv 0 1 7 0\n2: 500000000 send 3 1 9 8\n3: 700000000 recv 2 1 9 0"

#define assert_playhead(seconds)                                                                   \
    g_assert_cmpfloat(fabs(fixture->settings->playhead_s - (seconds)), <, 1e-9)

static GtkApplication *application;

static void
test_keys(WeftFixture *fixture, gconstpointer data)
{
    g_assert_nonnull(weft_drive_find_label("8 ranks, 1.00 s"));
    weft_test_do("xdotool key space");
    WAIT_UNTIL(fixture->settings->playhead_s > 0.01);
    weft_test_do("xdotool key space");
    WAIT_UNTIL(weft_session_get_direction(fixture->session) == 0);

    weft_session_set_playhead(fixture->session, 0.9);
    weft_test_do("xdotool key shift+space");
    WAIT_UNTIL(fixture->settings->playhead_s < 0.89);
    weft_drive_keys("space greater greater less l t");
    WAIT_UNTIL(weft_drive_find_label("2× events") && fixture->settings->is_looping);
}

/* Without the wall clock. */
static void
test_paces(WeftFixture *fixture, gconstpointer data)
{
    WeftSession *session = fixture->session;

    weft_session_set_range(session, 0.2, 0.4);
    weft_session_set_playhead(session, 0.9);
    weft_player_play(session, 1);
    weft_player_advance(session, 10);
    assert_playhead(0.3);
    weft_player_advance(session, 11);
    assert_playhead(0.4);
    g_assert_cmpint(weft_session_get_direction(session), ==, 0);

    weft_session_select_range(session, 0.25, 0.35);
    weft_session_set_field(session, "loop", "", "yes", NULL);
    weft_session_set_field(session, "speed", "", "2", NULL);
    weft_player_play(session, -1);
    weft_player_advance(session, 2);
    assert_playhead(0.33);
    weft_player_advance(session, 9);
    assert_playhead(0.34);
    g_assert_cmpint(weft_session_get_direction(session), ==, -1);

    /* Event by event it reaches the end too. */
    weft_session_set_field(session, "loop", "", "no", NULL);
    weft_session_set_field(session, "pace", "", "events", NULL);
    WAIT_UNTIL(weft_session_get_direction(session) == 0);
    assert_playhead(0.25);
}

static void
test_steps_and_history(WeftFixture *fixture, gconstpointer data)
{
    WeftCanvas *animation = weft_window_get_canvas(fixture->window, &weft_animation_view);

    weft_drive_keys("n n n");
    WAIT_UNTIL(fixture->settings->playhead_s == 0.5);
    weft_drive_keys("b");
    WAIT_UNTIL(fixture->settings->playhead_s == 0.3);
    weft_drive_click_text(animation, "rank 0 sends 8 KiB to rank 1, tag 7");
    WAIT_UNTIL(fixture->settings->playhead_s == 0.2 &&
               weft_drive_find_label("Message from rank 0 to rank 1"));

    weft_drive_click_text(animation, "3");
    WAIT_UNTIL(fixture->settings->selection.kind == WEFT_SUBJECT_LOCATION);
    weft_session_set_field(fixture->session, "follow-rank", "", "yes", NULL);
    weft_drive_keys("n");
    WAIT_UNTIL(fixture->settings->playhead_s == 0.7);
    weft_drive_keys("n");
    WAIT_UNTIL(weft_drive_find_label("No later event"));
}

static void
test_camera(WeftFixture *fixture, gconstpointer data)
{
    WeftCanvas *topology = weft_window_get_canvas(fixture->window, &weft_topology_view);
    const WeftSettings *settings = fixture->settings;
    const double turn = settings->turn;

    weft_drive_keys("alt+2");
    WAIT_UNTIL(weft_canvas_get_scene(topology));

    const WeftPoint middle = weft_box_get_centre(weft_canvas_get_scene(topology)->stage);
    weft_drive_point_at(GTK_WIDGET(topology), middle.x, middle.y, "click --repeat 3 4");
    WAIT_UNTIL(settings->topology_camera.zoom > 1.9);
    weft_drive_point_at(GTK_WIDGET(topology), middle.x, middle.y,
                        "mousedown 1 mousemove_relative 50 0 mouseup 1");
    WAIT_UNTIL(settings->turn < turn - 10);
    weft_drive_point_at(GTK_WIDGET(topology), middle.x, middle.y,
                        "keydown shift mousedown 1 mousemove_relative 50 0 mouseup 1 keyup shift");
    WAIT_UNTIL(settings->topology_camera.x < -0.05);
    g_assert_true(settings->animation_camera.zoom == 1 && settings->to_s == 1);
    weft_drive_keys("0");
    WAIT_UNTIL(settings->topology_camera.zoom == 1 && settings->topology_camera.x == 0);
}

static void
test_own_window(WeftFixture *fixture, gconstpointer data)
{
    weft_drive_keys("ctrl+t");
    WAIT_UNTIL(g_list_length(gtk_application_get_windows(application)) == 2);

    const GList *windows = gtk_application_get_windows(application);
    GtkWindow *window = windows->data == fixture->window ? windows->next->data : windows->data;
    WeftCanvas *canvas = WEFT_CANVAS(gtk_window_get_focus(window));
    WeftSession *own = weft_canvas_get_session(canvas);

    weft_session_set_field(own, "comm", "", "4", NULL);
    weft_session_set_playhead(fixture->session, 0.25);
    WAIT_UNTIL(weft_drive_shows(canvas, "Ranks at 0.250000 s") &&
               weft_test_count_signs(weft_canvas_get_scene(canvas), WEFT_SIGN_RANK) == 2);
    g_assert_cmpuint(fixture->settings->filter.communicator, ==, WEFT_NONE);
    g_assert_cmpstr(gtk_window_get_title(window), ==, "Animation: #4: ranks 0, 1");

    weft_drive_point_at(GTK_WIDGET(canvas), 300, 5, "key space");
    WAIT_UNTIL(fixture->settings->playhead_s > 0.26);
    g_assert_cmpfloat(weft_session_get_settings(own)->playhead_s, ==,
                      fixture->settings->playhead_s);
    weft_test_do("xdotool key ctrl+w");
    WAIT_UNTIL(g_list_length(gtk_application_get_windows(application)) == 1);
}

static void
export_film(const char *name)
{
    weft_drive_keys("alt+1 ctrl+e");
    weft_drive_answer_dialog("Export", name);
}

static void
test_films(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *with_stand_in = g_strconcat(folder, "/stand-in:", path, NULL);

    /* This one never ends. */
    weft_test_do("mkdir stand-in only && printf '#!/bin/sh\\ncat > /dev/null; exec sleep 600' > "
                 "stand-in/ffmpeg && chmod +x stand-in/ffmpeg &&"
                 "ln -s $(for p in xdotool sh timeout; do command -v $p; done) only");
    g_setenv("PATH", with_stand_in, TRUE);
    export_film("long.mp4");
    weft_drive_click_label("Cancel");
    WAIT_UNTIL(weft_drive_find_label("The export was cancelled"));
    weft_test_do("test ! -e long.mp4 && test -z \"$(find . -name '.weft-*')\"");

    g_autofree char *without = g_strconcat(folder, "/only", NULL);
    g_setenv("PATH", without, TRUE);
    weft_drive_point_at(GTK_WIDGET(fixture->timeline), 5, 5, "");
    export_film("film.gif");
    weft_drive_click_label("Write Frames");
    WAIT_UNTIL(weft_drive_find_label("Exported to “film.frames”"));
    g_setenv("PATH", path, TRUE);
    weft_test_do("test -e film.frames/0300.png");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    application = weft_drive_start(8, SCRIPT);
    weft_drive_add("/playing/keys", test_keys);
    weft_drive_add("/playing/paces", test_paces);
    weft_drive_add("/playing/steps-and-history", test_steps_and_history);
    weft_drive_add("/playing/camera", test_camera);
    weft_drive_add("/playing/own-window", test_own_window);
    weft_drive_add("/playing/films", test_films);
    return weft_test_finish();
}
