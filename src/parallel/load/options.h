/* The options of `weft load`. The command checks them before it starts the program for the right
 * MPI, which reads them again. */
#pragma once

#include <glib.h>

/* With --progress, rank 0 prints lines of this word, the seconds and the rounds so far. */
#define WEFT_LOAD_PROGRESS_WORD "weft-load-progress"
#define WEFT_LOAD_LEAST_INTENSITY 0.001

typedef enum {
    WEFT_LOAD_PING_PONG,
    WEFT_LOAD_RING,
    WEFT_LOAD_HALO,
    WEFT_LOAD_ALL_TO_ALL,
    WEFT_LOAD_ALLREDUCE,
    WEFT_LOAD_INCAST,
    WEFT_LOAD_RANDOM_PAIRS,
    WEFT_LOAD_COMPUTE,
    WEFT_LOAD_REPLAY,
    WEFT_N_LOAD_PATTERNS,
} WeftLoadPattern;

enum {
    WEFT_LOAD_N_OPTIONS = 10,
};

/* All zeros to begin with. */
typedef struct {
    /* As they were given. */
    char *pattern_text;
    char *size_text;
    char *compute_text;
    char *intensity_text;
    char *duration_text;
    char *seed_text;
    char *mpi;
    char *scratch;
    gboolean wants_json;
    gboolean tells_progress;
    /* Once they are checked. */
    WeftLoadPattern pattern;
    char *packed_run;
    guint64 size;
    double compute;
    double intensity;
    double duration; /* in seconds; 0 for no end */
    guint32 seed;
    GOptionEntry entries[WEFT_LOAD_N_OPTIONS + 1];
} WeftLoadOptions;

const GOptionEntry *weft_load_options_get_entries(WeftLoadOptions *options);
gboolean weft_load_options_check(WeftLoadOptions *options, GStrv operands, GError **error);
void weft_load_options_clear(WeftLoadOptions *options);

const char *weft_load_pattern_get_key(WeftLoadPattern pattern);

/* "0.3" or "30%" */
gboolean weft_load_parse_share(const char *option, const char *text, double least, double most,
                               double *share, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftLoadOptions, weft_load_options_clear)
