/* One rank's part in collecting its launch at the end of the run, on its own host.
 *
 * This is only the quick way. If any rank is missing or fails, all give up, and whoever finishes
 * the recording makes the same trace from the journals and what has been converted of them. */
#pragma once

#include "journal/pulse.h"
#include "trace/collection/folder-post.h"

enum {
    /* How long ranks wait for one that gives no sign of life. */
    WEFT_PATIENCE_US = 10 * G_USEC_PER_SEC,
};

typedef struct WeftParticipant WeftParticipant;

/* Converts @journal and takes part, for a rank that has enrolled in @roster. Where the root is, the
 * trace is then sealed in the roster's folder. NULL if this rank knows that it failed. */
WeftParticipant *weft_participant_collect(const WeftRoster *roster, const char *journal,
                                          WeftPulse pulse, WeftPatience patience);
void weft_participant_free(WeftParticipant *participant);

gboolean weft_participant_is_root(const WeftParticipant *participant);

/* For all, if the root goes on to finish the recording. It calls this once it has put the journals
 * aside, or else abandons the tree. Each then removes its own. FALSE if the root did not say so. */
gboolean weft_participant_clean_up(WeftParticipant *participant);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftParticipant, weft_participant_free)
