#include "config.h"

#include "analysis/topology.h"

static gboolean
has_grid(const WeftModel *model, WeftCommunicatorId id)
{
    if (id == WEFT_NONE || model->communicators[id].topology == WEFT_NONE)
        return FALSE;

    const WeftTopology *topology = &model->topologies[model->communicators[id].topology];
    double n_places = 1;
    for (guint32 i = 0; i < topology->n_dimensions; i++)
        n_places *= model->dimensions[topology->first_dimension + i].size;
    return !topology->is_graph && n_places > 0 && n_places == model->communicators[id].n_members;
}

static gboolean
has_topology(const WeftModel *model, WeftCommunicatorId id)
{
    const guint32 topology = model->communicators[id].topology;

    return has_grid(model, id) || (topology != WEFT_NONE && model->topologies[topology].is_graph);
}

gboolean
weft_communicator_is_sub_grid(const WeftModel *model, WeftCommunicatorId id)
{
    const WeftCommunicator *own = &model->communicators[id];

    return has_grid(model, id) && has_grid(model, own->parent) &&
           model->communicators[own->parent].n_members > own->n_members;
}

static gboolean
is_better(const WeftCommunicator *a, const WeftCommunicator *b)
{
    return a->n_members != b->n_members ? a->n_members > b->n_members : a->n_uses > b->n_uses;
}

WeftCommunicatorId
weft_lattice_choose(const WeftModel *model, WeftCommunicatorId chosen)
{
    const WeftCommunicator *all = model->communicators;
    WeftCommunicatorId best = WEFT_NONE;

    if (chosen != WEFT_NONE && has_topology(model, chosen))
        return weft_communicator_is_sub_grid(model, chosen) ? all[chosen].parent : chosen;
    if (chosen != WEFT_NONE && has_grid(model, all[chosen].parent))
        return all[chosen].parent;

    /* Programs often declare a grid only to find their neighbours, and then use another. */
    for (guint32 i = 0; i < model->n_topologies; i++) {
        const WeftCommunicatorId id = model->topologies[i].communicator;

        if (has_topology(model, id) &&
            (chosen == WEFT_NONE || all[id].first_alike == all[chosen].first_alike) &&
            (best == WEFT_NONE || is_better(&all[id], &all[best])))
            best = id;
    }
    return best;
}

static void
find_axes(WeftLattice *lattice)
{
    guint32 stride = lattice->n_places;

    for (guint32 i = 0; i < lattice->topology->n_dimensions; i++) {
        const WeftDimension dimension =
            lattice->model->dimensions[lattice->topology->first_dimension + i];

        stride /= dimension.size;
        if (dimension.size > 1)
            lattice->axes[lattice->n_axes++] =
                (WeftAxis){i, dimension.size, stride, dimension.is_periodic};
    }
}

WeftLattice
weft_lattice_begin(const WeftModel *model, WeftCommunicatorId communicator)
{
    if (communicator == WEFT_NONE || !has_topology(model, communicator))
        return (WeftLattice){model};

    const WeftRank *members = weft_model_get_members(model, communicator);
    WeftLattice lattice = {model, &model->topologies[model->communicators[communicator].topology],
                           model->communicators[communicator].n_members,
                           g_new(guint32, model->n_processes + 1)};

    for (WeftProcessId process = 0; process < model->n_processes; process++)
        lattice.place_of_process[process] = WEFT_NONE;
    for (guint32 place = 0; place < lattice.n_places; place++) {
        if (members[place] != WEFT_NONE)
            lattice.place_of_process[members[place]] = place;
    }
    for (WeftRow row = lattice.topology->edges.first; row < lattice.topology->edges.end; row++)
        weft_id_map_insert(&lattice.edges,
                           weft_id_pair(model->edges[row].source, model->edges[row].destination),
                           row);
    if (!lattice.topology->is_graph)
        find_axes(&lattice);
    return lattice;
}

void
weft_lattice_clear(WeftLattice *lattice)
{
    g_free(lattice->place_of_process);
    weft_id_map_clear(&lattice->edges);
}

guint32
weft_axis_step(const WeftAxis *axis, guint32 place, int direction)
{
    const guint32 coordinate = weft_axis_get_coordinate(axis, place);
    const guint32 across = (axis->size - 1) * axis->stride;

    if (direction > 0)
        return coordinate + 1 < axis->size ? place + axis->stride
               : axis->is_periodic         ? place - across
                                           : WEFT_NONE;
    return coordinate > 0 ? place - axis->stride : axis->is_periodic ? place + across : WEFT_NONE;
}

gboolean
weft_lattice_joins(const WeftLattice *lattice, WeftRank source, WeftRank destination)
{
    const guint32 from = lattice->place_of_process[source];
    const guint32 to = lattice->place_of_process[destination];

    if (source == destination)
        return TRUE;
    if (from == WEFT_NONE || to == WEFT_NONE || from == to)
        return FALSE;

    const guint32 distance = MAX(from, to) - MIN(from, to);
    for (const WeftAxis *axis = lattice->axes; axis < lattice->axes + lattice->n_axes; axis++) {
        if ((distance == axis->stride || distance == (axis->size - 1) * axis->stride) &&
            (weft_axis_step(axis, from, 1) == to || weft_axis_step(axis, from, -1) == to))
            return TRUE;
    }
    return weft_id_map_lookup(&lattice->edges, weft_id_pair(source, destination)) != WEFT_ID_ABSENT;
}

char *
weft_lattice_dup_coordinates(const WeftLattice *lattice, WeftRank rank)
{
    if (!weft_lattice_is_grid(lattice) || lattice->place_of_process[rank] == WEFT_NONE)
        return NULL;

    GString *text = g_string_new("(");
    const WeftAxis *axis = lattice->axes;
    for (guint32 i = 0; i < lattice->topology->n_dimensions; i++) {
        const gboolean is_axis = axis < lattice->axes + lattice->n_axes && axis->dimension == i;

        g_string_append_printf(
            text, "%s%u", i ? ", " : "",
            is_axis ? weft_axis_get_coordinate(axis++, lattice->place_of_process[rank]) : 0);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

gboolean
weft_lattice_has_sub_grid(const WeftLattice *lattice, WeftCommunicatorId communicator)
{
    return weft_lattice_is_grid(lattice) &&
           lattice->model->communicators[communicator].parent == lattice->topology->communicator &&
           weft_communicator_is_sub_grid(lattice->model, communicator);
}
