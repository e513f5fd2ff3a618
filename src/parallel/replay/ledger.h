/* Decides which of a rank's actions are replayed: those whose partners are, and none after the last
 * point at which all ranks' traces are consistent.
 *
 * Two ranks whose digests show that they agree on all their messages need nothing more, whatever
 * the number of tags. Only between other pairs are messages counted for each envelope. */
#pragma once

#include "parallel/replay/call-reader.h"

typedef struct WeftReplayLedger WeftReplayLedger;

/* Collective. With @is_only_io, nothing is live but what is done to files. */
WeftReplayLedger *weft_replay_ledger_new(const WeftSurvey *survey, gboolean is_only_io,
                                         GError **error);
void weft_replay_ledger_free(WeftReplayLedger *ledger);

/* Starts a walk through the calls that are replayed. */
void weft_replay_ledger_rewind(WeftReplayLedger *ledger);

/* The next of them with its verdicts, or NULL. It is valid until the next is asked for. */
WeftReplayCall *weft_replay_ledger_next(WeftReplayLedger *ledger);

/* Whether this rank's replay stops before MPI_Finalize. */
gboolean weft_replay_ledger_ends_early(const WeftReplayLedger *ledger);

/* Whether no rank has anything left out, or reordered. */
gboolean weft_replay_ledger_is_faithful(const WeftReplayLedger *ledger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftReplayLedger, weft_replay_ledger_free)
