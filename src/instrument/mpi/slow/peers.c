#include "config.h"

#include "instrument/mpi/slow/peers.h"

#include "instrument/mpi/communicators.h"
#include "instrument/mpi/slow/link.h"

#include <stdlib.h>

static int key = MPI_KEYVAL_INVALID;
static WeftPeers *world;

WeftPeers *
weft_peers_keep(WeftPeers *peers)
{
    if (peers)
        peers->n_users++;
    return peers;
}

void
weft_peers_release(WeftPeers *peers)
{
    if (peers && --peers->n_users == 0)
        free(peers);
}

static int
forget(MPI_Comm comm, int own_key, void *peers, void *state)
{
    weft_peers_release(peers);
    return MPI_SUCCESS;
}

void
weft_peers_prepare(void)
{
    world = calloc(1, sizeof *world);
    if (world) {
        world->n_users = 1;
        weft_mpi.Comm_rank(MPI_COMM_WORLD, &world->rank);
        weft_mpi.Comm_size(MPI_COMM_WORLD, &world->size);
        world->own_rank = world->rank;
        world->n_peers = world->size;
    }
    weft_mpi.Comm_create_keyval(weft_mpi_refuse_copy, forget, &key, NULL);
}

static void
translate(WeftPeers *peers, MPI_Comm comm)
{
    MPI_Group group;
    MPI_Group everyone;

    (peers->is_inter ? weft_mpi.Comm_remote_group : weft_mpi.Comm_group)(comm, &group);
    weft_mpi.Comm_group(MPI_COMM_WORLD, &everyone);
    for (int peer = 0; peer < peers->n_peers; peer++) {
        weft_mpi.Group_translate_ranks(group, 1, &peer, everyone, &peers->world_ranks[peer]);
        peers->is_foreign |= peers->world_ranks[peer] == MPI_UNDEFINED;
    }
    weft_mpi.Group_free(&group);
    weft_mpi.Group_free(&everyone);
}

static WeftPeers *
describe(MPI_Comm comm)
{
    int is_inter = 0;
    int n_peers = 0;

    weft_mpi.Comm_test_inter(comm, &is_inter);
    (is_inter ? weft_mpi.Comm_remote_size : weft_mpi.Comm_size)(comm, &n_peers);

    WeftPeers *peers = calloc(1, sizeof *peers + (size_t)n_peers * sizeof(int));
    if (!peers)
        return NULL;
    peers->n_users = 1;
    peers->own_rank = world->rank;
    peers->n_peers = n_peers;
    peers->is_inter = is_inter;
    peers->has_list = true;
    weft_mpi.Comm_rank(comm, &peers->rank);
    weft_mpi.Comm_size(comm, &peers->size);
    translate(peers, comm);
    weft_mpi.Comm_set_attr(comm, key, peers);
    return peers;
}

WeftPeers *
weft_peers_find(MPI_Comm comm)
{
    WeftPeers *peers = NULL;
    int is_known = 0;

    if (comm == MPI_COMM_WORLD || !world)
        return world;
    if (comm == MPI_COMM_NULL || comm == (MPI_Comm)0 || comm == MPI_COMM_SELF)
        return NULL;

    weft_link_lock();
    if (weft_mpi.Comm_get_attr(comm, key, &peers, &is_known) == MPI_SUCCESS && !is_known)
        peers = describe(comm);
    weft_link_unlock();
    return peers;
}

int
weft_peers_get_remote(const WeftPeers *peers, int peer)
{
    if (!peers || peers->is_foreign || peer < 0 || peer >= peers->n_peers)
        return -1;

    const int rank = peers->has_list ? peers->world_ranks[peer] : peer;
    return rank == peers->own_rank ? -1 : rank;
}
