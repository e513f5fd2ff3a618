#pragma once

#include "trace/id-map.h"

/* Sends a signal to every living process below this one, and returns their number. With
 * PR_SET_CHILD_SUBREAPER, orphans stay below it. */
guint weft_descendants_signal(int signal);

/* Only to its own children, and to those only if they are not in @told yet. */
void weft_descendants_signal_children(int signal, WeftIdMap *told);

/* Asks them all to end, and kills those that do not. */
void weft_descendants_end(void);
