/* Writes an archive or a packed run, or a part of either, as a new OTF2 archive. */
#pragma once

#include "trace/archive.h"
#include "trace/excerpt.h"
#include "trace/progress.h"

/* The archive appears in @folder whole or not at all. With @whole, the model of all of
 * @archive, only @excerpt is copied. Sentences on what was altered are added to @notes. */
gboolean weft_copying_run(const WeftArchive *archive, const WeftModel *whole,
                          const WeftExcerpt *excerpt, const char *folder, WeftProgress *progress,
                          GPtrArray *notes, GError **error);
