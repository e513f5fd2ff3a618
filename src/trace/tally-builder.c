#include "config.h"

#include "trace/tally-builder.h"

struct WeftTallyBuilder {
    const WeftCatalog *catalog;
    GArray *paths;
    GArray *path_tallies;
    GArray *channels;
    WeftTallies tallies;
    guint64 n_announced;
    guint64 n_rows;
    WeftTicks ticks;
    gboolean is_damaged;
};

WeftTallyBuilder *
weft_tally_builder_new(const WeftCatalog *catalog)
{
    WeftTallyBuilder *builder = g_new(WeftTallyBuilder, 1);

    *builder = (WeftTallyBuilder){catalog, g_array_new(FALSE, FALSE, sizeof(WeftPath)),
                                  g_array_new(FALSE, FALSE, sizeof(WeftPathTally)),
                                  g_array_new(FALSE, FALSE, sizeof(WeftTrafficTally))};
    return builder;
}

void
weft_tally_builder_free(WeftTallyBuilder *builder)
{
    g_array_unref(builder->paths);
    g_array_unref(builder->path_tallies);
    g_array_unref(builder->channels);
    g_free(builder);
}

static WeftCategory
classify(const WeftModel *model, WeftRegionId region, WeftTotalState state)
{
    if (state == WEFT_TOTAL_PAUSED)
        return WEFT_CATEGORY_UNRECORDED;
    return region == WEFT_NONE || state == WEFT_TOTAL_WORKING ? WEFT_CATEGORY_COMPUTE
                                                              : model->regions[region].category;
}

static gboolean
add_path(WeftTallyBuilder *builder, guint64 calls, WeftEventValues values)
{
    const WeftCatalog *catalog = builder->catalog;
    const guint64 caller =
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_CALLER, WEFT_NONE);
    const guint64 state = weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_STATE, 0);
    const guint64 ticks = weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_TIME, 0);
    const guint64 margin = weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_MARGIN, 0);
    const WeftEventValue *site = weft_catalog_find_attribute(catalog, values, WEFT_ATTRIBUTE_SITE);
    WeftPath path = {WEFT_NONE, WEFT_NONE, WEFT_NONE};

    if ((caller != WEFT_NONE && caller >= builder->paths->len) || state >= WEFT_N_TOTAL_STATES ||
        ticks > (guint64)(WEFT_MAX_TICKS - builder->ticks))
        return FALSE;
    if (caller != WEFT_NONE) {
        path.parent = (WeftPathId)caller;
        path.region = weft_catalog_find_region(
            catalog, weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_REGION, WEFT_NONE));
        path.depth = g_array_index(builder->paths, WeftPath, caller).depth + 1;
    }
    if (site)
        path.site =
            weft_global_definitions_find(catalog->definitions, WEFT_DEFINED_CONTEXTS, site->bits);
    path.category = (guint8)classify(catalog->model, path.region, (WeftTotalState)state);
    if (weft_catalog_find_attribute(catalog, values, WEFT_ATTRIBUTE_LAST))
        builder->tallies.last_path = builder->paths->len;

    const WeftPathTally tally = {
        calls,
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_FURTHER_POLLS, 0),
        (WeftTicks)ticks,
        (WeftTicks)MIN(margin, ticks),
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_EVENTS, 0),
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_BYTES, 0)};
    builder->ticks += tally.ticks;
    g_array_append_val(builder->paths, path);
    g_array_append_val(builder->path_tallies, tally);
    return TRUE;
}

static WeftCommunicatorId
find_communicator(const WeftCatalog *catalog, WeftEventValues values)
{
    const guint32 window = weft_global_definitions_find(
        catalog->definitions, WEFT_DEFINED_WINDOWS,
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_WINDOW, WEFT_NONE));

    return weft_catalog_find_communicator(
        catalog,
        window != WEFT_NONE
            ? *WEFT_DEFINITION(catalog->definitions, WEFT_DEFINED_WINDOWS, OTF2_CommRef, window)
            : weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_COMMUNICATOR, WEFT_NONE));
}

/* One that the definitions do not know stays without a communicator. */
static void
add_channel(WeftTallyBuilder *builder, WeftRank rank, WeftTallyKind kind, guint64 count,
            WeftEventValues values)
{
    const WeftCatalog *catalog = builder->catalog;
    WeftTrafficTally channel = {
        count,
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_BYTES, 0),
        weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_BEGUN, count),
        kind,
        find_communicator(catalog, values),
        WEFT_NONE};

    if (channel.communicator != WEFT_NONE && kind != WEFT_TALLY_COLLECTIVES) {
        channel.peer = weft_catalog_find_peer(
            catalog, channel.communicator, rank,
            weft_catalog_get_attribute(catalog, values, WEFT_ATTRIBUTE_PEER, WEFT_NONE));
        channel.communicator = channel.peer == WEFT_NONE ? WEFT_NONE : channel.communicator;
    }
    g_array_append_val(builder->channels, channel);
}

/* NULL if it is no plain count. */
static guint64 *
find_count(WeftTallies *tallies, WeftParameter parameter)
{
    guint64 *const counts[WEFT_N_PARAMETERS] = {
        [WEFT_PARAMETER_TOTAL_ACCESSES] = &tallies->n_accesses,
        [WEFT_PARAMETER_TOTAL_FORKS] = &tallies->n_forks,
        [WEFT_PARAMETER_TOTAL_PARTS] = &tallies->n_parts,
        [WEFT_PARAMETER_TOTAL_TASKS] = &tallies->n_tasks,
        [WEFT_PARAMETER_TOTAL_HIDDEN] = &tallies->n_hidden,
        [WEFT_PARAMETER_TOTAL_FORGOTTEN] = &tallies->n_forgotten,
    };

    return counts[parameter];
}

G_STATIC_ASSERT(WEFT_PARAMETER_TOTAL_COLLECTIVES - WEFT_PARAMETER_TOTAL_SENDS ==
                WEFT_TALLY_COLLECTIVES);

void
weft_tally_builder_take(WeftTallyBuilder *builder, const WeftLocation *location,
                        const WeftEvent *event, WeftEventValues values)
{
    const guint64 value = event->parameter.value;
    WeftParameter parameter = WEFT_FIRST_TOTALS_PARAMETER;

    while (parameter < WEFT_N_PARAMETERS &&
           builder->catalog->parameters[parameter] != event->parameter.id)
        parameter++;
    if (parameter == WEFT_N_PARAMETERS)
        return;
    builder->n_rows += parameter != WEFT_PARAMETER_TOTALS;

    guint64 *count = find_count(&builder->tallies, parameter);
    if (count)
        *count = value;
    else if (parameter == WEFT_PARAMETER_TOTALS)
        builder->n_announced = value;
    else if (parameter == WEFT_PARAMETER_TOTAL_CALLS)
        builder->is_damaged |= !add_path(builder, value, values);
    else
        add_channel(builder, location->process,
                    (WeftTallyKind)(parameter - WEFT_PARAMETER_TOTAL_SENDS), value, values);
    if (parameter == WEFT_PARAMETER_TOTAL_FORKS)
        builder->tallies.forking = (WeftTicks)MIN(
            weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_TIME, 0),
            (guint64)builder->ticks);
}

static void
drop_unknown(GArray *channels, WeftReport *report)
{
    WeftTrafficTally *all = &g_array_index(channels, WeftTrafficTally, 0);
    guint n_kept = 0;

    for (guint i = 0; i < channels->len; i++) {
        if (all[i].communicator != WEFT_NONE)
            all[n_kept++] = all[i];
        else
            report
                ->oddities[all[i].kind == WEFT_TALLY_COLLECTIVES ? WEFT_ODDITY_UNKNOWN_COMMUNICATOR
                                                                 : WEFT_ODDITY_UNKNOWN_PEER] +=
                all[i].count;
    }
    g_array_set_size(channels, n_kept);
}

void
weft_tally_builder_finish(WeftTallyBuilder *builder, WeftLocation *location, WeftReport *report)
{
    WeftStore *store = builder->catalog->model->store;
    WeftTallies *tallies = &location->tallies;

    if (location->n_events > 0 && (builder->is_damaged || builder->paths->len == 0 ||
                                   builder->n_rows != builder->n_announced))
        report->read.events = WEFT_READ_DAMAGED;
    drop_unknown(builder->channels, report);
    *tallies = builder->tallies;
    tallies->paths = weft_store_copy_array(store, WeftPath, builder->paths);
    tallies->path_tallies = weft_store_copy_array(store, WeftPathTally, builder->path_tallies);
    tallies->n_paths = builder->paths->len;
    tallies->channels = weft_store_copy_array(store, WeftTrafficTally, builder->channels);
    tallies->n_channels = builder->channels->len;
    *builder = (WeftTallyBuilder){builder->catalog, g_array_set_size(builder->paths, 0),
                                  g_array_set_size(builder->path_tallies, 0),
                                  g_array_set_size(builder->channels, 0)};
}
