/* Turns a trace into one packed file. */
#pragma once

#include "trace/archive.h"
#include "trace/progress.h"

typedef struct {
    gboolean is_exact;
    /* The archive's event files are the pieces of a recording that was packed as it ran. */
    gboolean has_pieces;
    WeftProgress *progress; /* or NULL */

    /* What came of it. */
    GPtrArray *notes; /* Sentences about what was not kept are added here. */
    guint64 n_events;
    guint64 n_bytes;
} WeftPacking;

/* The file appears whole or not at all. */
gboolean weft_packing_run(WeftPacking *packing, const WeftArchive *archive, const char *path,
                          GError **error);
