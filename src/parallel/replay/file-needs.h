/* What a run asks of its files: which must be there beforehand, with how much in them, and how much
 * room they take. */
#pragma once

#include "parallel/replay/view.h"

/* Ranks combine these by taking the largest. All are bytes of the file, or flags. */
typedef struct {
    guint64 is_used;
    guint64 must_exist;
    guint64 is_read_first; /* A rank reads it before it has written to it. */
    guint64 read_start_inverted;
    guint64 read_end;
    guint64 write_end;
    guint64 appended_at; /* Its size when it was first opened, if that was to append. */
    guint64 shared_start;
} WeftFileReach;

/* These add up. */
typedef struct {
    guint64 read;
    guint64 written;
    guint64 shared_reach; /* How far reads take the shared pointer from where it was set. */
} WeftFileVolume;

typedef struct {
    WeftReplayPart *part;
    WeftFileReach *reaches; /* by file */
    WeftFileVolume *volumes;
    GHashTable *open_files;
} WeftFileNeeds;

WeftFileNeeds *weft_file_needs_new(WeftReplayPart *part);
void weft_file_needs_free(WeftFileNeeds *needs);

void weft_file_needs_add(WeftFileNeeds *needs, const WeftReplayCall *call,
                         const WeftAction *action);

/* Collective. From then on, all figures are those of the whole run. */
void weft_file_needs_combine(WeftFileNeeds *needs);

/* The bytes that have to be in a file before the replay. Its end is then the file's size. With
 * @is_unordered, ranks may read before others have written. */
WeftRowRange weft_file_needs_get_content(const WeftFileNeeds *needs, guint32 file,
                                         gboolean is_unordered);
