#include "config.h"

#include "parallel/replay/size-exchange.h"

#include "parallel/guard.h"
#include "parallel/replay/collective-sizes.h"
#include "parallel/world-mpi.h"

enum {
    /* Enough to hide the network's latency; the sends are synchronous, so no rank gets further. */
    MAX_UNDER_WAY = 64,
    REQUESTS_UNDER_WAY = 1 << 14,
};

typedef struct {
    const WeftReplayMembership *membership;
    WeftAction action;
    WeftSizePartners partners;
    guint64 *sizes; /* Those that are told, and then those that are heard. */
    MPI_Request *requests;
} Instance;

static guint64
add_up(const guint64 *sizes, guint32 count)
{
    guint64 total = 0;

    for (guint32 i = 0; i < count; i++)
        total = weft_size_add(total, sizes[i]);
    return total;
}

/* On a short periodic dimension, both neighbours are one rank. MPIs differ in which of its two
 * blocks they put where, so there is room for the larger in each place. */
static void
widen_twins(WeftRankList sources, guint64 *heard)
{
    for (guint32 i = 0; i + 1 < sources.length; i += 2) {
        if (sources.ranks[i] == sources.ranks[i + 1])
            heard[i] = heard[i + 1] = MAX(heard[i], heard[i + 1]);
    }
}

static void
note_buffer(WeftSizeExchange *exchange, guint64 size)
{
    exchange->largest_buffer = MAX(exchange->largest_buffer, size);
}

static void
retire(WeftSizeExchange *exchange)
{
    Instance *instance = g_queue_pop_head(&exchange->under_way);
    const WeftAction *action = &instance->action;
    const WeftOperation operation = weft_collective_sizes_get_operation(action);
    const guint32 n_told = instance->partners.told.length;
    const guint32 n_heard = instance->partners.heard.length;
    guint64 *heard = instance->sizes + n_told;

    weft_guard_note("MPI_Wait");
    for (guint32 i = 0; i < n_told + n_heard; i++)
        WEFT_HIDDEN(MPI_Wait(&instance->requests[i], MPI_STATUS_IGNORE));
    weft_guard_note(NULL);

    if (operation != action->operation && !instance->membership->topology->is_graph)
        widen_twins(instance->partners.heard, heard);
    if (operation == WEFT_OPERATION_ALLTOALLV || operation == WEFT_OPERATION_ALLTOALLW)
        note_buffer(exchange, add_up(instance->sizes, n_told));
    note_buffer(exchange,
                weft_size_multiply(add_up(heard, n_heard), weft_collective_sizes_count_blocks(
                                                               instance->membership, action)));
    if (n_heard > 0)
        weft_size_tape_write(exchange->tape, heard, n_heard);
    g_free(instance->sizes);
    g_free(instance->requests);
    g_free(instance);
}

static int
to_mpi_rank(WeftRank rank)
{
    return rank == WEFT_NONE ? MPI_PROC_NULL : (int)rank;
}

static void
start(Instance *instance)
{
    const WeftRankList told = instance->partners.told;
    const WeftRankList heard = instance->partners.heard;
    const int tag = (int)(instance->action.object % (guint32)weft_world_get_largest_tag());

    for (guint32 i = 0; i < heard.length; i++)
        WEFT_HIDDEN(MPI_Irecv(&instance->sizes[told.length + i], 1, MPI_UINT64_T,
                              to_mpi_rank(heard.ranks[i]), tag, weft_world_get_comm(),
                              &instance->requests[told.length + i]));
    for (guint32 i = 0; i < told.length; i++)
        WEFT_HIDDEN(MPI_Issend(&instance->sizes[i], 1, MPI_UINT64_T, to_mpi_rank(told.ranks[i]),
                               tag, weft_world_get_comm(), &instance->requests[i]));
}

void
weft_size_exchange_add(WeftSizeExchange *exchange, const WeftReplayCall *call,
                       const WeftAction *action)
{
    const WeftReplayMembership *membership =
        weft_part_get_membership(exchange->part, action->object);
    const WeftSizePartners partners = weft_collective_sizes_list_partners(membership, action);
    const gsize count = (gsize)partners.told.length + partners.heard.length;
    const WeftBlocks blocks = weft_collective_sizes_get_blocks(membership, action);

    if (partners.heard.length == 0 || weft_collective_sizes_are_listed(action))
        note_buffer(exchange,
                    weft_size_multiply(MAX(blocks.sent, blocks.received),
                                       weft_collective_sizes_count_blocks(membership, action)));
    if (count == 0)
        return;

    /* Nothing is waited for sooner than the program did, so this cannot deadlock either. */
    while (exchange->under_way.length > MIN(MAX_UNDER_WAY, REQUESTS_UNDER_WAY / count) &&
           ((Instance *)g_queue_peek_head(&exchange->under_way))->action.end_call < call->number)
        retire(exchange);

    Instance *instance = g_new(Instance, 1);
    *instance = (Instance){membership, *action, partners, g_new0(guint64, count),
                           g_new(MPI_Request, count)};
    weft_collective_sizes_list_own(membership, call, action, instance->sizes, partners.told.length);
    start(instance);
    g_queue_push_tail(&exchange->under_way, instance);
}

void
weft_size_exchange_finish(WeftSizeExchange *exchange)
{
    while (exchange->under_way.length > 0)
        retire(exchange);
}
