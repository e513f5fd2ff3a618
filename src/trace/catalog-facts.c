/* What the recorder noted of where and how the program ran. */
#include "config.h"

#include "trace/catalog.h"

#include "base/cpu-set.h"

static WeftFactKind
find_kind(const WeftCatalog *catalog, OTF2_StringRef name)
{
    WeftFactKind kind = 0;

    while (kind < WEFT_N_FACT_KINDS &&
           !weft_global_definitions_is_named(catalog->definitions, name, weft_fact_get_name(kind)))
        kind++;
    return kind;
}

/* Most threads have the same as others. */
static WeftName
get_name(WeftCatalog *catalog, WeftIdMap *names, OTF2_StringRef string)
{
    if (weft_id_map_lookup(names, string) == WEFT_ID_ABSENT)
        weft_id_map_insert(names, string, weft_catalog_add_string(catalog, string));
    return weft_id_map_lookup(names, string);
}

static void
add_places(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    WeftModel *model = catalog->model;
    g_auto(WeftIdMap) names = {0};
    g_auto(WeftIdMap) locations = {0};

    for (WeftLocationId id = 0; id < model->n_locations && definitions->places->len > 0; id++)
        weft_id_map_insert(&locations, model->locations[id].archive_id, id);
    for (guint i = 0; i < definitions->places->len; i++) {
        const WeftPlaceDefinition *place =
            &g_array_index(definitions->places, WeftPlaceDefinition, i);
        const WeftFactKind kind = find_kind(catalog, place->name);
        const guint32 owner =
            place->is_of_node
                ? weft_global_definitions_find(definitions, WEFT_DEFINED_NODES, place->owner)
                : (guint32)weft_id_map_lookup(&locations, place->owner);

        if (owner == WEFT_NONE)
            continue;
        if (place->is_of_node && kind == WEFT_FACT_HOST_CPUS)
            model->nodes[owner].cpus = get_name(catalog, &names, place->value);
        else if (place->is_of_node && kind == WEFT_FACT_HOST_CORES)
            model->nodes[owner].n_cores = (guint32)MIN(
                g_ascii_strtoull(weft_global_definitions_get_string(definitions, place->value),
                                 NULL, 10),
                WEFT_MAX_CPUS);
        else if (!place->is_of_node && kind == WEFT_FACT_CPUS)
            model->locations[owner].cpus = get_name(catalog, &names, place->value);
        else if (!place->is_of_node && kind == WEFT_FACT_NUMA)
            model->locations[owner].numa = get_name(catalog, &names, place->value);
    }
}

void
weft_catalog_add_facts(WeftCatalog *catalog)
{
    const GArray *properties = catalog->definitions->properties;
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(WeftLaunchFact));

    for (guint i = 0; i < properties->len; i++) {
        const WeftPropertyDefinition *property =
            &g_array_index(properties, WeftPropertyDefinition, i);
        const WeftFactKind kind = find_kind(catalog, property->name);

        if (kind < WEFT_N_FACT_KINDS && weft_fact_get_scope(kind) == WEFT_FACT_OF_LAUNCH)
            g_array_append_vals(facts,
                                &(WeftLaunchFact){weft_catalog_add_string(catalog, property->value),
                                                  kind, property->group},
                                1);
    }
    catalog->model->n_facts = facts->len;
    catalog->model->facts = weft_store_copy_array(catalog->model->store, WeftLaunchFact, facts);
    add_places(catalog);
}
