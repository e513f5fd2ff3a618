/* The sends and receives of processes that another rank of a crew reads, as far as they concern
 * this rank's own.
 *
 * They are put into the model as stand-ins, in MPI's order and on their process's first location.
 * The usual matcher and indexes so see both ends of every message that has one here. The rank at
 * the other end does the same, so one swap is enough and nothing has to be sent back. */
#pragma once

#include "trace/index/crew.h"
#include "trace/report.h"

typedef struct WeftFarEnds WeftFarEnds;

/* Rank R of @crew has the processes from bounds[R] up to bounds[R + 1]. They must be placed. */
WeftFarEnds *weft_far_ends_swap(WeftCrew *crew, const WeftProcessId *bounds, WeftModel *model,
                                const WeftReport *reports);

/* Takes the stand-ins out of the model again. */
void weft_far_ends_free(WeftFarEnds *far_ends);

/* After the matching: lets the stand-ins tell of pauses as their originals do. */
void weft_far_ends_mark_pauses(const WeftFarEnds *far_ends, const WeftReport *reports);

/* Once an own location is indexed: makes its partners the originals. */
void weft_far_ends_translate(const WeftFarEnds *far_ends, WeftLocationId location,
                             WeftStore *store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFarEnds, weft_far_ends_free)
