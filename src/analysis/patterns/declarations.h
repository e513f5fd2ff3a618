/* The patterns that a program declares through weft.h. */
#pragma once

#include "analysis/patterns/ways.h"

/* Appends them, and takes their traffic out of @lists, an array of a WeftWayList for each
 * communicator that has any. For one that makes no sense, it appends a sentence to @doubts. */
void weft_declarations_take(const WeftModel *model, const GArray *lists, GPtrArray *patterns,
                            GPtrArray *doubts);
