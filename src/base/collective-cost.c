#include "config.h"

#include "base/collective-cost.h"

/* Of OTF2's operations. */
enum {
    BARRIER = 0,
    BCAST = 1,
    GATHER = 2,
    GATHERV = 3,
    SCATTER = 4,
    SCATTERV = 5,
    ALLREDUCE = 11,
    REDUCE = 12,
    SCAN = 14,
    EXSCAN = 15,
    FIRST_ON_HANDLES = 17,
};

static unsigned
count_levels(uint32_t n_ranks)
{
    unsigned n_levels = 0;

    while (UINT64_C(1) << n_levels < n_ranks)
        n_levels++;
    return n_levels;
}

WeftCollectiveCost
weft_collective_cost_of(WeftCollectiveRole role)
{
    if (role.n_ranks < 2 || role.operation >= FIRST_ON_HANDLES)
        return (WeftCollectiveCost){WEFT_AWAITS_NOBODY};

    const unsigned n_levels = count_levels(role.n_ranks);
    const double n_ranks = role.n_ranks;
    const double most = (double)(role.sent > role.received ? role.sent : role.received);
    const double foreign = most * (n_ranks - 1) / n_ranks;
    const WeftCollectiveCost alone = {WEFT_AWAITS_NOBODY, 0, most};

    if (role.is_among_neighbours)
        return (WeftCollectiveCost){WEFT_AWAITS_NEIGHBOURS, 1, most};
    switch (role.operation) {
    case BARRIER:
        return (WeftCollectiveCost){WEFT_AWAITS_ALL, n_levels};
    case BCAST:
        return role.is_root ? (WeftCollectiveCost){WEFT_AWAITS_NOBODY, 0, most / n_ranks}
                            : (WeftCollectiveCost){WEFT_AWAITS_ROOT, n_levels, most};
    case SCATTER:
    case SCATTERV:
        return role.is_root
                   ? (WeftCollectiveCost){WEFT_AWAITS_NOBODY, 0, foreign}
                   : (WeftCollectiveCost){WEFT_AWAITS_ROOT, n_levels, most * (n_ranks - 1)};
    case GATHER:
    case GATHERV:
        return role.is_root ? (WeftCollectiveCost){WEFT_AWAITS_ALL, n_levels, foreign} : alone;
    case REDUCE:
        return role.is_root ? (WeftCollectiveCost){WEFT_AWAITS_ALL, n_levels, most / n_ranks}
                            : alone;
    case ALLREDUCE:
        return (WeftCollectiveCost){WEFT_AWAITS_ALL, n_levels, 2 * foreign / n_ranks};
    case SCAN:
    case EXSCAN:
        return (WeftCollectiveCost){WEFT_AWAITS_EARLIER, n_levels,
                                    (double)(role.sent + role.received) / n_ranks};
    default:
        return (WeftCollectiveCost){WEFT_AWAITS_ALL, n_levels, foreign};
    }
}
