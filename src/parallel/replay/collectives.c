/* Collectives that move data. A reduction sums integers, whatever the program's did. */
#include "config.h"

#include "parallel/replay/collective-sizes.h"
#include "parallel/replay/player.h"

/* The arguments for one direction of a collective with listed counts. */
typedef struct {
    MPI_Aint *addresses; /* Its memory starts here. */
    MPI_Datatype *types;
    int *counts;
    int *offsets;
    int *byte_offsets;
    guint32 unit;
} List;

typedef struct {
    const WeftAction *action;
    const WeftReplayMembership *membership;
    MPI_Comm comm;
    MPI_Request *request; /* NULL if it blocks. */
    const void *out;
    void *in;
    int root;
    WeftBlocks blocks;
    List told;
    List heard;
} Job;

#define ISSUE(Name, name, ...)                                                                     \
    (job->request ? MPI_I##name(__VA_ARGS__, job->comm, job->request)                              \
                  : MPI_##Name(__VA_ARGS__, job->comm))
#define SENT job->out, sent.count, sent.type
#define RECEIVED job->in, received.count, received.type
#define REDUCED job->out, job->in, sent.count, sent.type, MPI_SUM
#define SENT_LIST job->out, job->told.counts, job->told.offsets, job->told.types[0]
#define RECEIVED_LIST job->in, job->heard.counts, job->heard.offsets, job->heard.types[0]

static int
issue_even(const Job *job)
{
    const WeftElements sent = weft_datatypes_describe_integers(job->blocks.sent);
    const WeftElements received = weft_datatypes_describe_integers(job->blocks.received);

    switch ((guint)job->action->operation) {
    case WEFT_OPERATION_BCAST:
        return ISSUE(Bcast, bcast, RECEIVED, job->root);
    case WEFT_OPERATION_GATHER:
        return ISSUE(Gather, gather, SENT, RECEIVED, job->root);
    case WEFT_OPERATION_SCATTER:
        return ISSUE(Scatter, scatter, SENT, RECEIVED, job->root);
    case WEFT_OPERATION_ALLGATHER:
        return ISSUE(Allgather, allgather, SENT, RECEIVED);
    case WEFT_OPERATION_ALLTOALL:
        return ISSUE(Alltoall, alltoall, SENT, RECEIVED);
    case WEFT_OPERATION_ALLREDUCE:
        return ISSUE(Allreduce, allreduce, REDUCED);
    case WEFT_OPERATION_REDUCE:
        return ISSUE(Reduce, reduce, REDUCED, job->root);
    case WEFT_OPERATION_SCAN:
        return ISSUE(Scan, scan, REDUCED);
    case WEFT_OPERATION_EXSCAN:
        return ISSUE(Exscan, exscan, REDUCED);
    case WEFT_OPERATION_REDUCE_SCATTER_BLOCK:
        /* Two groups have different blocks, but must have the same type. */
        if (job->membership->is_inter)
            return ISSUE(Reduce_scatter_block, reduce_scatter_block, job->out, job->in,
                         (int)MIN(job->blocks.sent, G_MAXINT), MPI_UINT8_T, MPI_SUM);
        return ISSUE(Reduce_scatter_block, reduce_scatter_block, REDUCED);
    case WEFT_OPERATION_ALLGATHER | WEFT_OPERATION_AMONG_NEIGHBOURS:
        return ISSUE(Neighbor_allgather, neighbor_allgather, SENT, RECEIVED);
    case WEFT_OPERATION_ALLTOALL | WEFT_OPERATION_AMONG_NEIGHBOURS:
        return ISSUE(Neighbor_alltoall, neighbor_alltoall, SENT, RECEIVED);
    default:
        return job->request ? MPI_Ibarrier(job->comm, job->request) : MPI_Barrier(job->comm);
    }
}

/* This rank's own block, as far as possible in the type of the list that it is part of. */
static WeftElements
describe_own(const Job *job, guint64 bytes)
{
    if (bytes % job->heard.unit != 0 || bytes / job->heard.unit > G_MAXINT)
        return weft_datatypes_describe_integers(bytes);
    return (WeftElements){(int)(bytes / job->heard.unit), job->heard.types[0]};
}

static int
issue_listed(const Job *job)
{
    const WeftElements sent = describe_own(job, job->blocks.sent);
    const WeftElements received = sent;
    const List *told = &job->told;
    const List *heard = &job->heard;

    switch ((guint)job->action->operation) {
    case WEFT_OPERATION_GATHERV:
        return ISSUE(Gatherv, gatherv, SENT, RECEIVED_LIST, job->root);
    case WEFT_OPERATION_SCATTERV:
        return ISSUE(Scatterv, scatterv, job->out, heard->counts, heard->offsets, heard->types[0],
                     RECEIVED, job->root);
    case WEFT_OPERATION_ALLGATHERV:
        return ISSUE(Allgatherv, allgatherv, SENT, RECEIVED_LIST);
    case WEFT_OPERATION_ALLTOALLV:
        return ISSUE(Alltoallv, alltoallv, SENT_LIST, RECEIVED_LIST);
    case WEFT_OPERATION_ALLTOALLW:
        return ISSUE(Alltoallw, alltoallw, job->out, told->counts, told->byte_offsets, told->types,
                     job->in, heard->counts, heard->byte_offsets, heard->types);
    case WEFT_OPERATION_REDUCE_SCATTER:
        return ISSUE(Reduce_scatter, reduce_scatter, job->out, job->in, heard->counts,
                     heard->types[0], MPI_SUM);
    case WEFT_OPERATION_ALLGATHERV | WEFT_OPERATION_AMONG_NEIGHBOURS:
        return ISSUE(Neighbor_allgatherv, neighbor_allgatherv, SENT, RECEIVED_LIST);
    case WEFT_OPERATION_ALLTOALLV | WEFT_OPERATION_AMONG_NEIGHBOURS:
        return ISSUE(Neighbor_alltoallv, neighbor_alltoallv, SENT_LIST, RECEIVED_LIST);
    default:
        return ISSUE(Neighbor_alltoallw, neighbor_alltoallw, job->out, told->counts,
                     told->addresses, told->types, job->in, heard->counts, heard->addresses,
                     heard->types);
    }
}

/* Bytes, since peers cannot know each other's lists; unless they are too many, or are reduced. */
static guint32
choose_unit(const Job *job, const guint64 *sizes, guint32 count)
{
    guint64 total = 0;
    guint64 bits = 0;

    for (guint32 i = 0; i < count; i++) {
        total += sizes[i];
        bits |= sizes[i];
    }
    return total > G_MAXINT || (job->action->operation == WEFT_OPERATION_REDUCE_SCATTER &&
                                !job->membership->is_inter)
               ? weft_datatypes_find_unit(bits)
               : 1;
}

#define SLOT_SIZE (sizeof(MPI_Aint) + sizeof(MPI_Datatype) + 3 * sizeof(int))

/* The first @count slots get the @sizes that @places name, or without those the same in turn. */
static void
fill_list(List *list, gpointer memory, gsize n_slots, const guint64 *sizes, const int *places,
          guint32 count)
{
    guint64 offset = 0;

    list->addresses = memory;
    list->types = (gpointer)(list->addresses + n_slots);
    list->counts = (gpointer)(list->types + n_slots);
    list->offsets = list->counts + n_slots;
    list->byte_offsets = list->offsets + n_slots;
    for (gsize i = 0; i < n_slots; i++) {
        const guint64 size = i >= count      ? 0
                             : !places       ? sizes[i]
                             : places[i] < 0 ? 0
                                             : sizes[places[i]];

        list->addresses[i] = (MPI_Aint)offset;
        list->types[i] = weft_datatypes_get_integer(list->unit);
        list->counts[i] = size / list->unit > G_MAXINT ? -1 : (int)(size / list->unit);
        /* Dummy data may as well overlap. */
        list->offsets[i] = offset / list->unit > G_MAXINT ? 0 : (int)(offset / list->unit);
        list->byte_offsets[i] = offset > G_MAXINT ? 0 : (int)offset;
        offset += size;
    }
}

/* Returns the memory of both. */
static gpointer
make_lists(WeftPlayer *player, Job *job, const WeftReplayCall *call, WeftSizePartners partners,
           const guint64 *heard)
{
    const WeftReplayMembership *membership = job->membership;
    const WeftNeighbourOrder *order =
        job->action->operation & WEFT_OPERATION_AMONG_NEIGHBOURS && membership->topology->is_graph
            ? weft_topologies_get_order(player, job->action->object)
            : NULL;
    const guint32 n_told = order ? (guint32)order->n_destinations : partners.told.length;
    const guint32 n_heard = order ? (guint32)order->n_sources : partners.heard.length;
    /* Open MPI reads a type for each neighbour in any collective. The count is even, for alignment.
     */
    const gsize n_slots = (MAX(MAX(n_told, n_heard),
                               MAX(membership->sources.length, membership->destinations.length)) |
                           1) +
                          1;
    char *memory = g_malloc_n(2 * n_slots, SLOT_SIZE);
    g_autofree guint64 *told = g_new(guint64, partners.told.length + 1);

    weft_collective_sizes_list_own(membership, call, job->action, told, partners.told.length);
    job->told.unit = choose_unit(job, told, partners.told.length);
    job->heard.unit = choose_unit(job, heard, partners.heard.length);
    fill_list(&job->told, memory, n_slots, told, order ? order->places + n_heard : NULL, n_told);
    fill_list(&job->heard, memory + n_slots * SLOT_SIZE, n_slots, heard,
              order ? order->places : NULL, n_heard);
    return memory;
}

void
weft_collectives_issue(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action)
{
    const WeftReplayMembership *membership = weft_part_get_membership(player->part, action->object);
    const WeftSizePartners partners = weft_collective_sizes_list_partners(membership, action);
    static const guint64 silence = 0;
    const guint64 *heard = partners.heard.length > 0
                               ? weft_size_tape_read(player->plan->tape, partners.heard.length)
                               : &silence;
    const gboolean is_listed = weft_collective_sizes_are_listed(action);
    WeftPendingRequest *pending = action->has_request ? weft_requests_add(player, action) : NULL;
    MPI_Request own = MPI_REQUEST_NULL;
    g_autofree gpointer memory = NULL;
    Job job = {
        action,
        membership,
        player->communicators[action->object],
        /* A blocking collective does not match one that another rank has had to split. */
        pending                            ? &pending->handle
        : player->plan->splits_collectives ? &own
                                           : NULL,
        player->sent.bytes,
        player->received.bytes,
        action->peer == WEFT_ROOT_SELF           ? MPI_ROOT
        : action->peer == WEFT_ROOT_IN_OWN_GROUP ? MPI_PROC_NULL
                                                 : action->peer,
        weft_collective_sizes_get_blocks(membership, action),
    };

    if (!heard)
        weft_world_fail(weft_functions[call->function].name, MPI_ERR_IO);
    if (is_listed)
        memory = make_lists(player, &job, call, partners, heard);
    else if (partners.heard.length > 0)
        job.blocks = (WeftBlocks){heard[0], heard[0]};

    const int code = is_listed ? issue_listed(&job) : issue_even(&job);
    if (code != MPI_SUCCESS)
        weft_world_fail(weft_functions[call->function].name, code);
    if (pending)
        pending->memory = g_steal_pointer(&memory);
    else if (job.request)
        WEFT_CHECK(MPI_Wait(&own, MPI_STATUS_IGNORE));
    player->totals.collectives += membership->members.ranks[0] == player->part->rank;
}
