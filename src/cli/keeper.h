/* A process that outlives `weft record`, to finish its work.
 *
 * When one rank fails, a launcher kills the process groups of all, within moments. Under
 * `mpirun weft record` that would leave the trace unfinished just when it is wanted most. The
 * keeper has a session of its own, and has inherited the claim on the folder. */
#pragma once

#include "cli/child.h"

#include <sys/types.h>

typedef struct {
    pid_t process; /* Negative if there is none. */
    int channel;
} WeftKeeper;

/* Returns an exit status. @ending is NULL if `weft record` was killed before its command ended. */
typedef int (*WeftKeeperWork)(const WeftEnding *ending, WeftKeeper keeper, gpointer data);

/* Call it before any thread is started. */
WeftKeeper weft_keeper_start(WeftKeeperWork work, gpointer data);

/* Lets it work, and waits for its status. */
int weft_keeper_finish(WeftKeeper keeper, const WeftEnding *ending);

/* For the work: lets `weft record` exit now, and goes on without it. */
void weft_keeper_release(WeftKeeper keeper);
