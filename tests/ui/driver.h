/* The real window on an X server of its own, of a laptop's size, driven by xdotool as a user would.
 * Warnings are fatal. */
#pragma once

#include "render/palette.h"
#include "support/scenes.h"
#include "ui/window.h"

#define PATIENCE_US ((gint64)30 * G_USEC_PER_SEC)

/* Runs the main loop until the condition holds, and fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
    for (gint64 deadline = g_get_monotonic_time() + PATIENCE_US; !(condition); weft_drive_nap())   \
    g_assert_cmpint(g_get_monotonic_time(), <, deadline)

typedef struct {
    WeftWindow *window;
    WeftSession *session;
    const WeftSettings *settings;
    WeftCanvas *timeline;
} WeftFixture;

/* The script becomes the trace "run". */
GtkApplication *weft_drive_start(guint32 n_ranks, const char *script);

void weft_drive_set_up_empty(WeftFixture *fixture, gconstpointer data);
void weft_drive_set_up(WeftFixture *fixture, gconstpointer data);
void weft_drive_tear_down(WeftFixture *fixture, gconstpointer data);

#define weft_drive_add(name, test)                                                                 \
    g_test_add(name, WeftFixture, NULL, weft_drive_set_up, test, weft_drive_tear_down)

void weft_drive_nap(void);

/* Until all events are taken and no job has run for a moment. */
void weft_drive_settle(void);

/* In any window, tooltips and dialogs included. */
GtkWidget *weft_drive_find_label(const char *text);
gboolean weft_drive_shows(WeftCanvas *canvas, const char *text);
guint weft_drive_count_pixels(GtkWidget *widget, WeftColour colour);

/* @then is more for xdotool to do. */
void weft_drive_point_at(GtkWidget *widget, double x, double y, const char *then);
void weft_drive_point_at_time(WeftFixture *fixture, double seconds, double y, const char *then);
void weft_drive_click_label(const char *text);
void weft_drive_click_text(WeftCanvas *canvas, const char *text);
void weft_drive_keys(const char *keys);
void weft_drive_answer_dialog(const char *title, const char *path);
