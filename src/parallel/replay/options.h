/* The options of `weft replay`. The command checks them before it starts the program for the right
 * MPI, which reads them again. */
#pragma once

#include <glib.h>

enum {
    WEFT_REPLAY_N_OPTIONS = 8,
};

/* All zeros to begin with. */
typedef struct {
    /* As they were given. */
    char *compute_text;
    char *only_text;
    char *timeout_text;
    char *mpi;
    char *scratch;
    gboolean keeps_files;
    gboolean buffers_sends;
    gboolean wants_json;
    /* Once they are checked. */
    double compute;
    gboolean is_only_io;
    double timeout; /* in seconds; negative for the default */
    GOptionEntry entries[WEFT_REPLAY_N_OPTIONS + 1];
} WeftReplayOptions;

const GOptionEntry *weft_replay_options_get_entries(WeftReplayOptions *options);
gboolean weft_replay_options_check(WeftReplayOptions *options, GError **error);
void weft_replay_options_clear(WeftReplayOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftReplayOptions, weft_replay_options_clear)
