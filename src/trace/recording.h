/* Finishes a recording: turns the journals in a folder into OTF2 archives. Ending a run and
 * recovering a dead one are these same steps, and each may be repeated after it was interrupted. */
#pragma once

#include "base/registry.h"
#include "trace/collection/participant.h"
#include "trace/collection/squad.h"

typedef struct {
    WeftPulse pulse;
    guint32 fan_out;
    WeftSquad squad;
    /* The root of a tree whose ranks wait to remove their own journals, or NULL. */
    WeftParticipant *participant;
} WeftFinishing;

typedef struct {
    GPtrArray *folders; /* One for each launch. */
    GPtrArray *notes;   /* Sentences about processes that could not record, each once. */
    guint32 n_ranks;    /* of the first launch; 0 if that has no MPI */
    WeftRegistry omissions;
    gboolean has_stepped_aside; /* An earlier trace was kept, and the new one lies in its folder. */
} WeftOutcome;

gboolean weft_recording_is_unfinished(const char *folder);

/* The folder with journals that @path names or lies in, or NULL. They are newer than any archive
 * beside them. */
char *weft_recording_find_unfinished(const char *path);

/* Keeps the pulse for a later recovery, in case this process is killed. */
void weft_recording_write_pulse(const char *folder, WeftPulse pulse);
WeftPulse weft_recording_read_pulse(const char *folder);

/* Whether a process that writes one of its journals still lives. */
gboolean weft_recording_is_live(const char *folder);
gboolean weft_recording_is_owner_live(const char *folder, const char *owner);

gboolean weft_recording_has_journals(const char *folder, const char *owner);

/* Drains what killed processes have left in the scratch folder of this host. */
void weft_recording_salvage(const char *folder, const char *owner);

/* Replaces the folder's archive, if there is anything to replace it with, and removes the
 * journals. After a failure they are still there. */
WeftOutcome *weft_recording_finish(const char *folder, const WeftFinishing *finishing,
                                   GError **error);

/* Where the trace of the last finished recording lies: in @folder, unless it stepped aside. */
char *weft_recording_dup_newest(const char *folder);

/* Writes the latest launch as it stands into @scratch, and changes nothing in @folder. */
WeftOutcome *weft_recording_take_snapshot(const char *folder, const char *scratch, GError **error);
void weft_outcome_free(WeftOutcome *outcome);

/* Removes the journals that a kill has left after their trace was in place. */
void weft_recording_remove_spent(const char *folder);

/* Removes the journals of an earlier run. */
void weft_recording_discard_journals(const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOutcome, weft_outcome_free)
