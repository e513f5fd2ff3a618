/* Notes where and how the process runs. Of the environment it takes only the variables that it
 * names. */
#pragma once

#include "instrument/recorder.h"

void weft_placement_note_process(void);
WEFT_EXPORT void weft_placement_note_mpi(const char *version);

/* For the calling thread. It writes only what has changed, and not for ever. */
void weft_placement_note_thread(WeftThread *thread);
