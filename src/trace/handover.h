/* Requests that one thread of a process posts and another ends. */
#pragma once

#include "trace/process-order.h"
#include "trace/report.h"

/* Drops the sends that another thread cancelled, and dates the receives in @receives, which is not
 * sorted yet, from when another thread posted them. @reports are those of the model's locations. */
void weft_handovers_resolve(WeftModel *model, WeftProcessId process, const WeftReport *reports,
                            WeftProcessOrder *receives);
