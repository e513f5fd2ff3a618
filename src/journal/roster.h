/* How the ranks of a launch find their places in the tree, without talking and without locks.
 *
 * Each takes a seat in its host's folder as it starts. The first there leads the host, and goes on
 * to claim ever wider ranges of ranks, until it finds one that another leads. At the end a rank
 * lists its host's seats, and looks up who leads the parts of each range that it won. So nobody
 * reads anything as long as the list of all ranks, however the launcher has dealt them.
 *
 * MPI_Init lets no rank through before all have come, so by then the roster is complete. The root
 * counts all the same. It is all made of links, which only one of all who try can create, also on
 * NFS. */
#pragma once

#include "journal/place.h"

#include <limits.h>
#include <stdbool.h>

typedef struct {
    char folder[PATH_MAX - NAME_MAX - 1];
    uint64_t launch;
    uint32_t rank;
    uint32_t world_size;
    uint32_t fan_out;
    uint64_t host;
} WeftRoster;

/* Tells this host from the others. */
uint64_t weft_roster_get_host(void);

/* For this host. False if the path is too long. */
bool weft_roster_init(WeftRoster *roster, const char *journals, uint64_t launch, uint32_t rank,
                      uint32_t world_size, uint32_t fan_out);

/* @home is the host of `weft record`. After a failure the tree is abandoned. */
bool weft_roster_enrol(const WeftRoster *roster, uint64_t home);

/* For a rank that will itself take part. By its journal's lock the others can tell that it has gone
 * without doing so. */
void weft_roster_name_journal(const WeftRoster *roster, const char *journal);
bool weft_roster_find_journal(const WeftRoster *roster, WeftTreeAddress rank,
                              char journal[PATH_MAX]);

/* Whether any rank has enrolled away from home. */
bool weft_roster_is_spread(const WeftRoster *roster);

/* Addresses are ranks. False if this one has no seat. Free the children in any case. */
bool weft_roster_find_place(const WeftRoster *roster, WeftTreePlace *place);

/* Removes this rank's seat, once no one needs it. */
void weft_roster_leave(const WeftRoster *roster);

/* Tells all that a rank will not take part, so that nobody waits for it. */
void weft_roster_abandon(const WeftRoster *roster);
