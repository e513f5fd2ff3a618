/* Tells the tasks of a farm from the rest of what its source sends.
 *
 * A job is a message from the source that a worker answers before it takes the next. It is clean if
 * the worker sends to nobody else meanwhile. Clean jobs among clean ones are tasks. The others are,
 * if they lie next to a clean one and have the same tags and sizes: so greetings and stop signals
 * are not. */
#pragma once

#include "analysis/patterns/ways.h"

/* Gives each part of @farm its tasks among the orders sent in @window. Its source and sink are set.
 * Returns how many are clean ones among clean ones. */
guint64 weft_tasks_infer(WeftPattern *farm, WeftWayList traffic, WeftSpan window);

/* Replaces those of each worker that marks its own through weft.h. */
void weft_tasks_adopt_declared(WeftPattern *farm, WeftWayList traffic, WeftSpan window);

/* Whether it marks any in @window. */
gboolean weft_tasks_are_declared(const WeftModel *model, WeftRank rank, WeftSpan window);
