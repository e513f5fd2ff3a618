/* A `weft record`'s or `weft recover`'s hold on a recording's folder.
 *
 * Under `mpirun weft record`, each rank has an instance of its own, and they share the folder
 * without talking. Two locks settle it. Each instance shares one while it lives, so a folder that
 * nobody holds is left over from a dead run. The other, the gate, is held for the moment in which
 * an instance comes or goes, so that exactly one finds itself the first, and one the last.
 *
 * Many ranks would queue at the gate, so they avoid it. One that finds its launch settled in joins
 * it, and ranks that have collected their trace through the tree need no last. */
#pragma once

#include "journal/folder.h"

#include <glib.h>

typedef struct {
    char *folder;
    char *journals; /* absolute */
    int gate;
    int presence;
    int company;      /* Tells which launch has settled in. */
    gboolean is_rank; /* A launcher started this instance as one of several. */
    gint32 rank;      /* 0 if not. */
    guint32 world_size;
    gboolean has_joined; /* Another instance of its launch was there first. */
    gboolean is_new;     /* The folder was made for this launch, as far as can be told. */
    gboolean has_locks;  /* Some cluster file systems have none. */
    guint64 size_to_fit; /* For the advice after --summary; or 0. */
} WeftClaim;

/* Creates the folder if need be. Without a @folder, takes the first free of weft-trace,
 * weft-trace-2 and so on. */
WeftClaim *weft_claim_for_recording(const char *folder, gboolean force, GError **error);

/* Fails while the run goes on. */
WeftClaim *weft_claim_for_recovery(const char *folder, GError **error);

/* Returns TRUE for the last to leave, which keeps the gate until it is freed. */
gboolean weft_claim_leave(WeftClaim *claim);
void weft_claim_free(WeftClaim *claim);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftClaim, weft_claim_free)
