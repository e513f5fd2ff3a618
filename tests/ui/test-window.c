/* The real window on an X server of its own, driven by xdotool as a user would. */
#include "config.h"

#include "render/palette.h"
#include "support/script.h"
#include "ui/application.h"
#include "ui/window.h"

#include <math.h>
#include <signal.h>
#include <sys/prctl.h>

#define SCRIPT                                                                                     \
    "0: 0 enter main; 500000000 enter MPI_Wait; 900000000 leave MPI_Wait; 1000000000 leave main\n" \
    "1: 0 enter <b>&; 1000000000 leave <b>&"

enum {
    PATIENCE_US = 30 * G_USEC_PER_SEC,
    NAP_US = 5000,
};

/* Runs the main loop until the condition holds, and fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
    for (gint64 deadline = g_get_monotonic_time() + PATIENCE_US; !(condition); nap())              \
    g_assert_cmpint(g_get_monotonic_time(), <, deadline)

static GtkApplication *application;

typedef struct {
    WeftWindow *window;
    WeftSession *session;
    const WeftSettings *settings;
    WeftCanvas *timeline;
} Fixture;

static void
nap(void)
{
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(NAP_US);
}

typedef struct {
    const char *text;
    GtkWidget *found;
} Search;

static void
search_label(GtkWidget *widget, gpointer data)
{
    Search *search = data;

    if (GTK_IS_LABEL(widget) && gtk_widget_get_mapped(widget) &&
        strstr(gtk_label_get_text(GTK_LABEL(widget)), search->text) &&
        gtk_widget_get_allocated_width(widget) > 1)
        search->found = widget;
    if (GTK_IS_CONTAINER(widget))
        gtk_container_forall(GTK_CONTAINER(widget), search_label, search);
}

/* In any window, tooltips and dialogs included. */
static GtkWidget *
find_label(const char *text)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    Search search = {text, NULL};

    g_list_foreach(windows, (GFunc)(GCallback)search_label, &search);
    return search.found;
}

static GdkPoint
to_screen(GtkWidget *widget, double x, double y)
{
    GtkWidget *top = gtk_widget_get_toplevel(widget);
    GdkPoint point;

    gtk_widget_translate_coordinates(widget, top, (int)x, (int)y, &point.x, &point.y);
    gdk_window_get_root_coords(gtk_widget_get_window(top), point.x, point.y, &point.x, &point.y);
    return point;
}

static void
point_at(GtkWidget *widget, double x, double y, const char *then)
{
    GdkPoint point = to_screen(widget, x, y);

    weft_test_do("xdotool mousemove %d %d %s", point.x, point.y, then);
}

static void
point_at_time(Fixture *fixture, double seconds, double y, const char *then)
{
    WeftTimeAxis axis = weft_canvas_get_axis(fixture->timeline);

    point_at(GTK_WIDGET(fixture->timeline), weft_time_axis_to_x(&axis, seconds), y, then);
}

/* With no window manager, keys go to the window under the pointer. */
static void
click_label(const char *text)
{
    WAIT_UNTIL(find_label(text));
    point_at(find_label(text), 4, 4, "click 1");
}

static guint
count_pixels(GtkWidget *widget, WeftCategory category)
{
    GdkPoint corner = to_screen(widget, 0, 0);
    g_autoptr(GdkPixbuf) shot = gdk_pixbuf_get_from_window(
        gdk_get_default_root_window(), corner.x, corner.y, gtk_widget_get_allocated_width(widget),
        gtk_widget_get_allocated_height(widget));
    guint count = 0;

    for (int y = 0; y < gdk_pixbuf_get_height(shot); y++) {
        const guint8 *pixel =
            gdk_pixbuf_read_pixels(shot) + (gsize)y * (gsize)gdk_pixbuf_get_rowstride(shot);

        for (int x = 0; x < gdk_pixbuf_get_width(shot);
             x++, pixel += gdk_pixbuf_get_n_channels(shot))
            count += (WeftColour)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]) ==
                     weft_light_palette.inks[category];
    }
    return count;
}

static void
set_up_empty(Fixture *fixture, gconstpointer data)
{
    fixture->window = weft_window_new(application);
    fixture->session = weft_window_get_session(fixture->window);
    fixture->settings = weft_session_get_settings(fixture->session);
    fixture->timeline = weft_window_get_canvas(fixture->window, &weft_timeline_view);
    gtk_widget_show(GTK_WIDGET(fixture->window));
    WAIT_UNTIL(find_label("Open a Trace…"));
    point_at(GTK_WIDGET(fixture->window), 300, 20, "");
}

static void
set_up(Fixture *fixture, gconstpointer data)
{
    set_up_empty(fixture, data);
    weft_window_open(fixture->window, "run");
    WAIT_UNTIL(weft_canvas_get_axis(fixture->timeline).area.width > 0);
}

static void
tear_down(Fixture *fixture, gconstpointer data)
{
    gtk_widget_destroy(GTK_WIDGET(fixture->window));
    gdk_display_sync(gdk_display_get_default());
}

static void
test_space_plays(Fixture *fixture, gconstpointer data)
{
    g_assert_false(weft_session_is_playing(fixture->session));
    g_assert_nonnull(find_label("2 ranks, 1.00 s"));
    weft_test_do("xdotool key space");
    WAIT_UNTIL(fixture->settings->playhead_s > 0.01);
    weft_test_do("xdotool key space");
    WAIT_UNTIL(!weft_session_is_playing(fixture->session));

    /* The pace, without the wall clock: half the range in ten seconds, and a pause at its end. */
    weft_session_set_range(fixture->session, 0.2, 0.4);
    weft_session_set_playhead(fixture->session, 0.9);
    weft_session_set_playing(fixture->session, TRUE);
    weft_session_advance(fixture->session, 10);
    g_assert_cmpfloat(fabs(fixture->settings->playhead_s - 0.3), <, 1e-9);
    weft_session_advance(fixture->session, 11);
    g_assert_cmpfloat(fabs(fixture->settings->playhead_s - 0.4), <, 1e-9);
    g_assert_false(weft_session_is_playing(fixture->session));
}

static void
test_zoom_and_pan(Fixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;

    point_at_time(fixture, 0.25, 200, "click --repeat 53 --delay 2 4");
    WAIT_UNTIL(settings->to_s - settings->from_s < 2e-8);
    g_assert_cmpfloat(fabs(settings->from_s - 0.25), <, 0.002);

    weft_session_set_range(fixture->session, 0.4, 0.6);
    point_at_time(fixture, 0.55, 200, "mousedown 1");
    point_at_time(fixture, 0.45, 200, "mouseup 1");
    WAIT_UNTIL(fabs(settings->from_s - 0.5) < 0.001);

    weft_test_do("xdotool key 0");
    WAIT_UNTIL(settings->from_s == 0 && settings->to_s == 1);
}

static void
test_playhead_colours_the_ring(Fixture *fixture, gconstpointer data)
{
    GtkWidget *animation =
        GTK_WIDGET(weft_window_get_canvas(fixture->window, &weft_animation_view));

    WAIT_UNTIL(count_pixels(GTK_WIDGET(fixture->timeline), WEFT_CATEGORY_WAITING) > 5000);
    g_assert_cmpuint(count_pixels(animation, WEFT_CATEGORY_WAITING), <, 200);
    point_at_time(fixture, 0.1, 10, "mousedown 1");
    point_at_time(fixture, 0.7, 100, "mouseup 1");
    WAIT_UNTIL(fabs(fixture->settings->playhead_s - 0.7) < 0.002);
    WAIT_UNTIL(count_pixels(animation, WEFT_CATEGORY_WAITING) > 600);
}

static void
test_tooltip(Fixture *fixture, gconstpointer data)
{
    double y = weft_canvas_get_axis(fixture->timeline).area.y;

    for (;; y++) {
        g_autofree char *text = weft_canvas_dup_description(fixture->timeline, (WeftPoint){400, y});

        g_assert_cmpfloat(y, <, gtk_widget_get_allocated_height(GTK_WIDGET(fixture->timeline)));
        if (text && strstr(text, "rank 1"))
            break;
    }
    /* A hand is never quite still. */
    for (int nudge = 0; !find_label("<b>&\nComputing, on rank 1"); nudge++) {
        gint64 until = g_get_monotonic_time() + G_USEC_PER_SEC;

        g_assert_cmpint(nudge, <, 30);
        point_at(GTK_WIDGET(fixture->timeline), 400 + nudge, y + 4, "");
        WAIT_UNTIL(find_label("<b>&") || g_get_monotonic_time() > until);
    }
}

/* The dialog reads its folder in the background, and ignores an Enter that comes too soon. */
static void
answer_dialog(const char *title, const char *path)
{
    WAIT_UNTIL(find_label("Cancel"));

    GtkWidget *dialog = gtk_widget_get_toplevel(find_label("Cancel"));
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(dialog)), ==, title);
    g_object_add_weak_pointer(G_OBJECT(dialog), (gpointer *)&dialog);
    point_at(find_label("Cancel"), 4, 4, "");
    if (gtk_file_chooser_get_action(GTK_FILE_CHOOSER(dialog)) == GTK_FILE_CHOOSER_ACTION_SAVE)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), path);
    else
        gtk_file_chooser_set_filename(GTK_FILE_CHOOSER(dialog), path);

    for (guint tries = 0; dialog && gtk_widget_get_visible(dialog); tries++) {
        g_autofree char *chosen = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
        gint64 until = g_get_monotonic_time() + G_USEC_PER_SEC / 2;

        g_assert_cmpuint(tries, <, 60);
        if (chosen && g_str_has_suffix(chosen, path))
            gtk_dialog_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
        WAIT_UNTIL(!dialog || g_get_monotonic_time() > until);
    }
    if (dialog)
        g_object_remove_weak_pointer(G_OBJECT(dialog), (gpointer *)&dialog);
}

static void
test_export(Fixture *fixture, gconstpointer data)
{
    int width = 0;

    click_label("Export");
    answer_dialog("Export a Picture", "view.png");
    g_assert_nonnull(gdk_pixbuf_get_file_info("view.png", &width, NULL));
    g_assert_cmpint(width, ==, gtk_widget_get_allocated_width(GTK_WIDGET(fixture->timeline)));

    click_label("Export");
    answer_dialog("Export a Picture", "view.gif");
    WAIT_UNTIL(find_label("view.gif” must end in .png, .svg or .pdf"));
}

static void
test_open_and_fail(Fixture *fixture, gconstpointer data)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *anchor = g_build_filename(here, "run", "traces.otf2", NULL);

    weft_window_open(fixture->window, "<i>nowhere");
    WAIT_UNTIL(find_label("Cannot open “<i>nowhere”: No such file or directory."));
    click_label("Open Another…");
    answer_dialog("Open a Trace", anchor);
    WAIT_UNTIL(weft_session_get_model(fixture->session));

    /* The trace that is open stays. */
    weft_window_open(fixture->window, "run/traces/0.evt/x");
    WAIT_UNTIL(find_label("Not a directory"));
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(fixture->timeline)));
}

static void
test_cancel(Fixture *fixture, gconstpointer data)
{
    gint64 until = g_get_monotonic_time() + G_USEC_PER_SEC / 2;

    weft_window_open(fixture->window, "run");
    g_action_group_activate_action(G_ACTION_GROUP(fixture->window), "cancel", NULL);
    WAIT_UNTIL(g_get_monotonic_time() > until);
    g_assert_null(weft_session_get_model(fixture->session));
    g_assert_nonnull(find_label("Open a Trace…"));
}

static void
test_command(void)
{
    weft_test_do("weft run & xdotool search --sync --onlyvisible --name '^run$' mousemove --window "
                 "%%1 300 300 && sleep 0.5 && xdotool key ctrl+q && wait $!");
}

static void
end_with_parent(gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void
start_x_server(void)
{
    g_auto(GStrv) command =
        g_strsplit("Xvfb -displayfd 1 -screen 0 1400x900x24 -nolisten tcp", " ", -1);
    g_autoptr(GError) error = NULL;
    g_autofree char *number = NULL;
    int output;

    g_spawn_async_with_pipes(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                             end_with_parent, NULL, NULL, NULL, &output, NULL, &error);
    g_assert_no_error(error);

    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(output);
    g_assert_cmpint(g_io_channel_read_line(channel, &number, NULL, NULL, NULL), ==,
                    G_IO_STATUS_NORMAL);

    g_autofree char *display = g_strconcat(":", g_strchomp(number), NULL);
    g_setenv("DISPLAY", display, TRUE);
}

/* Nothing of the user's desktop may be read or changed. */
static void
isolate(void)
{
    static const char *const settings[][2] = {
        {"GDK_BACKEND", "x11"},   {"GDK_SCALE", "1"},
        {"GTK_THEME", "Adwaita"}, {"GSETTINGS_BACKEND", "memory"},
        {"GIO_USE_VFS", "local"}, {"GIO_USE_VOLUME_MONITOR", "unix"},
        {"NO_AT_BRIDGE", "1"},    {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
    };
    g_autofree char *here = g_get_current_dir();

    for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
    g_setenv("XDG_DATA_HOME", here, TRUE);
    g_setenv("XDG_CONFIG_HOME", here, TRUE);
    g_unsetenv("GTK_MODULES");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    isolate();
    start_x_server();

    g_autofree char *folder = weft_script_write(2, SCRIPT);
    g_assert_cmpint(rename(folder, "run"), ==, 0);
    application = weft_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));

    g_test_add("/window/space-plays", Fixture, NULL, set_up, test_space_plays, tear_down);
    g_test_add("/window/zoom-and-pan", Fixture, NULL, set_up, test_zoom_and_pan, tear_down);
    g_test_add("/window/playhead-colours-the-ring", Fixture, NULL, set_up,
               test_playhead_colours_the_ring, tear_down);
    g_test_add("/window/tooltip", Fixture, NULL, set_up, test_tooltip, tear_down);
    g_test_add("/window/export", Fixture, NULL, set_up, test_export, tear_down);
    g_test_add("/window/open-and-fail", Fixture, NULL, set_up_empty, test_open_and_fail, tear_down);
    g_test_add("/window/cancel", Fixture, NULL, set_up_empty, test_cancel, tear_down);
    g_test_add_func("/window/command", test_command);
    return weft_test_finish();
}
