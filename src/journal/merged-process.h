/* What is known of one process while its definitions are merged. */
#pragma once

#include "journal/definitions.h"

typedef struct {
    WeftDefinitions *definitions;
    WeftJournal *journal;
    uint32_t rank;
    WeftMappings mappings;
    uint32_t n_defined[UINT8_MAX + 1]; /* by type, before the record in hand */
    OTF2_CommRef *comms;               /* by local id */
    uint32_t n_comms;
    OTF2_RegionRef *codes; /* by local id, from the first */
    uint32_t n_codes;
    WeftRegistry kinds; /* The keys of its handles, without their repetitions. */
    uint32_t *n_of_kind;
} WeftMergedProcess;

void weft_merged_process_map(WeftMergedProcess *process, OTF2_MappingType type, uint32_t local,
                             uint32_t global);
void weft_merged_process_add_property(WeftMergedProcess *process, const char *name,
                                      const char *value);

/* A code, a set of counters or an omission. Any other record is passed over. */
void weft_merged_process_add_of_threads(WeftMergedProcess *process, const WeftRecord *record);

/* Its threads are the next of the launch's locations. */
void weft_merged_process_add_teams(WeftMergedProcess *process, WeftPartTeams teams);
