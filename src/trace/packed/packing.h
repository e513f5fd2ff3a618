/* Turns a trace into one packed file. */
#pragma once

#include "pack/body-writer.h"
#include "trace/archive.h"
#include "trace/progress.h"

typedef struct {
    gboolean is_exact;
    /* Of WeftFoldedLocation, in place of the archive's events; or NULL. A location that is not
     * among them has none. */
    const GArray *folded;
    WeftProgress *progress; /* or NULL */

    /* What came of it. */
    GPtrArray *notes; /* Sentences about what was not kept are added here. */
    guint64 n_events;
    guint64 n_bytes;
} WeftPacking;

/* The file appears whole or not at all. */
gboolean weft_packing_run(WeftPacking *packing, const WeftArchive *archive, const char *path,
                          GError **error);

/* Folds one location of a recording's archive, whose event files may be pieces. */
void weft_packing_fold_pieces(const WeftArchive *archive, gboolean is_exact, guint32 stall_region,
                              WeftFoldedLocation *location);
