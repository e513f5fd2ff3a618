/* What makes a command load the recorder, on every host that it reaches. */
#pragma once

#include <glib.h>

#define WEFT_RECORDER_LIBRARY "libweft-recorder.so"

typedef struct {
    const char *library;
    const char *journals;
    const char *owner;
    const char *collector; /* As the recorder reads it, or NULL. */
    guint64 max_size;      /* or 0 */
    gboolean is_rank;      /* The launcher has done its work already. */
    const char *counters;  /* These four may be NULL. */
    const char *functions;
    const char *scratch;
    const char *excluded;
    guint64 keep_last; /* These five may be 0. */
    guint64 start_after_ns;
    guint64 duration_ns;
    guint64 hang_after_ns;
    guint64 sample_period_ns;
    gboolean keeps_tiny;
    gboolean skips_openmp;
    const char *packing; /* As the recorder reads it, or NULL. */
    gboolean is_slowed;
    guint64 latency_ns;
    guint64 bandwidth; /* or 0 */
    gboolean is_timed;
} WeftPreload;

/* From the values of --add-latency and --limit-bandwidth, each of which may be NULL. */
gboolean weft_preload_parse_network(WeftPreload *preload, const char *latency,
                                    const char *bandwidth, GError **error);

/* This process's environment, with the recorder added to what the user preloads already. Arguments
 * of @command that set LD_PRELOAD get it too. */
GStrv weft_preload_dup_environment(const WeftPreload *preload, GStrv command, GError **error);
