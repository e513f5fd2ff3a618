#include "config.h"

#include "instrument/mpi/slow/delay.h"

static void
finish_collective(WeftSlowDelay *delay)
{
    const WeftLinkTime arrival =
        delay->cost.awaited == WEFT_AWAITS_NOBODY
            ? 0
            : delay->last_entry + delay->cost.n_latencies * weft_link_get_latency();

    weft_link_observe(delay->last_entry);
    delay->due = (arrival > delay->own_entry ? arrival : delay->own_entry) +
                 weft_link_measure(delay->cost.bytes);
    delay->awaits_entries = false;
}

/* It follows the program's own on the same communicator, so that all ranks have both in one order.
 * @member is what a rank that is not the root awaits. */
static void
send_entries(WeftSlowDelay *delay, WeftAwaited member, int root, MPI_Comm comm)
{
    WeftLinkTime *own = &delay->own_entry;
    WeftLinkTime *last = &delay->last_entry;

    if (member == WEFT_AWAITS_ROOT)
        weft_mpi.Bcast(last, 1, MPI_INT64_T, root, comm);
    else if (member == WEFT_AWAITS_NOBODY)
        weft_mpi.Reduce(own, last, 1, MPI_INT64_T, MPI_MAX, root, comm);
    else if (member == WEFT_AWAITS_EARLIER)
        weft_mpi.Scan(own, last, 1, MPI_INT64_T, MPI_MAX, comm);
    else
        weft_mpi.Allreduce(own, last, 1, MPI_INT64_T, MPI_MAX, comm);
}

static void
start_entries(WeftSlowDelay *delay, WeftAwaited member, int root, MPI_Comm comm)
{
    WeftLinkTime *own = &delay->own_entry;
    WeftLinkTime *last = &delay->last_entry;

    if (member == WEFT_AWAITS_ROOT)
        weft_mpi.Ibcast(last, 1, MPI_INT64_T, root, comm, &delay->companion);
    else if (member == WEFT_AWAITS_NOBODY)
        weft_mpi.Ireduce(own, last, 1, MPI_INT64_T, MPI_MAX, root, comm, &delay->companion);
    else if (member == WEFT_AWAITS_EARLIER)
        weft_mpi.Iscan(own, last, 1, MPI_INT64_T, MPI_MAX, comm, &delay->companion);
    else
        weft_mpi.Iallreduce(own, last, 1, MPI_INT64_T, MPI_MAX, comm, &delay->companion);
}

void
weft_delay_begin_collective(WeftSlowDelay *delay, WeftCollectiveRole role, int root, MPI_Comm comm,
                            bool is_blocking)
{
    const bool has_companion = !role.is_among_neighbours && !delay->peers->is_inter;

    delay->cost = weft_collective_cost_of(role);
    delay->last_entry = is_blocking && !has_companion ? weft_link_now() : delay->own_entry;
    role.is_root = false;
    if (has_companion)
        (is_blocking ? send_entries : start_entries)(delay, weft_collective_cost_of(role).awaited,
                                                     root, comm);
    if (has_companion && !is_blocking)
        delay->awaits_entries = true;
    else
        finish_collective(delay);
}

bool
weft_delay_settle(WeftSlowDelay *delay, const MPI_Status *status, bool may_block)
{
    int flag = 1;

    if (delay->awaits_entries) {
        if (may_block)
            weft_mpi.Wait(&delay->companion, MPI_STATUS_IGNORE);
        else
            weft_mpi.Test(&delay->companion, &flag, MPI_STATUS_IGNORE);
        if (!flag)
            return false;
        finish_collective(delay);
    }
    if (delay->awaits_stamp) {
        const int source = weft_peers_get_remote(delay->peers, status->MPI_SOURCE);
        const WeftLinkTime due = source < 0 ? 0 : weft_link_find_due(source, status->MPI_TAG, true);

        delay->due = due > delay->due ? due : delay->due;
        delay->awaits_stamp = false;
    }
    return true;
}
