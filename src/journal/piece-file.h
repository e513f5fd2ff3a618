/* Writes all that a thread of a packed recording did as a file of pieces: those that its journal
 * has, and new ones from the records that were not packed yet. */
#pragma once

#include "journal/pulse.h"
#include "journal/reader.h"

/* Sets *@last_time to the time of the last event. */
bool weft_piece_file_write(WeftJournal *journal, uint32_t thread, WeftPulse pulse, const char *path,
                           WeftNanoseconds *last_time, WeftFailure *failure);
