/* The slower network itself: this rank's one outgoing link, a clock that all ranks share, and the
 * stamps that tell a receiver when its message is due.
 *
 * Stamps go ahead of their messages on a private duplicate of the world, so the program's own
 * traffic is untouched. A stamp that does not come costs its message the delay, and nothing else.
 */
#pragma once

#include "instrument/mpi/call.h"

/* Nanoseconds of the shared clock. */
typedef int64_t WeftLinkTime;

/* Collective over the world. */
bool weft_link_open(void);
void weft_link_close(void);

extern bool weft_link_is_open;

WeftLinkTime weft_link_now(void);

/* A time that another rank has read cannot lie in the future. Each clock so follows the fastest. */
void weft_link_observe(WeftLinkTime past);

WeftLinkTime weft_link_get_latency(void);
WeftLinkTime weft_link_measure(double bytes);

/* For a message to that world rank. Returns when its last byte has left. */
WeftLinkTime weft_link_send(int destination, int tag, uint64_t bytes);

/* When the oldest such message is due, which MPI has already. Unless @is_taken, it stays the
 * oldest.
 */
WeftLinkTime weft_link_find_due(int source, int tag, bool is_taken);

/* Keeps MPI going meanwhile. */
void weft_link_hold(WeftLinkTime due);

/* Guards all of the slower network's tables. */
void weft_link_lock(void);
void weft_link_unlock(void);
