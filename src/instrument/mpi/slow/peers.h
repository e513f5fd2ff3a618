/* The world ranks of a communicator's peers. The slower network keeps these for itself, since it
 * goes on when the recording has stopped. */
#pragma once

#include "instrument/mpi/call.h"

typedef struct {
    atomic_int n_users;
    int own_rank; /* in the world */
    int rank;
    int size;
    int n_peers;
    bool is_inter;
    bool is_foreign; /* It reaches into another launch, which may not be slowed. */
    bool has_list;   /* Without it, a peer's number is its world rank. */
    int world_ranks[];
} WeftPeers;

void weft_peers_prepare(void);

/* It lasts as long as the communicator. NULL if that is none, or there is no memory. */
WeftPeers *weft_peers_find(MPI_Comm comm);

/* Both take NULL. */
WeftPeers *weft_peers_keep(WeftPeers *peers);
void weft_peers_release(WeftPeers *peers);

/* The world rank of a peer whose messages cross the network, or -1. */
int weft_peers_get_remote(const WeftPeers *peers, int peer);
