#include "config.h"

#include "trace/call-table.h"

static void
assign_slots(WeftCallTable *table, WeftStore *store)
{
    guint8 slots[WEFT_N_CATEGORIES];
    WeftCategorySet present = 0;

    /* They may be shared with another model, or lie in an index. */
    table->paths = weft_store_copy(store, table->paths, table->n_paths * sizeof *table->paths);
    table->n_slots = 0;
    for (WeftPathId path = 0; path < table->n_paths; path++)
        present |= 1U << table->paths[path].category;
    for (guint category = 0; category < WEFT_N_CATEGORIES; category++) {
        slots[category] = (guint8)table->n_slots;
        if (present & 1U << category)
            table->slot_categories[table->n_slots++] = (guint8)category;
    }
    for (WeftPathId path = 0; path < table->n_paths; path++)
        table->paths[path].slot = slots[table->paths[path].category];
}

static WeftSummary
new_summary(const WeftCallTable *table, WeftRow n_rows, guint32 n_lanes, WeftStore *store)
{
    WeftRow n_blocks = 0;
    guint64 duration = (guint64)(table->span.end - table->span.start);
    guint64 largest;

    for (WeftRowRange level = weft_summary_get_base(n_rows); level.first < level.end;
         level = weft_summary_get_next_level(level))
        n_blocks = level.end;
    /* Totals that wrap around at 64 bits still give the right differences. */
    if (!g_uint64_checked_mul(&largest, duration, n_lanes))
        largest = G_MAXUINT64;
    return (WeftSummary){
        weft_column_new_blank(store, n_blocks, duration),
        weft_column_new_blank(store, n_blocks * table->n_slots, largest),
    };
}

static inline void
start_block(const WeftSummary *summary, guint n_slots, WeftRow row, WeftTicks time,
            const guint64 *totals)
{
    WeftRow block = row / WEFT_SUMMARY_BLOCK;

    weft_column_fill_forward(&summary->time, block, (guint64)time);
    for (guint slot = 0; slot < n_slots; slot++)
        weft_column_fill_forward(&summary->totals, block * n_slots + slot, totals[slot]);
}

static WeftSummary
add_levels(WeftSummary summary, guint n_slots, WeftRow n_rows)
{
    for (WeftRowRange below = weft_summary_get_base(n_rows), level;
         level = weft_summary_get_next_level(below), level.first < level.end; below = level) {
        for (WeftRow block = level.first; block < level.end; block++) {
            const WeftRow same = below.first + (block - level.first) * WEFT_SUMMARY_FAN_OUT;

            weft_column_fill(&summary.time, block, weft_column_get(&summary.time, same));
            for (guint slot = 0; slot < n_slots; slot++)
                weft_column_fill(&summary.totals, block * n_slots + slot,
                                 weft_column_get(&summary.totals, same * n_slots + slot));
        }
    }
    return summary;
}

/* Also counts the calls of each depth into @lane_lengths. */
static WeftSummary
summarise_steps(const WeftCallTable table, WeftRow *lane_lengths, WeftStore *store)
{
    const WeftSummary summary = new_summary(&table, table.time.length, 1, store);
    guint64 totals[WEFT_N_CATEGORIES] = {0};
    WeftTicks start = 0;
    guint32 depth = 0;

    for (WeftRow step = 0; step < table.time.length; step++) {
        const WeftPath *path = weft_call_table_get_step_path(&table, step);
        WeftTicks end = weft_call_table_get_step_offset(&table, step + 1);

        if (step % WEFT_SUMMARY_BLOCK == 0)
            start_block(&summary, table.n_slots, step, start, totals);
        totals[path->slot] += (guint64)(end - start);
        table.path_ticks[path - table.paths] += end - start;
        lane_lengths[path->depth] += path->depth > depth;
        depth = path->depth;
        start = end;
    }
    return add_levels(summary, table.n_slots, table.time.length);
}

/* @next holds the first call of each depth. */
static void
fill_calls(const WeftCallTable table, WeftRow *next)
{
    guint32 depth = 0;

    for (WeftRow step = 0; step < table.time.length; step++) {
        guint32 new_depth = weft_call_table_get_step_path(&table, step)->depth;

        if (new_depth > depth)
            weft_column_fill(&table.enter, next[new_depth], step);
        else if (new_depth < depth)
            weft_column_fill(&table.leave, next[depth]++, step);
        depth = new_depth;
    }
    for (; depth > 0; depth--)
        weft_column_fill(&table.leave, next[depth], table.time.length);
}

static WeftSummary
summarise_calls(const WeftCallTable table, WeftStore *store)
{
    const WeftSummary summary =
        new_summary(&table, table.enter.length, weft_call_table_get_max_depth(&table), store);
    guint64 totals[WEFT_N_CATEGORIES] = {0};

    for (WeftRow call = 0; call < table.enter.length; call++) {
        WeftRow enter = weft_column_get(&table.enter, call);
        WeftTicks start = weft_call_table_get_step_offset(&table, enter);
        WeftTicks end =
            weft_call_table_get_step_offset(&table, weft_column_get(&table.leave, call));

        if (call % WEFT_SUMMARY_BLOCK == 0)
            start_block(&summary, table.n_slots, call, start, totals);
        totals[weft_call_table_get_step_path(&table, enter)->slot] += (guint64)(end - start);
    }
    return add_levels(summary, table.n_slots, table.enter.length);
}

/* The passes take the table by value, so that their byte stores cannot alias its fields. */
void
weft_call_table_index(WeftCallTable *table, WeftStore *store)
{
    WeftRow n_steps = table->time.length;
    WeftRow n_calls = 0;
    guint32 max_depth = 0;

    for (WeftPathId path = 0; path < table->n_paths; path++)
        max_depth = MAX(max_depth, table->paths[path].depth);
    assign_slots(table, store);
    table->path_ticks = weft_store_new_rows(store, WeftTicks, table->n_paths);

    g_autofree WeftRow *lanes = g_new0(WeftRow, (gsize)max_depth + 1);
    table->step_summary = summarise_steps(*table, lanes, store);

    table->lane_end = weft_column_new_blank(store, (WeftRow)max_depth + 1, n_steps);
    for (guint32 depth = 1; depth <= max_depth; depth++) {
        WeftRow length = lanes[depth];

        lanes[depth] = n_calls;
        n_calls += length;
        weft_column_fill(&table->lane_end, depth, n_calls);
    }
    table->enter = weft_column_new_blank(store, n_calls, n_steps);
    table->leave = weft_column_new_blank(store, n_calls, n_steps);
    fill_calls(*table, lanes);
    table->call_summary = summarise_calls(*table, store);
}

WeftRowRange
weft_call_table_get_lane(const WeftCallTable *table, guint32 depth)
{
    if (depth > weft_call_table_get_max_depth(table))
        return (WeftRowRange){0};
    return (WeftRowRange){weft_column_get(&table->lane_end, depth - 1),
                          weft_column_get(&table->lane_end, depth)};
}

WeftCall
weft_call_table_get_call(const WeftCallTable *table, WeftRow call)
{
    WeftRow enter = weft_column_get(&table->enter, call);
    WeftRow leave = weft_column_get(&table->leave, call);
    const WeftPath *path = weft_call_table_get_step_path(table, enter);

    return (WeftCall){
        .span.start = table->span.start + weft_call_table_get_step_offset(table, enter),
        .span.end = table->span.start + weft_call_table_get_step_offset(table, leave),
        .region = path->region,
        .category = path->category,
        .site = path->site,
        .step = enter,
        .depth = path->depth,
        .is_open = leave == table->time.length,
    };
}

guint64
weft_call_table_count_repeats(const WeftCallTable *table, const WeftCall *call)
{
    WeftRow after = weft_column_count_up_to(&table->poll_step, (gint64)call->step);

    return after > 0 && weft_column_get(&table->poll_step, after - 1) == call->step
               ? weft_column_get(&table->poll_count, after - 1)
               : 1;
}

gboolean
weft_call_table_find_step(const WeftCallTable *table, WeftTicks time, WeftRow *step)
{
    if (table->time.length == 0 || time < table->span.start || time > table->span.end)
        return FALSE;
    *step = weft_column_count_up_to(&table->time, time - table->span.start) - 1;
    return TRUE;
}

const WeftPath *
weft_call_table_find_path(const WeftCallTable *table, WeftTicks time)
{
    WeftRow step;

    return weft_call_table_find_step(table, time, &step)
               ? weft_call_table_get_step_path(table, step)
               : NULL;
}

gboolean
weft_call_table_find_call(const WeftCallTable *table, guint32 depth, WeftTicks time, WeftCall *call)
{
    WeftRow step;

    if (depth == 0 || !weft_call_table_find_step(table, time, &step) ||
        weft_call_table_get_step_path(table, step)->depth < depth)
        return FALSE;

    *call = weft_call_table_get_call(table, weft_call_table_find_call_of_step(table, depth, step));
    return TRUE;
}

WeftRow
weft_call_table_find_call_of_step(const WeftCallTable *table, guint32 depth, WeftRow step)
{
    return weft_column_find_above(&table->enter, weft_call_table_get_lane(table, depth),
                                  (gint64)step) -
           1;
}

WeftRowRange
weft_call_table_find_steps(const WeftCallTable *table, WeftSpan span)
{
    WeftRowRange steps = weft_column_find_span(&table->time, table->span.start, span);

    if (steps.first > 0 && span.start <= table->span.end)
        steps.first--;
    return steps;
}

/* The last step that starts by @offset, or else the first. */
static inline WeftRow
find_step_near(const WeftColumn *times, WeftTicks offset, WeftRow near)
{
    WeftRowRange rows = {near, near + 1};

    for (WeftRow stride = 1;
         rows.first > 0 && (WeftTicks)weft_column_get(times, rows.first) > offset; stride *= 2)
        rows = (WeftRowRange){rows.first - MIN(stride, rows.first), rows.first};
    for (WeftRow stride = 1;
         rows.end < times->length && (WeftTicks)weft_column_get(times, rows.end) <= offset;
         stride *= 2)
        rows = (WeftRowRange){rows.end, MIN(rows.end + stride, times->length)};
    return MAX(weft_column_find_above(times, rows, offset), 1) - 1;
}

WeftRow
weft_call_table_find_step_near(const WeftCallTable *table, WeftTicks time, WeftRow near)
{
    return find_step_near(&table->time, time - table->span.start,
                          MIN(near, table->time.length - 1));
}

WeftRow
weft_call_table_find_step_of_event(const WeftCallTable *table, WeftTicks time, gboolean is_ending,
                                   WeftRow near)
{
    const WeftTicks offset = time - table->span.start;
    const WeftRow last = find_step_near(&table->time, offset, near);

    if (G_LIKELY(weft_call_table_get_step_offset(table, last) < offset))
        return last;

    const WeftRow first = find_step_near(&table->time, offset - 1, last);
    for (WeftRow i = 0; i <= last - first; i++) {
        const WeftRow step = is_ending ? first + i : last - i;

        if (weft_category_is_mpi(weft_call_table_get_step_path(table, step)->category))
            return step;
    }
    return is_ending ? first : last;
}
