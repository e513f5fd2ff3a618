/* Folds polls that find nothing. A program that spins on MPI_Test makes millions a second.
 *
 * Each poll is written as any call is, so that a kill finds it open. If it finds nothing and
 * repeats one of the run before it, it is taken back, and that one's count goes up. The first poll
 * of the run then lasts until the latest has ended. */
#pragma once

#include "instrument/recorder.h"

/* Ends a fruitless poll whose records begin at @start, in the current segment. */
WEFT_EXPORT void weft_polls_end(WeftThread *thread, char *start, const WeftTimeRecord *leave);
