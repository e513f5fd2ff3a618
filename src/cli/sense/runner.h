/* Does the runs that an experiment still lacks, and keeps each as it ends. */
#pragma once

#include "cli/sense/trial.h"

/* It adds to @experiment, which is that of @bench. FALSE without an error if it was interrupted. */
gboolean weft_runner_run(const WeftTestbed *bench, WeftExperiment *experiment, GError **error);
