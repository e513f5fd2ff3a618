#include "config.h"

#include "analysis/likeness.h"

#include "analysis/outliers.h"
#include "trace/id-map.h"

static guint64
mix(guint64 hash, guint64 value)
{
    return weft_id_hash(weft_id_hash(hash + 1) ^ value);
}

/* Paths are numbered as a location first meets them, and their order shall not matter. */
static guint64
hash_location(const WeftLocation *location)
{
    const WeftCallTable *table = &location->calls;
    guint64 hash = 0;

    for (const WeftPath *path = table->paths; path < table->paths + table->n_paths; path++) {
        if (path->depth > 0)
            hash += mix(weft_id_pair(path->region, path->depth), table->paths[path->parent].region);
    }
    for (WeftSide side = 0; side < WEFT_N_END_TABLES; side++)
        hash = mix(hash, location->ends[side].n_channels);
    return hash;
}

WeftProcessId *
weft_likeness_find(const WeftScope *scope, const GArray *outliers)
{
    const WeftModel *model = scope->model;
    g_autoptr(GArray) processes = weft_scope_list_processes(scope);
    WeftProcessId *firsts = g_new0(WeftProcessId, model->n_processes + 1);
    g_auto(WeftIdMap) by_hash = {0};

    for (guint i = 0; i < processes->len; i++) {
        const WeftProcessId id = g_array_index(processes, WeftProcessId, i);
        const WeftProcess *process = &model->processes[id];
        const WeftOutlier *outlier = weft_outliers_look_up(outliers, id);
        guint64 hash =
            mix(hash_location(&model->locations[process->first_location]), process->n_locations);

        hash = outlier ? mix(hash, (guint64)weft_outlier_is_slow(outlier)) : hash;
        if (weft_id_map_lookup(&by_hash, hash) == WEFT_ID_ABSENT)
            weft_id_map_insert(&by_hash, hash, id);
        firsts[id] = (WeftProcessId)weft_id_map_lookup(&by_hash, hash);
    }
    return firsts;
}
