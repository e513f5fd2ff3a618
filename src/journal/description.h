/* The definitions of one process, as entries of a bundle. A communicator is known by its parent,
 * its members, and how many such the process had made before. */
#pragma once

#include "journal/converter.h"
#include "journal/entries.h"
#include "journal/facts.h"
#include "journal/reader.h"

typedef struct {
    WeftEntryId texts[WEFT_N_THREAD_FACTS]; /* or WEFT_NO_ENTRY */
} WeftThreadFacts;

typedef struct {
    WeftBytes uses; /* For each local id: its OTF2_MappingType, that id, and its entry. */
    uint32_t chunk_size;
    WeftEntryId host;
    WeftEntryId clock;
    WeftEntryId needs;
    WeftEntryId stall_region;
    WeftThreadFacts *facts; /* by stream, for each of the journal's threads */
} WeftDescription;

/* @teams have the threads' final numbers. */
WeftDescription weft_description_make(WeftJournal *journal, WeftPartTeams teams,
                                      WeftBundle *bundle);
void weft_description_clear(WeftDescription *description);
