/* Pairs sends with receives as MPI does: per source, destination, communicator and tag, sends in
 * the order sent with receives in the order posted. */
#pragma once

#include "trace/progress.h"
#include "trace/report.h"

/* Fills the partner columns and the totals of messages, on all cores. */
void weft_matcher_run(WeftModel *model, const WeftReport *reports, WeftProgress *progress);
