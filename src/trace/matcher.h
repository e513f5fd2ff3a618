/* Pairs sends with receives as MPI does: per source, destination, communicator and tag, sends in
 * the order sent with receives in the order posted. */
#pragma once

#include "trace/process-order.h"
#include "trace/progress.h"
#include "trace/report.h"

/* Fills the partner columns, on all cores. The totals of messages get the share of the processes in
 * @own, which makes sense only summed over all. */
void weft_matcher_run(WeftModel *model, const WeftReport *reports, WeftRowRange own,
                      WeftProgress *progress);

/* The order in which MPI sees the sends and the receives of a process. */
void weft_matcher_order(WeftModel *model, WeftProcessId process, const WeftReport *reports,
                        WeftProcessOrder orders[WEFT_N_SIDES]);
