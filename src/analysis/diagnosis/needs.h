#pragma once

#include "analysis/diagnosis/turns.h"

/* Fills in whom each part of a collective needs, once all turns are listed. */
void weft_needs_find(WeftTurns *turns);
