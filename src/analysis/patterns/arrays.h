/* Recognises a distributed array in the accesses of several ranks to one file. */
#pragma once

#include "analysis/diagnosis/turns.h"
#include "analysis/patterns/pattern.h"

/* An array of the WeftRound that have the commonest layout, from the parts of @pattern; or NULL. */
GArray *weft_arrays_find(const WeftPattern *pattern, const WeftFileMap *map,
                         const WeftTurns *turns);
