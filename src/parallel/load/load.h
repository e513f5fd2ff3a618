/* Keeps a pattern going at its intensity until its time is up or a signal comes. */
#pragma once

#include "parallel/load/traffic.h"

enum {
    /* Latencies are counted in bins of a 32nd of a doubling. */
    WEFT_LOAD_BIN_BITS = 5,
    WEFT_LOAD_N_BINS = 64 << WEFT_LOAD_BIN_BITS,
};

/* Of all ranks together. */
typedef struct {
    guint64 messages;
    guint64 bytes;
    guint64 bins[WEFT_LOAD_N_BINS];
} WeftLoadSums;

typedef struct {
    WeftLoadSums sums;
    guint64 rounds;
    double seconds;
    double resting_seconds;
    gboolean was_signalled;
} WeftLoadOutcome;

/* Collective; so are the outcome and the error. */
gboolean weft_load_run(const WeftLoadOptions *options, WeftLoadTraffic *traffic,
                       WeftLoadOutcome *outcome, GError **error);

/* In seconds, for a @share from 0 to 1; NAN if there are none. */
double weft_load_outcome_find_latency(const WeftLoadOutcome *outcome, double share);
