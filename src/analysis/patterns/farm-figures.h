#pragma once

#include "analysis/diagnosis/waits.h"
#include "analysis/patterns/pattern.h"

/* Finds its pauses, how busy its source is, and how its workers idle. */
void weft_farm_measure(WeftPattern *pattern, const WeftWaits *waits);
