#include "config.h"

#include "instrument/mpi/slow/calls.h"

#include "instrument/mpi/messages.h"
#include "instrument/mpi/slow/requests.h"

#include <stdlib.h>

static void
describe_send(WeftSlowDelay *delay, MPI_Count count, MPI_Datatype type, int peer, int tag,
              MPI_Comm comm)
{
    delay->is_send = true;
    delay->destination =
        tag < 0 || count < 0 ? -1 : weft_peers_get_remote(weft_peers_find(comm), peer);
    delay->tag = tag;
    if (delay->destination >= 0)
        delay->bytes = weft_mpi_get_type_size(count, type) * (uint64_t)count;
}

void
weft_slow_send(WeftSlowCall *slow, MPI_Count count, MPI_Datatype type, int peer, int tag,
               MPI_Comm comm)
{
    WeftSlowDelay *delay = &slow->delay;

    describe_send(delay, count, type, peer, tag, comm);
    if (delay->destination >= 0)
        delay->due = weft_link_send(delay->destination, tag, delay->bytes);
}

void
weft_slow_receive(WeftSlowCall *slow, int peer, MPI_Comm comm)
{
    slow->delay.peers = peer == MPI_PROC_NULL ? NULL : weft_peers_find(comm);
    slow->delay.awaits_stamp = slow->delay.peers != NULL;
}

void
weft_slow_probe(WeftSlowCall *slow, int peer, MPI_Comm comm)
{
    slow->delay.peers = weft_peers_find(comm);
    slow->is_probe = true;
}

void
weft_slow_prepare_send(WeftSlowCall *slow, MPI_Count count, MPI_Datatype type, int peer, int tag,
                       MPI_Comm comm)
{
    describe_send(&slow->delay, count, type, peer, tag, comm);
    slow->delay.is_persistent = slow->delay.destination >= 0;
}

void
weft_slow_prepare_receive(WeftSlowCall *slow, int peer, MPI_Comm comm)
{
    slow->delay.peers = peer == MPI_PROC_NULL ? NULL : weft_peers_find(comm);
    slow->delay.is_persistent = slow->delay.peers != NULL;
}

/* Its bytes are those that the recorder has worked out, for as long as that records. */
void
weft_slow_collective(WeftSlowCall *slow, WeftOperation operation, int root, MPI_Comm comm)
{
    const WeftMpiCall *call =
        weft_thread.is_unrecorded ? NULL : (const WeftMpiCall *)weft_thread.frame;
    const bool is_measured = call && call->posting.head.type == WEFT_RECORD_COLLECTIVE;
    WeftPeers *peers = weft_peers_find(comm);

    if (!peers || peers->is_foreign || (peers->size < 2 && !peers->is_inter))
        return;
    slow->is_collective = true;
    slow->delay.peers = peers;
    slow->delay.own_entry = weft_link_now();
    slow->root = root;
    slow->comm = comm;
    slow->role = (WeftCollectiveRole){
        .operation = operation % WEFT_OPERATION_AMONG_NEIGHBOURS,
        .is_among_neighbours = operation >= WEFT_OPERATION_AMONG_NEIGHBOURS,
        .is_root = root == (peers->is_inter ? MPI_ROOT : peers->rank),
        .n_ranks = (uint32_t)(peers->is_inter ? peers->n_peers + 1 : peers->size),
        .sent = is_measured ? call->posting.collective.sent : 0,
        .received = is_measured ? call->posting.collective.received : 0,
    };
}

static void
keep_for_request(WeftSlowCall *slow)
{
    /* The other ranks start the companion, so this one must, even if it cannot wait for it. */
    static WeftSlowDelay last_resort;
    WeftSlowDelay *delay = NULL;

    if (slow->is_collective || slow->delay.is_persistent || slow->delay.awaits_stamp ||
        slow->delay.due > weft_link_now())
        delay = malloc(sizeof *delay);
    if (delay) {
        *delay = slow->delay;
        delay->is_active = !delay->is_persistent;
        weft_peers_keep(delay->peers);
    } else if (slow->is_collective) {
        last_resort = slow->delay;
    }
    if (slow->is_collective)
        weft_delay_begin_collective(delay ? delay : &last_resort, slow->role, slow->root,
                                    slow->comm, false);
    if (delay)
        weft_slow_track(*slow->request, delay);
}

static WeftLinkTime
peek(const WeftPeers *peers, const MPI_Status *status)
{
    const int source = weft_peers_get_remote(peers, status->MPI_SOURCE);

    return source < 0 ? 0 : weft_link_find_due(source, status->MPI_TAG, false);
}

int
weft_slow_end(WeftSlowCall *slow, int result)
{
    if (result != MPI_SUCCESS && (slow->request || !slow->delay.awaits_stamp ||
                                  !weft_mpi_has_received(weft_mpi_classify_error(result))))
        return result;

    if (slow->request) {
        keep_for_request(slow);
        return result;
    }
    if (slow->is_collective)
        weft_delay_begin_collective(&slow->delay, slow->role, slow->root, slow->comm, true);
    if (slow->is_probe)
        slow->delay.due = peek(slow->delay.peers, slow->status);
    weft_delay_settle(&slow->delay, slow->status, true);
    weft_link_hold(slow->delay.due);
    return result;
}

int
weft_slow_iprobe(WeftSlowCall *slow, int peer, int tag, MPI_Comm comm, int *flag,
                 MPI_Status *status)
{
    const int result = ((__typeof__(weft_mpi.Iprobe))slow->next)(peer, tag, comm, flag, status);

    if (result == MPI_SUCCESS && *flag && peek(weft_peers_find(comm), status) > weft_link_now())
        *flag = 0;
    return result;
}

/* A message that is matched cannot be put back, so it is looked at first. */
int
weft_slow_improbe(WeftSlowCall *slow, int peer, int tag, MPI_Comm comm, int *flag,
                  MPI_Message *message, MPI_Status *status)
{
    int result = weft_mpi.Iprobe(peer, tag, comm, flag, status);

    if (result != MPI_SUCCESS)
        return result;
    if (!*flag || peek(weft_peers_find(comm), status) > weft_link_now()) {
        *flag = 0;
        *message = MPI_MESSAGE_NULL;
        return result;
    }
    weft_slow_receive(slow, peer, comm);
    result = ((__typeof__(weft_mpi.Improbe))slow->next)(peer, tag, comm, flag, message, status);
    return *flag ? weft_slow_end(slow, result) : result;
}
