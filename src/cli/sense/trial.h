/* Does one run of an experiment. */
#pragma once

#include "analysis/sensitivity/experiment.h"

typedef struct {
    const WeftExperiment *experiment;
    const char *folder; /* absolute */
    const char *library;
    const char *weft;
    double timeout_s; /* 0 for a multiple of the quiet runs' time. */
} WeftTestbed;

/* The words for WeftTrial.failure, besides "status N". */
#define WEFT_FAILURE_TIMEOUT "timeout"
#define WEFT_FAILURE_UNTIMED "not-timed" /* It did not get from MPI_Init to MPI_Finalize. */
#define WEFT_FAILURE_LOAD "load"

/* Fills in its figures or its failure. FALSE if it could not be tried, or was interrupted, which
 * sets no error. Nothing that it started is left. */
gboolean weft_trial_run(const WeftTestbed *bench, WeftTrial *trial, GError **error);

/* Where the output of the latest run is. */
char *weft_bench_dup_log_path(const WeftTestbed *bench);
