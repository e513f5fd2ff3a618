/* Sorts the journals of a folder into launches. A script may start mpirun several times, and a
 * program may spawn others; each of those has a world of its own. */
#pragma once

#include "trace/collection/squad.h"

typedef struct {
    guint64 key;
    guint32 world_size;
    guint64 start; /* since 1970 */
    gboolean has_mpi;
    char *staging; /* Where its own ranks have collected it, or NULL. */
    /* By rank, with NULL for one that left none. Only a launch that is not staged must have them.
     */
    char **journals;
    guint64 *hosts;
} WeftLaunch;

/* The paths of the journals or notes of @owner, or with "" of all. An owner's name may begin with
 * the folder of its host. */
GPtrArray *weft_launches_list_files(const char *journals_folder, const char *owner,
                                    const char *suffix);

/* An array of WeftLaunch: those with MPI, then the others, each the earliest first. Files that are
 * no journals are named in @notes. */
GPtrArray *weft_launches_find(const char *journals_folder, const WeftSquad *squad, GPtrArray *notes,
                              GError **error);

/* The same without opening any journal, if the ranks have collected them all; else NULL. */
GPtrArray *weft_launches_find_staged(const char *journals_folder);

/* With MPI, if any has it. There must be one. */
const WeftLaunch *weft_launches_get_latest(const GPtrArray *launches);
