/* Writes captured stacks into the journal. A frame is known by its function, not by the place in
 * that, so their number hardly grows with the run. */
#pragma once

#include "journal/writer.h"

/* All that are queued. */
void weft_stacks_write(WeftJournalWriter *journal);
