/* The what-if panel in the real window. The run has ten barriers of two levels, and takes 12 ms. */
#include "config.h"

#include "ui/driver.h"

#include "support/slow-run.h"

#include <math.h>

static void
find_canvas(GtkWidget *widget, gpointer found)
{
    if (WEFT_IS_CANVAS(widget))
        *(WeftCanvas **)found = WEFT_CANVAS(widget);
    else if (GTK_IS_CONTAINER(widget))
        gtk_container_foreach(GTK_CONTAINER(widget), find_canvas, found);
}

/* Returns the predicted timeline. */
static WeftCanvas *
open_panel(void)
{
    WeftCanvas *timeline = NULL;

    weft_drive_keys("ctrl+i");
    WAIT_UNTIL(weft_drive_find_label("Predicted below: 12.0 ms (±0.0%)"));
    for (GtkWidget *widget = weft_drive_find_label("Predicted below"); !timeline;
         widget = gtk_widget_get_parent(widget))
        find_canvas(widget, &timeline);
    weft_drive_settle();
    return timeline;
}

static void
test_sliders(WeftFixture *fixture, gconstpointer data)
{
    const WeftModel *recorded = weft_session_get_model(fixture->session);
    WeftCanvas *timeline = open_panel();
    WeftSession *predicted = weft_canvas_get_session(timeline);

    /* From 0 to 100 ns, and then three decades up. */
    weft_drive_keys("Right Right Right Right Right Right Right Right Right Right");
    WAIT_UNTIL(weft_drive_find_label("+100 µs") &&
               weft_drive_find_label("Predicted below: 14.0 ms (+16.7%). Recorded above: 12.0 ms"));
    g_assert_cmpint(weft_session_get_model(predicted)->duration, ==, 14000000);
    g_assert_true(weft_session_get_model(fixture->session) == recorded);
    WAIT_UNTIL(fabs(weft_canvas_get_axis(timeline).to_s - 0.014) < 1e-9 &&
               fabs(fixture->settings->to_s - 0.014) < 1e-9);

    /* Past the bandwidth, to twice the speed. */
    weft_drive_keys("Tab Tab Right Right Right Right");
    WAIT_UNTIL(weft_drive_find_label("Predicted below: 8.00 ms"));

    weft_drive_point_at(GTK_WIDGET(timeline), 400, 50, "keydown ctrl click 4 keyup ctrl");
    WAIT_UNTIL(fixture->settings->to_s - fixture->settings->from_s < 0.0119);
}

static void
test_closing(WeftFixture *fixture, gconstpointer data)
{
    open_panel();
    weft_drive_keys("End");
    WAIT_UNTIL(fixture->settings->to_s > 0.2);
    weft_drive_keys("ctrl+i");
    WAIT_UNTIL(fabs(fixture->settings->to_s - 0.012) < 1e-9);
    g_assert_null(weft_drive_find_label("Predicted below"));

    /* It starts afresh, and may be closed with its window while it works. */
    open_panel();
    weft_drive_keys("End");
}

static void
test_another_trace(WeftFixture *fixture, gconstpointer data)
{
    g_autofree char *path = weft_script_write(1, "0: 0 enter <b>&; 5000 leave <b>&");

    open_panel();
    weft_drive_keys("End");
    weft_window_open(fixture->window, path);
    WAIT_UNTIL(weft_drive_find_label("Predicted below: 5.00 µs"));
    weft_drive_click_label("Limits");
    WAIT_UNTIL(weft_drive_find_label("no messages or collectives"));
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);

    g_autofree char *script = weft_test_dup_slow_run(3, 1000, 400, 3000);
    weft_drive_start(3, script);
    weft_drive_add("/what-if/sliders", test_sliders);
    weft_drive_add("/what-if/closing", test_closing);
    weft_drive_add("/what-if/another-trace", test_another_trace);
    return weft_test_finish();
}
