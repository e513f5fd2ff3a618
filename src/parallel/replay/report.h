/* What rank 0 prints after a replay. */
#pragma once

#include "parallel/replay/outcome.h"
#include "parallel/replay/plan.h"

/* @kept is the folder whose files stay, or NULL. */
void weft_replay_report_print(const WeftPlan *plan, const WeftReplayOutcome *outcome,
                              const char *kept);
