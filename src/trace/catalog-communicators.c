/* The MPI communicators and their topologies. Thread teams and the like are left out. */
#include "config.h"

#include "trace/catalog.h"

typedef struct {
    WeftCatalog *catalog;
    GArray *communicators;
    GArray *members;
    WeftIdMap shared_members; /* From a group to its first member: duplicates share their list. */
} Builder;

static const WeftGroupDefinition *
find_mpi_group(const WeftGlobalDefinitions *definitions, OTF2_GroupRef id)
{
    guint32 position = weft_global_definitions_find(definitions, WEFT_DEFINED_GROUPS, id);

    if (position == WEFT_NONE)
        return NULL;

    const WeftGroupDefinition *group =
        WEFT_DEFINITION(definitions, WEFT_DEFINED_GROUPS, WeftGroupDefinition, position);
    return group->paradigm == OTF2_PARADIGM_MPI ? group : NULL;
}

static void
add_members(Builder *builder, const WeftGroupDefinition *group)
{
    for (guint i = 0; i < group->members.length; i++) {
        guint64 member =
            weft_global_definitions_get_id(builder->catalog->definitions, group->members, i);
        WeftRank rank = member < builder->catalog->model->n_ranks ? (WeftRank)member : WEFT_NONE;

        g_array_append_val(builder->members, rank);
    }
}

static WeftName
add_name(WeftCatalog *catalog, const WeftCommDefinition *definition)
{
    if (*weft_global_definitions_get_string(catalog->definitions, definition->name))
        return weft_catalog_add_string(catalog, definition->name);

    /* Not translated: it appears in JSON and CSV. */
    g_autofree char *name = g_strdup_printf("Communicator %u", definition->id);
    return weft_catalog_add_text(catalog, name);
}

static void
add_communicator(Builder *builder, const WeftCommDefinition *definition)
{
    WeftCatalog *catalog = builder->catalog;
    const WeftGroupDefinition *group = find_mpi_group(catalog->definitions, definition->group);
    const WeftGroupDefinition *second =
        find_mpi_group(catalog->definitions, definition->second_group);

    if (!group)
        return;

    guint64 key = weft_id_pair(definition->group, definition->second_group);
    WeftCommunicator communicator = {
        .name = add_name(catalog, definition),
        .first_member = weft_id_map_lookup(&builder->shared_members, key),
        .n_members = group->members.length + (second ? second->members.length : 0),
        .n_first_group = group->members.length,
        .archive_id = definition->id,
        .parent = definition->parent,
        .kind = second ? WEFT_COMMUNICATOR_INTER : WEFT_COMMUNICATOR_INTRA,
        .has_world_ranks = (group->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0,
        .is_named =
            *weft_global_definitions_get_string(catalog->definitions, definition->name) != 0,
    };

    if (group->type == OTF2_GROUP_TYPE_COMM_SELF && !second)
        communicator.kind = WEFT_COMMUNICATOR_SELF;
    if (communicator.first_member == WEFT_ID_ABSENT) {
        communicator.first_member = builder->members->len;
        weft_id_map_insert(&builder->shared_members, key, communicator.first_member);
        add_members(builder, group);
        for (guint i = (guint)communicator.first_member; second && i < builder->members->len; i++)
            weft_id_map_insert(&catalog->first_groups,
                               weft_id_pair((guint32)communicator.first_member,
                                            g_array_index(builder->members, WeftRank, i)),
                               0);
        if (second)
            add_members(builder, second);
    }
    weft_id_map_insert(&catalog->communicators, definition->id, builder->communicators->len);
    g_array_append_val(builder->communicators, communicator);
}

static void
add_dimensions(const WeftGlobalDefinitions *definitions, WeftIdRun ids, GArray *dimensions)
{
    for (guint i = 0; i < ids.length; i++) {
        guint32 position =
            weft_global_definitions_find(definitions, WEFT_DEFINED_DIMENSIONS,
                                         weft_global_definitions_get_id(definitions, ids, i));
        WeftDimension dimension = {0};

        if (position != WEFT_NONE) {
            const WeftDimensionDefinition *definition = WEFT_DEFINITION(
                definitions, WEFT_DEFINED_DIMENSIONS, WeftDimensionDefinition, position);

            dimension = (WeftDimension){definition->size,
                                        definition->periodicity == OTF2_CART_PERIODIC_TRUE};
        }
        g_array_append_val(dimensions, dimension);
    }
}

static int
compare_edges(gconstpointer left, gconstpointer right)
{
    const WeftEdge *a = left;
    const WeftEdge *b = right;

    return WEFT_COMPARE(weft_id_pair(a->communicator, a->source),
                        weft_id_pair(b->communicator, b->source));
}

/* Each rank has a property with a communicator's id and its neighbours there. A rank without any
 * gives an edge to nowhere, so that the graph is still known. */
static GArray *
list_edges(const WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(WeftEdge));

    for (guint i = 0; i < definitions->properties->len; i++) {
        const WeftPropertyDefinition *property =
            &g_array_index(definitions->properties, WeftPropertyDefinition, i);

        if (!weft_global_definitions_is_named(definitions, property->name,
                                              WEFT_PROPERTY_NEIGHBOURS))
            continue;

        g_auto(GStrv) numbers =
            g_strsplit(weft_global_definitions_get_string(definitions, property->value), " ", -1);
        WeftEdge edge = {numbers[0] ? weft_catalog_find_communicator(
                                          catalog, g_ascii_strtoull(numbers[0], NULL, 10))
                                    : WEFT_NONE,
                         property->group, WEFT_NONE};
        for (guint j = 0;
             edge.communicator != WEFT_NONE && edge.source < catalog->model->n_ranks && numbers[j];
             j++) {
            edge.destination = j ? weft_catalog_find_peer(catalog, edge.communicator, edge.source,
                                                          g_ascii_strtoull(numbers[j], NULL, 10))
                                 : WEFT_NONE;
            g_array_append_val(edges, edge);
        }
    }
    g_array_sort(edges, compare_edges);
    return edges;
}

static void
add_graphs(WeftCatalog *catalog, GArray *topologies)
{
    g_autoptr(GArray) edges = list_edges(catalog);
    WeftModel *model = catalog->model;
    WeftTopology *graph = NULL;
    WeftRow n_edges = 0;

    model->n_edges = edges->len;
    model->edges = weft_store_new_rows(model->store, WeftEdge, edges->len);
    for (guint i = 0; i < edges->len; i++) {
        const WeftEdge *edge = &g_array_index(edges, WeftEdge, i);

        if (!graph || graph->communicator != edge->communicator) {
            g_array_set_size(topologies, topologies->len + 1);
            graph = &g_array_index(topologies, WeftTopology, topologies->len - 1);
            *graph = (WeftTopology){edge->communicator, TRUE, {n_edges, n_edges}};
        }
        if (edge->destination != WEFT_NONE)
            model->edges[n_edges++] = *edge;
        graph->edges.end = n_edges;
    }
}

static void
add_topologies(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;
    g_autoptr(GArray) topologies = g_array_new(FALSE, FALSE, sizeof(WeftTopology));
    g_autoptr(GArray) dimensions = g_array_new(FALSE, FALSE, sizeof(WeftDimension));
    g_auto(WeftIdMap) seen = {0};

    for (guint32 i = 0; i < weft_global_definitions_count(definitions, WEFT_DEFINED_TOPOLOGIES);
         i++) {
        const WeftTopologyDefinition *definition =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_TOPOLOGIES, WeftTopologyDefinition, i);
        WeftTopology topology = {
            .communicator = weft_catalog_find_communicator(catalog, definition->communicator),
            .n_dimensions = definition->dimensions.length,
            .first_dimension = dimensions->len,
        };

        /* That one is Score-P's own, not the program's. */
        if (g_str_equal(weft_global_definitions_get_string(definitions, definition->name),
                        "Process x Thread"))
            continue;
        if (topology.communicator == WEFT_NONE ||
            weft_id_map_insert(&seen, topology.communicator, 0) != WEFT_ID_ABSENT)
            continue;
        add_dimensions(definitions, definition->dimensions, dimensions);
        g_array_append_val(topologies, topology);
    }
    add_graphs(catalog, topologies);
    model->n_topologies = topologies->len;
    model->topologies = weft_store_copy_array(model->store, WeftTopology, topologies);
    model->n_dimensions = dimensions->len;
    model->dimensions = weft_store_copy_array(model->store, WeftDimension, dimensions);
}

void
weft_catalog_add_communicators(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;
    g_autoptr(GArray) communicators = g_array_new(FALSE, FALSE, sizeof(WeftCommunicator));
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(WeftRank));
    Builder builder = {.catalog = catalog, .communicators = communicators, .members = members};

    for (guint32 i = 0; i < weft_global_definitions_count(definitions, WEFT_DEFINED_COMMS); i++)
        add_communicator(&builder,
                         WEFT_DEFINITION(definitions, WEFT_DEFINED_COMMS, WeftCommDefinition, i));
    weft_id_map_clear(&builder.shared_members);

    model->n_communicators = communicators->len;
    model->communicators = weft_store_copy_array(model->store, WeftCommunicator, communicators);
    model->n_members = members->len;
    model->members = weft_store_copy_array(model->store, WeftRank, members);
    for (WeftCommunicatorId id = 0; id < model->n_communicators; id++)
        model->communicators[id].parent =
            weft_catalog_find_communicator(catalog, model->communicators[id].parent);
    add_topologies(catalog);
}

WeftCommunicatorId
weft_catalog_find_communicator(const WeftCatalog *catalog, guint64 archive_id)
{
    return (WeftCommunicatorId)weft_id_map_lookup(&catalog->communicators, archive_id);
}

WeftRank
weft_catalog_find_peer(const WeftCatalog *catalog, WeftCommunicatorId id, WeftRank self,
                       guint64 rank)
{
    const WeftModel *model = catalog->model;
    const WeftCommunicator *communicator = &model->communicators[id];
    const WeftRank *members = &model->members[communicator->first_member];
    guint32 n_members = communicator->n_first_group;

    if (communicator->kind == WEFT_COMMUNICATOR_SELF)
        return self;
    if (communicator->has_world_ranks)
        return rank < model->n_ranks ? (WeftRank)rank : WEFT_NONE;

    /* On an inter-communicator, ranks count in the other group. */
    if (communicator->kind == WEFT_COMMUNICATOR_INTER &&
        weft_id_map_lookup(&catalog->first_groups, weft_id_pair((guint32)communicator->first_member,
                                                                self)) != WEFT_ID_ABSENT) {
        members += n_members;
        n_members = communicator->n_members - n_members;
    }
    return rank < n_members ? members[rank] : WEFT_NONE;
}
