/* The folder in which a replay has its files. It is new, and the files have numbers for names, so
 * nothing in a trace can reach any other file. */
#pragma once

#include "parallel/replay/file-needs.h"

typedef struct {
    char *folder; /* NULL if the run has no files. */
    gboolean is_kept;
} WeftScratch;

/* Collective. Makes the folder in @parent, and the files that the run expects to find. */
gboolean weft_scratch_make(WeftScratch *scratch, const char *parent, const WeftFileNeeds *needs,
                           gboolean is_unordered, GError **error);

/* Collective. Removes the folder, unless it is kept. */
void weft_scratch_clear(WeftScratch *scratch);

char *weft_scratch_dup_path(const WeftScratch *scratch, guint32 file);
