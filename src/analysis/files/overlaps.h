/* Finds the writes of different ranks that touch the same bytes. */
#pragma once

#include "analysis/files/file-map.h"

/* Sets the rivals among the visits of one file. Writes through different handles count only if
 * they are under way at once: a file that is opened anew may well be written anew. */
void weft_overlaps_mark(const WeftFileMap *map, const WeftModel *model, GArray *visits);
