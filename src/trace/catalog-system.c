/* The system tree, the processes and the locations. */
#include "config.h"

#include "trace/catalog.h"

#include <stdlib.h>

typedef struct {
    WeftCatalog *catalog;
    GArray *processes;
    WeftIdMap process_of_group;
    WeftIdMap rank_of_location;
} System;

static void
add_nodes(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;

    model->n_nodes = weft_global_definitions_count(definitions, WEFT_DEFINED_NODES);
    model->nodes = weft_store_new_rows(model->store, WeftNode, model->n_nodes);
    for (WeftNodeId id = 0; id < model->n_nodes; id++) {
        const WeftNodeDefinition *node =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_NODES, WeftNodeDefinition, id);

        model->nodes[id] = (WeftNode){
            .name = weft_catalog_add_string(catalog, node->name),
            .kind = weft_catalog_add_string(catalog, node->kind),
            .parent = weft_global_definitions_find(definitions, WEFT_DEFINED_NODES, node->parent),
        };
    }

    /* Cut any cycle, so that every walk to the root ends. */
    g_autofree WeftNodeId *walk = g_new0(WeftNodeId, model->n_nodes);
    for (WeftNodeId first = 0; first < model->n_nodes; first++) {
        for (WeftNodeId id = first; id != WEFT_NONE && !walk[id]; id = model->nodes[id].parent) {
            WeftNodeId parent = model->nodes[id].parent;

            walk[id] = first + 1;
            if (parent != WEFT_NONE && walk[parent] == first + 1)
                model->nodes[id].parent = WEFT_NONE;
        }
    }
}

static const WeftLocationGroupDefinition *
find_group(const WeftGlobalDefinitions *definitions, OTF2_LocationGroupRef id)
{
    guint32 position = weft_global_definitions_find(definitions, WEFT_DEFINED_LOCATION_GROUPS, id);

    if (position == WEFT_NONE)
        return NULL;
    return WEFT_DEFINITION(definitions, WEFT_DEFINED_LOCATION_GROUPS, WeftLocationGroupDefinition,
                           position);
}

static WeftProcessId
add_process(System *system, OTF2_LocationGroupRef group_id)
{
    const WeftGlobalDefinitions *definitions = system->catalog->definitions;
    const WeftLocationGroupDefinition *group = find_group(definitions, group_id);
    WeftProcessId id = system->processes->len;
    WeftProcess process = {
        .name =
            weft_catalog_add_string(system->catalog, group ? group->name : OTF2_UNDEFINED_STRING),
        .node = group ? weft_global_definitions_find(definitions, WEFT_DEFINED_NODES, group->node)
                      : WEFT_NONE,
    };

    g_array_append_val(system->processes, process);
    if (weft_id_map_lookup(&system->process_of_group, group_id) == WEFT_ID_ABSENT)
        weft_id_map_insert(&system->process_of_group, group_id, id);
    return id;
}

static void
add_ranks(System *system)
{
    const WeftGlobalDefinitions *definitions = system->catalog->definitions;

    for (WeftRank rank = 0; rank < definitions->world.length; rank++) {
        OTF2_LocationRef id = weft_global_definitions_get_id(definitions, definitions->world, rank);
        guint32 position = weft_global_definitions_find(definitions, WEFT_DEFINED_LOCATIONS, id);

        if (position == WEFT_NONE)
            add_process(system, OTF2_UNDEFINED_LOCATION_GROUP);
        else
            add_process(system, WEFT_DEFINITION(definitions, WEFT_DEFINED_LOCATIONS,
                                                WeftLocationDefinition, position)
                                    ->group);
        weft_id_map_insert(&system->rank_of_location, id, rank);
    }
    system->catalog->model->n_ranks = definitions->world.length;
}

/* An accelerator belongs to the process that drives it. */
static WeftProcessId
get_process(System *system, OTF2_LocationGroupRef group_id)
{
    const WeftLocationGroupDefinition *group = find_group(system->catalog->definitions, group_id);

    if (group && group->type != OTF2_LOCATION_GROUP_TYPE_PROCESS &&
        group->creator != OTF2_UNDEFINED_LOCATION_GROUP)
        group_id = group->creator;

    guint64 known = weft_id_map_lookup(&system->process_of_group, group_id);
    return known == WEFT_ID_ABSENT ? add_process(system, group_id) : (WeftProcessId)known;
}

static WeftLocationKind
get_kind(guint64 type)
{
    if (type == OTF2_LOCATION_TYPE_METRIC)
        return WEFT_LOCATION_METRIC;
    return type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM ? WEFT_LOCATION_DEVICE
                                                         : WEFT_LOCATION_THREAD;
}

/* Until the locations are numbered, thread 0 marks the one that stands for its rank. */
static int
compare_locations(const void *left, const void *right)
{
    const WeftLocation *a = left;
    const WeftLocation *b = right;

    if (a->process != b->process)
        return WEFT_COMPARE(a->process, b->process);
    if (a->thread != b->thread)
        return WEFT_COMPARE(a->thread, b->thread);
    return a->kind != b->kind ? WEFT_COMPARE(a->kind, b->kind)
                              : WEFT_COMPARE(a->archive_id, b->archive_id);
}

static void
add_locations(System *system)
{
    const WeftGlobalDefinitions *definitions = system->catalog->definitions;
    WeftModel *model = system->catalog->model;

    model->n_locations = weft_global_definitions_count(definitions, WEFT_DEFINED_LOCATIONS);
    model->locations = weft_store_new_rows(model->store, WeftLocation, model->n_locations);
    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocationDefinition *definition =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_LOCATIONS, WeftLocationDefinition, id);
        guint64 rank = weft_id_map_lookup(&system->rank_of_location, definition->id);
        WeftLocation *location = &model->locations[id];

        location->archive_id = definition->id;
        location->name = weft_catalog_add_string(system->catalog, definition->name);
        location->kind = get_kind(definition->type);
        location->thread = rank == WEFT_ID_ABSENT;
        location->process =
            rank == WEFT_ID_ABSENT ? get_process(system, definition->group) : (WeftRank)rank;
    }
    qsort(model->locations, model->n_locations, sizeof(WeftLocation), compare_locations);

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftProcess *process =
            &g_array_index(system->processes, WeftProcess, model->locations[id].process);

        if (process->n_locations == 0)
            process->first_location = id;
        model->locations[id].thread = process->n_locations++;
    }
}

void
weft_catalog_add_system(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(WeftProcess));
    System system = {.catalog = catalog, .processes = processes};

    add_nodes(catalog);
    add_ranks(&system);
    for (guint32 i = 0;
         i < weft_global_definitions_count(definitions, WEFT_DEFINED_LOCATION_GROUPS); i++) {
        const WeftLocationGroupDefinition *group = WEFT_DEFINITION(
            definitions, WEFT_DEFINED_LOCATION_GROUPS, WeftLocationGroupDefinition, i);

        if (group->type == OTF2_LOCATION_GROUP_TYPE_PROCESS)
            get_process(&system, group->id);
    }
    add_locations(&system);

    catalog->model->n_processes = processes->len;
    catalog->model->processes =
        weft_store_copy_array(catalog->model->store, WeftProcess, processes);
    weft_id_map_clear(&system.process_of_group);
    weft_id_map_clear(&system.rank_of_location);
}
