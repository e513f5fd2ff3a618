/* Pauses the recording before --start-after, and after --duration. */
#pragma once

#include "instrument/adapter.h"

/* For a new journal. Times count from now, unless MPI starts later. */
void weft_time_window_start(WeftNanoseconds process_start);

/* Around MPI_Init. All ranks leave that at nearly one time, so times count from there. */
WEFT_EXPORT void weft_time_window_hold(void);
WEFT_EXPORT void weft_time_window_restart(void);
