/* The line around the members of a communicator. */
#pragma once

#include "layout/stage/stage.h"

/* An array of WeftPoint: a rounded figure that keeps @margin around those that have a seat. */
GArray *weft_outline_find(const WeftStage *stage, WeftCommunicatorId communicator, double margin);
GArray *weft_outline_find_ranks(const WeftStage *stage, const WeftRank *ranks, guint32 count,
                                double margin);

/* Tells it from others that are outlined at once. */
WeftInk weft_outline_get_ink(const WeftStage *stage, WeftCommunicatorId communicator);
