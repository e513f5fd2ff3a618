/* Writes summary timing. The statistics of a slot are over all locations, so that they cost the
 * same for any number of ranks. What sets a block apart is kept in few bytes: one factor for its
 * own work and one for its waits, which make both totals right, and its own mean for any slot
 * that would still be far off. */
#pragma once

#include "base/registry.h"
#include "pack/body-writer.h"

enum {
    WEFT_MAX_OWN_MEANS = 64, /* of a block */
};

typedef struct {
    const WeftBlock *block;
    uint32_t *shapes; /* For each of its own, the position among those of all. */
} WeftSharedBlock;

/* Whether it has the start or end of a process. */
bool weft_summary_is_launched(const WeftBlock *block, const WeftRegionJudge *judge);

void weft_summary_write(const WeftSharedBlock *blocks, size_t n_blocks, const WeftRegistry *shapes,
                        const WeftRegionJudge *judge, WeftBytes *body);
