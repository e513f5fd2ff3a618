#pragma once

#include "trace/model.h"

/* Appends those of one process, tells its locations where theirs are, and counts its tasks.
 * @teams has, for each thread event of each location, a number for the team that it is in. */
void weft_thread_links_find(WeftModel *model, const WeftProcess *process, guint32 *const *teams,
                            GArray *links);
