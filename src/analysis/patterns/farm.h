/* Recognises task farms. What it finds takes its traffic out of the ways. */
#pragma once

#include "analysis/patterns/ways.h"

/* Tries the ranks that send to most others as sources. */
void weft_farms_find(WeftWayList traffic, GPtrArray *patterns);

/* One that the program says it has. NULL if it has no tasks. @traffic may be empty. */
WeftPattern *weft_farm_take_declared(WeftWayList traffic, WeftRank source, WeftSpan window);
