/* Works through the real window's actions, and prints for each the longest that the main loop was
 * held, in milliseconds, until all its jobs were done.
 *
 *   actions TRACE */
#include "config.h"

#include "ui/application.h"
#include "ui/job.h"
#include "ui/window.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    QUIET_US = 300000,
    NAP_MS = 5,
};

/* "key=text" sets a field, and anything else is an action. */
static const char *const steps[] = {
    "session.zoom-in",
    "session.back",
    "colour=region",
    "colour=communicator",
    "colour=category",
    "group=node",
    "session.fold-all",
    "group=process",
    "group=communicator",
    "group=none",
    "session.expand-all",
    "session.expand-all",
    "pinned=3,5",
    "tag=1",
    "bytes=>20k",
    "ranks=0-31",
    "comm=0",
    "session.clear-filters",
    "search=isend",
    "win.next",
    "win.next",
    "session.follow-forward",
    "session.follow-forward",
    "session.follow-forward",
    "session.follow-backward",
    "session.zoom-selection",
    "session.zoom-all",
    "search=tag 2",
    "win.previous",
    "session.add-bookmark",
    "session.clear-selection",
    "win.panel(1)",
    "layout=traffic",
    "shade=wait",
    "win.panel(2)",
    "win.panel(3)",
    "measure=rate",
    "win.panel(4)",
    "profile=tree",
    "win.copy-table",
    "win.panel(5)",
    "selected-from=0.1",
    "selected-to=0.5",
    "win.panel(0)",
    "session.play",
    "session.play",
    "session.next-event",
    "session.previous-event",
    "session.pace",
    "session.play-backwards",
    "session.play",
    "win.show-sidebar",
    "win.show-panels",
};

static gint64 woken_us;
static gint64 longest_us;

static void
note_work(void)
{
    longest_us = MAX(longest_us, g_get_monotonic_time() - woken_us);
}

/* All time outside this is time in which the loop is held. */
static int
poll_and_measure(GPollFD *descriptors, guint count, int timeout_ms)
{
    note_work();

    const int result =
        g_poll(descriptors, count, timeout_ms < 0 ? NAP_MS : MIN(timeout_ms, NAP_MS));
    woken_us = g_get_monotonic_time();
    return result;
}

static void
settle(WeftSession *session)
{
    for (gint64 busy = g_get_monotonic_time(); g_get_monotonic_time() < busy + QUIET_US;) {
        g_main_context_iteration(NULL, TRUE);
        if (!weft_session_get_model(session) ||
            (weft_job_count() > 0 && weft_session_get_direction(session) == 0))
            busy = g_get_monotonic_time();
    }
}

static void
take_step(WeftWindow *window, const char *step)
{
    g_auto(GStrv) parts = g_strsplit(step, strchr(step, '=') ? "=" : ".", 2);
    g_autoptr(GVariant) target = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *name = NULL;

    if (strchr(step, '='))
        weft_session_set_field(weft_window_get_session(window), parts[0], parts[0], parts[1],
                               &error);
    else if (g_action_parse_detailed_name(parts[1], &name, &target, &error))
        g_action_group_activate_action(gtk_widget_get_action_group(GTK_WIDGET(window), parts[0]),
                                       name, target);
    if (error)
        g_error("%s", error->message);
}

int
main(int argc, char **argv)
{
    if (argc != 2 || !gtk_init_check(NULL, NULL)) {
        fputs("usage: actions TRACE, on a display\n", stderr);
        return EXIT_FAILURE;
    }

    g_autoptr(GtkApplication) application = weft_application_new(NULL);
    g_application_register(G_APPLICATION(application), NULL, NULL);

    WeftWindow *window = weft_window_new(application);
    gtk_widget_show(GTK_WIDGET(window));
    for (const gint64 until = g_get_monotonic_time() + QUIET_US; g_get_monotonic_time() < until;)
        g_main_context_iteration(NULL, FALSE);

    g_main_context_set_poll_func(NULL, poll_and_measure);
    for (guint i = 0; i <= G_N_ELEMENTS(steps); i++) {
        woken_us = g_get_monotonic_time();
        longest_us = 0;
        if (i == 0)
            weft_window_open(window, argv[1]);
        else
            take_step(window, steps[i - 1]);
        settle(weft_window_get_session(window));
        printf("%.1f ", (double)longest_us / 1000);
        g_debug("%5.1f ms: %s", (double)longest_us / 1000, i ? steps[i - 1] : "open");
    }
    putchar('\n');
    gtk_widget_destroy(GTK_WIDGET(window));
    weft_job_wait_for_all();
    return EXIT_SUCCESS;
}
