/* Finishes a recording: turns the journals in a folder into OTF2 archives. Ending a run and
 * recovering a dead one are these same steps, and each may be repeated after it was interrupted. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *folders; /* One for each launch, the first in the recording's own folder. */
    GPtrArray *notes;   /* Sentences about processes that could not record, each once. */
    guint32 n_ranks;    /* of the first launch */
} WeftOutcome;

gboolean weft_recording_is_unfinished(const char *folder);
gboolean weft_recording_has_archive(const char *folder);

/* Whether a process that writes one of its journals still lives. */
gboolean weft_recording_is_live(const char *folder);

/* Does the first half of finishing for the journals whose names begin with @owner. The ranks of a
 * launch can so share the work. */
gboolean weft_recording_convert(const char *folder, const char *owner, GError **error);

/* Replaces the folder's archive, if there is anything to replace it with, and removes the
 * journals. After a failure they are still there. */
WeftOutcome *weft_recording_finish(const char *folder, GError **error);
void weft_outcome_free(WeftOutcome *outcome);

/* Removes the journals of an earlier run. */
void weft_recording_discard_journals(const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOutcome, weft_outcome_free)
