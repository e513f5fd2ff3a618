#include "config.h"

#include "parallel/replay/collective-sizes.h"

/* Weft counts a rank among its own peers. Other producers may not, or not with MPI_IN_PLACE. */
static guint64
divide(guint64 total, guint32 n_peers)
{
    if (n_peers > 1 && total % n_peers != 0 && total % (n_peers - 1) == 0)
        return total / (n_peers - 1);
    return n_peers > 0 ? total / n_peers : 0;
}

static guint32
count_present(WeftRankList neighbours)
{
    guint32 count = 0;

    for (guint32 i = 0; i < neighbours.length; i++)
        count += neighbours.ranks[i] != WEFT_NONE;
    return count;
}

static gboolean
is_among_neighbours(const WeftAction *action)
{
    return (action->operation & WEFT_OPERATION_AMONG_NEIGHBOURS) != 0;
}

static gboolean
is_root(const WeftReplayMembership *membership, const WeftAction *action)
{
    return action->peer == (membership->is_inter ? WEFT_ROOT_SELF : membership->rank);
}

gboolean
weft_collective_sizes_are_listed(const WeftAction *action)
{
    const WeftOperation operation = weft_collective_sizes_get_operation(action);

    return operation == WEFT_OPERATION_GATHERV || operation == WEFT_OPERATION_SCATTERV ||
           operation == WEFT_OPERATION_ALLGATHERV || operation == WEFT_OPERATION_ALLTOALLV ||
           operation == WEFT_OPERATION_ALLTOALLW || operation == WEFT_OPERATION_REDUCE_SCATTER;
}

/* Of a rooted operation, from what this rank has as a member and as the root. */
static guint64
find_rooted_block(const WeftReplayMembership *membership, const WeftAction *action,
                  guint64 as_member, guint64 as_root)
{
    /* It moves nothing. But an MPI may skip a call without data, and lose count of its calls. */
    if (action->peer == WEFT_ROOT_IN_OWN_GROUP)
        return 1;
    return as_member == 0 && is_root(membership, action) ? divide(as_root, membership->peers.length)
                                                         : as_member;
}

WeftBlocks
weft_collective_sizes_get_blocks(const WeftReplayMembership *membership, const WeftAction *action)
{
    const guint32 n_peers = membership->peers.length;
    const guint64 both = weft_size_add(action->bytes, action->received);
    guint64 block = 0;

    if (is_among_neighbours(action))
        return (WeftBlocks){divide(action->bytes, count_present(membership->destinations)),
                            divide(action->received, count_present(membership->sources))};
    switch (action->operation) {
    case WEFT_OPERATION_BCAST:
    case WEFT_OPERATION_SCATTER:
        block = find_rooted_block(membership, action, action->received, action->bytes);
        break;
    case WEFT_OPERATION_GATHER:
    case WEFT_OPERATION_REDUCE:
        block = find_rooted_block(membership, action, action->bytes, action->received);
        break;
    case WEFT_OPERATION_GATHERV:
        block = action->bytes;
        break;
    case WEFT_OPERATION_SCATTERV:
        block = action->received;
        break;
    case WEFT_OPERATION_REDUCE_SCATTER:
        block = divide(action->received, n_peers);
        break;
    case WEFT_OPERATION_REDUCE_SCATTER_BLOCK:
        block = divide(action->bytes, membership->group.length);
        break;
    case WEFT_OPERATION_SCAN:
        block = both / (n_peers + 1);
        break;
    case WEFT_OPERATION_EXSCAN:
        block = divide(both, n_peers - 1);
        break;
    case WEFT_OPERATION_BARRIER:
        break;
    default:
        block = divide(action->bytes, n_peers);
        return (WeftBlocks){block,
                            membership->is_inter ? divide(action->received, n_peers) : block};
    }
    return (WeftBlocks){block, block};
}

static gboolean
has_common_size(const WeftReplayMembership *membership, const WeftAction *action)
{
    return !membership->is_inter && !is_among_neighbours(action) &&
           action->operation != WEFT_OPERATION_BARRIER && !weft_collective_sizes_are_listed(action);
}

guint64
weft_collective_sizes_get_common(const WeftReplayMembership *membership, const WeftAction *action)
{
    return has_common_size(membership, action)
               ? weft_collective_sizes_get_blocks(membership, action).sent
               : 0;
}

WeftSizePartners
weft_collective_sizes_list_partners(const WeftReplayMembership *membership,
                                    const WeftAction *action)
{
    const WeftRankList peers = membership->peers;
    const WeftRankList nobody = {NULL, 0};

    if (action->is_doubtful && has_common_size(membership, action)) {
        /* A root's own figures are the least to be trusted. */
        const guint32 teller = ((guint32)action->peer + 1) % peers.length;

        return (WeftSizePartners){teller == (guint32)membership->rank ? peers : nobody,
                                  {&peers.ranks[teller], 1}};
    }
    if (!weft_collective_sizes_are_listed(action))
        return (WeftSizePartners){nobody, nobody};
    if (is_among_neighbours(action))
        return (WeftSizePartners){membership->destinations, membership->sources};
    if (action->operation == WEFT_OPERATION_REDUCE_SCATTER)
        return (WeftSizePartners){membership->group, membership->group};
    if (action->operation == WEFT_OPERATION_GATHERV || action->operation == WEFT_OPERATION_SCATTERV)
        return (WeftSizePartners){action->peer >= 0 ? (WeftRankList){&peers.ranks[action->peer], 1}
                                                    : nobody,
                                  is_root(membership, action) ? peers : nobody};
    return (WeftSizePartners){peers, peers};
}

void
weft_collective_sizes_list_own(const WeftReplayMembership *membership, const WeftReplayCall *call,
                               const WeftAction *action, guint64 *sizes, guint32 count)
{
    const WeftOperation operation = weft_collective_sizes_get_operation(action);
    const gboolean has_shares =
        (operation == WEFT_OPERATION_ALLTOALLV || operation == WEFT_OPERATION_ALLTOALLW) &&
        call->shares && call->shares->len > 0;
    /* Without shares, as in other producers' traces, the total is dealt out evenly. */
    const guint64 block =
        has_shares ? 0 : weft_collective_sizes_get_blocks(membership, action).sent;
    guint32 next = 0;

    for (guint i = 0; has_shares && i < call->shares->len; i++) {
        const WeftShareRun *run = &g_array_index(call->shares, WeftShareRun, i);

        for (guint32 peer = 0; peer < run->n_peers && next < count; peer++)
            sizes[next++] = run->bytes;
    }
    while (next < count)
        sizes[next++] = block;
}

guint32
weft_collective_sizes_count_blocks(const WeftReplayMembership *membership, const WeftAction *action)
{
    if (weft_collective_sizes_are_listed(action))
        return 1;
    if (is_among_neighbours(action))
        return MAX(MAX(membership->sources.length, membership->destinations.length), 1);
    switch (action->operation) {
    case WEFT_OPERATION_GATHER:
    case WEFT_OPERATION_SCATTER:
        return is_root(membership, action) ? membership->peers.length : 1;
    case WEFT_OPERATION_ALLGATHER:
    case WEFT_OPERATION_ALLTOALL:
        return membership->peers.length;
    case WEFT_OPERATION_REDUCE_SCATTER_BLOCK:
        return membership->group.length;
    default:
        return 1;
    }
}
