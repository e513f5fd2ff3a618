/* Joins the blocks of all locations into the body of a packed run. Blocks that differ only in their
 * first values and their times share one pattern, and all share their shapes. */
#pragma once

#include "pack/block.h"

typedef struct {
    uint64_t id;
    uint32_t flaws; /* For the caller to tell what was wrong with its source; 0 if nothing. */
    WeftBlockList list;
} WeftFoldedLocation;

/* What time is spent on. */
typedef enum {
    WEFT_SPENT_WORKING,
    WEFT_SPENT_WAITING,   /* It depends on other ranks or threads. */
    WEFT_SPENT_LAUNCHING, /* It depends on how the launcher starts or ends the process. */
} WeftSpending;

typedef struct WeftRegionJudge WeftRegionJudge;
struct WeftRegionJudge {
    WeftSpending (*judge)(const WeftRegionJudge *self, uint32_t region);
};

typedef struct {
    bool is_exact;
    const char *creator;
    WeftBytes definitions;
    WeftFoldedLocation *locations; /* by rising id */
    size_t n_locations;
    const WeftRegionJudge *judge; /* or NULL */
} WeftFoldedRun;

/* The body says how long each block's times are, but does not hold them. */
void weft_body_write(const WeftFoldedRun *run, WeftBytes *body);

/* One block as a run by itself, uncompressed. It is what a recording keeps in its journal. */
void weft_piece_write(WeftBlock *block, bool is_exact, WeftBytes *piece);
