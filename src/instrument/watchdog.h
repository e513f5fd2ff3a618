/* --hang-after: finds out that no rank gets on any more.
 *
 * A rank gets on when a call of MPI returns that is no fruitless poll, when it forks a team, and
 * when it calls weft.h. Ranks tell each other of that through the time of one file, and only look
 * at whether that changes, since their clocks differ. One that has seen nothing for long enough
 * saves its stacks and says so with another file; `weft record` then ends the job. */
#pragma once

#include "instrument/adapter.h"

#include <stdatomic.h>

WEFT_EXPORT extern atomic_bool weft_watchdog_awaits_progress;

static inline void
weft_watchdog_note_progress(void)
{
    if (__builtin_expect(atomic_load_explicit(&weft_watchdog_awaits_progress, memory_order_relaxed),
                         0))
        atomic_store_explicit(&weft_watchdog_awaits_progress, false, memory_order_relaxed);
}

/* At the first call of MPI, and after MPI_Finalize. */
void weft_watchdog_start(void);
WEFT_EXPORT void weft_watchdog_rest(void);
