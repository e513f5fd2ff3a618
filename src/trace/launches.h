/* Sorts the journals of a folder into launches. A script may start mpirun several times, and a
 * program may spawn others; each of those has a world of its own. */
#pragma once

#include "journal/failure.h"
#include "journal/format.h"

#include <glib.h>

typedef struct {
    guint64 key;
    guint32 world_size;
    char **journals; /* by rank; NULL for one that left none */
    gboolean has_mpi;
    WeftJournalPacking packing; /* The one that keeps least, of all its ranks'. */
} WeftLaunch;

/* An array of WeftLaunch: those with MPI, then the others, each the earliest first. Files that are
 * no journals are named in @notes. */
GPtrArray *weft_launches_find(const char *journals_folder, GPtrArray *notes, GError **error);

/* With MPI, if any has it. There must be one. */
const WeftLaunch *weft_launches_get_latest(const GPtrArray *launches);

/* Always returns FALSE. */
gboolean weft_failure_to_error(const WeftFailure *failure, GError **error);
