/* Turns a packed run into an OTF2 archive. */
#pragma once

#include "trace/archive.h"
#include "trace/progress.h"

/* Replaces the archive in @folder, which it makes if need be, once the new one is whole. Adds to
 * @notes the sentences that the user should read. */
gboolean weft_unpacking_run(const WeftArchive *archive, const char *folder, WeftProgress *progress,
                            GPtrArray *notes, GError **error);
