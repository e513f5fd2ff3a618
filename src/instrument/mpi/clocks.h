/* Measures how the hosts' clocks differ, at the start and at the end.
 *
 * The hosts form a tree under the reference host. One rank of each learns the reference's time from
 * its parent, and at once passes that on to its children. Any rank may be running
 * without the recorder, and would never answer. So a pair first agrees through the journals'
 * folder, by which of them creates a link first, and only then uses MPI, on a communicator of
 * their own. With one host nothing is sent at all. */
#pragma once

#include "instrument/mpi/call.h"

/* Before and after MPI_Init. */
void weft_clocks_announce(WeftMpiCall *call);
void weft_clocks_compare(WeftMpiCall *call);
