/* Makes the trace of a launch from its journals, through a tree with a member for each. Every
 * process that runs some of the members calls this.
 *
 * The definitions go up, and their ids come down. Each member then writes its own files, and what
 * the root needs to know of those goes up in turn. */
#pragma once

#include "journal/pulse.h"
#include "trace/collection/tree.h"

typedef struct {
    guint64 key; /* of the launch */
    guint32 world_size;
    guint32 n_journals; /* in the whole tree */
    WeftPulse pulse;
    const char *work_folder; /* for the parts */
    const char *staging;     /* The new folder for the trace. */
    gboolean is_threaded;
    const char *const *journals; /* by member */
    guint n_members;
} WeftCollection;

/* Where the root is, success means that the staging folder is sealed. The journals stay. */
gboolean weft_collector_run(const WeftCollection *collection, WeftTree *tree, GError **error);

/* The part of that which needs nobody else. What it leaves is used later. */
gboolean weft_collector_convert(const char *journal, const char *work_folder, WeftPulse pulse,
                                GError **error);
