/* Seeded traces with a little of everything, and a test of two models for sameness. */
#pragma once

#include "support/script.h"

enum {
    WEFT_TANGLE_RANKS = 6,
    /* Its times lie below this. */
    WEFT_TANGLE_TICKS = 20000,
};

/* Calls, messages of all kinds with some left unmatched, requests that pass between threads,
 * collectives on two communicators, teams, transfers, accesses and samples. Returns its folder. */
char *weft_tangle_write(guint32 seed);

/* Of two paths that `weft` takes, each with any options: all tables, the report and the timeline
 * must be the same. */
void weft_assert_same_outputs(const char *expected, const char *found);

/* What no output shows: partners, indexes of spans, and totals. */
void weft_assert_same_matching(const WeftModel *expected, const WeftModel *found);
