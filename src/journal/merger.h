/* The root's share in the archive of a launch: it gives out the ids, and writes the global
 * definitions. */
#pragma once

#include "journal/definitions.h"
#include "journal/failure.h"

/* All zeros is cleared. */
typedef struct {
    WeftDefinitions definitions;
    OTF2_Archive *archive;
    const char *folder;
    WeftJournalPacking packing; /* The one that keeps least, of all its ranks'. */
    uint64_t start;             /* Of the earliest process, since 1970; known once it is closed. */
} WeftMerger;

/* Creates the archive in the new folder @folder, from the definitions of all processes. @answers
 * gets a part for each entry. It is to be cleared also after a failure. */
bool weft_merger_open(WeftMerger *merger, const WeftBundle *bundle, uint32_t world_size,
                      const char *folder, WeftSiteResolver *resolver, WeftBytes *answers,
                      WeftFailure *failure);

/* Once all processes have written their files. */
bool weft_merger_close(WeftMerger *merger, const WeftBundle *reports, WeftFailure *failure);
void weft_merger_clear(WeftMerger *merger);
