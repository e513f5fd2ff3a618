/* Collects a recording that was packed as it ran. Once a process has the ids that all share, it
 * folds its own pieces again, and reports the blocks. What alike blocks have in common merges on
 * the way up, and the root only joins them. */
#pragma once

#include "journal/merged-process.h"

#include <glib.h>

/* It takes the process's files out of the archive in @staging. */
gboolean weft_refolding_add(const WeftMergedProcess *process, const WeftByteReader *answers,
                            const char *staging, WeftBundle *report, GError **error);

/* Writes the packed run beside that archive, which must have its global definitions. */
gboolean weft_refolding_write(const WeftBundle *reports, WeftJournalPacking kind,
                              const char *staging, GError **error);
