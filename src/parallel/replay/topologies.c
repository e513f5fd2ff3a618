/* Communicators that are grids or graphs. */
#include "config.h"

#include "parallel/replay/player.h"

#include <string.h>

/* Each array has room for one more, since MPI may refuse NULL even for an empty one. */
static int *
new_numbers(gsize count)
{
    return g_new0(int, count + 1);
}

static MPI_Comm
make_grid(const WeftModel *model, MPI_Comm parent, const WeftTopology *grid)
{
    g_autofree int *sizes = new_numbers(grid->n_dimensions);
    g_autofree int *periods = new_numbers(grid->n_dimensions);
    MPI_Comm made;

    for (guint32 i = 0; i < grid->n_dimensions; i++) {
        sizes[i] = (int)model->dimensions[grid->first_dimension + i].size;
        periods[i] = model->dimensions[grid->first_dimension + i].is_periodic;
    }
    WEFT_CHECK(MPI_Cart_create(parent, (int)grid->n_dimensions, sizes, periods, 0, &made));
    return made;
}

static MPI_Comm
make_graph(WeftReplayPart *part, MPI_Comm parent, WeftCommunicatorId id)
{
    const WeftReplayMembership *membership = weft_part_get_membership(part, id);
    const WeftRowRange rows = membership->topology->edges;
    const guint32 n_nodes = membership->group.length;
    g_autofree int *ends = new_numbers(n_nodes);
    g_autofree int *edges = new_numbers(rows.end - rows.first);
    MPI_Comm made;

    /* A counting sort by source: each node's start grows into its end. */
    for (WeftRow row = rows.first; row < rows.end; row++)
        ends[MAX(weft_part_locate(part, id, part->model->edges[row].source), 0) + 1]++;
    for (guint32 node = 1; node < n_nodes; node++)
        ends[node] += ends[node - 1];
    for (WeftRow row = rows.first; row < rows.end; row++) {
        const WeftEdge *edge = &part->model->edges[row];

        edges[ends[MAX(weft_part_locate(part, id, edge->source), 0)]++] =
            weft_part_locate(part, id, edge->destination);
    }
    WEFT_CHECK(MPI_Graph_create(parent, (int)n_nodes, ends, edges, 0, &made));
    return made;
}

static int *
locate_all(WeftReplayPart *part, WeftCommunicatorId id, WeftRankList ranks)
{
    int *places = new_numbers(ranks.length);

    for (guint32 i = 0; i < ranks.length; i++)
        places[i] = weft_part_locate(part, id, ranks.ranks[i]);
    return places;
}

static MPI_Comm
make_distributed_graph(WeftReplayPart *part, MPI_Comm parent, WeftCommunicatorId id,
                       gboolean is_adjacent)
{
    /* It is an address that gcc takes for an array which is too short. */
    static int *volatile unweighted;
    const WeftReplayMembership *membership = weft_part_get_membership(part, id);
    g_autofree int *sources = locate_all(part, id, membership->sources);
    g_autofree int *destinations = locate_all(part, id, membership->destinations);
    const int degree = (int)membership->destinations.length;
    MPI_Comm made;

    unweighted = MPI_UNWEIGHTED;
    if (is_adjacent)
        WEFT_CHECK(MPI_Dist_graph_create_adjacent(parent, (int)membership->sources.length, sources,
                                                  unweighted, degree, destinations, unweighted,
                                                  MPI_INFO_NULL, 0, &made));
    else
        WEFT_CHECK(MPI_Dist_graph_create(parent, 1, &membership->rank, &degree, destinations,
                                         unweighted, MPI_INFO_NULL, 0, &made));
    return made;
}

/* The members of @id must be the first ranks of @parent, in order. */
static MPI_Comm
make_in_order(WeftReplayPart *part, WeftReplayFunction function, MPI_Comm parent,
              WeftCommunicatorId id)
{
    const WeftTopology *topology = weft_part_get_membership(part, id)->topology;

    if (!topology->is_graph)
        return make_grid(part->model, parent, topology);
    if (function == WEFT_CALL_Graph_create)
        return make_graph(part, parent, id);
    return make_distributed_graph(part, parent, id, function != WEFT_CALL_Dist_graph_create);
}

static MPI_Comm
impose(WeftReplayPart *part, WeftReplayFunction function, WeftCommunicatorId id, MPI_Comm plain)
{
    if (id == WEFT_NONE || !weft_part_get_membership(part, id)->topology)
        return plain;

    MPI_Comm made = make_in_order(part, function, plain, id);
    WEFT_CHECK(MPI_Comm_free(&plain));
    return made;
}

MPI_Comm
weft_topologies_impose(WeftPlayer *player, WeftCommunicatorId id, MPI_Comm plain)
{
    return impose(player->part, WEFT_CALL_Dist_graph_create_adjacent, id, plain);
}

/* A dimension was kept if this rank's neighbour along it is in the part too. One of a single rank
 * has no such neighbour, and was kept if the part has one like it in that place. */
static MPI_Comm
make_subgrid(WeftReplayPart *part, MPI_Comm parent, const WeftAction *action)
{
    const WeftReplayMembership *whole = weft_part_get_membership(part, action->object);
    const WeftTopology *wanted =
        action->made == WEFT_NONE ? NULL : weft_part_get_membership(part, action->made)->topology;
    const WeftDimension *dimensions = part->model->dimensions;
    g_autofree int *kept = new_numbers(whole->topology->n_dimensions);
    guint32 n_kept = 0;
    MPI_Comm made;

    /* If none was, MPICH gives most ranks no communicator. */
    for (guint32 i = 0; action->made != WEFT_NONE && i < whole->topology->n_dimensions; i++) {
        const WeftDimension *dimension = &dimensions[whole->topology->first_dimension + i];
        const WeftDimension *next = wanted && n_kept < wanted->n_dimensions
                                        ? &dimensions[wanted->first_dimension + n_kept]
                                        : NULL;
        const WeftRank neighbour =
            MIN(whole->sources.ranks[2 * i], whole->sources.ranks[2 * i + 1]);

        kept[i] = dimension->size > 1
                      ? weft_part_locate(part, action->made, neighbour) != WEFT_NOBODY
                      : next && next->size == 1 && next->is_periodic == dimension->is_periodic;
        n_kept += (guint32)kept[i];
    }
    WEFT_CHECK(MPI_Cart_sub(parent, kept, &made));
    if (made == MPI_COMM_NULL && action->made != WEFT_NONE)
        WEFT_CHECK(MPI_Comm_dup(MPI_COMM_SELF, &made));
    return made;
}

static gboolean
is_grid(const WeftReplayMembership *membership, MPI_Comm comm)
{
    int kind = MPI_UNDEFINED;

    MPI_Topo_test(comm, &kind);
    return kind == MPI_CART && membership->topology && !membership->topology->is_graph;
}

/* A rank that is left out must give the same arguments, and its own trace does not tell them. */
static WeftCommunicatorId
ask_for_made(MPI_Comm parent, WeftCommunicatorId own)
{
    gint64 made = own == WEFT_NONE ? -1 : (gint64)own;

    WEFT_HIDDEN(MPI_Allreduce(MPI_IN_PLACE, &made, 1, MPI_INT64_T, MPI_MAX, parent));
    return made < 0 ? WEFT_NONE : (WeftCommunicatorId)made;
}

/* MPI may have reordered the ranks in the recorded run. */
static gboolean
keeps_order(const WeftReplayMembership *made, const WeftReplayMembership *parent,
            WeftReplayFunction function)
{
    const gboolean may_leave_out =
        made->topology && (!made->topology->is_graph || function == WEFT_CALL_Graph_create);

    return made->topology &&
           (made->group.length == parent->group.length ||
            (may_leave_out && made->group.length < parent->group.length)) &&
           memcmp(made->group.ranks, parent->group.ranks, made->group.length * sizeof(WeftRank)) ==
               0;
}

MPI_Comm
weft_topologies_make(WeftPlayer *player, WeftReplayFunction function, const WeftAction *action)
{
    WeftReplayPart *part = player->part;
    const WeftReplayMembership *source = weft_part_get_membership(part, action->object);
    MPI_Comm parent = player->communicators[action->object];

    if (function == WEFT_CALL_Cart_sub && is_grid(source, parent))
        return make_subgrid(part, parent, action);
    if (function != WEFT_CALL_Cart_sub) {
        const WeftCommunicatorId made = ask_for_made(parent, action->made);

        if (made != WEFT_NONE &&
            keeps_order(weft_part_get_membership(part, made), source, function))
            return make_in_order(part, function, parent, made);
    }
    return impose(part, function, action->made,
                  weft_communicators_split(player, parent, action->made));
}

/* Turns MPI's ranks into places in @planned. Two edges to one rank keep their order. */
static void
find_places(WeftReplayPart *part, WeftCommunicatorId id, WeftRankList planned, int *ranks,
            int count)
{
    g_autofree int *unclaimed = locate_all(part, id, planned);
    guint32 first = 0;

    for (int i = 0; i < count; i++) {
        guint32 place = first;

        while (place < planned.length && unclaimed[place] != ranks[i])
            place++;
        ranks[i] = place < planned.length ? (int)place : -1;
        unclaimed[place] = WEFT_NOBODY;
        while (first < planned.length && unclaimed[first] == WEFT_NOBODY)
            first++;
    }
}

const WeftNeighbourOrder *
weft_topologies_get_order(WeftPlayer *player, WeftCommunicatorId id)
{
    WeftNeighbourOrder *order = g_hash_table_lookup(player->orders, GUINT_TO_POINTER(id));
    const WeftReplayMembership *membership = weft_part_get_membership(player->part, id);
    MPI_Comm comm = player->communicators[id];
    int kind = MPI_UNDEFINED;
    int n_in = 0;
    int n_out = 0;
    int is_weighted;

    if (order)
        return order;
    MPI_Topo_test(comm, &kind);
    if (kind == MPI_GRAPH) {
        WEFT_CHECK(MPI_Graph_neighbors_count(comm, membership->rank, &n_in));
        n_out = n_in;
    } else {
        WEFT_CHECK(MPI_Dist_graph_neighbors_count(comm, &n_in, &n_out, &is_weighted));
    }

    g_autofree int *weights = new_numbers((gsize)MAX(n_in, n_out));
    order = g_malloc0(sizeof *order + ((gsize)n_in + (gsize)n_out + 1) * sizeof *order->places);
    order->n_sources = n_in;
    order->n_destinations = n_out;
    if (kind == MPI_GRAPH) {
        MPI_Graph_neighbors(comm, membership->rank, n_in, order->places);
        MPI_Graph_neighbors(comm, membership->rank, n_out, order->places + n_in);
    } else {
        MPI_Dist_graph_neighbors(comm, n_in, order->places, weights, n_out, order->places + n_in,
                                 weights);
    }
    find_places(player->part, id, membership->sources, order->places, n_in);
    find_places(player->part, id, membership->destinations, order->places + n_in, n_out);
    g_hash_table_insert(player->orders, GUINT_TO_POINTER(id), order);
    return order;
}
