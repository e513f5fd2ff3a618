/* Checks on packed runs that several tests share. */
#pragma once

#include "support/support.h"

/* Packs @trace into exact.weftpack and summary.weftpack, and unpacks those into exact and summary.
 * The first must have the same calls, and the second the same tables but for their times. */
void weft_test_assert_packs(const char *trace);

/* The same, and otf2-print must show the exact archive as it does @anchor. */
void weft_test_assert_round_trips(const char *anchor);

/* The calls, messages, collectives and accesses of both are the same but for their times. */
void weft_test_assert_same_but_times(const char *one, const char *other);
