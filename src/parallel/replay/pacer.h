/* Lets the time pass that the program spent computing. What the replay itself does between two
 * calls is part of that time; where it takes longer, the next delays are shorter. */
#pragma once

#include <glib.h>

/* Times are nanoseconds. It starts with only the first set. */
typedef struct {
    gboolean yields; /* Other ranks need this core. */
    gint64 mark;     /* When the last delay or call ended. */
    gint64 debt;
} WeftPacer;

gint64 weft_pacer_read_clock(void);

/* Returns once @delay has passed since the mark, and moves that. */
void weft_pacer_delay(WeftPacer *pacer, double delay);

/* After a call: moves the mark, and returns by how much. */
gint64 weft_pacer_mark(WeftPacer *pacer);
