/* Cuts the steps of a call table. */
#include "config.h"

#include "trace/excerpt.h"

typedef struct {
    const WeftCallTable *source;
    WeftColumnBuilder time;
    WeftColumnBuilder path;
    WeftColumnBuilder poll_step;
    WeftColumnBuilder poll_count;
} Cutter;

static void
add_step(Cutter *cutter, WeftTicks time, WeftPathId path)
{
    weft_column_builder_append(&cutter->time, (guint64)time);
    weft_column_builder_append(&cutter->path, path);
}

/* The empty stack while nothing is recorded. */
static WeftPathId
find_blank(WeftCallTable *table)
{
    for (WeftPathId id = 0; id < table->n_paths; id++) {
        if (table->paths[id].depth == 0 && table->paths[id].category == WEFT_CATEGORY_UNRECORDED)
            return id;
    }
    table->paths[table->n_paths] =
        (WeftPath){WEFT_NONE, WEFT_NONE, WEFT_NONE, 0, WEFT_CATEGORY_UNRECORDED};
    return table->n_paths++;
}

/* All that call @top, from the outermost in. */
static void
enter_callers(Cutter *cutter, WeftTicks time, WeftPathId top)
{
    const WeftPath *paths = cutter->source->paths;
    g_autofree WeftPathId *stack = g_new0(WeftPathId, paths[top].depth + 1);

    for (WeftPathId id = top; paths[id].depth > 0; id = paths[id].parent)
        stack[paths[id].depth] = id;
    for (guint32 depth = 1; depth < paths[top].depth; depth++)
        add_step(cutter, time, stack[depth]);
}

static void
copy_steps(Cutter *cutter, WeftRowRange steps, WeftTicks earliest)
{
    const WeftCallTable *source = cutter->source;
    const WeftRow first = cutter->time.column.length;
    const WeftRowRange polls = weft_column_find_span(
        &source->poll_step, 0, (WeftSpan){(gint64)steps.first, (gint64)steps.end - 1});

    for (WeftRow step = steps.first; step < steps.end; step++)
        add_step(cutter, MAX((WeftTicks)weft_column_get(&source->time, step), earliest),
                 (WeftPathId)weft_column_get(&source->path, step));
    for (WeftRow row = polls.first; row < polls.end; row++) {
        weft_column_builder_append(&cutter->poll_step,
                                   weft_column_get(&source->poll_step, row) - steps.first + first);
        weft_column_builder_append(&cutter->poll_count, weft_column_get(&source->poll_count, row));
    }
}

WeftCallTable
weft_excerpt_cut_calls(const WeftCallTable *source, WeftSpan span, WeftStore *store)
{
    const WeftTicks length = source->span.end - source->span.start;
    WeftCallTable table = {source->span, weft_store_new_rows(store, WeftPath, source->n_paths + 1),
                           source->n_paths};
    Cutter cutter = {source};

    memcpy(table.paths, source->paths, source->n_paths * sizeof *table.paths);
    if (span.start > 0 || span.end <= 0)
        add_step(&cutter, 0, find_blank(&table));
    if (span.start <= length && span.end > 0) {
        const WeftRow first =
            span.start > 0 ? weft_column_count_up_to(&source->time, span.start) - 1 : 0;
        const WeftRow end = span.end < length ? weft_column_count_up_to(&source->time, span.end - 1)
                                              : source->time.length;
        const WeftRowRange steps = {first, MAX(end, first + 1)};

        enter_callers(&cutter, span.start, (WeftPathId)weft_column_get(&source->path, first));
        copy_steps(&cutter, steps, span.start);
        for (const WeftPath *path = weft_call_table_get_step_path(source, steps.end - 1);
             span.end < length && path->depth > 1; path = &source->paths[path->parent])
            add_step(&cutter, span.end, path->parent);
        if (span.end < length)
            add_step(&cutter, span.end, find_blank(&table));
    }
    table.time = weft_column_builder_take(&cutter.time, store);
    table.path = weft_column_builder_take(&cutter.path, store);
    table.poll_step = weft_column_builder_take(&cutter.poll_step, store);
    table.poll_count = weft_column_builder_take(&cutter.poll_count, store);
    return table;
}
