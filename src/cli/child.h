/* Runs the user's command as the shell would have, and stays to see it end. */
#pragma once

#include <glib.h>

typedef struct {
    int status; /* As a shell gives it: 128 + the signal for one that was killed. */
    int signal; /* or 0 */
} WeftEnding;

/* Signals that are sent to this process alone are passed on. If the command cannot be started,
 * @error says why, and the status is the shell's for that. */
WeftEnding weft_child_run(char **command, char **environment, GError **error);
