/* Packs a thread's records inside the program, so that its one segment can be used again.
 *
 * At each turn it converts and folds what the segment has, appends the blocks that have ended to
 * the journal, and replaces the older of two checkpoints. Only then does the segment start its next
 * generation. So whenever the process dies, the newest checkpoint, the pieces that it counts and a
 * segment of its generation are all that the thread did.
 *
 * If only totals are kept, there are no pieces, and the checkpoint holds a tally. */
#pragma once

#include "journal/writer.h"

enum {
    /* A segment takes its turn once it has this many bytes. */
    WEFT_TURN_BYTES = 3 << 16,
};

typedef struct WeftThreadPacker WeftThreadPacker;

/* These two run out of memory as base/memory.h says. */
WeftThreadPacker *weft_thread_packer_new(const WeftStreamWriter *stream);

/* Between calls. @pauses are all of the process from weft_thread_packer_count_pauses on. If the
 * journal has no room, it has stopped, and the segment stays as it is. @join is as for
 * weft_thread_writer_join. */
void weft_thread_packer_turn(WeftThreadPacker *packer, WeftStreamWriter *stream,
                             const WeftTimeRecord *pauses, size_t n_pauses, WeftNanoseconds join);

/* The bytes by which turns should be further apart, so that saving a large tally stays cheap. */
size_t weft_thread_packer_get_patience(const WeftThreadPacker *packer);

size_t weft_thread_packer_count_pauses(const WeftThreadPacker *packer);
void weft_thread_packer_free(WeftThreadPacker *packer);
