/* Sees to a clean end of a rank that cannot go on: one that fails, is told to stop, or waits in MPI
 * for longer than anything explains. It is a thread that sleeps, and never calls MPI. */
#pragma once

#include "trace/types.h"

void weft_guard_start(WeftRank rank);
void weft_guard_stop(void);

/* The folder to remove at such an end, or NULL. */
void weft_guard_set_folder(const char *path);

/* The longest that one activity may last; 0 for no limit. */
void weft_guard_set_timeout(double seconds);

/* Begins an activity, whose name must stay valid; NULL is one that may last for ever. */
void weft_guard_note(const char *activity);

/* Prints why this rank is about to exit, and cleans up. Ranks take turns, so that the launcher has
 * mostly ended the others before they say the same. */
void weft_guard_announce(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One line on standard error, with control characters made harmless. */
void weft_guard_print(const char *prefix, const char *text);
