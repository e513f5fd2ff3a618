/* Recognises how ranks share a file: as a stream, or for an array. */
#pragma once

#include "analysis/diagnosis/waits.h"
#include "analysis/patterns/pattern.h"

/* Appends the global and parallel files. */
void weft_streams_find(const WeftFileMap *map, const WeftTurns *turns, const WeftWaits *waits,
                       GPtrArray *patterns);
