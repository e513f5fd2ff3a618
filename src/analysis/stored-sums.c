#include "config.h"

#include "analysis/stored-sums.h"

#include "trace/index/shelf.h"

typedef struct {
    guint row_size;
    GArray *rows;
} Table;

static void
pass_table(WeftTape *tape, const WeftModel *model, gpointer result)
{
    Table *table = result;

    table->rows = weft_tape_pass_array(tape, table->rows, table->row_size);
}

static WeftShelfItem
get_item(const WeftStoredSum *sum)
{
    return (WeftShelfItem){sum->name, sum->row_size, pass_table};
}

/* A view may have narrowed the list to those that it shows. */
static gboolean
lists_all_locations(const WeftScope *scope)
{
    guint count = 0;

    for (WeftLocationId id = 0; id < scope->model->n_locations; id++)
        count += scope->has_location[id];
    return count == scope->locations->len;
}

gboolean
weft_stored_sums_cover(const WeftScope *scope)
{
    return scope->model->index && scope->span.start == 0 &&
           scope->span.end == scope->model->duration && !weft_filter_is_set(scope->filter) &&
           lists_all_locations(scope);
}

static GArray *
compute_and_store(const WeftStoredSum *sum, const WeftScope *scope, GError **error)
{
    const WeftShelfItem item = get_item(sum);
    Table table = {sum->row_size, sum->compute(scope)};

    if (!weft_scope_is_cancelled(scope))
        weft_shelf_store(scope->model, &item, &table, error);
    return table.rows;
}

GArray *
weft_stored_sum_get(const WeftStoredSum *sum, const WeftScope *scope)
{
    const WeftShelfItem item = get_item(sum);
    Table table = {sum->row_size};

    if (!weft_stored_sums_cover(scope))
        return sum->compute(scope);

    g_autoptr(GMappedFile) file = weft_shelf_recall(scope->model, &item, &table);
    if (file && table.rows)
        return table.rows;
    g_clear_pointer(&table.rows, g_array_unref);
    return compute_and_store(sum, scope, NULL);
}

gboolean
weft_stored_sum_prepare(const WeftStoredSum *sum, const WeftScope *scope, GError **error)
{
    const WeftShelfItem item = get_item(sum);
    GError *failure = NULL;

    if (!weft_shelf_has(scope->model, &item))
        g_array_unref(compute_and_store(sum, scope, &failure));
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
