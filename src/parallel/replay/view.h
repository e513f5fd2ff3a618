/* What a rank sees of an open file. A trace gives bytes of the file, and MPI takes positions in the
 * view; here those count bytes too. */
#pragma once

#include "analysis/files/file-type.h"
#include "parallel/replay/part.h"

/* All zeros is the whole file, as when it is opened. */
typedef struct {
    const char *shape;
    WeftFileType *type; /* NULL if it has no gaps, or they are not known. */
    guint64 *before;    /* For each stripe, the bytes of those before it. */
    guint64 displacement;
    guint32 element_size;
    guint64 position; /* Where the last access ended. */
} WeftReplayView;

void weft_replay_view_set(WeftReplayView *view, const WeftReplayPart *part,
                          const WeftAction *action);
void weft_replay_view_forget_gaps(WeftReplayView *view);
void weft_replay_view_clear(WeftReplayView *view);

static inline guint32
weft_replay_view_get_element_size(const WeftReplayView *view)
{
    return MAX(view->element_size, 1);
}

/* The position of an access that is not at the shared pointer. One without an offset, as other
 * producers have, follows the last. */
guint64 weft_replay_view_place(WeftReplayView *view, const WeftAction *access);

/* Follows an MPI_File_seek, as far as that is possible without the file. */
void weft_replay_view_seek(WeftReplayView *view, const WeftAction *seek);

guint64 weft_replay_view_to_byte(const WeftReplayView *view, guint64 position);
