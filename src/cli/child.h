/* Runs the user's command as the shell would have, and stays to see it end. */
#pragma once

#include "journal/pulse.h"

#include <glib.h>

typedef struct {
    char **command;
    char **environment;
    double timeout_s;         /* 0 for none */
    const char *pulse_folder; /* The recording whose pulse to keep, or NULL. */
} WeftChild;

typedef struct {
    int status; /* As a shell gives it: 128 + the signal for one that was killed. */
    gboolean has_started;
    gboolean has_timed_out;
    WeftPulse pulse;
} WeftEnding;

/* Signals that are sent to this process alone are passed on. At the timeout, the command and all
 * that it has started are ended. If it cannot be started, @error says why, and the status is the
 * shell's for that. */
WeftEnding weft_child_run(const WeftChild *child, GError **error);
