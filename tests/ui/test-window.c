/* The window as a program: opening, playing, exporting, and what it keeps. */
#include "config.h"

#include "ui/driver.h"

#include "ui/job.h"

#include <malloc.h>
#include <math.h>

/* GCC has the function, but not its header. */
size_t __sanitizer_get_current_allocated_bytes(void);

#define SCRIPT                                                                                     \
    "0: 0 enter main; 500000000 enter MPI_Wait; 900000000 leave MPI_Wait; 1000000000 leave main\n" \
    "1: 0 enter <b>&; 1000000000 leave <b>&"

static GtkApplication *application;

static void
test_zoom_and_pan(WeftFixture *fixture, gconstpointer data)
{
    const WeftSettings *settings = fixture->settings;

    weft_drive_point_at_time(fixture, 0.25, 200,
                             "keydown ctrl click --repeat 53 --delay 2 4 keyup ctrl");
    WAIT_UNTIL(settings->to_s - settings->from_s < 2e-8);
    g_assert_cmpfloat(fabs(settings->from_s - 0.25), <, 0.002);

    weft_session_set_range(fixture->session, 0.4, 0.6);
    weft_drive_point_at_time(fixture, 0.55, 200, "keydown shift mousedown 1");
    weft_drive_point_at_time(fixture, 0.45, 200, "mouseup 1 keyup shift");
    WAIT_UNTIL(fabs(settings->from_s - 0.5) < 0.001);

    weft_test_do("xdotool key 0");
    WAIT_UNTIL(settings->from_s == 0 && settings->to_s == 1);
}

static void
test_playhead_colours_the_ring(WeftFixture *fixture, gconstpointer data)
{
    const WeftColour waiting =
        weft_palette_for_style(WEFT_STYLE_LIGHT, NULL).inks[WEFT_CATEGORY_WAITING];
    GtkWidget *animation =
        GTK_WIDGET(weft_window_get_canvas(fixture->window, &weft_animation_view));

    WAIT_UNTIL(weft_drive_count_pixels(GTK_WIDGET(fixture->timeline), waiting) > 5000);
    g_assert_cmpuint(weft_drive_count_pixels(animation, waiting), <, 200);
    weft_drive_point_at_time(fixture, 0.1, 10, "mousedown 1");
    weft_drive_point_at_time(fixture, 0.7, 100, "mouseup 1");
    WAIT_UNTIL(fabs(fixture->settings->playhead_s - 0.7) < 0.002);
    WAIT_UNTIL(weft_drive_count_pixels(animation, waiting) > 300);
}

static void
test_tooltip(WeftFixture *fixture, gconstpointer data)
{
    double y = weft_canvas_get_axis(fixture->timeline).area.y;

    for (;; y++) {
        g_autofree char *text = weft_canvas_dup_description(fixture->timeline, (WeftPoint){400, y});

        g_assert_cmpfloat(y, <, gtk_widget_get_allocated_height(GTK_WIDGET(fixture->timeline)));
        if (text && strstr(text, "rank 1"))
            break;
    }
    /* A hand is never quite still. */
    for (int nudge = 0; !weft_drive_find_label("<b>&\nComputing, on rank 1"); nudge++) {
        gint64 until = g_get_monotonic_time() + G_USEC_PER_SEC;

        g_assert_cmpint(nudge, <, 30);
        weft_drive_point_at(GTK_WIDGET(fixture->timeline), 400 + nudge, y + 4, "");
        WAIT_UNTIL(weft_drive_find_label("<b>&") || g_get_monotonic_time() > until);
    }
}

static void
test_export(WeftFixture *fixture, gconstpointer data)
{
    int width = 0;

    weft_drive_click_label("Export");
    weft_drive_answer_dialog("Export", "view.png");
    WAIT_UNTIL(gdk_pixbuf_get_file_info("view.png", &width, NULL));
    g_assert_cmpint(width, ==, gtk_widget_get_allocated_width(GTK_WIDGET(fixture->timeline)));

    weft_drive_click_label("Export");
    WAIT_UNTIL(weft_drive_find_label("Cancel"));

    GtkWidget *dialog = gtk_widget_get_toplevel(weft_drive_find_label("Cancel"));
    GtkWidget *format = gtk_label_get_mnemonic_widget(GTK_LABEL(weft_drive_find_label("Format")));
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), "film.WEBM");
    g_assert_cmpstr(gtk_combo_box_get_active_id(GTK_COMBO_BOX(format)), ==, ".webm");
    weft_drive_answer_dialog("Export", "view.jpg");
    WAIT_UNTIL(weft_drive_find_label("view.jpg” must end in one of .png"));
}

static void
test_open_and_fail(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *anchor = g_build_filename(here, "run", "traces.otf2", NULL);

    weft_window_open(fixture->window, "<i>nowhere");
    WAIT_UNTIL(weft_drive_find_label("Cannot open “<i>nowhere”: No such file or directory."));
    weft_drive_click_label("Open Another…");
    weft_drive_answer_dialog("Open a Trace", anchor);
    WAIT_UNTIL(weft_session_get_model(fixture->session));

    /* The trace that is open stays. */
    weft_window_open(fixture->window, "run/traces/0.evt/x");
    WAIT_UNTIL(weft_drive_find_label("Not a directory"));
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(fixture->timeline)));
}

static gsize
measure_heap(void)
{
#ifdef __SANITIZE_ADDRESS__
    return __sanitizer_get_current_allocated_bytes();
#else
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
}

static guint
count_lines(const char *command)
{
    g_autofree char *count = weft_test_dup_output("cd /proc/%d && %s | wc -l", getpid(), command);

    return (guint)g_ascii_strtoull(count, NULL, 10);
}

static void
open_in_turn(WeftFixture *fixture, guint count)
{
    static const char *const names[] = {"plain", "indexed", "packed", "run"};

    for (guint i = 0; i < count; i++) {
        const char *name = names[i % G_N_ELEMENTS(names)];
        const WeftModel *model;

        weft_window_open(fixture->window, name);
        WAIT_UNTIL((model = weft_session_get_model(fixture->session)) &&
                   g_str_equal(weft_model_get_name(model, model->title), name) &&
                   weft_job_count() == 0);
    }
    weft_drive_settle();
}

/* A leak grows in every batch. The fonts and texts that each thread caches do only at first, though
 * for longer on a busy machine, which makes more threads. */
static void
test_no_growth(WeftFixture *fixture, gconstpointer data)
{
    enum {
        LEAST_BATCHES = 5,
        MOST_BATCHES = 40,
        BATCH = 20,
        MOST_BYTES_EACH = 500,
    };
    gboolean has_rested = FALSE;

    weft_test_do("generate plain 8 20000 && cp -R plain indexed && weft index indexed && "
                 "weft pack plain -o packed");
    open_in_turn(fixture, 2 * BATCH);

    const guint n_descriptors = count_lines("ls fd");
    const guint n_mappings = count_lines("grep weft-test maps");
    for (guint i = 0; i < (has_rested ? LEAST_BATCHES : MOST_BATCHES); i++) {
        const gsize heap = measure_heap();

        open_in_turn(fixture, BATCH);
        g_test_message("The heap grew by %ld bytes.", (long)(measure_heap() - heap));
        has_rested |= measure_heap() <= heap + (gsize)BATCH * MOST_BYTES_EACH;
    }
    g_assert_true(has_rested);
    g_assert_cmpuint(count_lines("ls fd"), <=, n_descriptors);
    g_assert_cmpuint(count_lines("grep weft-test maps"), <=, n_mappings);
}

static void
test_cancel(WeftFixture *fixture, gconstpointer data)
{
    gint64 until = g_get_monotonic_time() + G_USEC_PER_SEC / 2;

    weft_window_open(fixture->window, "run");
    g_action_group_activate_action(G_ACTION_GROUP(fixture->window), "cancel", NULL);
    WAIT_UNTIL(g_get_monotonic_time() > until);
    g_assert_null(weft_session_get_model(fixture->session));
    g_assert_nonnull(weft_drive_find_label("Open a Trace…"));
}

static void
test_command(void)
{
    weft_test_do("weft run & xdotool search --sync --onlyvisible --name '^run$' mousemove --window "
                 "%%1 300 300 && sleep 0.5 && xdotool key ctrl+q && wait $!");
}

static void
test_recent_and_second_window(WeftFixture *fixture, gconstpointer data)
{
    g_action_group_activate_action(G_ACTION_GROUP(fixture->window), "open-path",
                                   g_variant_new_bytestring("run"));
    g_assert_cmpuint(g_list_length(gtk_application_get_windows(application)), ==, 2);
    for (GList *window = gtk_application_get_windows(application); window; window = window->next) {
        if (window->data != fixture->window) {
            gtk_widget_destroy(window->data);
            break;
        }
    }
    gtk_widget_hide(GTK_WIDGET(fixture->window));

    WeftWindow *empty = weft_window_new(application);
    gtk_widget_show(GTK_WIDGET(empty));
    weft_drive_settle();
    weft_drive_click_label("run: 2 ranks, 1.00 s");
    WAIT_UNTIL(weft_session_get_model(weft_window_get_session(empty)));
    gtk_widget_destroy(GTK_WIDGET(empty));
}

static void
test_dark_and_large(WeftFixture *fixture, gconstpointer data)
{
    const WeftColour dark =
        weft_palette_for_style(WEFT_STYLE_DARK, NULL).inks[WEFT_CATEGORY_COMPUTE];

    g_action_group_activate_action(G_ACTION_GROUP(application), "theme",
                                   g_variant_new_string("dark"));
    WAIT_UNTIL(weft_drive_count_pixels(GTK_WIDGET(fixture->timeline), dark) > 5000);
    weft_drive_keys("F5");
    WAIT_UNTIL(fabs(weft_canvas_get_scene(fixture->timeline)->width * 1.5 -
                    gtk_widget_get_allocated_width(GTK_WIDGET(fixture->timeline))) < 1);
    weft_drive_keys("F5");
    g_action_group_activate_action(G_ACTION_GROUP(application), "theme",
                                   g_variant_new_string("system"));
}

static void
check_name(GtkWidget *widget, gpointer count)
{
    if ((GTK_IS_BUTTON(widget) || GTK_IS_ENTRY(widget) || GTK_IS_COMBO_BOX(widget) ||
         WEFT_IS_CANVAS(widget))) {
        g_autoptr(GList) labels = gtk_widget_list_mnemonic_labels(widget);
        const char *name = atk_object_get_name(gtk_widget_get_accessible(widget));

        if (!labels && (!name || !*name) && gtk_widget_get_visible(widget))
            g_error("a %s in a %s has no name", G_OBJECT_TYPE_NAME(widget),
                    G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
        ++*(guint *)count;
    } else if (GTK_IS_CONTAINER(widget)) {
        gtk_container_forall(GTK_CONTAINER(widget), check_name, count);
    }
}

static void
test_accessible_and_small(WeftFixture *fixture, gconstpointer data)
{
    GtkRequisition least;
    guint count = 0;

    weft_drive_keys("Return m");
    weft_drive_settle();
    weft_drive_keys("Return");
    check_name(GTK_WIDGET(fixture->window), &count);
    g_assert_cmpuint(count, >, 30);
    gtk_widget_get_preferred_size(GTK_WIDGET(fixture->window), &least, NULL);
    g_assert_true(least.width <= 1100 && least.height <= 600);

    weft_drive_keys("question");
    WAIT_UNTIL(weft_drive_find_label("Zoom to the selection"));
}

/* Without a session bus, as over ssh. */
static void
test_layout_is_kept(void)
{
    g_autofree char *kept = weft_test_dup_output(
        "unset DBUS_SESSION_BUS_ADDRESS GSETTINGS_BACKEND; export G_DEBUG=fatal-criticals; for "
        "keys in 'F9 alt+5' 0; do "
        "weft run & xdotool search --sync --onlyvisible --name '^run$' mousemove --window %%1 300 "
        "300 && sleep 1 && "
        "xdotool key $keys ctrl+q && wait $! || exit; done; cat weft/settings.ini");

    weft_assert_contains(kept, "show-sidebar=false");
    weft_assert_contains(kept, "panel='");
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    application = weft_drive_start(2, SCRIPT);
    weft_drive_add("/window/zoom-and-pan", test_zoom_and_pan);
    weft_drive_add("/window/playhead-colours-the-ring", test_playhead_colours_the_ring);
    weft_drive_add("/window/tooltip", test_tooltip);
    weft_drive_add("/window/export", test_export);
    weft_drive_add("/window/recent-and-second-window", test_recent_and_second_window);
    weft_drive_add("/window/dark-and-large", test_dark_and_large);
    weft_drive_add("/window/accessible-and-small", test_accessible_and_small);
    g_test_add("/window/open-and-fail", WeftFixture, NULL, weft_drive_set_up_empty,
               test_open_and_fail, weft_drive_tear_down);
    weft_drive_add("/window/no-growth", test_no_growth);
    g_test_add("/window/cancel", WeftFixture, NULL, weft_drive_set_up_empty, test_cancel,
               weft_drive_tear_down);
    g_test_add_func("/window/command", test_command);
    g_test_add_func("/window/layout-is-kept", test_layout_is_kept);
    return weft_test_finish();
}
