#include "config.h"

#include "analysis/scope.h"

#include "analysis/operations.h"
#include "trace/text.h"
#include "trace/workers.h"

#include <pthread.h>

typedef struct {
    WeftReduction *reduction;
    pthread_mutex_t merging;
} Run;

/* NULL if every process may take part. */
static guint8 *
mark_members(const WeftModel *model, WeftCommunicatorId id)
{
    if (id == WEFT_NONE || model->communicators[id].kind == WEFT_COMMUNICATOR_SELF)
        return NULL;

    guint8 *is_member = g_new0(guint8, model->n_processes + 1);
    for (guint32 i = 0; i < model->communicators[id].n_members; i++) {
        if (weft_model_get_members(model, id)[i] != WEFT_NONE)
            is_member[weft_model_get_members(model, id)[i]] = TRUE;
    }
    return is_member;
}

static gboolean
has_name(const WeftModel *model, WeftLocationId id, const char *part)
{
    const WeftLocation *location = &model->locations[id];
    const WeftNodeId node = model->processes[location->process].node;
    g_autofree char *label = weft_model_dup_location_label(model, id);

    return weft_text_contains(label, part) ||
           weft_text_contains(weft_model_get_name(model, location->name), part) ||
           (node != WEFT_NONE &&
            weft_text_contains(weft_model_get_name(model, model->nodes[node].name), part));
}

WeftScope
weft_scope_begin(const WeftModel *model, WeftSpan span, const WeftFilter *filter,
                 WeftProgress *progress)
{
    g_autofree guint8 *is_member = mark_members(model, filter->communicator);
    WeftScope scope = {model,
                       span,
                       filter,
                       g_array_sized_new(FALSE, FALSE, sizeof(WeftLocationId), model->n_locations),
                       g_new0(guint8, model->n_locations + 1),
                       progress};

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        scope.has_location[id] =
            location->kind != WEFT_LOCATION_METRIC &&
            (!is_member || is_member[location->process]) &&
            (!filter->ranks || weft_id_set_contains(filter->ranks, location->process)) &&
            (!filter->row_name || has_name(model, id, filter->row_name));
        if (scope.has_location[id])
            g_array_append_val(scope.locations, id);
    }
    return scope;
}

void
weft_scope_clear(WeftScope *scope)
{
    g_array_unref(scope->locations);
    g_free(scope->has_location);
}

GArray *
weft_scope_list_processes(const WeftScope *scope)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(WeftProcessId));
    WeftProcessId last = WEFT_NONE;

    for (guint i = 0; i < scope->locations->len; i++) {
        const WeftProcessId process =
            scope->model->locations[weft_scope_get_location(scope, i)].process;

        if (process != last)
            g_array_append_val(processes, process);
        last = process;
    }
    return processes;
}

static WeftMessageWalk
begin_side(const WeftScope *scope, WeftLocationId id, WeftSide side)
{
    const WeftLocation *location = &scope->model->locations[id];
    const WeftRowRange rows = weft_column_find_span(&location->ends[side].posted,
                                                    location->calls.span.start, scope->span);

    return (WeftMessageWalk){scope, {id, side, rows.first}, rows.end};
}

WeftMessageWalk
weft_message_walk_begin(const WeftScope *scope, WeftLocationId location)
{
    return begin_side(scope, location, WEFT_SENDS);
}

gboolean
weft_message_walk_next(WeftMessageWalk *walk, WeftMessage *message)
{
    for (;;) {
        while (walk->next.row < walk->end) {
            const gboolean is_matched =
                weft_message_table_get(walk->scope->model, walk->next, message);

            walk->next.row++;
            if (is_matched && weft_scope_has_message(walk->scope, message))
                return TRUE;
        }
        if (walk->next.side == WEFT_TRANSFERS)
            return FALSE;
        *walk = begin_side(walk->scope, walk->next.location, WEFT_TRANSFERS);
    }
}

WeftCallWalk
weft_call_walk_begin(const WeftScope *scope, WeftLocationId location)
{
    const WeftCallTable *table = &scope->model->locations[location].calls;

    const WeftRowRange steps = weft_call_table_find_steps(table, scope->span);

    return (WeftCallWalk){table, steps,
                          weft_operations_find_foreign_steps(scope->model, location, steps,
                                                             scope->filter->communicator)};
}

void
weft_call_walk_clear(WeftCallWalk *walk)
{
    g_free(walk->is_foreign);
}

gboolean
weft_call_walk_next(WeftCallWalk *walk, WeftCall *call)
{
    const WeftCallTable *table = walk->table;
    const WeftRowRange steps = walk->steps;

    do {
        while (walk->calls.first >= walk->calls.end) {
            if (walk->depth == weft_call_table_get_max_depth(table) || steps.first == steps.end)
                return FALSE;

            const WeftRowRange lane = weft_call_table_get_lane(table, ++walk->depth);
            walk->calls =
                (WeftRowRange){weft_column_find_above(&table->leave, lane, (gint64)steps.first),
                               weft_column_find_above(&table->enter, lane, (gint64)steps.end - 1)};
        }
        *call = weft_call_table_get_call(table, walk->calls.first++);
    } while (walk->is_foreign && call->step >= steps.first &&
             walk->is_foreign[call->step - steps.first]);
    return TRUE;
}

static void
reduce(WeftTasks *tasks, gpointer shared)
{
    Run *run = shared;
    WeftReduction *reduction = run->reduction;
    const WeftScope *scope = reduction->scope;
    g_autofree gpointer part = g_malloc0(reduction->part_size);

    for (gsize task; weft_tasks_take(tasks, &task) && !weft_scope_is_cancelled(scope);) {
        reduction->add(reduction, weft_scope_get_location(scope, (guint)task), part);
        if (scope->progress)
            weft_progress_add(scope->progress, 1.0 / scope->locations->len);
    }
    pthread_mutex_lock(&run->merging);
    if (reduction->merge)
        reduction->merge(reduction, part);
    pthread_mutex_unlock(&run->merging);
}

void
weft_reduction_run(WeftReduction *reduction)
{
    Run run = {reduction, PTHREAD_MUTEX_INITIALIZER};

    weft_workers_run(reduction->scope->locations->len, reduce, &run);
    pthread_mutex_destroy(&run.merging);
}
