/* The steps of a whole replay, for `weft replay` and for a load that repeats one. */
#pragma once

#include "parallel/replay/options.h"
#include "parallel/replay/outcome.h"
#include "parallel/replay/part.h"

/* Starts the world as the packed run did, also if that cannot be replayed. All ranks then have the
 * error. */
WeftReplayPart *weft_replay_session_start(const char *path, GError **error);

/* Collective; so are the outcome and the error. If it @reports, rank 0 prints what it did. */
gboolean weft_replay_session_run(WeftReplayPart *part, const WeftReplayOptions *options,
                                 gboolean reports, WeftReplayOutcome *outcome, GError **error);
