/* Makes a ring read like any other journal: one that paused from its start until all its threads
 * have their records, and in that pause has the relics and the counts of its legacy. */
#pragma once

#include "journal/reader.h"
#include "pack/bytes.h"

/* It holds what the journal's segments then refer to. */
typedef struct {
    WeftBytes *prologues; /* by thread */
    uint64_t *n_forks;    /* by thread: those that were dropped; or NULL */
    uint32_t n_threads;
    WeftBytes pauses;
} WeftUnrolling;

/* Of any journal. */
WeftUnrolling weft_unrolling_begin(WeftJournal *journal);
WeftStream weft_unrolling_get_pauses(const WeftUnrolling *unrolling, WeftJournal *journal);
void weft_unrolling_clear(WeftUnrolling *unrolling);
