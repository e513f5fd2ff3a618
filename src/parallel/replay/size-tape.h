/* Lists of sizes that are written once and then read in the same order. One that was seen lately
 * takes two bytes. A long tape goes on in a temporary file without a name, so memory is bounded. */
#pragma once

#include <glib.h>

typedef struct WeftSizeTape WeftSizeTape;

WeftSizeTape *weft_size_tape_new(void);
void weft_size_tape_free(WeftSizeTape *tape);

void weft_size_tape_write(WeftSizeTape *tape, const guint64 *sizes, guint32 count);

/* Ends the writing, and tells of any failure in it. */
gboolean weft_size_tape_rewind(WeftSizeTape *tape, GError **error);

/* @count is as it was written. The list is valid until the next is read; NULL if that fails. */
const guint64 *weft_size_tape_read(WeftSizeTape *tape, guint32 count);
