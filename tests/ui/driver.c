#include "config.h"

#include "ui/driver.h"

#include "ui/application.h"
#include "ui/job.h"

#include <signal.h>
#include <sys/prctl.h>

enum {
    NAP_US = 5000,
    QUIET_US = 100000,
    MAX_SERVERS = 3,
};

static GtkApplication *application;

void
weft_drive_nap(void)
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

GtkWidget *
weft_drive_find_label(const char *text)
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

void
weft_drive_point_at(GtkWidget *widget, double x, double y, const char *then)
{
    GdkPoint point = to_screen(widget, x, y);

    weft_test_do("xdotool mousemove %d %d %s", point.x, point.y, then);
}

void
weft_drive_point_at_time(WeftFixture *fixture, double seconds, double y, const char *then)
{
    WeftTimeAxis axis = weft_canvas_get_axis(fixture->timeline);

    weft_drive_point_at(GTK_WIDGET(fixture->timeline), weft_time_axis_to_x(&axis, seconds), y,
                        then);
}

/* With no window manager, keys go to the window under the pointer. */
void
weft_drive_click_label(const char *text)
{
    WAIT_UNTIL(weft_drive_find_label(text));

    GtkWidget *label = weft_drive_find_label(text);
    weft_drive_point_at(label, 4, gtk_widget_get_allocated_height(label) / 2.0, "click 1");
    weft_drive_settle();
}

guint
weft_drive_count_pixels(GtkWidget *widget, WeftColour colour)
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
            count += (WeftColour)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == colour;
    }
    return count;
}

void
weft_drive_set_up_empty(WeftFixture *fixture, gconstpointer data)
{
    fixture->window = weft_window_new(application);
    fixture->session = weft_window_get_session(fixture->window);
    fixture->settings = weft_session_get_settings(fixture->session);
    fixture->timeline = weft_window_get_canvas(fixture->window, &weft_timeline_view);
    gtk_widget_show(GTK_WIDGET(fixture->window));
    WAIT_UNTIL(weft_drive_find_label("Open a Trace…"));
    weft_drive_point_at(GTK_WIDGET(fixture->window), 300, 20, "");
}

void
weft_drive_set_up(WeftFixture *fixture, gconstpointer data)
{
    weft_drive_set_up_empty(fixture, data);
    weft_window_open(fixture->window, "run");
    WAIT_UNTIL(weft_canvas_get_axis(fixture->timeline).area.width > 0);
    weft_drive_settle();
}

void
weft_drive_tear_down(WeftFixture *fixture, gconstpointer data)
{
    gtk_widget_destroy(GTK_WIDGET(fixture->window));
    weft_job_wait_for_all();
    gdk_display_sync(gdk_display_get_default());
}

/* The dialog reads its folder in the background, and ignores an Enter that comes too soon. */
void
weft_drive_answer_dialog(const char *title, const char *path)
{
    WAIT_UNTIL(weft_drive_find_label("Cancel"));

    GtkWidget *dialog = gtk_widget_get_toplevel(weft_drive_find_label("Cancel"));
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(dialog)), ==, title);
    g_object_add_weak_pointer(G_OBJECT(dialog), (gpointer *)&dialog);
    weft_drive_point_at(weft_drive_find_label("Cancel"), 4, 4, "");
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
end_with_parent(gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void
start_x_server(void)
{
    g_auto(GStrv) command =
        g_strsplit("Xvfb -displayfd 1 -screen 0 1366x768x24 -nolisten tcp -noreset", " ", -1);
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
        {"GDK_BACKEND", "x11"},
        {"GDK_SCALE", "1"},
        {"GSETTINGS_BACKEND", "memory"},
        {"GIO_USE_VFS", "local"},
        {"GIO_USE_VOLUME_MONITOR", "unix"},
        {"NO_AT_BRIDGE", "1"},
        {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
    };
    g_autofree char *here = g_get_current_dir();

    for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
    g_setenv("XDG_DATA_HOME", here, TRUE);
    g_setenv("XDG_CONFIG_HOME", here, TRUE);
    g_unsetenv("GTK_MODULES");
    g_unsetenv("GTK_THEME");
}

void
weft_drive_settle(void)
{
    gint64 busy = g_get_monotonic_time();

    gdk_display_sync(gdk_display_get_default());
    WAIT_UNTIL(g_get_monotonic_time() >
               (busy = weft_job_count() ? g_get_monotonic_time() : busy) + QUIET_US);
}

void
weft_drive_keys(const char *keys)
{
    weft_test_do("xdotool key %s", keys);
    weft_drive_settle();
}

void
weft_drive_click_text(WeftCanvas *canvas, const char *text)
{
    weft_drive_settle();

    const WeftPoint point = weft_test_find_text(weft_canvas_get_scene(canvas), text);
    weft_drive_point_at(GTK_WIDGET(canvas), point.x, point.y, "click 1");
    weft_drive_settle();
}

gboolean
weft_drive_shows(WeftCanvas *canvas, const char *text)
{
    const WeftScene *scene = weft_canvas_get_scene(canvas);

    for (guint i = 0; scene && i < scene->shapes->len; i++) {
        const WeftShape *shape = weft_scene_get_shape(scene, i);

        if (shape->kind == WEFT_SHAPE_TEXT && strstr(weft_scene_get_text(scene, shape), text))
            return TRUE;
    }
    return FALSE;
}

GtkApplication *
weft_drive_start(guint32 n_ranks, const char *script)
{
    isolate();
    start_x_server();
    /* The server of another test may have been giving up the same display. */
    for (guint tries = 1; !gtk_init_check(NULL, NULL); tries++) {
        g_assert_cmpuint(tries, <, MAX_SERVERS);
        start_x_server();
    }

    g_autofree char *folder = weft_script_write(n_ranks, script);
    g_assert_cmpint(rename(folder, "run"), ==, 0);
    application = weft_application_new(NULL);
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    return application;
}
