/* Patterns in a few words, for tests to compare. */
#pragma once

#include "support/plot.h"

/* Its sides, the largest first and the periodic before the others: "4p 3 2". */
char *weft_test_dup_sides(guint n_dimensions, const WeftDimension *dimensions);

/* Each pattern, in the order of the alphabet and between semicolons: "grid 4p 3", "grid 3 3 with
 * diagonals", "mesh 9 15" for its parts and pairs, "farm 0 3 5 60" for its source, sink, workers
 * and tasks, "write ordered", "read subarray". */
char *weft_test_dup_outline(const WeftDiagnosis *diagnosis);

/* Finishes @plot. A mismatch fails the test and says so with the @label, but the test goes on. */
void weft_test_expect_outline(WeftPlot *plot, const char *expected, const char *label, ...)
    G_GNUC_PRINTF(3, 4);

/* How many seeds to try: @usual, or ten times that with -m thorough. */
guint weft_test_count_seeds(guint usual);
