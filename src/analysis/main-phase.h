#pragma once

#include "trace/model.h"

/* From when the first rank leaves MPI_Init until the last enters MPI_Finalize. Where a rank does
 * not get that far, it lasts to the end of the run; without MPI it is the whole run. If only a
 * window was recorded, it is that. */
WeftSpan weft_main_phase_find(const WeftModel *model);

/* The same for one location, within its own time. */
WeftSpan weft_main_phase_find_own(const WeftModel *model, WeftLocationId location);
