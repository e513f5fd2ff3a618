#include "config.h"

#include "trace/call-builder.h"

#include "trace/limits.h"

enum {
    FIRST_PATHS = 64,
    /* A return looks this far down the stack for its call, so that stray ones stay cheap. */
    MAX_UNWIND = 1024,
    /* Deeper than any sampler unwinds. It also ends a cycle in the definitions. */
    MAX_CONTEXT_DEPTH = 4096,
};

void
weft_call_builder_init(WeftCallBuilder *builder, const WeftCatalog *catalog)
{
    *builder = (WeftCallBuilder){.catalog = catalog,
                                 .frames = g_array_new(FALSE, FALSE, sizeof(OTF2_RegionRef))};
}

void
weft_call_builder_clear(WeftCallBuilder *builder)
{
    weft_column_builder_clear(&builder->time);
    weft_column_builder_clear(&builder->path);
    weft_column_builder_clear(&builder->poll_step);
    weft_column_builder_clear(&builder->poll_count);
    weft_id_map_clear(&builder->children);
    weft_id_map_clear(&builder->variants);
    g_array_unref(builder->frames);
    g_free(builder->paths);
}

static WeftPathId
add_path(WeftCallBuilder *builder, WeftPath path, guint64 archive_region)
{
    if (builder->n_paths == builder->paths_capacity) {
        builder->paths_capacity = MAX(builder->paths_capacity * 2, FIRST_PATHS);
        builder->paths = g_renew(WeftGrowingPath, builder->paths, builder->paths_capacity);
    }
    builder->paths[builder->n_paths] = (WeftGrowingPath){path, archive_region, 0, 0};
    return builder->n_paths++;
}

void
weft_call_builder_begin(WeftCallBuilder *builder, WeftLocationKind kind, WeftReport *report)
{
    const WeftCategory outside =
        kind == WEFT_LOCATION_THREAD ? WEFT_CATEGORY_COMPUTE : WEFT_CATEGORY_IDLE;

    builder->is_device = kind == WEFT_LOCATION_DEVICE;
    weft_id_map_clear(&builder->children);
    weft_id_map_clear(&builder->variants);
    builder->polls_step = 0;
    builder->report = report;
    builder->n_paths = 0;
    builder->is_paused = FALSE;
    add_path(builder,
             (WeftPath){.parent = WEFT_NONE,
                        .region = WEFT_NONE,
                        .site = WEFT_NONE,
                        .category = (guint8)outside},
             WEFT_ID_ABSENT);
    weft_call_builder_step(builder, 0, 0);
}

void
weft_call_builder_set_outside(WeftCallBuilder *builder, WeftCategory outside)
{
    builder->paths[0].path.category = (guint8)outside;
}

/* A program that works between its polls is computing, not waiting. That shows only at the end of
 * their run, in the gaps between them. A run of several kinds of poll has the others at its end. */
static void
judge_polls(WeftCallBuilder *builder)
{
    const WeftRow step = builder->polls_step;
    const WeftColumn *times = &builder->time.column;

    builder->polls_step = 0;
    if (step == 0 || step + 1 >= times->length)
        return;

    const guint64 duration = weft_column_get(times, step + 1) - weft_column_get(times, step);
    const WeftPathId id = (WeftPathId)weft_column_get(&builder->path.column, step);

    if (!weft_polls_leave_time_for_work(duration, builder->polled_time, builder->n_polls,
                                        weft_model_to_seconds(builder->catalog->model, 1)) ||
        builder->paths[id].path.category == WEFT_CATEGORY_UNRECORDED)
        return;
    if (builder->paths[id].computing == 0) {
        WeftPath path = builder->paths[id].path;

        path.category = WEFT_CATEGORY_COMPUTE;
        WeftPathId twin = add_path(builder, path, WEFT_ID_ABSENT);
        builder->paths[id].computing = twin;
    }
    weft_column_builder_set(&builder->path, step, builder->paths[id].computing);
}

static void
add_polls(WeftCallBuilder *builder, WeftTicks time, guint64 count, guint64 polled_time)
{
    const WeftRow step = builder->time.column.length;
    const WeftRow first = builder->polls_step;

    if (first == 0 || first + 1 >= step ||
        (WeftTicks)weft_column_get(&builder->time.column, first + 1) != time) {
        judge_polls(builder);
        builder->polls_step = step;
        builder->polled_time = builder->n_polls = 0;
    }
    builder->polled_time += polled_time;
    builder->n_polls += count;
    weft_column_builder_append(&builder->poll_step, step);
    weft_column_builder_append(&builder->poll_count, count);
}

static WeftPathId
get_variant(WeftCallBuilder *builder, WeftPathId plain, guint32 context)
{
    guint64 variant = weft_id_map_lookup(&builder->variants, weft_id_pair(plain, context));

    if (G_UNLIKELY(variant == WEFT_ID_ABSENT)) {
        WeftPath path = builder->paths[plain].path;

        path.site = weft_global_definitions_find(builder->catalog->definitions,
                                                 WEFT_DEFINED_CONTEXTS, context);
        variant = add_path(builder, path, builder->paths[plain].archive_region);
        weft_id_map_insert(&builder->variants, weft_id_pair(plain, context), variant);
    }
    return (WeftPathId)variant;
}

void
weft_call_builder_enter_described(WeftCallBuilder *builder, WeftTicks time, guint64 archive_region,
                                  WeftEventValues values)
{
    const WeftEventValue *site =
        weft_catalog_find_attribute(builder->catalog, values, WEFT_ATTRIBUTE_SITE);
    const guint64 n_polls =
        weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_POLLS, 1);
    const WeftPathId plain = weft_call_builder_get_child(builder, archive_region);

    if (n_polls > 1)
        add_polls(
            builder, time, n_polls,
            weft_catalog_get_attribute(builder->catalog, values, WEFT_ATTRIBUTE_POLLED_TIME, 0));
    weft_call_builder_step(builder, time,
                           site ? get_variant(builder, plain, (guint32)site->bits) : plain);
}

static guint64
count_undefined_calls(const WeftCallTable *table, WeftRegionId undefined)
{
    guint64 count = 0;

    for (WeftRow step = 1; step < table->path.length; step++) {
        const WeftPath *path = weft_call_table_get_step_path(table, step);

        count += path->region == undefined && weft_call_table_is_entry(table, step);
    }
    return count;
}

void
weft_call_builder_finish(WeftCallBuilder *builder, WeftCallTable *table, WeftStore *store)
{
    WeftRegionId undefined = builder->catalog->undefined_region;
    gboolean has_undefined = FALSE;

    judge_polls(builder);
    table->n_paths = builder->n_paths;
    table->paths = weft_store_new_rows(store, WeftPath, builder->n_paths);
    for (WeftPathId id = 0; id < builder->n_paths; id++) {
        table->paths[id] = builder->paths[id].path;
        has_undefined |= table->paths[id].region == undefined;
    }
    table->time = weft_column_builder_commit(&builder->time, store);
    table->path = weft_column_builder_commit(&builder->path, store);
    table->poll_step = weft_column_builder_commit(&builder->poll_step, store);
    table->poll_count = weft_column_builder_commit(&builder->poll_count, store);

    builder->report->oddities[WEFT_ODDITY_NEVER_LEFT] = table->paths[builder->current].depth;
    if (has_undefined)
        builder->report->oddities[WEFT_ODDITY_UNDEFINED_REGION] =
            count_undefined_calls(table, undefined);
}

WeftPathId
weft_call_builder_add_child(WeftCallBuilder *builder, guint64 archive_region)
{
    WeftRegionId region = weft_catalog_find_region(builder->catalog, archive_region);
    WeftPath path = {
        .parent = builder->current,
        .region = region,
        .site = WEFT_NONE,
        .depth = builder->paths[builder->current].path.depth + 1,
        .category = (guint8)builder->catalog->model->regions[region].category,
    };

    builder->report->is_too_deep |= path.depth > WEFT_MAX_NESTING;
    /* Some producers label a kernel as any other function. */
    if (builder->is_device && path.category <= WEFT_CATEGORY_DEVICE)
        path.category = WEFT_CATEGORY_KERNEL;
    else if (builder->is_device && path.category == WEFT_CATEGORY_DEVICE_WAITING)
        path.category = WEFT_CATEGORY_IDLE;
    else if (!builder->is_device && path.category == WEFT_CATEGORY_KERNEL)
        path.category = WEFT_CATEGORY_DEVICE;

    WeftPathId child = add_path(builder, path, archive_region);
    weft_id_map_insert(&builder->children, weft_id_pair(path.parent, (guint32)archive_region),
                       child);
    return child;
}

WeftPathId
weft_call_builder_get_paused_path(WeftCallBuilder *builder)
{
    if (builder->paths[builder->current].paused == 0) {
        WeftPath path = builder->paths[builder->current].path;

        path.category = WEFT_CATEGORY_UNRECORDED;
        WeftPathId twin = add_path(builder, path, WEFT_ID_ABSENT);
        builder->paths[builder->current].paused = twin;
    }
    return builder->paths[builder->current].paused;
}

void
weft_call_builder_set_paused(WeftCallBuilder *builder, WeftTicks time, gboolean is_paused)
{
    builder->is_paused = is_paused;
    weft_call_builder_step(builder, time, builder->current);
}

void
weft_call_builder_show_last(WeftCallBuilder *builder)
{
    if (builder->is_paused)
        weft_column_builder_set(&builder->path, builder->path.column.length - 1, builder->current);
}

void
weft_call_builder_begin_copy(WeftCallBuilder *builder, WeftTicks time)
{
    const guint64 key = weft_id_pair(builder->current, WEFT_NONE);
    guint64 twin = weft_id_map_lookup(&builder->variants, key);

    if (twin == WEFT_ID_ABSENT) {
        WeftPath path = builder->paths[builder->current].path;

        path.category = WEFT_CATEGORY_COPY;
        twin = add_path(builder, path, WEFT_ID_ABSENT);
        weft_id_map_insert(&builder->variants, key, twin);
    }
    weft_column_builder_append(&builder->time, (guint64)time);
    weft_column_builder_append(&builder->path, twin);
}

static const WeftPath *
get_top(const WeftCallBuilder *builder)
{
    return &builder->paths[builder->current].path;
}

static void
unwind_to(WeftCallBuilder *builder, WeftTicks time, guint32 depth)
{
    while (get_top(builder)->depth > depth)
        weft_call_builder_step(builder, time, get_top(builder)->parent);
}

void
weft_call_builder_leave_by_name(WeftCallBuilder *builder, WeftTicks time, guint64 archive_region)
{
    WeftRegionId region = weft_catalog_find_region(builder->catalog, archive_region);
    const WeftPath *path = get_top(builder);

    for (guint n_inner = 0; path->depth > 0 && n_inner < MAX_UNWIND; n_inner++) {
        if (path->region == region) {
            builder->report->oddities[WEFT_ODDITY_LEFT_OUT_OF_ORDER] += n_inner;
            unwind_to(builder, time, path->depth - 1);
            return;
        }
        path = &builder->paths[path->parent].path;
    }
    builder->report->oddities[WEFT_ODDITY_STRAY_LEAVE]++;
}

/* Makes the stack that of @context, of which the innermost @n_new frames are new calls. */
static void
become_context(WeftCallBuilder *builder, WeftTicks time, guint64 context, guint64 n_new)
{
    const WeftGlobalDefinitions *definitions = builder->catalog->definitions;
    GArray *frames = builder->frames; /* innermost first */

    g_array_set_size(frames, 0);
    while (frames->len < MAX_CONTEXT_DEPTH) {
        guint32 position =
            weft_global_definitions_find(definitions, WEFT_DEFINED_CONTEXTS, context);

        if (position == WEFT_NONE)
            break;

        const WeftContextDefinition *frame =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_CONTEXTS, WeftContextDefinition, position);
        g_array_append_val(frames, frame->region);
        context = frame->parent;
    }
    if (frames->len == 0)
        builder->report->oddities[WEFT_ODDITY_UNDEFINED_REGION]++;

    guint32 n_kept = frames->len - (guint32)MIN(n_new, frames->len);
    for (const WeftGrowingPath *at = &builder->paths[builder->current]; at->path.depth > 0;
         at = &builder->paths[at->path.parent]) {
        if (at->path.depth <= n_kept &&
            at->archive_region !=
                g_array_index(frames, OTF2_RegionRef, frames->len - at->path.depth))
            n_kept = at->path.depth - 1;
    }
    unwind_to(builder, time, n_kept);
    for (guint32 depth = get_top(builder)->depth + 1; depth <= frames->len; depth++)
        weft_call_builder_enter(builder, time,
                                g_array_index(frames, OTF2_RegionRef, frames->len - depth));
}

void
weft_call_builder_enter_context(WeftCallBuilder *builder, WeftTicks time, guint64 context,
                                guint64 unwind_distance)
{
    become_context(builder, time, context, unwind_distance ? unwind_distance - 1 : 0);
}

void
weft_call_builder_leave_context(WeftCallBuilder *builder, WeftTicks time, guint64 context)
{
    become_context(builder, time, context, 0);
    if (get_top(builder)->depth > 0)
        unwind_to(builder, time, get_top(builder)->depth - 1);
}
