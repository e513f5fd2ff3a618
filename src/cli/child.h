/* Runs the user's command as the shell would have, and stays to see it end. */
#pragma once

#include "journal/pulse.h"

#include <glib.h>

typedef struct WeftChild WeftChild;
struct WeftChild {
    char **command;
    char **environment;
    double timeout_s;         /* 0 for none */
    const char *pulse_folder; /* The recording whose pulse to keep, or NULL. */
    guint64 hang_after_ns;    /* 0 if the ranks keep no watch. */
    const char *journals;     /* Where they say that they hang. */
    /* Called then, while they are all still there. It may be NULL. */
    void (*on_hang)(const WeftChild *child);
    gconstpointer data;
};

typedef struct {
    int status; /* As a shell gives it: 128 + the signal for one that was killed. */
    gboolean has_started;
    gboolean has_timed_out;
    gboolean has_hung; /* Then it has timed out too. */
    WeftPulse pulse;
} WeftEnding;

/* Signals that are sent to this process alone are passed on. At the timeout or a hang, the command
 * and all that it has started are ended. If it cannot be started, @error says why, and the status
 * is the shell's for that. */
WeftEnding weft_child_run(const WeftChild *child, GError **error);
