/* What `weft record` tells of a run by reading its trace. */
#pragma once

#include "trace/recording.h"

/* If the run kept only totals: how large its trace would have been, and what would make it fit
 * into @size, which may be 0. */
void weft_aftermath_tell_size(const WeftOutcome *outcome, guint64 size);

/* Who waits for whom. The recording need not be finished. */
void weft_aftermath_tell_hang(const char *folder);
