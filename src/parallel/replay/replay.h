/* Replays a rank's calls by its plan. */
#pragma once

#include "parallel/replay/outcome.h"
#include "parallel/replay/plan.h"
#include "parallel/replay/scratch.h"

/* Collective; so are the outcome and the error. */
gboolean weft_replay_run(WeftPlan *plan, const WeftScratch *scratch, WeftReplayOutcome *outcome,
                         GError **error);
